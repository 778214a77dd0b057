/** Explains a wrong minimum or maximum by following the value that won, or the one that should have. */

import { formatScalar, type Scalar } from '../../base/scalar';
import { sameAddress } from '../../ir/analysis/sameness';
import type { Expression } from '../../ir/ir';
import { allExpressions, allStatements, childrenOf, expressionsOf, targetsOf } from '../../ir/walk';
import type { Initial, Written } from '../../lineage/origin';
import { quote } from '../quote';
import { conditionOf, onLine, sentences } from '../words';
import { explainLossOf } from './counts';
import {
  checkedOperation,
  type Evidence,
  type Explanation,
  hasValue,
  marksOn,
  shown,
  targetName,
  whereWritten,
} from './explanation';

function equal(a: Scalar | undefined, b: Scalar | undefined): boolean {
  return Number(a) === Number(b) || (Number.isNaN(a) && Number.isNaN(b));
}

function wantsMax(evidence: Evidence): boolean {
  return checkedOperation(evidence) === 'max';
}

/** Each write that handed the winning value on, from the output back to where it first appeared. */
function trailOfWinner({ flow, got }: Evidence): (Initial | Written)[] {
  const trail: (Initial | Written)[] = [];
  const results = flow.results.filter(hasValue);
  let at = results.find(({ value }) => equal(value, got)) ?? results.at(0);
  while (at) {
    const { value } = at;
    trail.push(at);
    at =
      at.kind === 'written' ? at.operands.filter(hasValue).find((operand) => equal(operand.value, value)) : undefined;
  }
  return trail;
}

/** The result is beyond every input, so it came from somewhere else. */
export function explainIntruder(evidence: Evidence): Explanation | undefined {
  const { got, exact, check, source, flow, input } = evidence;
  const beyond = got !== undefined && (wantsMax(evidence) ? got > exact : got < exact);
  const start = trailOfWinner(evidence).at(-1);
  if (!beyond || !start || flow.inputs.size === 0) return undefined;
  const beats = `is ${wantsMax(evidence) ? 'greater' : 'less'} than every input`;
  const neutral = neutralName(evidence);
  if (start.kind === 'initial') {
    const text = `The ${shown(start)} that the host left in \`${evidence.workload.buffers[start.buffer].name}\` ${beats}. It should start at ${neutral}.`;
    return { reason: 'stale', text, culprit: flow.usersOf(start)[0] };
  }
  const constant = constantIn(start);
  if (!constant && start.fromMemory) {
    const from = start.operands.filter(hasValue).slice(0, 3).map(shown).join(' and ');
    const text = `${whereWritten(evidence, start)}, ${quote(source, start.statement.span)} makes ${shown(start)} out of ${from}, and that ${beats}.`;
    return { reason: 'miscombined', text: sentences(text), culprit: start, cells: marksOn(start, 'no input') };
  }
  const spelled = constant && quote(source, constant.span);
  const name = spelled && !/^`[-+\d.]/.test(spelled) ? `${spelled}, which is ${shown(start)},` : shown(start);
  const tiny = check.op === 'max' && input.type === 'float' && start.value === 2 ** -126;
  return {
    reason: 'padding',
    text: sentences(
      `The padding wins: line ${start.statement.span.line} puts ${name} in ${targetName(start)}, and that ${beats}.`,
      tiny &&
        `\`${evidence.workload.terms.code.smallestFloat}\` is the smallest positive float, not the most negative.`,
      `Only ${neutral} can never win.`,
    ),
    culprit: start,
    span: constant?.span,
    cells: marksOn(start, 'padding wins'),
    lesson: 'neutral-element',
  };
}

function constantIn({ statement, value }: Written): Expression | undefined {
  const values = 'value' in statement && statement.value ? [statement.value] : expressionsOf(statement);
  return allExpressions(values).find((part) => part.kind === 'constant' && equal(part.value, value));
}

function neutralName(evidence: Evidence): string {
  const name = evidence.workload.terms.code.extremes[evidence.input.type][wantsMax(evidence) ? 'lowest' : 'highest'];
  return name === '0' ? name : `\`${name}\``;
}

/** Follows the true extreme as far as it gets. */
export function explainLoser(evidence: Evidence): Explanation | undefined {
  const { flow, input, exact, check } = evidence;
  let index = 0;
  while (index < input.length && !equal(input.at(index), exact)) index++;
  const origin = flow.inputs.get(index);
  if (flow.inputs.size === 0) return undefined;
  const opening = `Input ${index} holds the ${wantsMax(evidence) ? 'maximum' : 'minimum'}, ${formatScalar(exact, input.type)}.`;
  const lost = (): Explanation | undefined => {
    const loss = explainLossOf(evidence, index, [index]);
    return loss && { ...loss, text: sentences(opening, loss.text) };
  };
  if (!origin) return lost();

  let last: Initial | Written = origin;
  const holders = new Set<Initial | Written>([origin]);
  for (const holder of holders)
    for (const user of flow.usersOf(holder)) {
      if (!carries(user, holder)) continue;
      holders.add(user);
      if (last.kind === 'initial' || user.serial > last.serial) last = user;
    }
  const passed = passedOver(evidence, last);
  if (passed) return { ...passed, text: sentences(opening, passed.text) };
  const meetings = [...flow.usersOf(last), ...flow.testersOf(last)];
  const culprit = meetings.find(({ type }) => type === last.type) ?? meetings.at(0);
  if (!culprit)
    return check.op.startsWith('arg') && !isDropped(evidence, last) ? indexLeftBehind(opening, last) : lost();
  if (check.op.startsWith('arg') && culprit.type !== last.type) return indexLeftBehind(opening, last);
  const rival = [...culprit.operands, ...culprit.tested].filter(hasValue).find((other) => other !== last);
  const bits =
    origin.type === 'float' && bitsAsFloat(culprit) !== undefined && exact < 0
      ? ` Their bits are compared as \`${culprit.type}\`, which orders negative floats backwards.`
      : '';
  const show = (value: Initial | Written): string => shownAs(value, origin);
  const text = `${whereWritten(evidence, culprit)} it ${rival ? `meets ${show(rival)}, and ` : 'is dropped: '}${targetName(culprit)} becomes ${show(culprit)}.${bits}`;
  return { reason: 'miscombined', text: sentences(opening, text), culprit, cells: marksOn(culprit, 'wrong winner') };
}

/** An `if` weighed the value against the one that it would replace, and wrote nothing. */
function passedOver({ flow, source }: Evidence, value: Initial | Written): Explanation | undefined {
  const test = flow.lastTests.get(value);
  if (!test || flow.usersOf(value).length + flow.testersOf(value).length > 0) return undefined;
  const { statement, operand } = test;
  const isIncumbent = allStatements(childrenOf(statement)).some((inner) =>
    operand.kind === 'variable'
      ? targetsOf(inner).includes(operand.variable)
      : inner.kind === 'store' && operand.kind === 'load' && sameAddress(test.kernel, inner.address, operand.address),
  );
  if (isIncumbent) return undefined;
  const text = `${onLine(test)}, ${conditionOf(source, statement)} passes it over.`;
  return {
    reason: 'miscombined',
    text,
    culprit: test,
    cells: value.kind === 'written' ? marksOn(value, 'passed over') : [],
  };
}

/** The same number, or a float's bits in an integer. */
function carries(user: Written, holder: Initial | Written): boolean {
  return (
    equal(user.value, holder.value) ||
    (holder.type === 'float' && user.operands.length === 1 && bitsAsFloat(user) === holder.value)
  );
}

function bitsAsFloat({ value, type }: Initial | Written): number | undefined {
  return type === 'int' || type === 'uint' ? new Float32Array(Int32Array.of(Number(value)).buffer)[0] : undefined;
}

function shownAs(value: Initial | Written, like: Initial): string {
  const float = like.type === 'float' ? bitsAsFloat(value) : undefined;
  return float === undefined ? shown(value) : formatScalar(float, 'float');
}

/** Whether the tree went on without it, as against having carried it to its root. */
function isDropped({ flow }: Evidence, last: Initial | Written): boolean {
  return (
    last.kind === 'initial' ||
    (last.address?.memory.space === 'local' && last.offset >= last.address.memory.element.size) ||
    flow.results.length === 0
  );
}

function indexLeftBehind(opening: string, last: Initial | Written): Explanation {
  const text = sentences(opening, 'That value wins its comparisons, but its index does not travel with it.');
  return { reason: 'miscombined', text, culprit: last.kind === 'written' ? last : undefined };
}

/** For a check against an answer that the kernel never sees, such as the first index of a repeated minimum. */
export function explainTie(evidence: Evidence): Explanation | undefined {
  for (const write of trailOfWinner(evidence)) {
    if (write.kind !== 'written') continue;
    const [a, b] = write.tested.filter(hasValue);
    if (!a || !b || !equal(a.value, b.value) || !wasCandidate(evidence, a.value)) continue;
    const text = `${whereWritten(evidence, write)}, two candidates tie at ${shown(a)}, and their places in the tree decide which is kept. To get the same one every time, compare their indices too.`;
    return { reason: 'miscombined', text: sentences(text), culprit: write, cells: marksOn(write, 'tie') };
  }
  return undefined;
}

/** Whether one statement ever handled the expected answer together with the value that ties. */
function wasCandidate({ flow, exact }: Evidence, tied: Scalar): boolean {
  const placeOf = ({ launch, group, lane, statement }: Written): string =>
    `${launch} ${group} ${lane} ${statement.span.start}`;
  const holding = (wanted: Scalar): string[] => flow.writes.filter(({ value }) => equal(value, wanted)).map(placeOf);
  const places = new Set(holding(tied));
  return holding(exact).some((place) => places.has(place));
}
