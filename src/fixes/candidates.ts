import type { Cause } from '../findings/cause';
import type { Operation } from '../ir/operations';
import { boundsFixes } from './bounds';
import type { Candidate, Scene } from './candidate';
import { divergenceFixes, maskFixes } from './divergence';
import { reachTheEnd } from './launch';
import { raceFixes } from './races';
import { resultFixes } from './results';
import { overrunSlips, resultSlips } from './slips';
import { unwrittenFixes } from './unwritten';

/** Their neutral elements are 0, the two extremes and 1. */
const PADDINGS: readonly Operation[] = ['sum', 'min', 'max', 'product'];

/** What an expert would try, likeliest first. */
export function candidatesFor(scene: Scene, cause: Cause): Iterable<Candidate> {
  return withOtherPaddings(scene, (each) => remediesFor(each, cause));
}

/** Padding must be neutral once it has been made into a term, so a maximum of magnitudes takes 0. */
export function* withOtherPaddings(scene: Scene, make: (scene: Scene) => Iterable<Candidate>): Generator<Candidate> {
  const tried = new Set<string>();
  for (const candidate of make(scene)) {
    if (candidate.pads) tried.add(JSON.stringify(candidate.edits));
    yield candidate;
  }
  for (const padAs of tried.size > 0 ? PADDINGS : [])
    for (const candidate of make({ ...scene, padAs }))
      if (candidate.pads && !tried.has(JSON.stringify(candidate.edits))) yield { ...candidate, needsGrounds: true };
}

function* remediesFor(scene: Scene, cause: Cause): Generator<Candidate> {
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
