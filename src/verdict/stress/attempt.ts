import { UserError } from '../../base/diagnostic';
import { describeLimit } from '../../base/limits';
import type { Experiment } from '../../experiment/experiment';
import { type Prepared, prepare } from '../../experiment/prepare';
import { examine } from '../../findings/examine';
import type { Finding } from '../../findings/finding';
import { fitsLike } from '../../launch/guess/misfit';
import { stageOf } from '../../launch/guess/stage';
import { textOf } from '../../launch/request';
import { volume, type Workload } from '../../launch/workload';
import type { Trial } from './trials';

export interface Attempt {
  /** With the length that was really run, which a kernel may have rounded. */
  readonly trial: Trial;
  readonly experiment: Experiment;
  readonly finding?: Finding;
}

export type Failure = Attempt & { readonly finding: Finding };

/** A kernel may rightly take the square of its length, so a longer trial that runs out of these is only left out. */
const STEPS_FOR_A_LARGER_TRIAL = 3_000_000;

/** Undefined for a trial that the kernel cannot be asked to take. */
export function attempt(original: Experiment, base: Prepared, trial: Trial, answer?: string): Attempt | undefined {
  const experiment: Experiment = {
    ...original,
    ...(trial.groupSize && { groupSize: trial.groupSize }),
    ...(trial.input && { input: { kind: 'values', values: trial.input.values } }),
    ...(trial.lockstep && { lockstep: trial.lockstep }),
    // Without a length, the count of the values would set it.
    ...((trial.length || trial.input) && { length: trial.length ?? base.sizing.length.value }),
  };
  const { prepared } = prepare(experiment);
  if (!prepared || (trial.groupSize && !suitsGroup(base, prepared))) return undefined;
  const { workload, sizing } = prepared;
  const length = sizing.length.value;
  const played = trial.length
    ? { trial: { ...trial, length }, experiment: { ...experiment, length } }
    : { trial, experiment };
  const { title, lockstep } = experiment;
  const answered =
    answer === undefined ? undefined : { ...textOf(experiment), source: answer, title, host: workload.host, lockstep };
  const bound = answered ? prepare(answered).prepared?.workload : workload;
  const isLarger = trial.length !== 1 && length > base.sizing.length.value;
  const groups = workload.launches.reduce((sum, { groupCount }) => sum + volume(groupCount), 0);
  const stepLimit = isLarger ? STEPS_FOR_A_LARGER_TRIAL / groups : undefined;
  const result = bound && examined({ ...played, experiment: answered ?? played.experiment }, bound, stepLimit);
  // A loop that never ends for this group size will not end on a short input either.
  return (
    result ??
    (bound && isLarger && trial.groupSize ? attempt(original, base, { ...trial, length: 1 }, answer) : undefined)
  );
}

function examined(played: Attempt, workload: Workload, stepLimit?: number): Attempt | undefined {
  const { source, lockstep } = played.experiment;
  try {
    const [first] = examine(workload, source, { lockstep, stepLimit }).findings;
    if (!first) return played;
    const { cause: _, ...finding } = first;
    return { ...played, finding };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { span, message } = error.diagnostic;
    // A size past a limit is our doing, but a loop that never ends is the kernel's.
    if (stepLimit || !message.includes(describeLimit('steps', workload.terms))) return undefined;
    return {
      ...played,
      finding: { kind: 'wrong-result', span, related: [], title: 'The kernel does not finish.', explanation: message },
    };
  }
}

/** The sizes that a define carries were offered untried, and unrolled code may not reach them all. */
function suitsGroup(base: Prepared, resized: Prepared): boolean {
  const [before, after] = [base, resized].map(({ workload: { launches, host } }) =>
    stageOf(launches[0].kernel, host.launches[0].local, host.launches[0]),
  );
  return base.sizing.groupSize.carriers.length === 0 || fitsLike(before)(after);
}
