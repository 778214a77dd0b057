/** What every export is made from: a launch, and what its results must be. */
import { type Diagnostic, UserError } from '../base/diagnostic';
import { isFloat, READ, type Scalar, type ScalarType, SIZE_OF, viewOf } from '../base/scalar';
import type { Experiment } from '../experiment/experiment';
import type { Program } from '../ir/ir';
import { compileReference } from '../languages/reference';
import { bind } from '../launch/bind';
import type { Workload } from '../launch/workload';
import { compare } from '../meaning/check';
import type { Analysis } from '../report/analysis';
import { fit } from '../verdict/reference/fit';
import { type KernelRun, kernelCells, match, readingsOf, runKernel } from '../verdict/reference/match';
import { expectedIn, runReference, type TrueCell, type Truth } from '../verdict/reference/truth';

export interface ExportSubject {
  readonly experiment: Experiment;
  readonly workload: Workload;
  /** The buffers that a kernel stores to, which are the ones to print. */
  readonly outputs: readonly number[];
  readonly folds: readonly WantedFold[];
  readonly cells: readonly WantedCell[];
  /** What Stridewise said of it, a sentence each. */
  readonly remarks: readonly string[];
}

interface Wanted {
  readonly buffer: number;
  readonly type: ScalarType;
  readonly value: Scalar;
  readonly allowed: number;
}

export interface WantedCell extends Wanted {
  readonly offset: number;
}

export interface WantedFold extends Wanted {
  readonly operation: (typeof FOLDS)[number];
  /** The cells to fold: an offset in bytes, and how many cells follow each other from there. */
  readonly stretches: readonly (readonly [number, number])[];
  /** The cells are indices into this buffer's first contents, and what they point at is folded. */
  readonly through?: number;
}

const FOLDS = ['sum', 'product', 'min', 'max'] as const;
/** Another device adds in another order, and may fuse a multiplication with an addition. */
const SLACK = 1e-4;

export function subjectOf({ experiment, prepared, examination, report }: Analysis): ExportSubject {
  if (!prepared || !examination)
    throw new UserError(`Only a kernel that runs can be exported. ${report.errors[0]?.message ?? ''}`.trim());
  // A difference from the reference may show only on another input.
  const differing = report.reference?.differingCell;
  const workload = differing && !differing.isOwnInput ? bind(prepared.program, differing.host) : prepared.workload;
  const run = runKernel(workload);
  const tolerance = experiment.tolerance ?? workload.host.tolerance;
  const truths = [expectedIn(workload), ...referenceTruth(experiment, workload, report.reference?.errors)];
  const wanted = truths.flatMap((truth) => wantedBy(truth, run, tolerance));
  return {
    experiment,
    workload,
    outputs: run.uses.flatMap(({ statements }, buffer) => (statements.length > 0 ? [buffer] : [])),
    folds: [...checkedFold(workload, run), ...wanted.filter((each) => 'operation' in each)],
    cells: wanted.filter((each) => 'offset' in each),
    remarks: report.findings.map(({ span, title }) => `Line ${span.line} of the source: ${title}`),
  };
}

function referenceTruth({ reference }: Experiment, workload: Workload, errors: readonly Diagnostic[] = []): Truth[] {
  if (!reference?.trim()) return [];
  if (errors.length > 0) throw new UserError(`The reference has an error. ${errors[0].message}`);
  const { kernels } = compileReference(reference, workload.host.defines ?? {}).program as Program;
  return [runReference(fit(kernels[0], workload), reference, workload)];
}

function checkedFold(workload: Workload, { buffers }: KernelRun): WantedFold[] {
  const comparison = compare(workload, buffers);
  if (!comparison) return [];
  const { op, input, output, outputLength = Infinity } = comparison.check;
  const indexOf = (wanted: string): number => buffers.findIndex(({ name }) => name === wanted);
  const { type, length, written } = buffers[indexOf(output)];
  const offsets = Array.from({ length: Math.min(length, outputLength) }, (_, cell) => cell * SIZE_OF[type]);
  const stored = offsets.filter((offset) => written[offset]);
  return [
    {
      operation: FOLDS.find((fold) => op.endsWith(fold)) ?? 'sum',
      buffer: indexOf(output),
      type,
      stretches: stretchesOf(stored.length > 0 ? stored : offsets, type),
      through: op.startsWith('arg') ? indexOf(input) : undefined,
      value: comparison.exact,
      allowed: comparison.allowed(),
    },
  ];
}

function wantedBy(truth: Truth, run: KernelRun, tolerance: number | undefined): (WantedCell | WantedFold)[] {
  const allowedFor = ({ type, value, drift }: TrueCell): number => {
    const size = Math.abs(Number(value));
    if (!isFloat(type) || !Number.isFinite(size)) return 0;
    if (tolerance !== undefined) return tolerance * Math.max(1, size);
    return SLACK * (size + truth.cancellation.largest) + 2 * Math.abs(drift);
  };
  return truth.outputs.flatMap((output): (WantedCell | WantedFold)[] => {
    const { buffer } = output;
    const matches = readingsOf(output, run).map((reading) => match(output, reading, { truth, run, tolerance }));
    const { reading, mismatches } = matches.find((each) => each.mismatches.length === 0) ?? matches[0];
    const cells = output.cells.filter(({ drift }) => Number.isFinite(drift));
    if (reading !== 'cells') {
      const operation = FOLDS.find((fold) => fold === reading);
      if (!operation) return [];
      return cells.map((cell) => {
        const stretches = stretchesOf(kernelCells(output, run), cell.type);
        return { operation, buffer, type: cell.type, stretches, value: cell.value, allowed: allowedFor(cell) };
      });
    }
    const differing = new Set(mismatches.map(({ wanted }) => wanted));
    const view = viewOf(run.buffers[buffer].bytes);
    return cells.map((cell) => {
      const { type, offset, value } = cell;
      // What was put down to the kernel's own rounding here must pass there too.
      const gap = differing.has(cell) ? 0 : Math.abs(Number(READ[type](view, offset)) - Number(value)) || 0;
      return { buffer, type, offset, value, allowed: allowedFor(cell) + (tolerance === undefined ? gap : 0) };
    });
  });
}

function stretchesOf(offsets: readonly number[], type: ScalarType): [number, number][] {
  const stretches: [number, number][] = [];
  for (const offset of offsets) {
    const last = stretches.at(-1);
    if (last && last[0] + last[1] * SIZE_OF[type] === offset) last[1]++;
    else stretches.push([offset, 1]);
  }
  return stretches;
}

/** The values that a buffer begins with, which repeat to its end. None if the host never wrote it. */
export function patternOf({ host, buffers }: Workload, buffer: number): Scalar[] {
  const { name, type, length, writtenLength, initial } = buffers[buffer];
  if (!initial) return [];
  const count = writtenLength === undefined ? Math.min(length, host.buffers[name].values?.length ?? length) : length;
  const view = viewOf(initial);
  return Array.from({ length: count }, (_, cell) => READ[type](view, cell * SIZE_OF[type]));
}
