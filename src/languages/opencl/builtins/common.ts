/** OpenCL's common functions. */
import { FLOAT_TYPES, NUMBER_TYPES } from '../../../base/scalar';
import { COMMON } from '../../../ir/builtins/common';
import { type Builtin, family } from '../../c/builtin';

const anyNumber = family(NUMBER_TYPES);
const row = family(FLOAT_TYPES);

export const COMMON_ROWS: readonly Builtin[] = [
  anyNumber(
    ['T min(T x, T y)', 'T min(T x, S y)'],
    'The smaller value. For floats that may be infinite or NaN, use `fmin`.',
    COMMON.min,
  ),
  anyNumber(
    ['T max(T x, T y)', 'T max(T x, S y)'],
    'The larger value. For floats that may be infinite or NaN, use `fmax`.',
    COMMON.max,
  ),
  anyNumber(
    ['T clamp(T x, T low, T high)', 'T clamp(T x, S low, S high)'],
    '`x`, held between `low` and `high`.',
    COMMON.clamp,
  ),
  row('T degrees(T radians)', 'An angle in degrees.', COMMON.degrees),
  row('T radians(T degrees)', 'An angle in radians.', COMMON.radians),
  row(['T mix(T x, T y, T share)', 'T mix(T x, T y, S share)'], 'The blend `x + (y - x) * share`.', COMMON.mix),
  row(['T step(T edge, T x)', 'T step(S edge, T x)'], '0 if `x` is below `edge`, otherwise 1.', COMMON.step),
  row(
    ['T smoothstep(T from, T to, T x)', 'T smoothstep(S from, S to, T x)'],
    'Rises smoothly from 0 to 1 as `x` goes between the two edges.',
    COMMON.smoothstep,
  ),
  row('T sign(T x)', '1 for a positive `x`, -1 for a negative one, and 0 for zero or NaN.', COMMON.sign),
];
