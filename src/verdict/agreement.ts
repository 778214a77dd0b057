import { formatScalar, isFloat, READ, type Scalar, type ScalarType, SIZE_OF, viewOf } from '../base/scalar';
import type { GpuRun } from '../gpu/run';
import type { Layout } from '../ir/ir';
import { plainLayout, type Workload } from '../launch/workload';
import type { BufferContents, Simulation } from '../simulator/simulate';
import { keepsLastComer, type OrderedRun, orderDependence, runInSeveralOrders } from './order';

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

interface ComparedBuffer {
  readonly buffer: BufferContents;
  readonly layout: Layout;
  readonly gpu: Uint8Array;
  readonly slack: number;
}

const RELATIVE_ROUNDING = 1e-4;
/** Cancellation makes a result small beside the errors of its terms, so these count against the largest float. */
const CANCELLED_ROUNDING = 1e-6;

/** Compares what the kernels wrote and printed on the two engines. */
export function compareEngines(
  workload: Workload,
  simulation: Simulation,
  run: Pick<GpuRun, 'buffers' | 'printed'>,
): Agreement {
  const slack = CANCELLED_ROUNDING * largestFloat(simulation.buffers);
  const compared = simulation.buffers.map((buffer, index) => ({
    buffer,
    layout: layoutOf(workload, index),
    gpu: run.buffers[index],
    slack,
  }));
  const printed = printedDifference(simulation.printed, run.printed);
  const differences = [...compared.map((each) => bufferDifference(each)), printed];
  const real = differences.find(isReal);
  if (!real) {
    const rounded = differences.find((difference) => difference !== undefined);
    return rounded ? { agreement: 'rounding', difference: rounded.text } : { agreement: 'same' };
  }

  const runs = runInSeveralOrders(workload);
  const isPrintedSteady = runs.every((each) => !isReal(printedDifference(simulation.printed, each.printed)));
  const unexplained = [
    ...compared.map((each, index) => (isReal(differences[index]) ? beyondOrder(each, index, runs) : undefined)),
    isPrintedSteady ? printed : undefined,
  ].find(isReal);
  return { agreement: unexplained ? 'differs' : 'order', difference: (unexplained ?? real).text };
}

function isReal(difference: Difference | undefined): boolean {
  return difference?.rounding === false;
}

/** A difference in a cell that every order leaves the same, or in values that the orders only move from cell to cell. */
function beyondOrder(compared: ComparedBuffer, index: number, runs: readonly OrderedRun[]): Difference | undefined {
  const { buffer, layout, gpu, slack } = compared;
  if (runs.length === 0) return bufferDifference(compared);
  const types = new Map<number, ScalarType>();
  for (let start = 0; start + layout.size <= buffer.bytes.length; start += layout.size)
    for (const { offset, type } of layout.fields) types.set(start + offset, type);
  const typeAt = (offset: number): ScalarType => types.get(offset) ?? buffer.type;
  const valueIn = (view: DataView, offset: number): Scalar => READ[typeAt(offset)](view, offset);
  const isNear = (a: Scalar, b: Scalar, type: ScalarType): boolean =>
    Object.is(a, b) || withinRounding(a, b, type, slack);

  const [ours, ...others] = [buffer, ...runs.map(({ buffers }) => buffers[index])].map(({ bytes }) => viewOf(bytes));
  const varies = (offset: number): boolean =>
    others.some((view) => !isNear(valueIn(ours, offset), valueIn(view, offset), typeAt(offset)));
  const dependsOnOrder = orderDependence(runs, index, [...types.keys()], varies);
  const steady = bufferDifference(compared, dependsOnOrder);
  if (isReal(steady) || layout.fields.length > 1 || runs[0].uses[index].statements.some(keepsLastComer)) return steady;

  const moved = [...types.keys()].filter(dependsOnOrder);
  const sorted = (view: DataView): Scalar[] =>
    moved.map((offset) => valueIn(view, offset)).sort((a, b) => (a < b ? -1 : a > b ? 1 : 0));
  const values = sorted(ours);
  const hasOurValues = (view: DataView): boolean =>
    sorted(view).every((value, at) => isNear(value, values[at], buffer.type));
  if (values.some(Number.isNaN) || !others.every(hasOurValues) || hasOurValues(viewOf(gpu))) return undefined;
  return {
    text: `\`${buffer.name}\` holds other values on the GPU, and not the same ones in another order.`,
    rounding: false,
  };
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
  return structs.at(-1)?.element ?? plainLayout(type);
}

/** The first real difference, or else the first that rounding explains. */
function bufferDifference(
  { buffer: { name, bytes, written }, layout: { size, fields }, gpu: gpuBytes, slack }: ComparedBuffer,
  isExcused?: (offset: number) => boolean,
): Difference | undefined {
  const [simulated, gpu] = [viewOf(bytes), viewOf(gpuBytes)];
  let rounded: Difference | undefined;
  for (let start = 0; start < bytes.length; start += size) {
    for (const { path, offset, type } of fields) {
      const at = start + offset;
      if (!written[at] || at + SIZE_OF[type] > bytes.length) continue;
      const [ours, theirs] = [READ[type](simulated, at), READ[type](gpu, at)];
      if (ours === theirs || Object.is(ours, theirs) || isExcused?.(at)) continue;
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
