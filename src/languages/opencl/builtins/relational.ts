/** OpenCL's relational functions. */
import { FLOAT_TYPES, NUMBER_TYPES } from '../../../base/scalar';
import { RELATIONAL } from '../../../ir/builtins/relational';
import { type Builtin, family } from '../../c/builtin';

const row = family(FLOAT_TYPES);
const signedRow = family(['char', 'short', 'int', 'long']);
const anyNumber = family(NUMBER_TYPES);

export const RELATIONAL_ROWS: readonly Builtin[] = [
  row('B isequal(T x, T y)', '`x == y`.', RELATIONAL.isequal),
  row('B isnotequal(T x, T y)', '`x != y`.', RELATIONAL.isnotequal),
  row('B isgreater(T x, T y)', '`x > y`.', RELATIONAL.isgreater),
  row('B isgreaterequal(T x, T y)', '`x >= y`.', RELATIONAL.isgreaterequal),
  row('B isless(T x, T y)', '`x < y`.', RELATIONAL.isless),
  row('B islessequal(T x, T y)', '`x <= y`.', RELATIONAL.islessequal),
  row('B islessgreater(T x, T y)', '`x < y || x > y`.', RELATIONAL.islessgreater),
  row('B isnan(T x)', 'Whether `x` is NaN.', RELATIONAL.isnan),
  row('B isinf(T x)', 'Whether `x` is infinite, of either sign.', RELATIONAL.isinf),
  row('B isfinite(T x)', 'Whether `x` is neither infinite nor NaN.', RELATIONAL.isfinite),
  row('B isnormal(T x)', 'Whether `x` is finite, and neither zero nor subnormal.', RELATIONAL.isnormal),
  row('B isordered(T x, T y)', 'Whether neither value is NaN.', RELATIONAL.isordered),
  row('B isunordered(T x, T y)', 'Whether either value is NaN.', RELATIONAL.isunordered),
  row('B signbit(T x)', 'Whether the sign bit is set, as it is for -0.', RELATIONAL.signbit),
  signedRow('int any(T x)', 'Whether the top bit of any lane is set. A scalar 1 does not count.', RELATIONAL.any),
  signedRow('int all(T x)', 'Whether the top bit of every lane is set. A scalar 1 does not count.', RELATIONAL.all),
  anyNumber(
    ['T select(T no, T yes, I condition)', 'T select(T no, T yes, U condition)'],
    '`condition ? yes : no`. In a vector, the top bit of each lane decides.',
    RELATIONAL.select,
  ),
  anyNumber(
    'T bitselect(T no, T yes, T mask)',
    'Each bit from `yes` where `mask` has a one, and otherwise from `no`.',
    RELATIONAL.bitselect,
  ),
];
