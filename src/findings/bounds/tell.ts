import { capitalised } from '../../base/capitalised';
import { spellingOf } from '../../base/diagnostic';
import { flowOf } from '../../ir/analysis/flow';
import { variablesIn } from '../../ir/analysis/loops';
import { outlineOf } from '../../ir/analysis/outline';
import { isComparison } from '../../ir/builtins/operators';
import type { Statement, StatementOf, Variable } from '../../ir/ir';
import { expressionsOf, indicesOf } from '../../ir/walk';
import { coordinatesOf, volume, type Workload } from '../../launch/workload';
import type { BoundsCause, CausedFinding, Overrun } from '../cause';
import { cluster } from '../cluster';
import { quote } from '../quote';
import { markOf, placeOf } from '../sighting';
import {
  argumentOf,
  bufferOf,
  cellName,
  conditionOf,
  counted,
  fullName,
  indexOf,
  listed,
  onePerLine,
  onLine,
  type Subject,
  sentences,
} from '../words';

export const DOES = { read: 'reads', write: 'writes', atomic: 'updates' } as const;
/** An unsigned index this large has gone below zero and wrapped round. */
const WRAPPED = 2 ** 31;

/** Overruns have one cause if they leave one memory at one end, or are one work-item's at one index or statement. */
export function boundsCauses(subject: Subject, overruns: readonly Overrun[]): BoundsCause[] {
  return cluster(overruns, ({ address: { memory }, statement, offset, launch, group, lane }) => [
    `memory ${memory.span.start} ${offset < 0}`,
    `buffer ${bufferOf(subject, launch, memory)?.name ?? memory.span.start} ${offset < 0}`,
    `statement ${spellingOf(statement.span).start} ${memory.space}`,
    `lane ${launch} ${group} ${lane} ${memory.space}`,
  ]).map((members) => ({ kind: 'out-of-bounds', overruns: members }));
}

export function tellBounds(subject: Subject, cause: BoundsCause): CausedFinding {
  const [first] = cause.overruns;
  const { memory, span } = first.address;
  if (memory.shape?.[0] === 0) return tellNull(subject, cause);
  const cells = Math.floor(first.size / memory.element.size);
  const index = indexOf(memory, first.offset);
  const below = index < 0 || index >= WRAPPED;
  const holds =
    (memory.shape?.length ?? 1) > 1 ? `is ${memory.shape?.join(' × ')}` : `has ${counted(cells, 'element')}`;
  const others = cause.overruns.map(({ address }) => address.memory.name).filter((name) => name !== memory.name);
  const note = (overrun: Overrun): CausedFinding['related'][number] => ({
    span: overrun.address.span,
    message: capitalised(`${deed(subject, overrun)} here, which is out of bounds too.`),
  });
  const nearest = below ? 0 : Math.max(0, cells - 1) * memory.element.size;
  return {
    kind: 'out-of-bounds',
    span,
    related: onePerLine(span, cause.overruns.map(note)),
    title: capitalised(
      `${deed(subject, first)}, ${below ? `before the start of \`${memory.name}\`` : `but \`${memory.name}\` ${holds}`}.`,
    ),
    explanation: sentences(
      below ? tooLow(subject, first) : tooHigh(subject, first),
      others.length > 0 && `The same goes for ${listed(others.map((name) => `\`${name}\``))}.`,
      !below && reason(subject, first, cells),
    ),
    place: placeOf(first, [markOf({ ...first, offset: nearest }, below ? 'first cell' : 'last cell')]),
    lesson: memory.space === 'global' && !below ? 'past-the-end' : undefined,
    cause,
  };
}

/** A pointer that is null or never set points at an array of no elements. */
function tellNull(subject: Subject, cause: BoundsCause): CausedFinding {
  const [first] = cause.overruns;
  const { span } = first.address;
  return {
    kind: 'out-of-bounds',
    span,
    related: onePerLine(
      span,
      cause.overruns.map(({ address }) => ({ span: address.span, message: 'This points at nothing, too.' })),
    ),
    title: capitalised(`${fullName(subject, first)} ${DOES[first.kind]} through a pointer that points at nothing.`),
    explanation: `The pointer in ${quote(subject.source, span)} ${onLine(first, span)} is null, or was never set.`,
    place: placeOf(first),
    cause,
  };
}

function deed(subject: Subject, overrun: Overrun): string {
  const { address, offset, kind, size } = overrun;
  const { memory } = address;
  // A wide access can start inside the memory and end outside it.
  const outside = offset >= 0 && offset < size ? size : offset;
  const signed = indexOf(memory, outside) >= WRAPPED ? outside - 2 ** 32 * memory.element.size : outside;
  return `${address.asyncCopy ? 'the async copy' : fullName(subject, overrun)} ${DOES[kind]} ${cellName(memory, signed, true)}`;
}

function tooLow({ source }: Subject, overrun: Overrun): string {
  const wraps = overrun.offset >= 0 ? ', and being unsigned wraps round to a huge number' : '';
  return `The index in ${quote(source, overrun.address.span)} ${onLine(overrun, overrun.address.span)} goes below zero${wraps}.`;
}

function tooHigh({ source }: Subject, overrun: Overrun): string {
  const { address, offset, highest, count } = overrun;
  const { memory, span } = address;
  if (count === 1 || indexOf(memory, highest - 1) === indexOf(memory, offset))
    return `${quote(source, span)} ${onLine(overrun, span)} goes past the end.`;
  const times = count === 2 ? 'twice' : counted(count, 'time');
  return `${quote(source, span)} on line ${span.line} goes past the end ${times}, as far as ${cellName(memory, highest - 1, true)}.`;
}

/** The innermost test of a variable that the index uses. */
function guardOf({ kernel, statement, address }: Overrun): StatementOf<'if' | 'loop'> | undefined {
  const used = variablesIn(indicesOf(address));
  return outlineOf(kernel)
    .around(statement)
    .findLast((outer): outer is StatementOf<'if' | 'loop'> =>
      [...variablesIn(expressionsOf(outer))].some((tested) => used.has(tested)),
    );
}

/** An earlier `return` on a variable that the index uses. */
function exitOf({ kernel, statement, address }: Overrun): Statement | undefined {
  const { statements, positionOf } = outlineOf(kernel);
  const used = variablesIn(indicesOf(address));
  return statements
    .slice(0, positionOf(statement))
    .findLast(
      (earlier) =>
        earlier.kind === 'if' &&
        earlier.whenTrue.some(({ kind }) => kind === 'return') &&
        [...variablesIn([earlier.condition])].some((tested) => used.has(tested)),
    );
}

/** An argument that stops the overrun just where it ends, and so stands for a longer buffer than there is. */
export function overstatedLength(
  { launches }: Workload,
  { address, launch, highest, size }: Overrun,
): Variable | undefined {
  const { kernel, values } = launches[launch];
  const { element } = address.memory;
  const flow = flowOf(kernel);
  const tests = flow.expressions.filter((part) => part.kind === 'binary' && isComparison(part.operator));
  const given = [...values].filter(([variable]) => tests.some((test) => flow.sourcesOf(test).has(variable)));
  if (given.some(([, value]) => Number(value) * element.size === size)) return undefined;
  return given.find(([, value]) => Number(value) * element.size === highest)?.[0];
}

function reason({ workload, source }: Subject, overrun: Overrun, cells: number): string | undefined {
  const { terms } = workload;
  const launch = workload.launches[overrun.launch];
  const { localSize, groupCount } = launch;
  const { memory } = overrun.address;
  const [groupSize, index] = [volume(localSize), indexOf(memory, overrun.offset)];
  const globalId =
    coordinatesOf(overrun.group, groupCount)[0] * localSize[0] + coordinatesOf(overrun.lane, localSize)[0];
  if (memory.space === 'local' && overrun.group > 0 && index === globalId)
    return `That index is the ${terms.globalId}, but each ${terms.group} has its own ${terms.local} memory: use the ${terms.localId}.`;
  if (
    memory.space === 'local' &&
    overrun.stride?.kind === 'stride' &&
    overrun.stride.value >= Math.max(cells, groupSize)
  )
    return `A stride of ${overrun.stride.value} spans the whole array: the longest should be half of the ${terms.group}.`;
  const needed = Math.ceil(overrun.highest / memory.element.size);
  if (
    memory.space === 'local' &&
    !memory.shape &&
    (cells < groupSize || index === overrun.lane || needed === 2 * cells)
  ) {
    const given = `The launch gives \`${memory.name}\` ${counted(overrun.size, 'byte')}`;
    const takes = `${counted(needed, 'element')} of \`${memory.element.name}\` take ${needed * memory.element.size}`;
    return overrun.size === needed ? `${given}: the size is in bytes, and ${takes}.` : `${given}, and ${takes}.`;
  }
  if (memory.space === 'local' && index === overrun.lane && overrun.highest === groupSize * memory.element.size)
    return `The ${terms.group} has ${groupSize} ${terms.workItem}s, more than the array was sized for.`;
  const guard = guardOf(overrun);
  const passes =
    guard?.condition &&
    `${conditionOf(source, guard)} on line ${guard.condition.span.line} does not keep this index below ${cells}.`;
  if (memory.space !== 'global' || memory.shape) return passes;

  const range = groupSize * volume(groupCount);
  const scalars = memory.element.fields.length;
  const inScalars = scalars > 1 && argumentOf(launch, cells * scalars);
  if (inScalars)
    return `\`${inScalars}\` is ${cells * scalars}, which counts the ${scalars} parts of each \`${memory.element.name}\`.`;
  if (overrun.kind === 'write' && index === globalId && volume(groupCount) === cells)
    return `That index is the ${terms.globalId}, but \`${memory.name}\` has a cell for each ${terms.group}: use the ${terms.groupId}.`;
  const length = overstatedLength(workload, overrun);
  if (length)
    return `The host passes ${launch.values.get(length)} as \`${length.name}\`, which lets this index through.`;
  const exit = !guard && exitOf(overrun);
  if (exit) return `${conditionOf(source, exit)} on line ${exit.span.line} lets index ${index} through.`;
  if (!guard && index === globalId && range > cells)
    return `The launch has ${counted(range, terms.workItem)}, and nothing stops the last ${range - cells === 1 ? 'one' : (range - cells).toLocaleString('en')}.`;
  if (index === overrun.group && volume(groupCount) > cells)
    return `There are ${volume(groupCount)} ${terms.group}s, and each needs a cell.`;
  return passes ?? `Nothing keeps this index below ${cells}.`;
}
