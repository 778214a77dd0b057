/** The words that CUDA knows without a declaration, other than its built-in functions. */
import { INTEGER_TYPES, isBigInt, isSigned, NUMBER_TYPES, rangeOf, SIZE_OF } from '../../base/scalar';
import type { Vocabulary } from '../c/dialect';
import {
  BASIC_TYPE_WORDS,
  C_INERT_WORDS,
  CONST_WORDS,
  DECLARATION_WORDS,
  STATEMENT_WORDS,
  TAG_WORDS,
  words,
} from '../c/keywords';
import { type ConstantEntry, typed, withStandardConstants } from '../c/standard-constants';
import { type AddressSpace, numberType, scalarType, type Type } from '../c/types';
import type { Device } from './device';
import { NARROW_TYPES, VECTOR_TYPES } from './vector-types';

const ADDRESS_SPACES: ReadonlyMap<string, AddressSpace> = new Map([
  ['__shared__', 'local'],
  ['__constant__', 'constant'],
]);

const SPACE_WORDS: Readonly<Record<AddressSpace, string>> = {
  local: '__shared__',
  constant: '__constant__',
  global: '__device__',
  private: '',
  generic: '',
};

const INERT_WORDS: ReadonlySet<string> = new Set(
  words('__device__ __host__ __managed__ __forceinline__ __noinline__ __grid_constant__'),
);

const TYPES: ReadonlyMap<string, Type> = new Map<string, Type>([
  ...NUMBER_TYPES.map((scalar) => [scalar, scalarType(scalar)] as const),
  ...INTEGER_TYPES.map(
    (scalar) => [`${isSigned(scalar) ? '' : 'u'}int${8 * SIZE_OF[scalar]}_t`, scalarType(scalar)] as const,
  ),
  ...words('size_t uintptr_t').map((name) => [name, scalarType('ulong')] as const),
  ...words('ptrdiff_t intptr_t ssize_t').map((name) => [name, scalarType('long')] as const),
  ...VECTOR_TYPES.map(({ type }) => [type.name, type] as const),
  ...NARROW_TYPES.flatMap(({ names, narrow, pair }) =>
    names.flatMap((name) => [[name, numberType('float', 1, narrow)] as const, [`${name}2`, pair] as const]),
  ),
]);

/** Besides C++'s, which have no extension. */
const OWN_HEADERS = words(`
  assert ctype float inttypes limits math omp stdbool stddef stdint stdio stdlib string time unistd sys/\\w+
  cuda\\w* cooperative_groups[\\w/]* device_\\w+ math_constants vector_\\w+ hip/\\w+`);

const SIZED_LIMITS = INTEGER_TYPES.flatMap((type): ConstantEntry[] => {
  const { min, max } = rangeOf(type);
  const scalar = SIZE_OF[type] < 4 ? 'int' : type;
  const limit = (end: string, value: bigint): ConstantEntry => [
    `${isSigned(type) ? '' : 'U'}INT${8 * SIZE_OF[type]}_${end}`,
    { scalar, value: isBigInt(type) ? value : Number(value) },
  ];
  return isSigned(type) ? [limit('MIN', min), limit('MAX', max)] : [limit('MAX', max)];
});

function constantsOf({ isHip, warpSize }: Device): ConstantEntry[] {
  const ofHip = {
    __HIPCC__: 1,
    __HIP__: 1,
    __HIP_DEVICE_COMPILE__: 1,
    __HIP_PLATFORM_AMD__: 1,
    __AMDGCN_WAVEFRONT_SIZE: warpSize,
    __AMDGCN_WAVEFRONT_SIZE__: warpSize,
  };
  const ofCuda = {
    __CUDACC__: 1,
    __NVCC__: 1,
    __CUDA_ARCH__: 900,
    __CUDACC_VER_MAJOR__: 13,
    CUDART_VERSION: 13_000,
    CUDA_VERSION: 13_000,
  };
  return typed('int', { warpSize, ...(isHip ? ofHip : ofCuda) });
}

export const vocabularyOf = (device: Device): Vocabulary => ({
  keywords: [
    ...STATEMENT_WORDS,
    ...words('sizeof __global__'),
    ...ADDRESS_SPACES.keys(),
    ...CONST_WORDS,
    ...C_INERT_WORDS,
    ...INERT_WORDS,
    ...DECLARATION_WORDS,
    ...TAG_WORDS,
  ],
  reservedWords: [],
  kernelWords: ['__global__'],
  addressSpaces: ADDRESS_SPACES,
  spaceWord: (space) => SPACE_WORDS[space],
  inertWords: INERT_WORDS,
  typeQueries: new Map(),
  types: TYPES,
  typeNames: [...new Set([...BASIC_TYPE_WORDS, ...TYPES.keys(), 'dim3'])],
  ...withStandardConstants([
    ...constantsOf(device),
    ...typed('float', { CUDART_INF_F: Infinity, CUDART_NAN_F: NaN, CUDART_PI_F: Math.PI }),
    ...typed('double', { CUDART_INF: Infinity, CUDART_NAN: NaN, CUDART_PI: Math.PI }),
    ...SIZED_LIMITS,
    ['LLONG_MIN', { scalar: 'long', value: -(2n ** 63n) }],
    ['LLONG_MAX', { scalar: 'long', value: 2n ** 63n - 1n }],
    ['ULLONG_MAX', { scalar: 'ulong', value: 2n ** 64n - 1n }],
  ]),
  ownHeaders: new RegExp(`^(?:[a-z_]+|(?:${OWN_HEADERS.join('|')})\\.h)$`),
  macros: {
    'assert(...)':
      '((__VA_ARGS__) ? (void)0 : (void)printf("Assertion `%s` failed on line %d.\\n", #__VA_ARGS__, __LINE__))',
    'HIP_DYNAMIC_SHARED(type, name)': 'extern __shared__ type name[];',
    '__builtin_expect(value, likely)': '(value)',
    '__builtin_assume(fact)': '((void)0)',
    '__launch_bounds__(...)': '',
    '__align__(bytes)': '__attribute__((aligned(bytes)))',
  },
});
