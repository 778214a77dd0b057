import { batch, computed, effect, signal } from '@preact/signals';
import type { View } from '../../experiment/experiment';
import type { Place } from '../../findings/finding';
import type { Step } from '../../picture/picture';
import { stepAt } from '../../picture/step-at';
import type { Runner } from '../run/runner';
import { mode } from './mode';
import { outputTab } from './panes';
import { picture, rivalRunner, runner } from './run';
import { experiment, look, view } from './work';

const STEP_MS: Readonly<Record<View['by'], number>> = { barrier: 1100, statement: 650 };

/** Past the end of any picture. */
export const LATEST = 9999;

export const by = computed(() => view.value.by);
/** Two kernels that are compared step together, to the end of the longer. */
export const stepCount = computed(() => Math.max(stepsOf(runner).length, stepsOf(rivalRunner.value).length));
const lastIndex = computed(() => Math.max(0, stepCount.value - 1));
export const stepIndex = computed(() =>
  Math.min(view.value.step ?? (mode.value === 'present' ? 0 : Infinity), lastIndex.value),
);
export const isAtLastStep = computed(() => stepIndex.value === lastIndex.value);
export const step = computed(() => stepOf(runner));
export const isPlaying = signal(false);

/** What "Show me" last pointed at. */
export const shownPlace = signal<Place>();
const awaitedPlace = signal<Place>();

function stepsOf(of: Runner | undefined): readonly Step[] {
  return of?.drawn.value?.picture.steps[by.value] ?? [];
}

export function stepOf(of: Runner): Step | undefined {
  const steps = stepsOf(of);
  return steps.at(Math.min(stepIndex.value, steps.length - 1));
}

export function goToStep(index: number): void {
  isPlaying.value = false;
  look({ step: Math.max(0, Math.min(index, lastIndex.value)) });
}

/** A talk and an embed have only two buttons, so there they lead on from one launch to the next. */
function launchBeyond(distance: 1 | -1): number | undefined {
  const launch = (picture.value?.launch ?? 0) + distance;
  return mode.value !== 'work' && !hasStep(distance) && picture.value?.launches[launch] ? launch : undefined;
}

function hasStep(distance: 1 | -1): boolean {
  return distance < 0 ? stepIndex.value > 0 : !isAtLastStep.value;
}

export function canMove(distance: 1 | -1): boolean {
  return hasStep(distance) || launchBeyond(distance) !== undefined;
}

export function moveStep(distance: 1 | -1): void {
  const launch = launchBeyond(distance);
  if (launch === undefined) goToStep(stepIndex.value + distance);
  else look({ launch, group: 0, step: distance > 0 ? 0 : LATEST });
}

export function togglePlay(): void {
  if (!isPlaying.value && isAtLastStep.value) look({ step: 0 });
  isPlaying.value = !isPlaying.value;
}

/** Stays at the same moment of the run. */
export function stepBy(granularity: View['by']): void {
  const drawn = picture.value;
  const moment = step.value?.moment;
  look({ by: granularity, step: drawn && moment && stepAt(drawn, granularity, moment) });
}

export function showPlace(place: Place): void {
  batch(() => {
    isPlaying.value = false;
    outputTab.value = 'Strides';
    look({ launch: place.launch, group: place.group });
    shownPlace.value = place;
    awaitedPlace.value = place;
  });
}

// The step can be found only once the place's group is drawn.
effect(() => {
  const place = awaitedPlace.value;
  const drawn = picture.value;
  if (!place || drawn?.launch !== place.launch || drawn.group !== place.group) return;
  awaitedPlace.value = undefined;
  look({ step: stepAt(drawn, by.peek(), place.moment) });
});

experiment.subscribe(() => {
  shownPlace.value = undefined;
  awaitedPlace.value = undefined;
  isPlaying.value = false;
});

effect(() => {
  if (!isPlaying.value) return;
  const next = stepIndex.value + 1;
  const timer = setTimeout(() => (next < lastIndex.value ? look({ step: next }) : goToStep(next)), STEP_MS[by.value]);
  return () => clearTimeout(timer);
});
