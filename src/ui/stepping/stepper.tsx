import type { JSX } from 'preact';
import type { Step } from '../../picture/picture';
import { isPictureStale } from '../state/run';
import {
  by,
  canMove,
  goToStep,
  isPlaying,
  moveStep,
  step,
  stepBy,
  stepCount,
  stepIndex,
  togglePlay,
} from '../state/stepping';
import { Prose } from '../widgets/prose';
import { Select } from '../widgets/select';

/** More steps than this would run their dots together. */
const MOST_DOTS = 24;

export function Sentence(): JSX.Element {
  return <StepSentence step={step.value} isStale={isPictureStale.value} />;
}

export function StepSentence({ step: current, isStale }: { step?: Step; isStale?: boolean }): JSX.Element {
  return (
    <p class="sentence" inert={isStale} aria-live={isPlaying.value ? 'off' : 'polite'}>
      {current && (
        <span>
          <strong>{current.label}.</strong> <Prose text={current.sentence} />
        </span>
      )}
    </p>
  );
}

export function Stepper(): JSX.Element {
  const count = stepCount.value;
  const at = stepIndex.value;
  return (
    <div class="bar stepper">
      <StepButton name="Previous step" distance={-1} />
      <button type="button" class="button primary play" disabled={count < 2} onClick={togglePlay}>
        {isPlaying.value ? 'Pause' : 'Play'}
      </button>
      <StepButton name="Next step" distance={1} />
      <Scrubber count={count} at={at} />
      <span class="step-count">{count > 0 && `step ${at + 1} of ${count}`}</span>
      <Select
        label="Granularity"
        value={by.value}
        options={[
          ['barrier', 'by barrier'],
          ['statement', 'by statement'],
        ]}
        onChoose={stepBy}
      />
    </div>
  );
}

/** It stays focusable at the end of the run, so that the keyboard does not lose its place. */
function StepButton({ name, distance }: { name: string; distance: 1 | -1 }): JSX.Element {
  return (
    <button
      type="button"
      class="button"
      aria-label={name}
      title={name}
      aria-disabled={!canMove(distance)}
      onClick={() => moveStep(distance)}
    >
      <svg viewBox="-6 -6 12 12" width="12" height="12" aria-hidden="true">
        <path d={`M${5 * distance} 0L${-5 * distance} -5.5v11z`} fill="currentColor" />
      </svg>
    </button>
  );
}

function Scrubber({ count, at }: { count: number; at: number }): JSX.Element {
  return (
    <div class="scrubber" style={{ '--done': count > 1 ? at / (count - 1) : 0 }}>
      <div class="scrubber-track">
        {count <= MOST_DOTS &&
          Array.from({ length: count }, (_, index) => <i key={index} class={index <= at ? 'done' : undefined} />)}
      </div>
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={step.value && `${at + 1} of ${count}: ${step.value.label}`}
        min={1}
        max={Math.max(1, count)}
        value={at + 1}
        disabled={count === 0}
        onInput={({ currentTarget }) => goToStep(currentTarget.valueAsNumber - 1)}
      />
    </div>
  );
}
