/** The constants of C's `limits.h`, `float.h` and `math.h`, which no source here has to include. */
import { INTEGER_TYPES, isBigInt, rangeOf, type ScalarType } from '../../base/scalar';
import type { Vocabulary } from './dialect';

export const MATHS_CONSTANTS = {
  M_E: Math.E,
  M_LOG2E: Math.LOG2E,
  M_LOG10E: Math.LOG10E,
  M_LN2: Math.LN2,
  M_LN10: Math.LN10,
  M_PI: Math.PI,
  M_PI_2: Math.PI / 2,
  M_PI_4: Math.PI / 4,
  M_1_PI: 1 / Math.PI,
  M_2_PI: 2 / Math.PI,
  M_2_SQRTPI: 2 / Math.sqrt(Math.PI),
  M_SQRT2: Math.SQRT2,
  M_SQRT1_2: Math.SQRT1_2,
};

const FLOAT_MAX = (2 - 2 ** -23) * 2 ** 127;

/** `bare` constants have the type of a floating literal with no suffix. */
export type ConstantEntry = readonly [
  name: string,
  { readonly scalar: ScalarType | 'bare'; readonly value: number | bigint },
];

export function typed(scalar: ScalarType | 'bare', values: Readonly<Record<string, number>>): ConstantEntry[] {
  return Object.entries(values).map(([name, value]) => [name, { scalar, value }]);
}

const INTEGER_LIMITS = INTEGER_TYPES.flatMap((type): ConstantEntry[] => {
  const { min, max } = rangeOf(type);
  const prefix = type.toUpperCase().replace('SHORT', 'SHRT');
  const scalar = isBigInt(type) || type === 'uint' ? type : 'int';
  const limit = (name: string, value: bigint): ConstantEntry => [
    name,
    { scalar, value: isBigInt(type) ? value : Number(value) },
  ];
  return min < 0n ? [limit(`${prefix}_MIN`, min), limit(`${prefix}_MAX`, max)] : [limit(`${prefix}_MAX`, max)];
});

const STANDARD: readonly ConstantEntry[] = [
  ...typed('bool', { true: 1, false: 0 }),
  ...INTEGER_LIMITS,
  ...typed('int', { NULL: 0, CHAR_BIT: 8, SCHAR_MIN: -128, SCHAR_MAX: 127 }),
  ...typed('int', { FP_ILOGB0: -(2 ** 31), FP_ILOGBNAN: 2 ** 31 - 1 }),
  ...typed('float', { INFINITY: Infinity, HUGE_VALF: Infinity, NAN: NaN, MAXFLOAT: FLOAT_MAX }),
  ...typed('float', { FLT_MAX: FLOAT_MAX, FLT_MIN: 2 ** -126, FLT_EPSILON: 2 ** -23 }),
  ...typed('int', { FLT_DIG: 6, FLT_MANT_DIG: 24, FLT_RADIX: 2, FLT_MAX_EXP: 128, FLT_MIN_EXP: -125 }),
  ...typed('int', { FLT_MAX_10_EXP: 38, FLT_MIN_10_EXP: -37, DBL_MAX_10_EXP: 308, DBL_MIN_10_EXP: -307 }),
  ...typed('double', { DBL_MAX: Number.MAX_VALUE, DBL_MIN: 2 ** -1022, DBL_EPSILON: Number.EPSILON }),
  ...typed('int', { DBL_DIG: 15, DBL_MANT_DIG: 53, DBL_RADIX: 2, DBL_MAX_EXP: 1024, DBL_MIN_EXP: -1021 }),
  ...typed('bare', { HUGE_VAL: Infinity, ...MATHS_CONSTANTS }),
];

export function withStandardConstants(own: readonly ConstantEntry[]): Pick<Vocabulary, 'constantNames' | 'constant'> {
  const constants = new Map([...STANDARD, ...own]);
  return {
    constantNames: [...constants.keys()],
    constant(name, bare) {
      const constant = constants.get(name);
      if (!constant) return undefined;
      const scalar = constant.scalar === 'bare' ? bare : constant.scalar;
      return { scalar, value: scalar === 'float' ? Math.fround(Number(constant.value)) : constant.value };
    },
  };
}
