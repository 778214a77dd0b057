import { capitalised } from '../../base/capitalised';
import { spellingOf } from '../../base/diagnostic';
import type { CausedFinding, Divergence, DivergenceCause } from '../cause';
import { cluster } from '../cluster';
import { quote } from '../quote';
import { placeOf } from '../sighting';
import { callName, conditionOf, numbered, onePerLine, onLine, type Subject, sentences, whereabouts } from '../words';

/** Barriers that one kind of construct splits in one kernel are one mistake, made once or copied. */
export function divergenceCauses(divergences: readonly Divergence[]): DivergenceCause[] {
  return cluster(divergences, ({ kernel, split, statement }) => [
    `${kernel.name} ${split.kind}`,
    `at ${spellingOf(statement.span).start}`,
  ]).map((members) => ({ kind: 'divergent-barrier', divergences: members }));
}

export function tellDivergence(subject: Subject, cause: DivergenceCause): CausedFinding {
  const { terms } = subject.workload;
  const [first] = cause.divergences;
  const { statement, split, present, absent, stride } = first;
  const call = statement.kind === 'barrier' && statement.scope === 'group' ? 'barrier' : callName(statement);
  const scope = 'scope' in statement && statement.scope === 'subGroup' ? terms.subGroup : terms.group;
  const who =
    present.length === 1
      ? numbered(terms.workItem, present)
      : `${present.length} of ${present.length + absent.length} ${terms.workItem}s`;
  const others = cause.divergences.map((other) => ({
    span: other.statement.span,
    message: `Only part of the ${scope} gets here, too.`,
  }));
  return {
    kind: 'divergent-barrier',
    span: statement.span,
    related: onePerLine(statement.span, [{ span: split.span, message: `The ${scope} splits here.` }, ...others]),
    title: `Only ${who}${whereabouts(subject, first)} ${present.length === 1 ? 'reaches' : 'reach'} the ${call} ${stride?.kind === 'stride' ? onLine(first) : `on line ${statement.span.line}`}.`,
    explanation: sentences(
      howSplit(subject, first),
      `Every ${terms.workItem} ${'mask' in statement && statement.mask ? 'that the mask names' : `of a ${scope}`} must reach the same ${call}, or the kernel may hang or give any result.`,
      remedy(first),
    ),
    place: placeOf(first, [], present),
    cause,
  };
}

function howSplit({ source }: Subject, { kernel, split, guard, absent }: Divergence): string {
  const { terms } = kernel;
  const who = numbered(terms.workItem, absent);
  const s = absent.length === 1 ? 's' : '';
  const line = `on line ${split.span.line}`;
  if (split.kind === 'if') return `${who} go${s && 'es'} the other way at ${conditionOf(source, split)} ${line}.`;
  if (split.kind === 'loop')
    return `${who} leave${s} the loop ${line} sooner than the others, at ${conditionOf(source, split)}.`;
  // The test that ends a `do` loop is a jump with no word of its own.
  if (guard?.condition.span.start === split.span.start)
    return `${who} leave${s} the loop sooner than the others, at ${conditionOf(source, guard)} ${line}.`;
  const because = guard ? `, because of ${conditionOf(source, guard)}` : '';
  return capitalised(
    `${who} ${split.kind === 'return' ? `return${s}` : `skip${s} it at ${quote(source, split.span)}`} ${line}${because}.`,
  );
}

function remedy({ kernel, split }: Divergence): string {
  const { terms } = kernel;
  if (split.kind === 'if') return 'Keep the work inside the `if`, and wait outside it.';
  if (split.kind === 'loop') return `Give all ${terms.workItem}s the same number of passes, and guard the work inside.`;
  return `Let those ${terms.workItem}s stay, and guard their work instead.`;
}
