import type { Watcher } from '../simulator/observer';
import { misplacementCauses, tellMisplacement, watchPlacement } from './bounds/misplaced';
import { boundsCauses, tellBounds } from './bounds/tell';
import { watchBounds } from './bounds/watch';
import type {
  CausedFinding,
  Disagreement,
  Divergence,
  LostUpdate,
  Misplacement,
  Overrun,
  Race,
  UnwrittenUse,
} from './cause';
import { foldConsequences } from './consequences';
import { tellDisagreement, watchDisagreement } from './divergence/disagreement';
import { divergenceCauses, tellDivergence } from './divergence/tell';
import { watchDivergence } from './divergence/watch';
import { raceCauses } from './race/causes';
import { tellLostUpdate, watchLostUpdates } from './race/lost-update';
import { tellRace } from './race/tell';
import { watchRaces } from './race/watch';
import { tellUnwritten, unwrittenCauses } from './unwritten/tell';
import { watchUnwritten } from './unwritten/watch';
import type { Subject } from './words';
import { withStoredValues } from './wrapped-stores';

/** Of each kind. Each is already the first of its sort in a launch, so only a vast kernel comes near. */
const MOST_FAULTS = 2000;
const MOST_FINDINGS = 20;

/** The checkers for one run, and what they have found so far, one finding for each cause. */
export function watchFaults(subject: Subject): { watchers: Watcher[]; findings(): CausedFinding[] } {
  const races: Race[] = [];
  const losses: LostUpdate[] = [];
  const uses: UnwrittenUse[] = [];
  const overruns: Overrun[] = [];
  const divergences: Divergence[] = [];
  const misplacements: Misplacement[] = [];
  const disagreements: Disagreement[] = [];
  return {
    watchers: [
      watchRaces(keepIn(races), { distinct: true }),
      watchLostUpdates(keepIn(losses)),
      watchUnwritten(keepIn(uses)),
      watchBounds(keepIn(overruns)),
      watchPlacement(keepIn(misplacements)),
      watchDivergence(keepIn(divergences)),
      watchDisagreement(keepIn(disagreements)),
    ],
    findings: () =>
      foldConsequences(subject, [
        ...unwrittenCauses(uses).map((cause) => tellUnwritten(subject, cause)),
        ...raceCauses(subject, races).map((cause) => tellRace(subject, cause)),
        ...losses.map((loss) => tellLostUpdate(subject, loss)),
        ...boundsCauses(subject, overruns).map((cause) => tellBounds(subject, cause)),
        ...misplacementCauses(misplacements).map((cause) => tellMisplacement(subject, cause)),
        ...divergenceCauses(divergences).map((cause) => tellDivergence(subject, cause)),
        ...disagreements.map((disagreement) => tellDisagreement(subject, disagreement)),
      ])
        .slice(0, MOST_FINDINGS)
        .map((finding) => withStoredValues(subject, finding)),
  };
}

function keepIn<T>(list: T[]): (fault: T) => void {
  return (fault) => {
    if (list.length < MOST_FAULTS) list.push(fault);
  };
}
