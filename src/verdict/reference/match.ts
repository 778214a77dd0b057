/** Holds what one run of the kernel left against one output of the truth. */
import { type FloatType, isFloat, isSigned, READ, type Scalar, type ScalarType, viewOf } from '../../base/scalar';
import type { BinaryOperator } from '../../ir/builtins/builtin';
import { combinerFunction } from '../../ir/builtins/common';
import { binaryOperation, conversion } from '../../ir/builtins/operators';
import { OPERATIONS, type Operation } from '../../ir/operations';
import type { Workload } from '../../launch/workload';
import { type BufferTraffic, watchBuffers } from '../../simulator/buffer-traffic';
import type { Lockstep } from '../../simulator/lockstep';
import { type BufferContents, simulate } from '../../simulator/simulate';
import { type Cancellation, type Drifts, watchDrift } from './drift';
import { storedCells, type TrueCell, type TrueOutput, type Truth } from './truth';

export interface KernelRun {
  readonly buffers: readonly BufferContents[];
  readonly uses: readonly BufferTraffic[];
  /** Takes a second, slower run, which results that agree never need. */
  drifts(): Drifts;
}

export interface Trying {
  readonly truth: Truth;
  readonly run: KernelRun;
  /** The user's own. It replaces the allowance for rounding. */
  readonly tolerance?: number;
  /** Widens the allowance for an engine whose rounding was not followed. */
  readonly slack?: number;
}

/** How the kernel's cells answer an output: one for one, or as partial results that an operation folds into its one. */
export type Reading = 'cells' | Operation;

export interface Mismatch {
  readonly output: TrueOutput;
  readonly reading: Reading;
  readonly wanted: TrueCell;
  /** Undefined if nobody wrote it. */
  readonly got?: Scalar;
  /** The offsets of the kernel's cells that made `got`. */
  readonly offsets: readonly number[];
}

export interface Match {
  readonly reading: Reading;
  /** How many cells could be judged. */
  readonly judged: number;
  readonly mismatches: readonly Mismatch[];
  /** A large gap that the kernel's own rounding accounts for. */
  readonly rounded?: Mismatch;
}

/** Relative. It covers what drifts leave out: constants that were rounded, and the rounding of doubles. */
const FLOOR: Readonly<Record<FloatType, number>> = { float: 1e-6, double: 1e-11 };
const LARGE_GAP = 3e-3;

export function runKernel(workload: Workload, lockstep?: Lockstep): KernelRun {
  const { uses, watcher } = watchBuffers(workload);
  const { buffers } = simulate(workload, { lockstep, watchers: [watcher] });
  let followed: ReturnType<typeof watchDrift> | undefined;
  function drifts(): Drifts {
    if (followed) return followed.drifts;
    followed = watchDrift();
    simulate(workload, { lockstep, watchers: [followed.watcher] });
    return followed.drifts;
  }
  return { buffers, uses, drifts };
}

export function kernelCells({ buffer, layout }: TrueOutput, { uses }: KernelRun): number[] {
  return storedCells(layout, uses[buffer].storedBy).map(({ offset }) => offset);
}

/** Whether one statement of the kernel leaves several cells for each of the output's. */
export function looksPartial(output: TrueOutput, run: KernelRun): boolean {
  const offsets = kernelCells(output, run);
  const { storedBy, statements } = run.uses[output.buffer];
  const places = new Set(offsets.map((offset) => statements[(storedBy?.[offset] ?? 0) - 1].span.start));
  const share = offsets.length / output.cells.length;
  return output.mayBePartial && places.size === 1 && share > 1 && Number.isInteger(share);
}

/** A buffer that the kernel reads back is its own scratch, unless it only gathers there with atomics. */
export function isResult({ statements, isRead }: BufferTraffic): boolean {
  return statements.length > 0 && (!isRead || statements.every((each) => each.kind === 'atomic' && !each.result));
}

export function readingsOf(output: TrueOutput, run: KernelRun): Reading[] {
  const folds = looksPartial(output, run) && isResult(run.uses[output.buffer]) ? output.folds : [];
  return [...new Set(folds), 'cells'];
}

export function match(output: TrueOutput, reading: Reading, trying: Trying): Match {
  const { bytes, written } = trying.run.buffers[output.buffer];
  const view = viewOf(bytes);
  const partials = reading === 'cells' ? undefined : kernelCells(output, trying.run);
  const mismatches: Mismatch[] = [];
  let rounded: Mismatch | undefined;
  let judged = 0;
  for (const wanted of output.cells) {
    // An overflow or a NaN of the truth's own is no difference.
    if (!Number.isFinite(wanted.drift) || (Number.isNaN(wanted.value) && output.mayBePartial)) continue;
    const { type } = wanted;
    const offsets = partials ?? [wanted.offset];
    const values = offsets.filter((offset) => written[offset]).map((offset) => READ[type](view, offset));
    const got = values.length > 0 ? fold(reading, values, type) : undefined;
    const driftOfKernel = (): number => {
      const drifts = offsets.map((offset) => trying.run.drifts().cells.get(output.buffer)?.get(offset) ?? 0);
      if (!isFloat(type) || !drifts.every(Number.isFinite)) return drifts.includes(Infinity) ? Infinity : 0;
      return (
        Number(
          fold(
            reading,
            values.map((value, at) => Number(value) + drifts[at]),
            type,
          ),
        ) - Number(got)
      );
    };
    const outcome = got === undefined ? 'differs' : compare(got, wanted, driftOfKernel, trying);
    if (outcome !== 'open') judged++;
    if (outcome === 'differs') mismatches.push({ output, reading, wanted, got, offsets });
    if (outcome === 'far') rounded ??= { output, reading, wanted, got, offsets };
  }
  return { reading, judged, mismatches, rounded };
}

/** Floats are folded in doubles. */
function fold(reading: Reading, values: readonly Scalar[], type: ScalarType): Scalar {
  if (reading === 'cells') return values[0];
  const wide = isFloat(type) ? 'double' : isSigned(type) ? 'long' : 'ulong';
  const join =
    reading === 'min' || reading === 'max'
      ? combinerFunction(reading, wide).evaluate(wide)
      : binaryOperation(OPERATIONS[reading].names[0] as BinaryOperator, wide);
  const folded = values.map(conversion(type, wide)).reduce((a, b) => join(a, b, a));
  return isFloat(type) ? folded : conversion(wide, type)(folded);
}

/** `far` agrees, but only for the kernel's rounding. `open` is a result that rounding may have sent either way. */
function compare(
  got: Scalar,
  { value, type, drift }: TrueCell,
  driftOfKernel: () => number,
  { truth, run, tolerance, slack = 0 }: Trying,
): 'agrees' | 'far' | 'open' | 'differs' {
  if (got === value || Object.is(got, value)) return 'agrees';
  if (!isFloat(type)) return driftOfKernel() === Infinity ? 'open' : 'differs';
  const [gap, size] = [Math.abs(Number(got) - Number(value)), Math.abs(Number(value))];
  if (!Number.isFinite(gap)) return 'differs';
  if (tolerance !== undefined) return gap <= tolerance * Math.max(1, size) ? 'agrees' : 'differs';

  const isExact = drift === 0 && type === 'float' && Number.isInteger(got) && Number.isInteger(value);
  const floor = (isExact ? 0 : FLOOR[type] * size) + slack * (size + truth.cancellation.largest);
  const theirs = floor + blurOf(truth.cancellation) + 2 * Math.abs(drift);
  if (gap <= theirs) return 'agrees';
  const ours = 2 * Math.abs(driftOfKernel());
  if (ours === Infinity) return 'open';
  if (!(gap <= theirs + ours + blurOf(run.drifts().cancellation))) return 'differs';
  return gap > LARGE_GAP * (size + LARGE_GAP * truth.cancellation.largest) ? 'far' : 'agrees';
}

/** Cancellation magnifies what drifts leave out. */
function blurOf({ largest, hasRoundedConstant }: Cancellation): number {
  return largest * (hasRoundedConstant ? FLOOR.float : FLOOR.double);
}
