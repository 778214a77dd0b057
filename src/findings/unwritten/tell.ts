import { capitalised } from '../../base/capitalised';
import type { Span } from '../../base/diagnostic';
import { spellingOf } from '../../base/diagnostic';
import { variablesIn } from '../../ir/analysis/loops';
import { between, outlineOf } from '../../ir/analysis/outline';
import { sameAddress } from '../../ir/analysis/sameness';
import type { Address } from '../../ir/ir';
import { expressionsOf } from '../../ir/walk';
import { volume } from '../../launch/workload';
import type { CausedFinding, Setter, UnwrittenCause, UnwrittenCell, UnwrittenUse, UnwrittenVariable } from '../cause';
import { cluster } from '../cluster';
import { quote } from '../quote';
import { markOf, placeOf } from '../sighting';
import {
  bufferOf,
  cellOf,
  cellRange,
  conditionOf,
  fullName,
  indexOf,
  onePerLine,
  onLine,
  type Related,
  type Subject,
  sentences,
  workItemName,
} from '../words';
import { ofAbsentLane } from './absent-lane';

type UnwrittenTelling = Pick<CausedFinding, 'span' | 'title' | 'explanation' | 'lesson' | 'place'>;

/** Variables declared together have one cause, and so have arrays that are left unwritten in the same way. */
export function unwrittenCauses(uses: readonly UnwrittenUse[]): UnwrittenCause[] {
  return cluster(uses, ({ source, kernel, launch }) => {
    if (source.kind === 'lane') return [`lanes ${kernel.name}`];
    const guard = source.setter?.guard && `guard ${source.setter.guard.span.start}`;
    if (source.kind === 'variable') return [`line ${spellingOf(source.variable.span).line}`, guard ?? false];
    const { memory, writtenBy, from, to, setter } = source;
    return [
      `memory ${spellingOf(memory.span).start}`,
      guard ?? false,
      writtenBy !== undefined && `unshared ${kernel.name}`,
      memory.space === 'local' && !!setter && `cells ${launch} ${indexOf(memory, from)} ${indexOf(memory, to)}`,
    ];
  }).map((members) => ({ kind: 'uninitialized', uses: members }));
}

export function tellUnwritten(subject: Subject, cause: UnwrittenCause): CausedFinding {
  const [use] = cause.uses;
  const { source } = use;
  const telling =
    source.kind === 'variable'
      ? ofVariable(subject, use, source)
      : source.kind === 'cell'
        ? ofCell(subject, use, source)
        : ofAbsentLane(subject, use, source, outcome(subject, use));
  const note = (span: Span, message: string): Related => ({ span, message });
  const related = [
    ...cause.uses.map((each) => note(each.span, capitalised(`the unwritten value ${fate(subject, each)} here.`))),
    ...cause.uses
      .flatMap(({ waypoints }) => waypoints)
      .map(({ span, kind }) =>
        note(span, `The unwritten value ${kind === 'test' ? 'decides a choice' : 'goes into a function'} here.`),
      ),
    ...cause.uses.flatMap(({ source: each }) =>
      each.kind === 'cell' ? [note(each.read.address.span, `${cellOf(each.read)} is read here, unwritten.`)] : [],
    ),
  ];
  return { kind: 'uninitialized', ...telling, related: onePerLine(telling.span, related), cause };
}

function fate({ source }: Subject, { as, span }: UnwrittenUse): string {
  if (as === 'branch') return `decides ${quote(source, span)}`;
  if (as === 'address') return `picks the cell in ${quote(source, span)}`;
  return as === 'printf' ? 'is printed' : `ends up in ${quote(source, span)}`;
}

function outcome(subject: Subject, use: UnwrittenUse): string {
  return `Whatever it happens to hold ${fate(subject, use)} on line ${use.span.line}.`;
}

function onlyIf({ source }: Subject, { statement, guard }: Setter, what: string): string {
  const sets = `line ${statement.span.line} ${what}`;
  if (!guard) return sets;
  if (guard.kind === 'loop') return `${sets} only inside the loop on line ${guard.span.line}`;
  const inElse = guard.whenFalse.some(
    ({ span }) => span.start <= statement.span.start && statement.span.end <= span.end,
  );
  return `${sets} only where ${conditionOf(source, guard)}${inElse ? ' is false' : ''}`;
}

function ofVariable(
  subject: Subject,
  use: UnwrittenUse,
  { variable, declaration, lane, setter }: UnwrittenVariable,
): UnwrittenTelling {
  const { terms } = subject.workload;
  const place = placeOf(use);
  const { span } = variable;
  if (variable.role === 'temporary') {
    const title = `${quote(subject.source, span)} gives no value to ${fullName(subject, use)}.`;
    return {
      span,
      place,
      title,
      explanation: sentences('The function can end without a `return`.', outcome(subject, use)),
    };
  }
  const name = `\`${variable.name}\``;
  const before = between(use.kernel, declaration, use.statement);
  const reader = before.find((statement) => variablesIn(expressionsOf(statement)).has(variable)) ?? use.statement;
  const { positionOf } = outlineOf(use.kernel);
  if (!setter || positionOf(reader) < positionOf(setter.statement)) {
    const opening = `Line ${span.line} declares it without one, and ${terms.language} does not set it to zero.`;
    return {
      span,
      place,
      title: `${name} is read on line ${reader.span.line} before it has a value.`,
      explanation: sentences(opening, outcome(subject, use)),
    };
  }
  const groupSize = volume(subject.workload.launches[use.launch].localSize);
  const one = use.count === 1 || lane !== use.lane;
  const who = one
    ? fullName(subject, { ...use, lane })
    : `${use.count === groupSize ? 'all' : `${use.count} of`} ${groupSize} ${terms.workItem}s`;
  const verb = (use.as === 'printf' ? 'print' : 'use') + (one ? 's' : '');
  const waits = between(use.kernel, setter.statement, use.statement).some(({ kind }) => kind === 'barrier');
  return {
    span,
    place,
    title: capitalised(`${who} ${verb} ${name}, which ${one ? 'it' : 'they'} never set.`),
    explanation: sentences(
      `${onlyIf(subject, setter, 'sets it')}.`,
      waits && `Each ${terms.workItem} has its own ${name}, and a barrier does not share it.`,
      outcome(subject, use),
    ),
  };
}

function ofCell(subject: Subject, use: UnwrittenUse, cell: UnwrittenCell): UnwrittenTelling {
  const { terms } = subject.workload;
  const { memory, read, writtenBy } = cell;
  const place = placeOf(read, [markOf(read, 'never written')]);
  const reader = fullName(subject, read);
  const verb = read.kind === 'atomic' ? 'updates' : 'reads';
  if (writtenBy !== undefined) {
    const writer = workItemName(subject, { launch: read.launch, lane: writtenBy });
    return {
      span: memory.span,
      title: `\`${memory.name}\` is ${terms.private}, so each ${terms.workItem} has a copy of its own.`,
      explanation: sentences(
        `${reader} reads ${cellOf(read)} ${onLine(read, read.address.span)}, but ${writer} wrote that cell only in its own copy.`,
        outcome(subject, use),
        `Declare the array \`${terms.code.local}\` to share it.`,
      ),
      place: placeOf(
        read,
        [...place.cells, markOf({ ...read, lane: writtenBy }, 'written here')],
        [read.lane, writtenBy],
      ),
      lesson: 'private-array',
    };
  }
  const sameLine = use.span.line === read.address.span.line;
  const reading = use.as === 'atomic' ? 'the atomic' : quote(subject.source, read.address.span);
  const where = `${reading} ${onLine(read, read.address.span)}`;
  const spreads =
    use.as === 'atomic' ? 'builds on whatever the cell happens to hold' : 'takes whatever the cell happens to hold';
  const isUsedThere = use.as === 'atomic' || (sameLine && isSamePlace(use, read.address));
  return {
    span: read.address.span,
    place,
    title: capitalised(`${reader} ${verb} ${cellOf(read)}, which nothing has written.`),
    explanation: sentences(
      whyUnwritten(subject, cell),
      `So ${where} ${spreads}${isUsedThere ? '' : `, and that ${fate(subject, use)}${sameLine ? '' : ` on line ${use.span.line}`}`}.`,
    ),
    lesson: memory.space === 'local' && cell.setter?.guard && read.group > 0 ? 'neutral-element' : undefined,
  };
}

/** The read is the whole of the use, or the value goes back into the cell that it came from. */
function isSamePlace({ as, kernel, statement, span }: UnwrittenUse, read: Address): boolean {
  if (as === 'store' && statement.kind === 'store') return sameAddress(kernel, statement.address, read);
  return span.start === read.span.start && span.end === read.span.end;
}

function whyUnwritten(subject: Subject, { memory, read, from, to, setter }: UnwrittenCell): string {
  const { terms } = subject.workload;
  const { localSize, memories } = subject.workload.launches[read.launch];
  const name = `\`${memory.name}\``;
  const untouched = from === 0 && to >= memories[memory.id].bytes;
  const cells = to - from < memory.element.size ? cellOf(read) : cellRange(memory, from, to);
  if (memory.space === 'global' || memory.space === 'constant') {
    const rest = untouched ? 'and a new buffer does not start at zero' : `and no kernel has written ${cells}`;
    const buffer = bufferOf(subject, read.launch, memory)?.name ?? memory.name;
    return `The host gives ${buffer === memory.name ? name : `\`${buffer}\`, which is ${name} here,`} no values, ${rest}.`;
  }
  const zero = `${memory.space === 'local' ? terms.local : terms.private} memory does not start at zero`;
  if (!setter) return `Nothing sets ${untouched ? name : cells} first, and ${zero}.`;
  const groupSize = volume(localSize);
  if (memory.space === 'local' && indexOf(memory, from) === groupSize)
    return `Line ${setter.statement.span.line} sets one cell for each of the ${groupSize} ${terms.workItem}s, which leaves out ${cells}.`;
  if (setter.guard?.kind === 'if' && untouched)
    return `${onlyIf(subject, setter, `writes ${name}`)}, and no ${terms.workItem} of this ${terms.group} gets there.`;
  if (setter.guard?.kind === 'if') return `${onlyIf(subject, setter, `writes ${name}`)}, which leaves out ${cells}.`;
  return `Line ${setter.statement.span.line} writes ${name} but leaves out ${cells}, and ${zero}.`;
}
