/** Explains a wrong result by the inputs that it leaves out or counts more than once. */

import { loopVariableOf } from '../../ir/analysis/loops';
import { innermost, outlineOf } from '../../ir/analysis/outline';
import { accessesOf } from '../../ir/walk';
import { volume } from '../../launch/workload';
import type { Origin, Written } from '../../lineage/origin';
import { quote } from '../quote';
import { nameStride } from '../stride';
import { argumentOf, bufferOf, counted, fullName, numbered, sentences } from '../words';
import { type Evidence, type Explanation, marksOn, neutralFor, targetName, whereWritten } from './explanation';
import type { ResultFlow } from './flow';

function timesCounted({ flow }: Evidence, index: number): number {
  const origin = flow.inputs.get(index);
  return (origin && flow.weights.get(origin)) ?? 0;
}

function inputsWhere({ input }: Evidence, test: (index: number) => boolean): number[] {
  const indices: number[] = [];
  for (let index = 0; index < input.length; index++) if (test(index)) indices.push(index);
  return indices;
}

function are(indices: readonly number[]): string {
  return `${numbered('input', indices)} ${indices.length === 1 ? 'is' : 'are'}`;
}

/** An input that is neutral, and that the kernel therefore skips, is not missed. */
export function explainLost(evidence: Evidence): Explanation | undefined {
  const neutral = neutralFor(evidence);
  const lost = inputsWhere(evidence, (index) => timesCounted(evidence, index) === 0);
  const first = lost.find((index) => Number(evidence.input.at(index)) !== neutral);
  return first === undefined ? undefined : explainLossOf(evidence, first, lost);
}

/** Tells how one input was lost, and names the others among `lost` that went the same way. */
export function explainLossOf(evidence: Evidence, index: number, lost: readonly number[]): Explanation | undefined {
  const { flow } = evidence;
  const origin = flow.inputs.get(index);
  if (!origin)
    return unread(
      evidence,
      inputsWhere(evidence, (other) => !flow.inputs.has(other)),
    );
  const ends = new Map<Origin, Origin>();
  const endFor = (other: number): Origin | undefined => {
    const start = flow.inputs.get(other);
    return start && deadEnd(flow, start, ends);
  };
  const end = lost.reduce((earliest, other) => earlierOf(earliest, endFor(other)), deadEnd(flow, origin, ends));
  if (flow.results.includes(end)) return undefined;
  const here = lost.filter((other) => endFor(other) === end);
  if (end.kind !== 'written') {
    const dropped = lost.filter((other) => endFor(other)?.kind === 'initial');
    return {
      reason: 'lost',
      text: `${are(dropped)} read, but nothing is made of ${dropped.length === 1 ? 'it' : 'them'}.`,
      culprit: firstLoad(flow),
    };
  }
  const loss = `so ${are(here)} lost`;
  const explanation =
    unshared(evidence, end, loss) ?? overwritten(evidence, end, loss) ?? neverRead(evidence, end, loss);
  const total =
    lost.length > here.length &&
    `In all, ${here.length > 4 ? `${counted(lost.length, 'input')} are` : are(lost)} lost.`;
  return { ...explanation, text: sentences(explanation.text, total) };
}

function earlierOf(one: Origin, other?: Origin): Origin {
  return one.kind === 'written' && other?.kind === 'written' && other.serial < one.serial ? other : one;
}

/** The last value that an uncounted one flows into. */
function deadEnd(flow: ResultFlow, start: Origin, known: Map<Origin, Origin>): Origin {
  const path: Origin[] = [];
  let at = start;
  // An input that one fold loses may count in another, as in a softmax.
  const onward = (from: Origin): Origin | undefined =>
    flow.usersOf(from).findLast((user) => !flow.weights.has(user)) ?? flow.usersOf(from).at(-1);
  for (let next = onward(at); next && !known.has(at); next = onward(at)) {
    path.push(at);
    at = next;
  }
  const end = known.get(at) ?? at;
  for (const step of path) known.set(step, end);
  return end;
}

function firstLoad(flow: ResultFlow): Written | undefined {
  const [first] = flow.inputs.values();
  return flow.writes.find(({ operands }) =>
    operands.some((operand) => operand.kind === 'initial' && operand.buffer === first?.buffer),
  );
}

function unread(evidence: Evidence, indices: readonly number[]): Explanation {
  const { terms } = evidence.workload;
  const { flow, input, workload, source } = evidence;
  const culprit = firstLoad(flow);
  const opening = `${are(indices)} never read`;
  if (!culprit) return { reason: 'unread', text: `${opening}.` };
  const { kernel, localSize, groupCount } = workload.launches[culprit.launch];
  const load = accessesOf(culprit.statement).find(
    ({ address, writes }) =>
      !writes && bufferOf(evidence, culprit.launch, address.memory)?.name === evidence.check.input,
  );
  const span = load?.address.span ?? culprit.statement.span;
  const around = innermost(kernel, culprit.statement, 'loop');
  const loop = around && !loopVariableOf(around)?.geometric ? around : undefined;
  const range = volume(localSize) * volume(groupCount);
  const atEnd = indices[0] === input.length - indices.length;
  const width = [16, 8, 4, 2].findLast((lanes) => indices.length === input.length % lanes);
  const repeats = inputsWhere(evidence, (index) => timesCounted(evidence, index) > 1);
  const length = atEnd && argumentOf(workload.launches[culprit.launch], indices[0]);
  const hint = [
    repeats.length > 0 && `Instead, line ${span.line} reads ${numbered('input', repeats)} several times.`,
    length && `The host passes ${indices[0]} as \`${length}\`, and there are ${counted(input.length, 'input')}.`,
    atEnd &&
      !around &&
      indices[0] % range === 0 &&
      `The launch has ${counted(range, terms.workItem)} for ${counted(input.length, 'input')}, and line ${span.line} is in no loop.`,
    atEnd &&
      width &&
      culprit.statement.kind === 'loadVector' &&
      `Line ${span.line} loads whole vectors, and nothing loads the ${indices.length} left over.`,
    atEnd &&
      loop?.condition &&
      `The loop on line ${loop.span.line} stops short of ${indices.length === 1 ? 'it' : 'them'}, at ${quote(source, loop.condition.span)}.`,
    `${quote(source, span)} on line ${span.line} never gets to ${indices.length === 1 ? 'it' : 'them'}.`,
  ].find(Boolean);
  return {
    reason: 'unread',
    text: sentences(`${opening}.`, hint || undefined),
    culprit,
    span,
    reached: atEnd ? indices[0] : undefined,
  };
}

function sameTarget(a: Written, b: Written): boolean {
  const space = a.address?.memory.space ?? 'private';
  const sameOwner = (space === 'global' || a.group === b.group) && (space !== 'private' || a.lane === b.lane);
  return (
    a.launch === b.launch &&
    sameOwner &&
    a.variable === b.variable &&
    a.address?.memory === b.address?.memory &&
    a.offset === b.offset
  );
}

/** The work-item that looks for the value finds the initialiser, in its own copy of the array. */
function unshared(evidence: Evidence, end: Written, loss: string): Explanation | undefined {
  const { terms } = evidence.workload;
  const { flow } = evidence;
  const memory = end.address?.memory;
  if (
    memory?.space !== 'private' ||
    !outlineOf(flow.sight(end).kernel).statements.some(({ kind }) => kind === 'barrier')
  )
    return undefined;
  const standIn = flow.counted.find(
    (write) => sameTarget({ ...write, lane: end.lane }, end) && write.lane !== end.lane && write.operands.length === 0,
  );
  if (!standIn) return undefined;
  const [writer, reader] = [end, standIn].map((write) => fullName(evidence, flow.sight(write)));
  return {
    reason: 'unshared',
    text: sentences(
      `\`${memory.name}\` is ${terms.private}: ${writer} writes ${targetName(end)} in its own copy, and ${reader} reads another, ${loss}.`,
      `Declare the array \`${terms.code.local}\` to share it.`,
    ),
    culprit: end,
    span: memory.span,
    cells: marksOn(end, 'never read'),
    lesson: 'private-array',
  };
}

function overwritten(evidence: Evidence, end: Written, loss: string): Explanation | undefined {
  const culprit = evidence.flow.writes.find((write) => write.serial > end.serial && sameTarget(end, write));
  if (!culprit) return undefined;
  const text = `${targetName(end)} is overwritten ${whereWritten(evidence, culprit)} before its value is used, ${loss}.`;
  return { reason: 'lost', text, culprit, cells: marksOn(culprit, 'overwritten') };
}

function neverRead(evidence: Evidence, end: Written, loss: string): Explanation {
  const { terms } = evidence.workload;
  const { flow, workload, source } = evidence;
  const { kernel, stride: before } = flow.sight(end);
  const cells = marksOn(end, 'never read');
  const verb = end.address ? 'read' : 'used';
  const next = flow.counted.find((write) => {
    const { stride } = flow.sight(write);
    const differs =
      stride?.kind === 'stride' && stride.value !== (before?.kind === 'stride' ? before.value : undefined);
    return differs && write.serial > end.serial && write.launch === end.launch && write.group === end.group;
  });
  const stride = next && flow.sight(next).stride;
  if (!next || !stride || !end.address || end.address.memory.space === 'global') {
    const later = end.address?.memory.space === 'global' && end.launch < workload.launches.length - 1;
    const owner =
      end.address && end.address.memory.space !== 'private' ? '' : ` by ${fullName(evidence, flow.sight(end))}`;
    const fate = later ? 'no later launch reads it' : `it is never ${verb} after that`;
    const test =
      !later && before?.kind === 'stride' && end.offset > 0
        ? innermost(kernel, end.statement, 'loop')?.condition?.span
        : undefined;
    const text = sentences(
      `${targetName(end)} is written${owner} ${whereWritten(evidence, end)}, but ${fate}, ${loss}.`,
      test && !next && `${quote(source, test)} ends the loop too soon.`,
    );
    return { reason: 'lost', text, culprit: end, span: next ? undefined : test, cells };
  }
  const loop = innermost(kernel, next.statement, 'loop');
  const update = loop && loopVariableOf(loop)?.update;
  const live = before?.kind === 'stride' ? before.value : volume(workload.launches[end.launch].localSize);
  const opening = `At ${nameStride(stride)}, ${targetName(end)} is never read, ${loss}`;
  if (!update || live !== 2 * stride.value + 1) return { reason: 'lost', text: `${opening}.`, culprit: next, cells };
  const text = `${opening}: halving the ${before?.kind === 'stride' ? 'stride' : `${terms.group} size`} ${live} rounds down.`;
  return { reason: 'odd-stride', text, culprit: next, span: update.span, cells, lesson: 'not-a-power-of-two' };
}

/** Only where the counts give the kernel's answer: a compensated sum uses each input several times, and rightly. */
export function explainDoubled(evidence: Evidence): Explanation | undefined {
  const { terms } = evidence.workload;
  const { flow, source } = evidence;
  const doubled = inputsWhere(evidence, (index) => timesCounted(evidence, index) > 1);
  if (doubled.length === 0 || !countsExplain(evidence)) return undefined;
  let fork: Origin | undefined = flow.inputs.get(doubled[0]);
  const countedUsers = (origin?: Origin): Written[] =>
    origin ? flow.usersOf(origin).filter((user) => flow.weights.has(user)) : [];
  while (fork && !flow.results.includes(fork) && countedUsers(fork).length === 1) [fork] = countedUsers(fork);
  const [one, culprit = one] = countedUsers(fork);
  if (!fork || !one) return undefined;

  const most = doubled.reduce((times, index) => Math.max(times, timesCounted(evidence, index)), 0);
  const isEven = doubled.every((index) => timesCounted(evidence, index) === most);
  const opening = `${are(doubled)} counted ${most === 2 ? 'twice' : `${isEven ? '' : 'up to '}${most.toLocaleString('en')} times`}`;
  const what = fork.kind === 'written' ? targetName(fork) : `input ${doubled[0]}`;
  const use = (write: Written): string =>
    `${fullName(evidence, flow.sight(write))} ${whereWritten(evidence, { ...write, group: 0 })}`;
  const how = flow.results.includes(fork)
    ? `${what} stays in the output, and is also used by ${use(one)}`
    : one === culprit
      ? `${what} is used twice by ${use(one)}`
      : `${what} is used by ${use(one)}, and again by ${use(culprit)}`;
  const loop = innermost(flow.sight(culprit).kernel, culprit.statement, 'loop');
  const update = one.group !== culprit.group && loop ? loopVariableOf(loop)?.update : undefined;
  return {
    reason: 'doubled',
    text: sentences(
      `${opening}: ${how}.`,
      update && `${quote(source, update.span)} steps into the share of another ${terms.group}.`,
    ),
    culprit,
    span: update?.span,
    cells: fork.kind === 'written' ? marksOn(fork, 'used twice') : [],
    lesson: update && 'grid-stride',
  };
}

function countsExplain(evidence: Evidence): boolean {
  const { check, input, got, exact } = evidence;
  if (check.op === 'dot') return true;
  let predicted = neutralFor(evidence);
  for (let index = 0; index < input.length; index++) {
    const [value, times] = [Number(input.at(index)), timesCounted(evidence, index)];
    predicted = check.op === 'product' ? predicted * value ** times : predicted + value * times;
  }
  return Math.abs(predicted - Number(got)) < Math.abs(Number(exact) - Number(got)) / 100;
}
