import { signal } from '@preact/signals';
import type { Experiment } from '../../experiment/experiment';
import type { LessonName } from '../../experiment/link';
import type { StressOutcome, StressProgress } from '../../verdict/stress/stress';
import { type Channel, openChannel } from '../run/channel';
import { notifyFailedDownload } from './notices';
import { applyFix, experiment, isSameExperiment, lesson, source } from './work';

export type StressState =
  | { readonly kind: 'stressing'; readonly progress?: StressProgress }
  | { readonly kind: 'stressed'; readonly outcome: StressOutcome }
  | { readonly kind: 'failed'; readonly message: string };

/** How "Try to break it" stands. Any change to the experiment ends it. */
export const attempt = signal<StressState>();

let channel: Channel | undefined;

export async function tryToBreakIt(): Promise<void> {
  const solution = lesson.value && (await findSolution(lesson.value));
  endAttempt();
  attempt.value = { kind: 'stressing' };
  channel = openChannel((answer) => {
    if (answer.kind === 'stressing') attempt.value = answer;
    if (answer.kind !== 'stressed' && answer.kind !== 'failed') return;
    endAttempt();
    const failure = answer.kind === 'stressed' && answer.outcome.failure;
    if (failure && !isSameExperiment(failure.experiment, experiment.value)) applyFix(asFound(failure.experiment));
    attempt.value = answer;
  });
  const tried = solution ? { experiment: solution, answer: source.value } : { experiment: experiment.value };
  channel.ask(1, { kind: 'stress', ...tried });
}

/** Numbers that the search made must not pass for the user's. */
function asFound(failing: Experiment): { experiment: Experiment } {
  const { input } = failing;
  const isFound = input?.kind === 'values' && JSON.stringify(input) !== JSON.stringify(experiment.value.input);
  return { experiment: isFound ? { ...failing, input: { ...input, isFound } } : failing };
}

async function findSolution(origin: LessonName): Promise<Experiment | undefined> {
  const catalogue = await import('../../lessons/catalogue').catch(() => notifyFailedDownload('The lesson'));
  return catalogue?.solutionOf(origin);
}

export function endAttempt(): void {
  channel?.close();
  channel = undefined;
  attempt.value = undefined;
}

experiment.subscribe(endAttempt);
