/** Names from the parts of CUDA that are refused, and those that people bring from OpenCL. */
import { quote } from '../../base/quote';
import type { ForeignNames } from '../c/dialect';
import { CompileError, replacement } from '../c/log';
import type { Parser } from '../c/parse/parser';
import { LANE_NAMES } from './vector-types';

const REFUSALS: readonly (readonly [RegExp, string])[] = [
  [/^(?:asm|__asm|__asm__)$/, 'inline PTX and other assembly are not supported. Use an intrinsic.'],
  [/^(?:nvcuda|r?o?c?wmma|cute|cutlass|__builtin_amdgcn_mfma\w*)$/, 'tensor cores are not supported.'],
  [
    /^(?:texture|surface|tex(?:[123]D|Cubemap)\w*|surf(?:[123]D|Cubemap)\w*|(?:cuda|hip)(?:Texture|Surface)Object_t)$/,
    'textures and surfaces are not supported. Pass the data through a pointer.',
  ],
  [/^(?:cub|hipcub|rocprim)$/, 'CUB is not supported. Write the reduction out, or use `cooperative_groups::reduce`.'],
  [/^thrust$/, 'Thrust is not supported. Write the reduction out.'],
  [/^(?:cu|hip)rand\w*$/, 'cuRAND is not supported. Pass random numbers in from the host.'],
  [/^(?:malloc|calloc|realloc|alloca|free)$/, 'a kernel cannot allocate here. Declare an array, or pass a pointer.'],
  [/^(?:clock|clock64|__nanosleep)$/, 'a kernel has no clock here.'],
  [
    /^(?:__pipeline_\w+|memcpy_async)$/,
    'asynchronous copies are not supported. Copy in a loop, then `__syncthreads()`.',
  ],
  [/^__builtin_amdgcn_\w+$/, "AMD's own intrinsics are not supported. Use HIP's shuffles and votes."],
  [/^__nv_fp[468]\w*$/, 'floats of fewer than 16 bits are not supported.'],
  [
    /^__syncwarp$/,
    'it is not supported for a wavefront of 64. Use `__syncthreads()`, or define `__AMDGCN_WAVEFRONT_SIZE` as 32.',
  ],
];

/** What cooperative groups call, and nothing declares. */
const GRID_SYNC = 'grid_sync';

const OPENCL_WORDS: ReadonlyMap<string, string> = new Map([
  ['__kernel', '__global__'],
  ['__local', '__shared__'],
  ['__constant', '__constant__'],
  ['atomic_add', 'atomicAdd'],
  ['atomic_sub', 'atomicSub'],
  ['atomic_min', 'atomicMin'],
  ['atomic_max', 'atomicMax'],
  ['atomic_xchg', 'atomicExch'],
  ['atomic_cmpxchg', 'atomicCAS'],
]);

/** `#` stands for the axis. */
const OPENCL_QUERIES: ReadonlyMap<string, string> = new Map([
  ['get_local_id', 'threadIdx.#'],
  ['get_group_id', 'blockIdx.#'],
  ['get_local_size', 'blockDim.#'],
  ['get_num_groups', 'gridDim.#'],
  ['get_global_id', '(blockIdx.# * blockDim.# + threadIdx.#)'],
  ['get_global_size', '(gridDim.# * blockDim.#)'],
]);

function fromOpenCl(parser: Parser): CompileError | undefined {
  const { text, span } = parser.peek();
  const hint = (length: number, meant: string): CompileError => {
    const whole = { ...span, end: Math.max(span.end, parser.peek(length - 1).span.end) };
    const detail = replacement(whole, meant, `Change ${quote(text)} to \`${meant}\``);
    return new CompileError(`${quote(text)} is OpenCL. In CUDA, write \`${meant}\`.`, whole, detail);
  };
  const [query, word] = [OPENCL_QUERIES.get(text), OPENCL_WORDS.get(text)];
  const axis = LANE_NAMES.slice(0, 3)[Number(parser.peek(2).text)];
  if (query && axis && parser.peek(3).text === ')') return hint(4, query.replaceAll('#', axis));
  const close = [3, 5].find((ahead) => parser.peek(ahead).text === ')');
  if (text === 'barrier' && close && parser.peek(2).text.startsWith('CLK_')) return hint(close + 1, '__syncthreads()');
  return word ? hint(1, word) : undefined;
}

export const CUDA_FOREIGN_NAMES: ForeignNames = {
  refusalOf(name) {
    if (name === GRID_SYNC)
      return "A grid's `sync` cannot be used: blocks do not wait for one another here. Use a second launch.";
    const reason = REFUSALS.find(([pattern]) => pattern.test(name))?.[1];
    return reason && `\`${name}\` cannot be used: ${reason}`;
  },
  borrowed: fromOpenCl,
  isBorrowedWord: (name) => OPENCL_WORDS.has(name),
  counterpartOf: () => undefined,
};
