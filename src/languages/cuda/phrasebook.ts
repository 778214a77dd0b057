import { isBigInt, isFloat } from '../../base/scalar';
import type { FoldingAtomic, Phrasebook } from '../c/edit/phrasebook';
import { typeName } from '../c/types';
import type { IdQuery } from '../repair';
import { CUDA_CPP } from './dialect';
import { LANE_NAMES } from './vector-types';

/** `#` stands for the axis. */
const IDS: Readonly<Record<IdQuery, string>> = {
  localId: 'threadIdx.#',
  globalId: '(blockIdx.# * blockDim.# + threadIdx.#)',
  groupId: 'blockIdx.#',
  localSize: 'blockDim.#',
  globalSize: '(gridDim.# * blockDim.#)',
};

const ATOMICS: Readonly<Record<FoldingAtomic, string>> = {
  add: 'atomicAdd',
  sub: 'atomicSub',
  min: 'atomicMin',
  max: 'atomicMax',
  and: 'atomicAnd',
  or: 'atomicOr',
  xor: 'atomicXor',
};

const FLOAT_BITS = {
  float: { bits: 'int', from: '__int_as_float', to: '__float_as_int', suffix: 'f' },
  double: { bits: 'unsigned long long', from: '__longlong_as_double', to: '__double_as_longlong', suffix: '' },
};

export const CUDA_PHRASES: Phrasebook = {
  barrier: () => '__syncthreads()',
  reordered: ({ name }, args, { scope }) =>
    scope === 'device' && name.endsWith('_block') ? `${name.replace('_block', '')}(${args.join(', ')})` : undefined,
  id: (query, axis = 0) => IDS[query].replaceAll('#', LANE_NAMES[axis]),
  idIn: (node) =>
    node.kind === 'builtinCall' && /^(?:threadIdx|blockIdx|blockDim)\./.test(node.builtin.name)
      ? node.builtin.name
      : undefined,
  typeName: (type) =>
    typeName(CUDA_CPP, type)
      .replace(/\bu(char|short|int|long)\b/, 'unsigned $1')
      .replace(/\blong\b/, 'long long'),
  vectorPrefix: (type) => `make_${typeName(CUDA_CPP, type)}`,
  extremes: CUDA_CPP.terms.code.extremes,
  localQualifier: () => '__shared__',
  inBuffer: (type) => type,
  unqualified: (specifiers) => specifiers.replace(/__shared__\s+/, ''),
  atomic(operation, type, amount = '1') {
    if (operation === 'sub' && (isFloat(type) || isBigInt(type))) return { name: ATOMICS.add, args: [`-(${amount})`] };
    return isFloat(type) && operation !== 'add' ? undefined : { name: ATOMICS[operation], args: [amount] };
  },
  retryHelper(code, typist, operation, type) {
    if ((type !== 'float' && type !== 'double') || (operation !== 'min' && operation !== 'max')) return undefined;
    const { bits, from, to, suffix } = FLOAT_BITS[type];
    const name = code.freshName(ATOMICS[operation] + (type === 'float' ? 'Float' : 'Double'));
    const next = `${to}(f${operation}${suffix}(${from}(seen), amount))`;
    const attempt = ['seen = found;', `found = atomicCAS((${bits} *)cell, seen, ${next});`];
    const loop = [...typist.braced('do', attempt).slice(0, -1), '} while (found != seen);'];
    const head = `__device__ void ${name}(${type} *cell, ${type} amount)`;
    return { name, lines: typist.braced(head, [`${bits} seen, found = 0;`, ...loop]) };
  },
};
