/** OpenCL's integer functions. */
import { INTEGER_TYPES, isBigInt } from '../../../base/scalar';
import { INTEGER } from '../../../ir/builtins/integer';
import { type Builtin, family } from '../../c/builtin';

const row = family(INTEGER_TYPES);
const row32 = family(['int', 'uint']);

export const INTEGER_ROWS: readonly Builtin[] = [
  row('U abs(T x)', 'The size of an integer, as an unsigned one. For floats, use `fabs`.', INTEGER.abs),
  row('U abs_diff(T x, T y)', 'The distance between `x` and `y`, without overflow.', INTEGER.absDiff),
  row('T add_sat(T x, T y)', '`x + y`, stopping at the ends of the type’s range.', INTEGER.addSat),
  row('T sub_sat(T x, T y)', '`x - y`, stopping at the ends of the type’s range.', INTEGER.subSat),
  row('T hadd(T x, T y)', 'The mean, rounded down, without overflow.', INTEGER.hadd),
  row('T rhadd(T x, T y)', 'The mean, rounded up, without overflow.', INTEGER.rhadd),
  row('T clz(T x)', 'How many zero bits stand above the highest one.', INTEGER.clz),
  row('T ctz(T x)', 'How many zero bits stand below the lowest one.', INTEGER.ctz),
  row('T popcount(T x)', 'How many bits are set.', INTEGER.popcount),
  row('T mul_hi(T x, T y)', 'The upper half of the full product.', INTEGER.mulHi),
  row('T mad_hi(T x, T y, T z)', '`mul_hi(x, y) + z`.', INTEGER.madHi),
  row('T mad_sat(T x, T y, T z)', '`x * y + z`, stopping at the ends of the type’s range.', INTEGER.madSat),
  row('T rotate(T x, T by)', 'Shifts left, bringing the bits that fall off back in on the right.', INTEGER.rotate),
  family(INTEGER_TYPES.filter((type) => !isBigInt(type)))(
    'W upsample(T high, U low)',
    'Joins two halves into an integer of twice the size.',
    INTEGER.upsample,
  ),
  row32('T mul24(T x, T y)', '`x * y`, for factors that fit in 24 bits.', INTEGER.mul24),
  row32('T mad24(T x, T y, T z)', '`x * y + z`, for factors that fit in 24 bits.', INTEGER.mad24),
];
