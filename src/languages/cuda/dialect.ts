import type { Dialect } from '../c/dialect';
import { CUDA_BUILTINS, findCudaBuiltin } from './builtins/table';
import { CUDA_RULES } from './rules';
import { CUDA_TERMS } from './terms';
import { CUDA_VOCABULARY } from './vocabulary';

export const CUDA_CPP: Dialect = {
  name: 'CUDA',
  terms: CUDA_TERMS,
  vocabulary: CUDA_VOCABULARY,
  builtins: CUDA_BUILTINS,
  findBuiltin: findCudaBuiltin,
  rules: CUDA_RULES,
  foreign: {
    refusalOf: () => undefined,
    borrowed: () => undefined,
    isBorrowedWord: () => false,
    counterpartOf: () => undefined,
  },
  hints: {
    kernelResult: 'gives its results through a pointer.',
    varyingLength: 'Use a constant, or an `extern __shared__` array that the launch sizes.',
    missingLength: 'For one that the launch chooses, declare it `extern __shared__`.',
    vectorLiteral: 'A vector is made by a function, as in `make_int4(0, 1, 2, 3)`.',
    vectorCondition: 'Test its members one by one.',
    mixedVectors: 'Convert its members one by one.',
    vectorConversion: (to) => `Use \`make_${to}\`.`,
    missingSpace: (qualifier) => `Add \`${qualifier}\`.`,
    atomicOn: () => 'Atomics work on `int`, `unsigned` and `unsigned long long`; `atomicAdd` also on floats.',
  },
};
