import type { Defines } from '../../base/defines';
import { isFloat } from '../../base/scalar';
import type { Dialect, DialectHints } from '../c/dialect';
import type { Type } from '../c/types';
import { readCpp } from '../cpp/read';
import { builtinsOf } from './builtins/table';
import { cppOptionsOf } from './cpp';
import { AMD_32, AMD_64, type Device, deviceOf, NVIDIA } from './device';
import { CUDA_FOREIGN_NAMES } from './foreign-names';
import { CUDA_RULES } from './rules';
import { CUDA_TERMS } from './terms';
import { vocabularyOf } from './vocabulary';

const HINTS: DialectHints = {
  kernelResult: 'gives its results through a pointer.',
  varyingLength: 'Use a constant, or an `extern __shared__` array that the launch sizes.',
  missingLength: 'For one that the launch chooses, declare it `extern __shared__`.',
  vectorLiteral: 'A vector is made by a function, as in `make_int4(0, 1, 2, 3)`.',
  vectorCondition: 'Test its members one by one.',
  mixedVectors: 'Convert its members one by one.',
  vectorConversion: (to) => `Use \`make_${to}\`.`,
  missingSpace: (qualifier) => `Add \`${qualifier}\`.`,
  atomicOn,
};

function atomicOn(cell: Type): string {
  if (cell.kind !== 'scalar' || !isFloat(cell.scalar)) return 'Atomics work on integers of 32 or 64 bits.';
  if (cell.narrow) return 'Atomics on 16-bit floats are not supported here. Gather the total in a `float`.';
  return 'Floats have only `atomicAdd` and `atomicExch`. For the others, retry `atomicCAS` on the bits.';
}

function dialectFor(device: Device): Dialect {
  const name = device.isHip ? 'HIP' : 'CUDA';
  const options = cppOptionsOf(device);
  return {
    name,
    terms: { ...CUDA_TERMS, language: name },
    vocabulary: vocabularyOf(device),
    ...builtinsOf(device),
    rules: CUDA_RULES,
    foreign: CUDA_FOREIGN_NAMES,
    hints: HINTS,
    read: (tokens, log, asked) => readCpp(options, tokens, log, asked),
    isWide: true,
    hasIndependentLanes: true,
  };
}

export const CUDA_CPP = dialectFor(NVIDIA);

const DIALECTS: ReadonlyMap<Device, Dialect> = new Map([
  [NVIDIA, CUDA_CPP],
  ...[AMD_32, AMD_64].map((device) => [device, dialectFor(device)] as const),
]);

export function dialectOf(source: string, defines: Defines): Dialect {
  return DIALECTS.get(deviceOf(source, defines)) as Dialect;
}
