/** Judges a kernel by the user's own truth: a reference function, or the expected values in a host file. */
import { type Diagnostic, UserError } from '../../base/diagnostic';
import type { Scalar, ScalarType } from '../../base/scalar';
import type { CausedFinding } from '../../findings/cause';
import type { Advice } from '../../findings/finding';
import { listed, sentences } from '../../findings/words';
import { compileReference } from '../../languages/reference';
import type { Host } from '../../launch/host';
import { type Workload, workItemsOf } from '../../launch/workload';
import type { Lockstep } from '../../simulator/lockstep';
import type { BufferContents } from '../../simulator/simulate';
import { fit } from './fit';
import { type VariedInput, variedInputs } from './inputs';
import {
  isResult,
  kernelCells,
  looksPartial,
  type Match,
  match,
  type Reading,
  readingsOf,
  runKernel,
  type Trying,
} from './match';
import { headlineOf, tellDifference } from './tell';
import { expectedIn, runReference, type TrueOutput, type Truth } from './truth';

export interface ReferenceOptions {
  /** Stands in for the host file's. */
  readonly tolerance?: number;
  readonly lockstep?: Lockstep;
  /** The kernel has a fault already, so only its own input is tried, and the reference may trip over the same launch. */
  readonly isFaulty?: boolean;
}

export interface ReferenceOutcome {
  /** Their spans are in the reference's text. With any, it was not compared. */
  readonly errors: readonly Diagnostic[];
  /** The inputs on which some result was judged, with any that shows the finding. With none, nothing is known. */
  readonly inputsTried: number;
  /** The kernel's outputs that were judged in small part or not at all. Agreement says nothing of these. */
  readonly unjudged: readonly string[];
  readonly advice: readonly Advice[];
  readonly finding?: CausedFinding;
  readonly differingCell?: DifferingCell;
  /** The first difference in buffers that another engine left on the launch's own input, as a sentence. */
  differenceIn(buffers: readonly BufferContents[]): string | undefined;
}

export interface DifferingCell {
  /** The launch with the input on which it shows. */
  readonly host: Host;
  readonly isOwnInput: boolean;
  readonly buffer: string;
  /** In bytes. */
  readonly offset: number;
  readonly type: ScalarType;
  /** Undefined if nobody wrote it. */
  readonly got?: Scalar;
  readonly expected: Scalar;
}

/** Past either, a run takes too long to repeat for every input. */
const MOST_VARIED = { workItems: 32_768, statements: 100_000 };
const GPU_SLACK = 1e-4;

export function compareWithReference(
  workload: Workload,
  source: string,
  reference: string | undefined,
  options: ReferenceOptions = {},
): ReferenceOutcome {
  const comparison = new Comparer(workload, source, {
    ...options,
    tolerance: options.tolerance ?? workload.host.tolerance,
  });
  const expected = expectedIn(workload);
  if (expected.outputs.length > 0) comparison.judge(expected);
  if (reference === undefined) return comparison.outcome();

  const { program, diagnostics } = compileReference(reference, workload.host.defines ?? {});
  if (!program) return comparison.outcome(diagnostics.filter(({ severity }) => severity === 'error'));
  const launch = orDiagnostic(() => fit(program.kernels[0], workload));
  if ('severity' in launch) return comparison.outcome([launch]);
  const truth = orDiagnostic(() => runReference(launch, reference, workload));
  if ('severity' in truth) return comparison.outcome(options.isFaulty ? [] : [truth]);
  if (truth.outputs.length === 0) {
    const message = 'The reference stores nothing, so there is nothing to compare.';
    return comparison.outcome([{ severity: 'error', span: launch.kernel.span, message }]);
  }

  comparison.judge(truth);
  const isSmall = workItemsOf(workload.launches) <= MOST_VARIED.workItems && truth.statements <= MOST_VARIED.statements;
  for (const input of isSmall && !options.isFaulty ? variedInputs(workload, launch, truth.inputs) : []) {
    if (comparison.difference) break;
    // An input on which either side goes wrong in another way was not a fair one.
    orDiagnostic(() => comparison.judge(runReference(launch, reference, input.workload), input));
  }
  return comparison.outcome();
}

function orDiagnostic<Result>(attempt: () => Result): Result | Diagnostic {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof UserError) return error.diagnostic;
    throw error;
  }
}

/** Takes one input after another. A way to read the kernel's cells must hold on all of them. */
class Comparer {
  difference?: Pick<ReferenceOutcome, 'finding' | 'differingCell'>;
  private readonly tried = new Set<VariedInput | undefined>();
  private readonly readings = new Map<string, readonly Reading[]>();
  /** By what they are about, so that each is said once. */
  private readonly notes = new Map<string, string>();
  private readonly covered = new Set<number>();
  private readonly own: Trying[] = [];

  constructor(
    private readonly workload: Workload,
    private readonly source: string,
    private readonly options: ReferenceOptions,
  ) {}

  judge(truth: Truth, input?: VariedInput): void {
    const workload = input?.workload ?? this.workload;
    const run = (input ? undefined : this.own.at(0)?.run) ?? runKernel(workload, this.options.lockstep);
    const trying = { truth, run, tolerance: this.options.tolerance };
    if (!input) this.own.push(trying);
    for (const output of truth.outputs) {
      const key = keyOf(truth, output);
      const readings = this.readings.get(key) ?? readingsOf(output, run);
      const matches = readings.map((reading) => match(output, reading, trying));
      const agreeing = matches.filter(({ mismatches }) => mismatches.length === 0);
      if (agreeing.length > 0) {
        this.readings.set(
          key,
          agreeing.map(({ reading }) => reading),
        );
        this.agree(output, agreeing[0], trying, input);
      } else if (matches.length > 0 && !this.difference) this.disagree(output, matches, trying, input);
    }
  }

  private agree(
    output: TrueOutput,
    { reading, judged, rounded }: Match,
    { truth, run }: Trying,
    input?: VariedInput,
  ): void {
    if (judged === 0) return;
    this.tried.add(input);
    const isMost = 2 * output.cells.length > kernelCells(output, run).length;
    if (reading !== 'cells' || isMost || run.uses[output.buffer].isRead) this.covered.add(output.buffer);
    if (rounded && !this.notes.has('rounding')) {
      const gap = headlineOf(rounded, truth, this.workload);
      this.notes.set(
        'rounding',
        `${gap} That is with ${input?.name ?? 'this input'}, and comes from the kernel's rounding.`,
      );
    }
  }

  private disagree(output: TrueOutput, matches: readonly Match[], { truth, run }: Trying, input?: VariedInput): void {
    const workload = input?.workload ?? this.workload;
    const { name } = workload.buffers[output.buffer];
    if (!this.readings.has(keyOf(truth, output)) && matches.length === 1 && looksPartial(output, run)) {
      this.readings.set(keyOf(truth, output), []);
      const sizes = `The kernel leaves ${kernelCells(output, run).length} values in \`${name}\`, and the reference ${output.cells.length}`;
      const remedy = `Make the reference store what each ${workload.terms.group} stores; it may take \`group_size\`.`;
      this.notes.set(
        name,
        `${sizes}. They look like partial results that no plain fold joins, so they were not compared. ${remedy}`,
      );
      return;
    }
    const closest = closestOf(matches);
    const [first] = closest.mismatches;
    if (truth.isDoubtful || (first.got !== undefined && run.drifts().isCloseCall)) {
      const excuse = 'A branch rests on rounding or on an overflow there, so that input was left out.';
      if (!input) this.notes.set('doubt', sentences(headlineOf(first, truth, workload), excuse));
      return;
    }
    const { offset, type, value: expected } = first.wanted;
    this.tried.add(input);
    this.covered.add(output.buffer);
    this.difference = {
      finding: tellDifference({ workload, source: this.source }, truth, closest, {
        input,
        lockstep: this.options.lockstep,
      }),
      differingCell: { host: workload.host, isOwnInput: !input, buffer: name, offset, type, got: first.got, expected },
    };
  }

  outcome(errors: readonly Diagnostic[] = []): ReferenceOutcome {
    const { buffers, launches } = this.workload;
    const unjudged = (this.own.at(0)?.run.uses ?? []).flatMap((use, buffer) =>
      isResult(use) && !this.covered.has(buffer) ? [buffers[buffer].name] : [],
    );
    const unsaid = unjudged.filter((name) => !this.notes.has(name)).map((name) => `\`${name}\``);
    const notes = [...this.notes.values()];
    if (unsaid.length > 0 && !this.difference) notes.push(`Little or nothing of ${listed(unsaid)} was compared.`);
    return {
      errors,
      inputsTried: this.tried.size,
      unjudged,
      advice: notes.map((message) => ({ span: launches[launches.length - 1].kernel.span, message })),
      ...this.difference,
      differenceIn: (other) => this.own.flatMap((trying) => this.differencesIn(other, trying)).at(0),
    };
  }

  private differencesIn(buffers: readonly BufferContents[], own: Trying): string[] {
    const trying = { ...own, run: { ...own.run, buffers }, slack: GPU_SLACK };
    return own.truth.outputs.flatMap((output) => {
      const [reading] = this.readings.get(keyOf(own.truth, output)) ?? [];
      const first = reading && match(output, reading, trying).mismatches.at(0);
      return first && !own.truth.isDoubtful && !own.run.drifts().isCloseCall
        ? [headlineOf(first, own.truth, this.workload)]
        : [];
    });
  }
}

function keyOf({ name }: Truth, { buffer }: TrueOutput): string {
  return `${name} ${buffer}`;
}

/** A fold says more than one partial result does, and the nearest fold is the one that was meant. */
function closestOf(matches: readonly Match[]): Match {
  const gapOf = ({ mismatches: [{ got, wanted }] }: Match): number => Math.abs(Number(got) - Number(wanted.value));
  const folds = matches.filter(({ reading }) => reading !== 'cells');
  return folds.toSorted((a, b) => gapOf(a) - gapOf(b)).at(0) ?? matches[0];
}
