import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { StressOutcome, StressProgress } from '../../verdict/stress/stress';
import { ExerciseVerdict } from '../lessons/exercise-verdict';
import { currentRun } from '../state/run';
import { attempt, endAttempt } from '../state/stress';
import { Prose } from '../widgets/prose';

export function StressCard(): JSX.Element | null {
  const now = attempt.value;
  const card = useRef<HTMLElement>(null);
  // On a phone, or above a long list of findings, it is far from the button that started it.
  useEffect(() => void card.current?.scrollIntoView({ block: 'nearest' }), [now?.kind]);
  if (!now) return null;
  const isSolved = now.kind === 'graded' && now.grade.passed;
  const tone = isSolved || (now.kind === 'stressed' && now.outcome.runs > 0 && !now.outcome.failure) ? 'good' : 'plain';
  return (
    <article class={`card stress ${tone}`} aria-label="Try to break it" ref={card}>
      {now.kind === 'stressing' ? (
        <Progress progress={now.progress} />
      ) : (
        <>
          <div role="status">
            {now.kind === 'stressed' && <Outcome outcome={now.outcome} />}
            {now.kind === 'graded' && <ExerciseVerdict grade={now.grade} />}
            {now.kind === 'failed' && <p>The search stopped. {now.message}</p>}
          </div>
          <button type="button" class="button quiet dismiss" aria-label="Close" onClick={endAttempt}>
            ×
          </button>
        </>
      )}
    </article>
  );
}

function Progress({ progress }: { progress?: StressProgress }): JSX.Element {
  return (
    <>
      <h2>{progress?.phase === 'shrinking' ? 'It broke. Looking for a smaller case…' : 'Trying to break it…'}</h2>
      <p class="hint one-line">
        <Prose text={progress?.trying ?? 'Starting'} />
      </p>
      <div class="actions">
        <progress aria-label="Search" value={progress?.done ?? 0} max={progress?.total ?? 1} />
        <button type="button" class="button" onClick={endAttempt}>
          Cancel
        </button>
      </div>
    </>
  );
}

function Outcome({ outcome: { failure, runs, tried } }: { outcome: StressOutcome }): JSX.Element {
  if (failure) {
    return (
      <>
        <h2>
          It breaks with <Prose text={failure.description} />.
        </h2>
        <p>That case is in the picture.</p>
      </>
    );
  }
  return (
    <>
      <h2>Nothing broke it in {runs} runs.</h2>
      <p>
        Tried: <Prose text={tried.join('; ')} />.
      </p>
      {!currentRun.value?.report.host?.check && (
        <p class="hint">The launch has no check, so this looked for faults and did not judge the answer.</p>
      )}
    </>
  );
}
