import { signal } from '@preact/signals';
import type { Experiment } from '../../experiment/experiment';
import type { LessonName } from '../../experiment/link';
import type { Exercise } from '../../lessons/judge/exercise';
import type { Grade } from '../../lessons/judge/judge';
import type { StressOutcome, StressProgress } from '../../verdict/stress/stress';
import { type Channel, openChannel } from '../run/channel';
import { notifyFailedDownload } from './notices';
import { applyFix, experiment, isSameExperiment, lesson, source } from './work';

export type StressState =
  | { readonly kind: 'stressing'; readonly progress?: StressProgress }
  | { readonly kind: 'stressed'; readonly outcome: StressOutcome }
  | { readonly kind: 'graded'; readonly grade: Grade }
  | { readonly kind: 'failed'; readonly message: string };

/** How "Try to break it" stands. Any change to the experiment ends it. */
export const attempt = signal<StressState>();

let channel: Channel | undefined;

export async function tryToBreakIt(): Promise<void> {
  const exercise = lesson.value && (await findExercise(lesson.value));
  endAttempt();
  attempt.value = { kind: 'stressing' };
  channel = openChannel((answer) => {
    if (answer.kind === 'stressing') attempt.value = answer;
    if (answer.kind !== 'stressed' && answer.kind !== 'graded' && answer.kind !== 'failed') return;
    endAttempt();
    const failure = answer.kind === 'stressed' && answer.outcome.failure;
    if (failure && !isSameExperiment(failure.experiment, experiment.value)) applyFix(asFound(failure.experiment));
    const failing = answer.kind === 'graded' && answer.grade.failure;
    if (failing && !isSameExperiment(failing, experiment.value))
      applyFix({ experiment: failing }, 'The launch that it fails at is open.');
    attempt.value = answer;
  });
  const shown = experiment.value;
  channel.ask(
    1,
    exercise ? { kind: 'grade', exercise, source: source.value, shown } : { kind: 'stress', experiment: shown },
  );
}

/** Numbers that the search made must not pass for the user's. */
function asFound(failing: Experiment): { experiment: Experiment } {
  const { input } = failing;
  const isFound = input?.kind === 'values' && JSON.stringify(input) !== JSON.stringify(experiment.value.input);
  return { experiment: isFound ? { ...failing, input: { ...input, isFound } } : failing };
}

async function findExercise(origin: LessonName): Promise<Exercise | undefined> {
  const catalogue = await import('../../lessons/catalogue').catch(() => notifyFailedDownload('The lesson'));
  return catalogue?.exerciseNamed(origin);
}

export function endAttempt(): void {
  channel?.close();
  channel = undefined;
  attempt.value = undefined;
}

experiment.subscribe(endAttempt);
