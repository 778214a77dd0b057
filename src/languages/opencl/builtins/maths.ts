/** OpenCL's maths functions. */
import { FLOAT_TYPES } from '../../../base/scalar';
import { MATHS } from '../../../ir/builtins/maths';
import { type Builtin, family, renamed } from '../../c/builtin';
import { PLAIN_MATHS } from '../../c/maths';

const row = family(FLOAT_TYPES);

/** OpenCL lets these forms be less accurate. Here they are as accurate as the plain ones. */
const HASTY: readonly Builtin[] = [
  ...PLAIN_MATHS.filter(({ name }) => /^(sin|cos|tan|r?sqrt|powr|(exp|log)(2|10)?)$/.test(name)),
  row('T recip(T x)', '`1 / x`.', MATHS.recip),
  row('T divide(T x, T y)', '`x / y`.', MATHS.divide),
].flatMap((plain) =>
  ['native_', 'half_'].map((prefix) => ({
    ...renamed(plain, prefix + plain.name),
    summary: `${plain.summary} A device may trade accuracy for speed.`,
  })),
);

export const MATHS_ROWS: readonly Builtin[] = [
  ...PLAIN_MATHS,
  ...HASTY,
  row('T lgamma_r(T x, N *sign)', 'Like `lgamma`, and stores the gamma function’s sign.', MATHS.lgammaR),
];
