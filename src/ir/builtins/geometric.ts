/** OpenCL's geometric functions. */
import { FLOAT_TYPES, type NumberType } from '../../base/scalar';
import type { Builtin, Composer } from './builtin';
import { FMAX } from './common';
import { COPYSIGN, FABS, SQRT } from './maths';
import { apply, composed, constant, family } from './rows';

function dot<V>(c: Composer<V>, p: readonly V[], q: readonly V[]): V {
  return p.map((x, lane) => c.binary('*', x, q[lane])).reduce((sum, term) => c.binary('+', sum, term));
}

type Length = <V>(c: Composer<V>, type: NumberType, p: readonly V[]) => V;
type Direction = <V>(c: Composer<V>, type: NumberType, p: readonly V[]) => V[];

const fastLength: Length = (c, type, p) => apply(c, SQRT, type, dot(c, p, p));

const fastNormalize: Direction = (c, type, p) => {
  const size = fastLength(c, type, p);
  const isZero = c.binary('==', size, constant(c, type, 0));
  return p.map((x) => c.choose(isZero, x, c.binary('/', x, size)));
};

function largestLane<V>(c: Composer<V>, type: NumberType, p: readonly V[]): V {
  return p.map((x) => apply(c, FABS, type, x)).reduce((a, b) => apply(c, FMAX, type, a, b));
}

/** A power of two that keeps the squares of very large and very small lanes in range. */
function safeScale<V>(c: Composer<V>, type: NumberType, largest: V): V {
  const [edge, factor] = type === 'float' ? [2 ** 50, 2 ** 80] : [2 ** 400, 2 ** 600];
  const [huge, tiny, shrink, grow, one] = [edge, 1 / edge, 1 / factor, factor, 1].map((x) => constant(c, type, x));
  return c.choose(c.binary('>', largest, huge), shrink, c.choose(c.binary('<', largest, tiny), grow, one));
}

const length: Length = (c, type, p) => {
  const scale = safeScale(c, type, largestLane(c, type, p));
  const scaled = p.map((x) => c.binary('*', x, scale));
  return c.binary('/', fastLength(c, type, scaled), scale);
};

/** Only the infinite lanes of an infinite vector give it a direction. */
const normalize: Direction = (c, type, p) => {
  const largest = largestLane(c, type, p);
  const scale = safeScale(c, type, largest);
  const isInfinite = (size: typeof largest): typeof largest => c.binary('==', size, constant(c, type, Infinity));
  const scaled = p.map((x) => {
    const unit = apply(c, COPYSIGN, type, c.convert(isInfinite(apply(c, FABS, type, x)), type), x);
    return c.choose(isInfinite(largest), unit, c.binary('*', x, scale));
  });
  return fastNormalize(c, type, scaled);
};

const row = family(FLOAT_TYPES, [1, 2, 3, 4]);

function measuredBy(measure: Length, direction: Direction, prefix = '', caveat = ''): Builtin[] {
  return [
    row(
      `S ${prefix}length(T p)`,
      `The length of a vector.${caveat}`,
      composed((c, [p], type) => [measure(c, type, p)]),
    ),
    row(
      `S ${prefix}distance(T p, T q)`,
      `The length of \`p - q\`.${caveat}`,
      composed((c, [p, q], type) => {
        const difference = p.map((x, lane) => c.binary('-', x, q[lane]));
        return [measure(c, type, difference)];
      }),
    ),
    row(
      `T ${prefix}normalize(T p)`,
      `The vector of length 1 in the direction of \`p\`.${caveat}`,
      composed((c, [p], type) => direction(c, type, p)),
    ),
  ];
}

export const GEOMETRIC: readonly Builtin[] = [
  row(
    'S dot(T p, T q)',
    'The sum of the products of matching lanes.',
    composed((c, [p, q]) => [dot(c, p, q)]),
  ),
  family(FLOAT_TYPES, [3, 4])(
    'T cross(T p, T q)',
    'The cross product of the first three lanes; a fourth lane is 0.',
    composed((c, [p, q], type) =>
      p.map((_, lane) => {
        if (lane === 3) return constant(c, type, 0);
        const [i, j] = [(lane + 1) % 3, (lane + 2) % 3];
        return c.binary('-', c.binary('*', p[i], q[j]), c.binary('*', p[j], q[i]));
      }),
    ),
  ),
  ...measuredBy(length, normalize),
  ...measuredBy(fastLength, fastNormalize, 'fast_', ' The squares of the lanes may overflow.'),
];
