import { isFloat } from '../../base/scalar';
import type { Dialect } from '../c/dialect';
import { sizeOf, type Type } from '../c/types';
import { BUILTINS, findBuiltin } from './builtins/table';
import { RULES } from './rules';
import { OPENCL_TERMS } from './terms';
import { VOCABULARY } from './vocabulary';

/** Knows no other dialect's names, which serve only to explain errors. */
export const OWN_DIALECT: Dialect = {
  name: 'OpenCL C',
  terms: OPENCL_TERMS,
  vocabulary: VOCABULARY,
  builtins: BUILTINS,
  findBuiltin,
  rules: RULES,
  foreign: {
    refusalOf: () => undefined,
    borrowed: () => undefined,
    isBorrowedWord: () => false,
    counterpartOf: () => undefined,
  },
  hints: {
    kernelResult: 'gives its results through a `__global` buffer.',
    varyingLength: 'Use a macro, or pass a `__local` pointer that the host sizes.',
    missingLength: 'For one that the host chooses, pass a `__local` pointer to the kernel.',
    vectorLiteral: 'A vector needs its type first, as in `(int4)(0, 1, 2, 3)`.',
    vectorCondition: 'Use `any` or `all` to combine its lanes.',
    mixedVectors: 'Vectors convert only through `convert_`.',
    vectorConversion: (to) => `Use \`convert_${to}\`.`,
    missingSpace: (qualifier) => `In OpenCL 1.2 a pointer with no address space is private: add \`${qualifier}\`.`,
    atomicOn,
  },
};

function atomicOn(cell: Type): string {
  if (cell.kind === 'scalar' && isFloat(cell.scalar)) {
    return 'OpenCL has no atomic arithmetic on floats: reduce in a tree, or retry `atomic_cmpxchg` on the bits.';
  }
  return sizeOf(cell) === 8 ? 'The 64-bit atomics are named `atom_*`.' : 'Atomics work on `int` and `uint`.';
}
