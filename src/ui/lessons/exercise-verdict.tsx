import type { JSX } from 'preact';
import type { Grade } from '../../lessons/judge/judge';
import { Prose } from '../widgets/prose';
import { chosen, linkTo, neighbourOf } from './chosen';

/** What "Try to break it" means for an answer to an exercise. */
export function ExerciseVerdict({ grade: { passed, reasons, hosts } }: { grade: Grade }): JSX.Element {
  if (!passed) {
    return (
      <>
        <h2>Not yet.</h2>
        <p>
          <Prose text={reasons[0]} />
        </p>
      </>
    );
  }
  const next = chosen.value && neighbourOf(chosen.value.lesson, 1);
  return (
    <>
      <h2>Solved. It holds at {hosts.length > 1 ? `all ${hosts.length} launches` : 'the launch'} of the exercise.</h2>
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
