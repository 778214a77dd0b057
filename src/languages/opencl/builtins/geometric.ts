/** OpenCL's geometric functions. */
import { FLOAT_TYPES } from '../../../base/scalar';
import { FAST_MEASURES, GEOMETRIC, type Measures, SAFE_MEASURES } from '../../../ir/builtins/geometric';
import { type Builtin, family } from '../../c/builtin';

const row = family(FLOAT_TYPES, [1, 2, 3, 4]);

function measuring({ length, distance, normalize }: Measures, prefix = '', caveat = ''): Builtin[] {
  return [
    row(`S ${prefix}length(T p)`, `The length of a vector.${caveat}`, length),
    row(`S ${prefix}distance(T p, T q)`, `The length of \`p - q\`.${caveat}`, distance),
    row(`T ${prefix}normalize(T p)`, `The vector of length 1 in the direction of \`p\`.${caveat}`, normalize),
  ];
}

export const GEOMETRIC_ROWS: readonly Builtin[] = [
  row('S dot(T p, T q)', 'The sum of the products of matching lanes.', GEOMETRIC.dot),
  family(FLOAT_TYPES, [3, 4])(
    'T cross(T p, T q)',
    'The cross product of the first three lanes; a fourth lane is 0.',
    GEOMETRIC.cross,
  ),
  ...measuring(SAFE_MEASURES),
  ...measuring(FAST_MEASURES, 'fast_', ' The squares of the lanes may overflow.'),
];
