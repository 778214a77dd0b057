/** A fix is offered only if no launch is the worse for it. */

import { finish } from '../base/finish';
import type { Experiment } from '../experiment/experiment';
import { textOf } from '../launch/request';
import type { Variation } from '../launch/variation';
import { compareEngines } from '../verdict/agreement';
import { type FamilyOutcome, tryFamily } from '../verdict/family/family';
import { type Examined, isClean, type Played, play } from '../verdict/family/play';

/** For a kernel that has only been run as its host says. */
const NEIGHBOURS: readonly Variation[] = [{}, { trim: 0 }, { groupSize: [16] }, { groupSize: [128] }];
const MOST_REPLAYED = 8;

/** Holds a kernel's edits to the launches at which it was clean. */
export class Trust {
  private replayed?: readonly Played[];

  constructor(
    private readonly original: Examined,
    private readonly clean?: readonly Played[],
  ) {}

  /** With `mendsAll`, no sensible launch may be left at fault. */
  allows(mended: Examined, mendsAll: boolean): boolean {
    const { source } = mended.experiment;
    if (source === this.original.experiment.source) return true;
    const [before, after] = [this.original, mended].map(({ examination }) => examination);
    // A wrong result that turns into no known shape has only been hidden.
    if (
      mendsAll &&
      before.findings[0]?.kind === 'wrong-result' &&
      !after.check &&
      !after.meaning.grounds &&
      before.meaning.flaw
    )
      return false;
    if (!this.launches().every((launch) => isKept(launch, source))) return false;
    return !mendsAll || !familyOf(mended)?.isFaulty;
  }

  private launches(): readonly Played[] {
    const { experiment, prepared } = this.original;
    const { defines, launches } = prepared.workload.host;
    const guessed: Experiment = { ...textOf(experiment), defines, kernel: launches[0].kernel };
    this.replayed ??= spread(
      this.clean ?? NEIGHBOURS.flatMap((variation) => play(guessed, variation) ?? []).filter(isClean),
    );
    return this.replayed;
  }
}

export function familyOf({ experiment, prepared }: Examined): FamilyOutcome | undefined {
  const { length } = experiment.variation ?? {};
  return experiment.host || prepared.chain
    ? undefined
    : finish(tryFamily(experiment, prepared.knobs, length ? { length } : {}));
}

function spread(launches: readonly Played[]): Played[] {
  const step = Math.ceil(launches.length / MOST_REPLAYED);
  return launches.filter((_, at) => at % step === 0);
}

/** The mended text may be guessed another launch, so it is given the same one wherever that still fits it. */
function isKept(before: Played, source: string): boolean {
  const { workload } = before.prepared;
  const same = play({ ...textOf(before.experiment), source, host: workload.host }, {});
  const after = same ?? play({ ...before.experiment, source }, before.variation);
  if (!after || !isClean(after) || (before.outcome === 'right' && after.outcome !== 'right')) return false;
  if (!same) return true;
  const { buffers, printed } = same.examination.simulation;
  const run = { buffers: buffers.map(({ bytes }) => bytes), printed };
  return compareEngines(workload, before.examination.simulation, run).agreement !== 'differs';
}
