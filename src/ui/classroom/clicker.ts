/** A clicker has two keys, which lead through steps, launches and the stops of the running order. */
import { computed } from '@preact/signals';
import { courseOf, findLesson, nameOf } from '../../lessons/catalogue';
import { bench, hasGpu, startBench } from '../bench/state';
import { chosen } from '../lessons/chosen';
import { navigate, resolve } from '../state/address';
import { notifyFailedDownload } from '../state/notices';
import { outputTab } from '../state/panes';
import { isBusy, rivalRunner, runner } from '../state/run';
import { canMove, LATEST, moveStep } from '../state/stepping';
import { experiment, rival, view } from '../state/work';
import { type Stop, stopBeside, stopsOf } from './running-order';

export const isAtBenchmark = computed(() => outputTab.value === 'Benchmark' && !rival.value);

/** Until then, the number of steps is that of an earlier picture. */
const isDrawn = computed(() => {
  const drawn = runner.drawn.value;
  const isOwnDrawn = drawn?.experiment === experiment.value && drawn.picture.launch === view.value.launch;
  const isRivalDrawn = !rival.value || rivalRunner.value?.isWorking.value === false;
  return (isOwnDrawn && isRivalDrawn) || !isBusy.value;
});

let clicks = Promise.resolve();

/** A click that comes before its picture waits its turn, so that none is lost and no lesson skipped. */
export function click(distance: 1 | -1): void {
  clicks = clicks
    .then(whenDrawn)
    .then(() => move(distance))
    .catch(() => notifyFailedDownload('The lesson'));
}

async function whenDrawn(): Promise<void> {
  let stop: (() => void) | undefined;
  await new Promise<void>((done) => {
    stop = isDrawn.subscribe((is) => is && done());
  });
  stop?.();
}

async function move(distance: 1 | -1): Promise<void> {
  if (!isAtBenchmark.value && canMove(distance)) return moveStep(distance);
  if (isAtBenchmark.value && distance > 0 && !bench.value && (await hasGpu())) return startBench();
  const choice = chosen.value;
  if (!choice) {
    if (distance < 0) outputTab.value = 'Strides';
    return;
  }
  const against = rival.value?.lesson && findLesson(rival.value.lesson);
  const now = { ...choice, against, isBenchmark: isAtBenchmark.value || undefined };
  const next = stopBeside(stopsOf(courseOf(choice.lesson.within)), now, distance);
  if (next) await goTo(next, distance < 0);
}

async function goTo(stop: Stop, isAtEnd: boolean): Promise<void> {
  const launch = (stop.variant.experiment.host?.launches.length ?? 1) - 1;
  await navigate({
    ...(await resolve({ lesson: nameOf(stop) })),
    compare: stop.against && { lesson: nameOf(stop.against) },
    view: isAtEnd ? { launch, step: LATEST } : {},
  });
  outputTab.value = stop.isBenchmark ? 'Benchmark' : 'Strides';
}
