import type { Cause } from '../findings/cause';
import { boundsFixes } from './bounds';
import type { Candidate, Scene } from './candidate';
import { divergenceFixes, maskFixes } from './divergence';
import { reachTheEnd } from './launch';
import { raceFixes } from './races';
import { resultFixes } from './results';
import { overrunSlips, resultSlips } from './slips';
import { unwrittenFixes } from './unwritten';

/** What an expert would try, likeliest first. */
export function* candidatesFor(scene: Scene, cause: Cause): Generator<Candidate> {
  if (cause.kind === 'race') yield* raceFixes(scene, cause.pattern, cause.races);
  else if (cause.kind === 'divergent-barrier') {
    yield* maskFixes(scene, cause.divergences[0]);
    yield* divergenceFixes(scene, cause.divergences[0]);
  } else if (cause.kind === 'uninitialized') yield* unwrittenFixes(scene, cause.uses);
  else if (cause.kind === 'out-of-bounds')
    for (const remedy of [overrunSlips, boundsFixes]) yield* remedy(scene, cause.overruns);
  else if (cause.kind === 'wrong-result')
    for (const remedy of [resultFixes, resultSlips, reachTheEnd]) yield* remedy(scene, cause);
}
