/** The words that OpenCL C knows without a declaration, other than its built-in functions. */

import { NUMBER_TYPES } from '../../base/scalar';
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
import { type ConstantEntry, MATHS_CONSTANTS, typed, withStandardConstants } from '../c/standard-constants';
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
import { ORDER_NAMES, SCOPE_NAMES } from './builtins/orders';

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
  ...[1, ...VECTOR_WIDTHS].map(
    (width) => [`half${width > 1 ? width : ''}`, numberType('float', width, 'half')] as const,
  ),
  ['_Bool', BOOL],
  ...words('ptrdiff_t intptr_t').map((name) => [name, INT] as const),
]);

export const TYPE_NAMES: readonly string[] = [...new Set([...BASIC_TYPE_WORDS, ...STANDARD_TYPES.keys()])];

const EXTENSIONS = words(`
  cl_khr_fp16 cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_subgroups cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
  cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
  cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics
  __opencl_c_fp64 __opencl_c_int64 __opencl_c_subgroups __opencl_c_work_group_collective_functions`);

function counted(prefix: string, names: readonly string[]): ConstantEntry[] {
  return names.map((name, value) => [prefix + name, { scalar: 'uint', value }]);
}

const CONSTANTS = withStandardConstants([
  ...typed('uint', { CLK_LOCAL_MEM_FENCE: 1, CLK_GLOBAL_MEM_FENCE: 2, CLK_IMAGE_MEM_FENCE: 4 }),
  ...counted('memory_scope_', SCOPE_NAMES),
  ...counted('memory_order_', ORDER_NAMES),
  ...typed('float', { HALF_MAX: 65_504, HALF_MIN: 2 ** -14, HALF_EPSILON: 2 ** -10 }),
  ...typed('float', MATHS_CONSTANTS).map(([name, constant]): ConstantEntry => [`${name}_F`, constant]),
  ...typed('int', { __OPENCL_VERSION__: 120, __OPENCL_C_VERSION__: 120, __ENDIAN_LITTLE__: 1 }),
  ...typed('int', { CL_VERSION_1_0: 100, CL_VERSION_1_1: 110, CL_VERSION_1_2: 120 }),
  ...typed('int', { CL_VERSION_2_0: 200, CL_VERSION_3_0: 300 }),
  ...EXTENSIONS.map((name): ConstantEntry => [name, { scalar: 'int', value: 1 }]),
]);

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
  ...CONSTANTS,
  macros: { '__kernel_exec(size, type)': '__kernel', 'kernel_exec(size, type)': '__kernel' },
};
