/** The phrases that findings are made of, in the user's own names. */
import { capitalised } from '../base/capitalised';
import type { Span } from '../base/diagnostic';
import type { Memory, Statement, StatementOf } from '../ir/ir';
import { type BoundBuffer, coordinatesOf, type Launch, type Triple, type Workload } from '../launch/workload';
import type { Sighting, Touch } from './cause';
import type { Finding } from './finding';
import { quote } from './quote';
import { nameStride } from './stride';

/** What was run. */
export interface Subject {
  readonly workload: Workload;
  readonly source: string;
}

export type Related = Finding['related'][number];

const MOST_RELATED = 8;

/** The buffer behind a memory in one launch. */
export function bufferOf({ workload }: Subject, launch: number, memory: Memory): BoundBuffer | undefined {
  return workload.buffers[workload.launches[launch].memories[memory.id].buffer ?? -1];
}

/** The name of an argument that a launch gives this value. */
export function argumentOf({ values }: Launch, value: number): string | undefined {
  return [...values].find(([, given]) => Number(given) === value)?.[0].name;
}

export function indexOf({ element }: Memory, offset: number): number {
  return Math.floor(offset / element.size);
}

/** `work[3]`, `tile[1][2]`, `total` or `pool[3].value`. */
export function cellName(memory: Memory, offset: number, whole = false): string {
  const { name, element, shape = [Infinity] } = memory;
  let index = indexOf(memory, offset);
  const within = offset - index * element.size;
  let subscripts = '';
  for (let rank = shape.length - 1; rank > 0; rank--) {
    const inner = ((index % shape[rank]) + shape[rank]) % shape[rank];
    subscripts = `[${inner}]${subscripts}`;
    index = (index - inner) / shape[rank];
  }
  const outer = shape.length > 0 || index !== 0 ? `[${index}]` : '';
  const field = whole ? undefined : element.fields.findLast((candidate) => candidate.offset <= within);
  return `\`${name}${outer}${subscripts}${field?.path ?? ''}\``;
}

export function cellOf({ address, offset }: Pick<Touch, 'address' | 'offset'>): string {
  return cellName(address.memory, offset);
}

/** The cells that cover the bytes from `from` up to, and not including, `to`. */
export function cellRange(memory: Memory, from: number, to: number): string {
  const [first, last] = [cellName(memory, from, true), cellName(memory, to - 1, true)];
  return indexOf(memory, to - 1) - indexOf(memory, from) > 1 ? `${first} to ${last}` : listed([first, last]);
}

function numberIn(size: Triple, linear: number): string {
  const rank = size.findLastIndex((extent) => extent > 1) + 1;
  return rank > 1 ? `(${coordinatesOf(linear, size).slice(0, rank).join(', ')})` : String(linear);
}

export function workItemName({ workload }: Subject, { launch, lane }: Pick<Sighting, 'launch' | 'lane'>): string {
  return `${workload.terms.workItem} ${numberIn(workload.launches[launch].localSize, lane)}`;
}

export function groupName({ workload }: Subject, { launch, group }: Pick<Sighting, 'launch' | 'group'>): string {
  return `${workload.terms.group} ${numberIn(workload.launches[launch].groupCount, group)}`;
}

/** Names the group only where it is not the first, and the launch likewise. */
export function whereabouts(subject: Subject, sighting: Sighting): string {
  const group = sighting.group > 0 ? ` of ${groupName(subject, sighting)}` : '';
  return group + (sighting.launch > 0 ? ` in launch ${sighting.launch + 1}` : '');
}

export function fullName(subject: Subject, sighting: Sighting): string {
  return workItemName(subject, sighting) + whereabouts(subject, sighting);
}

/** `on line 12 at stride 8`, or `on line 12 when k = 3`. */
export function onLine({ stride, statement }: Sighting, span: Span = statement.span): string {
  if (!stride) return `on line ${span.line}`;
  return `on line ${span.line} ${stride.kind === 'stride' ? `at ${nameStride(stride)}` : `when \`${nameStride(stride)}\``}`;
}

/** A statement by the function that the user called. */
export function callName({
  kind,
  callee = kind,
}: StatementOf<'barrier' | 'fence' | 'collective' | 'copy' | 'atomic' | 'store'>): string {
  return `\`${callee}\``;
}

export function conditionOf(source: string, statement: Statement): string {
  return quote(source, ('condition' in statement && statement.condition?.span) || statement.span);
}

export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.flatMap((part) => (part ? [capitalised(part)] : [])).join(' ');
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function listed(items: readonly (string | number)[]): string {
  const all = [...new Set(items)];
  return all.length < 2 ? all.join() : `${all.slice(0, -1).join(', ')} and ${all.at(-1)}`;
}

/** `input 3`, `inputs 2, 5, 8 and 11`, `inputs 1000 to 1002` or `inputs 1, 3, 5, 7 and 40 more`, from ascending numbers. */
export function numbered(noun: string, numbers: readonly number[]): string {
  const parts: string[] = [];
  let next = 0;
  while (next < numbers.length && (parts.length < 4 || next === numbers.length - 1)) {
    let last = next;
    while (numbers[last + 1] === numbers[last] + 1) last++;
    if (last - next < 2) last = next;
    parts.push(last > next ? `${numbers[next]} to ${numbers[last]}` : `${numbers[next]}`);
    next = last + 1;
  }
  if (next < numbers.length) parts.push(`${(numbers.length - next).toLocaleString('en')} more`);
  return `${noun}${numbers.length === 1 ? '' : 's'} ${listed(parts)}`;
}

/** The first few, one for each line other than the finding's own. */
export function onePerLine(own: Span, notes: readonly Related[]): Related[] {
  const firsts = notes.filter(
    ({ span }, index) => span.line !== own.line && notes.findIndex((note) => note.span.line === span.line) === index,
  );
  return firsts.slice(0, MOST_RELATED);
}
