import type { Span } from '../base/diagnostic';
import { SIZE_OF } from '../base/scalar';
import { outlineOf } from '../ir/analysis/outline';
import type { Statement } from '../ir/ir';
import type { Workload } from '../launch/workload';
import type { Watcher } from '../simulator/observer';
import { simulate } from '../simulator/simulate';
import type { Race } from './cause';
import { bothSides } from './race/tell';
import { watchRaces } from './race/watch';
import { cellOf, type Subject } from './words';

export interface BarrierNeed {
  readonly span: Span;
  readonly needed: boolean;
  readonly message: string;
}

interface Omission {
  readonly span: Span;
  reached: boolean;
  race?: Race;
}

const MOST_BARRIERS = 48;
/** Each trial shadows the buffers for itself, so large ones leave room for few trials in a run. */
const SHADOWED_BYTES = 16_777_216;

/** For each of the source's first barriers, what would race if it alone were taken out. */
export function barrierNeeds(workload: Workload, source: string): BarrierNeed[] {
  const barriers = workload.launches.flatMap(({ kernel }) => outlineOf(kernel).statements.filter(isBarrier));
  const spans = new Map(barriers.map(({ span }) => [span.start, span]));
  const trials = [...spans.values()].slice(0, MOST_BARRIERS).map((span): Omission => ({ span, reached: false }));
  const bytes = workload.buffers.reduce((sum, { type, length }) => sum + length * SIZE_OF[type], 1);
  const perRun = Math.ceil(SHADOWED_BYTES / bytes);
  for (let first = 0; first < trials.length; first += perRun)
    simulate(workload, { watchers: trials.slice(first, first + perRun).map(watchWithout) });
  return trials.map((trial) => ({
    span: trial.span,
    needed: trial.race !== undefined,
    message: verdictOn({ workload, source }, trial),
  }));
}

function isBarrier(statement: Statement): boolean {
  return statement.kind === 'barrier' && statement.scope !== 'copies';
}

function watchWithout(trial: Omission): Watcher {
  const isTried = (statement: Statement): boolean => isBarrier(statement) && statement.span.start === trial.span.start;
  const onRace = (race: Race): void => {
    if (race.gap.kind === 'no-barrier' && race.gap.passed && isTried(race.gap.passed)) trial.race ??= race;
  };
  const without = (barrier: Statement): boolean => {
    trial.reached ||= isTried(barrier);
    return isTried(barrier);
  };
  return watchRaces(onRace, { distinct: true, without });
}

function verdictOn(subject: Subject, { reached, race }: Omission): string {
  const { terms } = subject.workload;
  if (race) return `Needed. Without this barrier there is a race: ${bothSides(subject, race, cellOf(race.earlier))}.`;
  if (!reached) return `No ${terms.workItem} reaches this barrier in this launch.`;
  return 'Nothing would race without this barrier in this launch, as long as the others stay. Another size or input may need it.';
}
