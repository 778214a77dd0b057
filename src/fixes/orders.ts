import type { Race } from '../findings/cause';
import { weakHandoverIn } from '../findings/race/weak-handover';
import { atomicAt } from '../ir/analysis/outline';
import type { StatementOf } from '../ir/ir';
import { includesScope, type MemoryOrder, type MemoryScope } from '../ir/ordering';
import { type Candidate, propose, type Scene } from './candidate';

function widened({ order }: StatementOf<'atomic'>, scope: MemoryScope): MemoryOrder {
  return includesScope(order.scope, scope) ? order : { ...order, scope };
}

export function widenScopes(scene: Scene, races: readonly Race[]): Iterable<Candidate> {
  const scope = races.some(({ gap }) => gap.kind === 'different-groups') ? 'device' : 'group';
  const atomics = races
    .flatMap(({ earlier, later }) => [earlier, later].flatMap((touch) => atomicAt(touch) ?? []))
    .filter(({ order }) => !includesScope(order.scope, scope))
    .map((atomic) => ({ cell: atomic.address.span, order: widened(atomic, scope) }));
  const { scopes } = scene.terms.code;
  return propose(scene, { kind: 'reorder-atomics', atomics }, scopes ? `Use \`${scopes[scope]}\`` : 'Widen the scope');
}

/** A ticket, a lock or a flag gets the release and the acquire that it lacks. */
export function* strengthenHandover(scene: Scene, [race]: readonly Race[]): Iterable<Candidate> {
  const handover = weakHandoverIn(race);
  if (!handover) return;
  const { giver, taker, weak, scope } = handover;
  const atomics = [giver, taker].map((atomic) => {
    const { acquires, releases, ...rest } = widened(atomic, scope);
    const order = { ...rest, acquires: acquires || atomic === taker, releases: releases || atomic === giver };
    return { cell: atomic.address.span, order };
  });
  yield* propose(scene, { kind: 'reorder-atomics', atomics }, 'Release and acquire');
  const ends = weak.map(({ atomic, does }) => ({ cell: atomic.address.span, does }));
  if (scope !== 'device' || ends.length === 0) return;
  const title = ends.length === 1 ? 'Add a fence' : 'Add fences';
  yield* propose(scene, { kind: 'fence-atomics', ends, fence: scene.terms.code.deviceFence }, title);
}
