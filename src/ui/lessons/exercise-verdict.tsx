import type { JSX } from 'preact';
import type { StressOutcome } from '../../verdict/stress/stress';
import { Prose } from '../widgets/prose';
import { chosen, linkTo, neighbourOf } from './chosen';

/** What "Try to break it" means for an answer to an exercise. */
export function ExerciseVerdict({ outcome: { failure, runs, tried } }: { outcome: StressOutcome }): JSX.Element {
  if (failure) {
    return (
      <h2>
        Not yet: it breaks with <Prose text={failure.description} />.
      </h2>
    );
  }
  if (runs === 0) return <h2>Not yet: keep the kernel’s name and parameters, so that the exercise can launch it.</h2>;
  const next = chosen.value && neighbourOf(chosen.value.lesson, 1);
  return (
    <>
      <h2>Solved. Nothing broke it in {runs} runs.</h2>
      <p>
        Tried: <Prose text={tried.join('; ')} />.
      </p>
      {next && (
        <div class="actions">
          <a class="button primary" href={linkTo(next)}>
            Next: {next.title}
          </a>
        </div>
      )}
    </>
  );
}
