/** Where a kernel meant a ticket, a lock or a flag to order two accesses, says what that lacks. */
import type { Terms } from '../../base/terms';
import { fedBy, fenceOrderOf, heededAtomicsOf, steersBy } from '../../ir/analysis/heeded';
import { between, outlineOf } from '../../ir/analysis/outline';
import type { Statement, StatementOf } from '../../ir/ir';
import { includesScope, type MemoryOrder, type MemoryScope } from '../../ir/ordering';
import { indicesOf } from '../../ir/walk';
import type { Race, Touch } from '../cause';
import { callName, listed, sentences } from '../words';

/** `giver` follows the access `first`, and `taker` decides whether `second` is made. */
interface HandoverAttempt {
  readonly first: Touch;
  readonly giver: StatementOf<'atomic'>;
  readonly taker: StatementOf<'atomic'>;
  readonly second: Touch;
}

/** The atomic at one end of a hand-over, and what lies between it and the access that it is to order. */
interface HandoverEnd {
  readonly does: 'releases' | 'acquires';
  readonly atomic: StatementOf<'atomic'>;
  readonly beside: readonly Statement[];
}

export interface WeakHandover extends HandoverAttempt {
  readonly space: 'local' | 'global';
  /** What its orders must reach. */
  readonly scope: 'group' | 'device';
  /** The ends that neither their atomic nor a fence makes sound. */
  readonly weak: readonly HandoverEnd[];
}

export function weakHandoverIn({ earlier, later, gap }: Race): WeakHandover | undefined {
  const apart = gap.kind === 'different-groups';
  const attempt = attemptBetween(earlier, later, apart) ?? attemptBetween(later, earlier, apart);
  if (!attempt || gap.kind === 'unwaited-copy') return undefined;
  const { first, giver, taker, second } = attempt;
  const { kernel, address } = second;
  const space = address.memory.space === 'local' ? 'local' : 'global';
  const scope = apart ? 'device' : 'group';
  const ends: HandoverEnd[] = [{ does: 'releases', atomic: giver, beside: between(kernel, first.statement, giver) }];
  // A volatile access needs no acquire of its own.
  if (!address.volatile)
    ends.push({ does: 'acquires', atomic: taker, beside: between(kernel, taker, second.statement) });
  return { ...attempt, space, scope, weak: ends.filter((end) => !isSound(end, space, scope)) };
}

export function whyHandoverFails(race: Race): string | undefined {
  const handover = weakHandoverIn(race);
  if (!handover) return undefined;
  const { giver, taker, space, scope, weak } = handover;
  const { terms } = race.later.kernel;
  const lines = [giver, taker].map(({ span }) => span.line).sort((a, b) => a - b);
  const atomics = lines[0] === lines[1] ? `the atomic on line ${lines[0]}` : `the atomics on lines ${listed(lines)}`;
  const opening = `They race, in spite of ${atomics}.`;

  const narrow = [giver, taker].find(({ order }) => !includesScope(order.scope, scope));
  if (narrow) return sentences(opening, tooNarrow(terms, narrow, narrow.order.scope, scope));
  if (weak.length > 0)
    return sentences(
      opening,
      ...weak.map((end) => flawInFence(terms, end, space, scope)),
      remedy(terms, weak, scope === 'device'),
    );
  return sentences(
    opening,
    `A release hands over only what its own ${terms.workItem} has done before it, and only to those that acquire it afterwards.`,
    `To take in the rest of a ${terms.group}, wait at a barrier${flagged(terms, space)} before the release and after the acquire.`,
  );
}

function attemptBetween(first: Touch, second: Touch, apart: boolean): HandoverAttempt | undefined {
  const { kernel } = second;
  const { positionOf } = outlineOf(kernel);
  const atomics = heededAtomicsOf(kernel).filter(
    ({ address: { memory } }) => memory !== second.address.memory && !(apart && memory.space === 'local'),
  );
  for (const taker of atomics.filter((atomic) => positionOf(atomic) < positionOf(second.statement)).reverse()) {
    const isFed = fedBy(kernel, [taker]);
    // An atomic that gives out places in an array, or tries an update again, is no signal.
    if (!steersBy(kernel, isFed) || [taker.value, ...indicesOf(second.address)].some(isFed)) continue;
    const giver = atomics.find(
      (atomic) =>
        atomic.address.memory === taker.address.memory &&
        atomic.only !== 'load' &&
        positionOf(atomic) > positionOf(first.statement) &&
        (apart || atomic !== taker),
    );
    if (giver) return { first, giver, taker, second };
  }
  return undefined;
}

function isSound({ does, atomic, beside }: HandoverEnd, space: 'local' | 'global', scope: MemoryScope): boolean {
  const serves = (order?: MemoryOrder): boolean => !!order?.[does] && includesScope(order.scope, scope);
  return (
    serves(atomic.order) || beside.some((fence) => serves(fenceOrderOf(fence)) && 'local' in fence && fence[space])
  );
}

function flawInFence(
  terms: Terms,
  { does, beside }: HandoverEnd,
  space: 'local' | 'global',
  scope: 'group' | 'device',
): string | undefined {
  const fence = beside.find((statement) => statement.kind === 'fence');
  if (!fence?.order[does]) return undefined;
  if (!includesScope(fence.order.scope, scope)) return tooNarrow(terms, fence, fence.order.scope, scope);
  return `The ${callName(fence)} on line ${fence.span.line} lacks \`${terms.code.fenceFlags[space]}\`.`;
}

function remedy({ code }: Terms, weak: readonly HandoverEnd[], apart: boolean): string {
  const needs = weak.map(({ does, atomic }) =>
    does === 'releases' ? `a release on line ${atomic.span.line}` : `an acquire on line ${atomic.span.line}`,
  );
  const places = weak.map(({ does }) => (does === 'releases' ? 'before' : 'after'));
  const isOne = weak.length === 2 && weak[0].atomic === weak[1].atomic;
  const { orders: spelled } = code;
  const orders = spelled && (isOne ? [spelled.both] : weak.map(({ does }) => spelled[does]));
  const what = isOne ? 'a release and an acquire' : listed(needs);
  const fences = isOne || weak.length === 1 ? `${listed(places)} the atomic` : 'before the one and after the other';
  return `An atomic orders other memory only from a release to an acquire, and this lacks ${what}. ${orders ? `Use ${listed(orders.map((order) => `\`${order}\``))}, or put` : 'Put'} ${apart ? `\`${code.deviceFence}\`` : 'a fence'} ${fences}.`;
}

function flagged({ code }: Terms, space: 'local' | 'global'): string {
  return code.fenceFlags[space] && ` with \`${code.fenceFlags[space]}\``;
}

export function tooNarrow(
  terms: Terms,
  statement: StatementOf<'atomic' | 'fence'>,
  scope: MemoryScope,
  needed: 'group' | 'device',
): string {
  const noun = scope === 'device' ? scope : terms[scope];
  const { scopes } = terms.code;
  return `The ${callName(statement)} on line ${statement.span.line} has the scope of one ${noun}, and promises nothing outside it. It needs ${scopes ? `\`${scopes[needed]}\`` : 'the form that names no scope'}.`;
}
