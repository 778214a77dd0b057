import { formatScalar, isFloat, READ, type Scalar, type ScalarType, SIZE_OF, viewOf } from '../base/scalar';
import type { GpuRun } from '../gpu/run';
import type { Layout } from '../ir/ir';
import { allStatements } from '../ir/walk';
import type { Workload } from '../launch/workload';
import type { BufferContents, Simulation } from '../simulator/simulate';

export interface Agreement {
  /** `rounding` and `order` are differences that OpenCL allows: in floats, and in the order of atomics. */
  readonly agreement: 'same' | 'rounding' | 'order' | 'differs';
  /** The first cell or printed line that differs, in words. */
  readonly difference?: string;
}

interface Difference {
  readonly text: string;
  readonly rounding: boolean;
}

const RELATIVE_ROUNDING = 1e-4;
/** Cancellation makes a result small beside the errors of its terms, so these count against the largest float. */
const CANCELLED_ROUNDING = 1e-6;

/** Compares what the kernels wrote and printed on the two engines. */
export function compareEngines(workload: Workload, simulation: Simulation, run: GpuRun): Agreement {
  const slack = CANCELLED_ROUNDING * largestFloat(simulation.buffers);
  const differences = [
    ...simulation.buffers.map((buffer, i) => bufferDifference(buffer, layoutOf(workload, i), run.buffers[i], slack)),
    printedDifference(simulation.printed, run.printed),
  ].filter((difference) => difference !== undefined);
  const real = differences.find(({ rounding }) => !rounding);
  if (real) return { agreement: dependsOnAtomicOrder(workload) ? 'order' : 'differs', difference: real.text };
  return differences.length > 0 ? { agreement: 'rounding', difference: differences[0].text } : { agreement: 'same' };
}

/** Sums, minima and the like come out the same in any order; an exchange, or an old value that is used, need not. */
function dependsOnAtomicOrder({ launches }: Workload): boolean {
  return launches.some(({ kernel }) =>
    allStatements(kernel.body).some(
      (s) => s.kind === 'atomic' && (s.result !== undefined || s.operation === 'exchange'),
    ),
  );
}

function largestFloat(buffers: readonly BufferContents[]): number {
  let largest = 0;
  for (const { type, length, bytes } of buffers) {
    if (type !== 'float') continue;
    for (const value of new Float32Array(bytes.buffer, bytes.byteOffset, length))
      if (Number.isFinite(value)) largest = Math.max(largest, Math.abs(value));
  }
  return largest;
}

/** The kernel's view of a buffer says which bytes are floats; the host's type may be mere storage for structs. */
function layoutOf({ buffers, launches }: Workload, buffer: number): Layout {
  const { type } = buffers[buffer];
  const structs = launches.flatMap(({ kernel, memories }) =>
    kernel.memories.filter(({ id, element }) => memories[id].buffer === buffer && element.fields.length > 1),
  );
  return structs.at(-1)?.element ?? { name: type, size: SIZE_OF[type], fields: [{ path: '', offset: 0, type }] };
}

/** The first real difference, or else the first that rounding explains. */
function bufferDifference(
  { name, bytes, written }: BufferContents,
  { size, fields }: Layout,
  gpuBytes: Uint8Array,
  slack: number,
): Difference | undefined {
  const [simulated, gpu] = [viewOf(bytes), viewOf(gpuBytes)];
  let rounded: Difference | undefined;
  for (let start = 0; start < bytes.length; start += size) {
    for (const { path, offset, type } of fields) {
      const at = start + offset;
      if (!written[at] || at + SIZE_OF[type] > bytes.length) continue;
      const [ours, theirs] = [READ[type](simulated, at), READ[type](gpu, at)];
      if (ours === theirs || Object.is(ours, theirs)) continue;
      const rounding = withinRounding(ours, theirs, type, slack);
      if (rounding && rounded) continue;
      const values = `${formatScalar(theirs, type)} on the GPU and ${formatScalar(ours, type)} in the simulator`;
      const difference = { text: `\`${name}[${start / size}]${path}\` is ${values}.`, rounding };
      if (!rounding) return difference;
      rounded = difference;
    }
  }
  return rounded;
}

function withinRounding(a: Scalar, b: Scalar, type: ScalarType, slack = 0): boolean {
  const gap = Math.abs(Number(a) - Number(b));
  const allowed = slack + RELATIVE_ROUNDING * Math.max(Math.abs(Number(a)), Math.abs(Number(b)));
  return isFloat(type) && Number.isFinite(gap) && gap <= allowed;
}

const DECIMAL = /(-?\d+\.\d+(?:e[-+]\d+)?)/i;

/** Work-items print in no particular order. */
function printedDifference(simulated: string, gpu: string): Difference | undefined {
  const [ours, theirs] = [simulated, gpu].map((text) => text.split('\n').sort());
  const differences: Difference[] = [];
  for (let i = 0; i < Math.max(ours.length, theirs.length); i++) {
    const [a, b] = [ours[i] ?? '', theirs[i] ?? ''];
    if (a === b) continue;
    const [partsA, partsB] = [a.split(DECIMAL), b.split(DECIMAL)];
    const rounding =
      partsA.length === partsB.length &&
      partsA.every((part, k) => part === partsB[k] || (k % 2 === 1 && withinRounding(+part, +partsB[k], 'float')));
    differences.push({ text: `The GPU printed \`${b}\` where the simulator printed \`${a}\`.`, rounding });
  }
  return differences.find(({ rounding }) => !rounding) ?? differences[0];
}
