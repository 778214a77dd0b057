import { between, outlineOf } from '../ir/analysis/outline';
import type { Statement } from '../ir/ir';
import type { Cause, CausedFinding, Divergence, Race, Sighting, Touch, UnwrittenUse } from './cause';
import { bufferOf, type Subject } from './words';

/** Folds each finding that follows from another into that one, and puts the rest in the order of the code. */
export function foldConsequences(subject: Subject, findings: readonly CausedFinding[]): CausedFinding[] {
  const folded = findings.map((finding) => ({ ...finding, related: [...finding.related] }));
  const roots = new Set(folded);
  for (const finding of folded) {
    const root = [...roots].find((other) => other !== finding && follows(subject, finding.cause, other.cause));
    if (!root) continue;
    roots.delete(finding);
    const { span, title, kind } = finding;
    const isTwin = kind !== 'race' && root.cause.kind === 'race' && root.cause.pattern === 'in-place';
    root.related.push(isTwin ? { span, kind, message: title } : asConsequence(finding));
  }
  const position = ({ kernel, statement }: Sighting): number => outlineOf(kernel).positionOf(statement);
  return [...roots].sort((one, other) => {
    const [a, b] = [startOf(one.cause), startOf(other.cause)];
    return a && b ? a.launch - b.launch || position(a) - position(b) : 0;
  });
}

export function asConsequence({
  span,
  title,
}: Pick<CausedFinding, 'span' | 'title'>): CausedFinding['related'][number] {
  return { span, message: `As a result, ${title.charAt(0).toLowerCase()}${title.slice(1)}` };
}

export function startOf(cause: Cause): Sighting | undefined {
  switch (cause.kind) {
    case 'race':
      return cause.races[0].later;
    case 'lost-update':
      return cause.loss.write;
    case 'uninitialized':
      return cause.uses[0].source.kind === 'cell' ? cause.uses[0].source.read : cause.uses[0];
    case 'out-of-bounds':
      return cause.overruns[0];
    case 'divergent-barrier':
      return cause.divergences[0];
    case 'misplacement':
      return cause.misplacements[0];
    case 'disagreement':
      return cause.disagreement;
    case 'wrong-result':
      return cause.culprit;
  }
}

function follows(subject: Subject, effect: Cause, root: Cause): boolean {
  if (root.kind === 'disagreement' && effect.kind === 'out-of-bounds')
    return effect.overruns.every(({ statement }) => statement.span.start === root.disagreement.statement.span.start);
  switch (effect.kind) {
    case 'uninitialized':
      return effect.uses.every((use) => leftUnwrittenBy(subject, root, use));
    case 'race':
      // Unwritten values differ, where the right ones might have agreed.
      if (effect.pattern === 'collision' && effect.races.every(({ later }) => misledBy(root, later.statement, 'store')))
        return true;
      return effect.races.every(
        (race) => acrossSplit(root, race) || skipsSplit(root, race) || misledBy(root, race.later.statement, 'address'),
      );
    case 'out-of-bounds':
      return effect.overruns.every(
        (overrun) => misledBy(root, overrun.statement, 'address') || lacksGuard(root, overrun),
      );
    case 'divergent-barrier':
      return effect.divergences.every(({ split, guard }) => misledBy(root, guard ?? split, 'branch'));
    case 'misplacement':
      return effect.misplacements.every(
        ({ statement, address }) =>
          misledBy(root, statement, 'address') ||
          (root.kind === 'out-of-bounds' && root.overruns.some((overrun) => overrun.address === address)),
      );
    case 'lost-update':
    case 'disagreement':
    case 'wrong-result':
      return false;
  }
}

function misledBy(root: Cause, statement: Statement, as: UnwrittenUse['as']): boolean {
  return root.kind === 'uninitialized' && root.uses.some((use) => use.as === as && use.statement === statement);
}

/** A step that the upper half does not sit out both overwrites what the lower half reads, and reads beyond what was loaded. */
function lacksGuard(root: Cause, { address }: Touch): boolean {
  return (
    root.kind === 'race' &&
    root.pattern === 'in-place' &&
    root.races.some(({ earlier }) => earlier.address === address && earlier.stride?.kind === 'stride')
  );
}

/** With a barrier in each arm of an `if`, the arms race because they do not meet at the same one. */
function acrossSplit(root: Cause, { earlier, later, gap, since }: Race): boolean {
  if (root.kind !== 'divergent-barrier' || gap.kind === 'different-groups') return false;
  const { around } = outlineOf(later.kernel);
  return root.divergences.some(
    ({ statement, split }) =>
      statement === since && [earlier, later].every((side) => around(side.statement).includes(split)),
  );
}

/** A barrier that splits one group may be missed by the whole of another, which then races across it. */
function skipsSplit(root: Cause, { earlier, later, gap }: Race): boolean {
  if (root.kind !== 'divergent-barrier' || gap.kind !== 'no-barrier') return false;
  const skipped = between(later.kernel, earlier.statement, later.statement);
  return root.divergences.some(({ statement }) => skipped.includes(statement));
}

/** Whether the write that would have filled the cell came too late, went elsewhere or was never reached. */
function leftUnwrittenBy(subject: Subject, root: Cause, { source }: UnwrittenUse): boolean {
  if (source.kind !== 'cell' || source.memory.space === 'private') return false;
  const { memory, read, setter } = source;
  const buffer = bufferOf(subject, read.launch, memory);
  const isSameMemory = ({ launch, address }: Touch): boolean =>
    launch <= read.launch &&
    (buffer ? bufferOf(subject, launch, address.memory) === buffer : address.memory === memory);
  switch (root.kind) {
    case 'race':
      if (lacksGuard(root, read)) return true;
      return (
        root.pattern !== 'shared-update' &&
        root.races.some((race) => isSameMemory(race.later) && (root.pattern === 'collision' || cameTooSoon(read, race)))
      );
    case 'out-of-bounds':
      return root.overruns.some((overrun) => {
        const strayed =
          overrun.kind === 'write' && (overrun.statement === setter?.statement || overrun.launch < read.launch);
        return overrun.address === read.address || (strayed && isSameMemory(overrun));
      });
    case 'divergent-barrier':
      return root.divergences.some(
        (divergence) =>
          setter &&
          divergence.launch === read.launch &&
          divergence.group === read.group &&
          keepsFrom(divergence, setter.statement),
      );
    default:
      return false;
  }
}

function cameTooSoon(read: Touch, { earlier, gap }: Race): boolean {
  if (gap.kind === 'different-groups') return earlier.launch === read.launch;
  return earlier.address === read.address && earlier.offset === read.offset;
}

function keepsFrom({ kernel, split }: Divergence, statement: Statement): boolean {
  const { around, positionOf } = outlineOf(kernel);
  const encloses = split.kind === 'if' || split.kind === 'loop';
  return encloses ? around(statement).includes(split) : positionOf(split) < positionOf(statement);
}
