/** Makes, from a seed, a kernel whose results CUDA defines to the bit. */
import { INTEGER_TYPES } from '../../../../src/base/scalar';
import type { Host } from '../../../../src/launch/host';
import type { RandomProgram } from '../program';
import { Dice } from '../scope';
import type { Statement } from '../statements';
import type { CudaScope } from './expressions';
import PRELUDE from './prelude.cu?raw';
import { block, COUNTERS } from './statements';

const BLOCK_SHAPES = [[32], [64], [96], [32, 2], [16, 4], [8, 4, 3]];
/** With many blocks, atomics contend across the whole GPU. */
const GRIDS = [2, 2, 2, 24];
const PARAMETERS =
  'const uint *in, uint *out, uint *words, unsigned long long *longs, float *floats, double *doubles, uint n';
const TILE = 'extern __shared__ uint tile[];';

function helperFunction(scope: CudaScope, name: string): Statement {
  const type = scope.dice.pick(INTEGER_TYPES);
  return {
    open: `template <int N, class T> __device__ T ${name}(T given, uint &h, uint tid, uint u) { ${TILE} ${type} x = given ^ N;`,
    body: block({ ...scope, cells: [{ text: 'x', type }], depth: 1 }, 2),
    close: 'return (T)(x ^ h); }',
  };
}

function kernelFunction(scope: CudaScope, name: string): Statement {
  const cells = ['a', 'b'].map((text) => ({ text, type: scope.dice.pick(INTEGER_TYPES) }));
  const setUp = [
    `${TILE} __shared__ unsigned long long total;`,
    'const uint tid = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;',
    'const uint id = blockIdx.x * THREADS + tid, u = n + blockIdx.x;',
    'uint h = in[id];',
    ...cells.map(({ text, type }, at) => `${type} ${text} = (ulong)in[id ^ ${at + 1}] * in[id ^ 7];`),
  ];
  return {
    open: `__global__ void ${name}(${PARAMETERS}) {\n  ${setUp.join('\n  ')}`,
    body: block({ ...scope, cells, inKernel: true }, 4 + scope.dice.below(4)),
    close: '  absorb(h, a); absorb(h, b); out[id] = h;\n}',
  };
}

function hostFor(dice: Dice, kernel: string): Host {
  const [local, blocks] = [dice.pick(BLOCK_SHAPES), dice.pick(GRIDS)];
  const threads = local.reduce((a, b) => a * b);
  const words = (length: number): number[] => Array.from({ length }, () => dice.below(2 ** 32));
  const buffers = {
    in: { type: 'uint', length: threads * blocks, values: words(61) },
    out: { type: 'uint', length: threads * blocks, values: [0] },
    words: { type: 'uint', length: COUNTERS.length + 1, values: [...words(COUNTERS.length), 0] },
    longs: { type: 'ulong', length: COUNTERS.length, values: words(COUNTERS.length).map((word) => word * 1_000_003) },
    floats: { type: 'float', length: 1, values: [0] },
    doubles: { type: 'double', length: 1, values: [0] },
  } as const;
  const args = [...Object.keys(buffers).map((buffer) => ({ buffer })), { uint: dice.below(100) }];
  const global = local.with(0, local[0] * blocks);
  return { buffers, launches: [{ kernel, global, local, sharedBytes: 4 * threads, args }] };
}

export function randomCudaProgram(seed: number): RandomProgram {
  const dice = new Dice(seed);
  let count = 0;
  const fresh = (prefix: string): string => `${prefix}${count++}`;
  let scope: CudaScope = { dice, fresh, cells: [], helpers: [], company: 'block', depth: 0, inKernel: false };
  const functions: Statement[] = [];
  for (let left = dice.below(3); left > 0; left--) {
    const helper = { name: fresh(`helper${seed}_`), company: dice.pick(['thread', 'warp', 'block'] as const) };
    functions.push(helperFunction({ ...scope, company: helper.company }, helper.name));
    scope = { ...scope, helpers: [...scope.helpers, helper] };
  }
  const kernel = `random${seed}`;
  functions.push(kernelFunction(scope, kernel));
  return { seed, prelude: PRELUDE, functions, host: hostFor(dice, kernel) };
}
