import type { Meeting } from '../ir/ir';
import type { StepBudget } from './budget';
import type { GroupState } from './group-state';
import type { Instruction } from './instructions';
import { LaneList } from './lanes';
import type { Lockstep } from './lockstep';
import { compareMoments } from './observer';
import { runPasses } from './passes';
import { Wave } from './wave';

/** Gives a function that runs the state's current group to its end. */
export function schedule(
  state: GroupState,
  code: readonly Instruction[],
  lockstep: Lockstep,
): (budget: StepBudget) => void {
  const { groupSize } = state;
  const width = lockstep.width === 'group' ? groupSize : lockstep.width;
  const waves: Wave[] = [];
  for (let first = 0; first < groupSize; first += width)
    waves.push(new Wave(code, first, Math.min(width, groupSize - first)));
  if (lockstep.reversed) waves.reverse();
  const present = new LaneList(groupSize);

  function meet(party: readonly Wave[]): void {
    present.count = 0;
    for (const wave of lockstep.reversed ? party.toReversed() : party) present.add(wave.active);
    state.cursor = party[0];
    const { effects } = party[0].instruction;
    const statement = party[0].statement as Meeting;
    for (const observer of state.observers) observer.meet?.(statement, present);
    if (statement.kind === 'barrier') return;
    runPasses(effects, present);
    for (const observer of state.observers) observer.done?.(statement, present);
  }

  return (budget) => {
    for (const wave of waves) wave.restart();
    let waiting = waves.filter((wave) => wave.run(state, budget));
    while (waiting.length > 0) {
      const party = earliest(waiting);
      meet([...party]);
      waiting = waiting.filter((wave) => {
        if (!party.has(wave)) return true;
        wave.release();
        return wave.run(state, budget);
      });
    }
  };
}

/** Releasing the earliest waves first makes barriers meet as they would with the whole group in lockstep. */
function earliest(waves: readonly Wave[]): Set<Wave> {
  if (waves.length === 1) return new Set(waves);
  const moments = waves.map((wave) => wave.moment());
  const first = moments.reduce((a, b) => (compareMoments(a, b) <= 0 ? a : b));
  return new Set(waves.filter((_, index) => compareMoments(moments[index], first) === 0));
}
