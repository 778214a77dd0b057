/** The words that OpenCL C knows without a declaration, other than its built-in functions. */

import { type FloatType, INTEGER_TYPES, isBigInt, NUMBER_TYPES, rangeOf, type ScalarType } from '../../base/scalar';
import type { Vocabulary } from '../c/dialect';
import {
  BASIC_TYPE_WORDS,
  C_INERT_WORDS,
  CONST_WORDS,
  DECLARATION_WORDS,
  STATEMENT_WORDS,
  TAG_WORDS,
  withUnderscores,
  words,
} from '../c/keywords';
import type { TypedScalar } from '../c/literals';
import {
  type AddressSpace,
  BOOL,
  INT,
  numberType,
  scalarType,
  type Type,
  UINT,
  VECTOR_WIDTHS,
  widthOf,
} from '../c/types';

const ADDRESS_SPACES: ReadonlyMap<string, AddressSpace> = new Map([
  ...withUnderscores('global local constant private').map(
    (word) => [word, word.replace('__', '') as AddressSpace] as const,
  ),
  ['__generic', 'generic'],
]);

const INERT_WORDS: ReadonlySet<string> = new Set(withUnderscores('read_only write_only read_write'));

export const KEYWORDS: readonly string[] = [
  ...STATEMENT_WORDS,
  ...words('sizeof vec_step'),
  ...ADDRESS_SPACES.keys(),
  ...CONST_WORDS,
  ...C_INERT_WORDS,
  ...INERT_WORDS,
  ...withUnderscores('kernel'),
  ...DECLARATION_WORDS,
  ...TAG_WORDS,
];

const STANDARD_TYPES: ReadonlyMap<string, Type> = new Map([
  ...NUMBER_TYPES.flatMap((scalar) => [
    [scalar, scalarType(scalar)] as const,
    ...VECTOR_WIDTHS.map((width) => [`${scalar}${width}`, numberType(scalar, width)] as const),
  ]),
  ...words('size_t uintptr_t event_t cl_mem_fence_flags memory_scope memory_order').map(
    (name) => [name, UINT] as const,
  ),
  ...(['int', 'uint', 'long', 'ulong', 'float', 'double'] as const).map(
    (scalar) => [`atomic_${scalar}`, scalarType(scalar)] as const,
  ),
  ['_Bool', BOOL],
  ...words('ptrdiff_t intptr_t').map((name) => [name, INT] as const),
]);

export const TYPE_NAMES: readonly string[] = [...new Set([...BASIC_TYPE_WORDS, ...STANDARD_TYPES.keys()])];

const MATHS_CONSTANTS = {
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

const EXTENSIONS = words(`
  cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_subgroups cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
  cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
  cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics
  __opencl_c_fp64 __opencl_c_int64 __opencl_c_subgroups __opencl_c_work_group_collective_functions`);

/** `bare` constants have the type of a floating literal with no suffix. */
type ConstantEntry = readonly [name: string, { readonly scalar: ScalarType | 'bare'; readonly value: number | bigint }];

function typed(scalar: ScalarType | 'bare', values: Readonly<Record<string, number>>): ConstantEntry[] {
  return Object.entries(values).map(([name, value]) => [name, { scalar, value }]);
}

function counted(prefix: string, names: string): ConstantEntry[] {
  return words(names).map((name, value) => [prefix + name, { scalar: 'uint', value }]);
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

const CONSTANTS = new Map([
  ...typed('bool', { true: 1, false: 0 }),
  ...typed('uint', { CLK_LOCAL_MEM_FENCE: 1, CLK_GLOBAL_MEM_FENCE: 2, CLK_IMAGE_MEM_FENCE: 4 }),
  ...counted('memory_scope_', 'work_item work_group device all_svm_devices sub_group'),
  ...counted('memory_order_', 'relaxed consume acquire release acq_rel seq_cst'),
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
  ...typed('float', MATHS_CONSTANTS).map(([name, constant]): ConstantEntry => [`${name}_F`, constant]),
  ...typed('int', { __OPENCL_VERSION__: 120, __OPENCL_C_VERSION__: 120, __ENDIAN_LITTLE__: 1 }),
  ...typed('int', { CL_VERSION_1_0: 100, CL_VERSION_1_1: 110, CL_VERSION_1_2: 120 }),
  ...typed('int', { CL_VERSION_2_0: 200, CL_VERSION_3_0: 300 }),
  ...EXTENSIONS.map((name): ConstantEntry => [name, { scalar: 'int', value: 1 }]),
]);

function standardConstant(name: string, bare: FloatType): TypedScalar | undefined {
  const constant = CONSTANTS.get(name);
  if (!constant) return undefined;
  const scalar = constant.scalar === 'bare' ? bare : constant.scalar;
  return { scalar, value: scalar === 'float' ? Math.fround(Number(constant.value)) : constant.value };
}

export const VOCABULARY: Vocabulary = {
  keywords: KEYWORDS,
  reservedWords: ['half'],
  kernelWords: ['__kernel', 'kernel'],
  addressSpaces: ADDRESS_SPACES,
  spaceWord: (space) => `__${space}`,
  inertWords: INERT_WORDS,
  typeQueries: new Map([['vec_step', (type) => ({ scalar: 'int', value: widthOf(type) === 3 ? 4 : widthOf(type) })]]),
  types: STANDARD_TYPES,
  typeNames: TYPE_NAMES,
  constantNames: [...CONSTANTS.keys()],
  constant: standardConstant,
  macros: { '__kernel_exec(size, type)': '__kernel', 'kernel_exec(size, type)': '__kernel' },
};
