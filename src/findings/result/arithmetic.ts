/** Explains a wrong sum or product by a value that should not be in it, or a step that goes wrong. */

import { formatScalar, isFloat, type Scalar, SIZE_OF } from '../../base/scalar';
import type { Statement } from '../../ir/ir';
import { OPERATIONS } from '../../ir/operations';
import type { Initial, Written } from '../../lineage/origin';
import { cluster } from '../cluster';
import { quote } from '../quote';
import { sentences } from '../words';
import {
  checkedOperation,
  type Evidence,
  type Explanation,
  hasValue,
  marksOn,
  neutralFor,
  shown,
  targetName,
  whereWritten,
} from './explanation';

/** A write that counts towards the output, beside what the check's operation makes of its operands. */
interface ArithmeticStep {
  readonly write: Written;
  readonly operands: readonly (Initial | Written)[];
  readonly due: Scalar;
}

function stepsOf({ flow, check }: Evidence): ArithmeticStep[] {
  return flow.counted.flatMap((write) => {
    const operands = write.operands.filter(hasValue);
    if (operands.length === 0 || !write.fromMemory) return [];
    const whole = operands.every(({ type }) => !isFloat(type));
    const loaded = operands.filter(({ kind }) => kind === 'initial');
    const factors = check.op === 'product' ? operands : check.op === 'dot' && loaded.length === 2 ? loaded : [];
    const terms = operands.filter((operand) => !factors.includes(operand));
    const due = whole
      ? terms.reduce(
          (sum, { value }) => sum + BigInt(value),
          factors.reduce((all, { value }) => all * BigInt(value), factors.length ? 1n : 0n),
        )
      : terms.reduce(
          (sum, { value }) => sum + Number(value),
          factors.reduce((all, { value }) => all * Number(value), factors.length ? 1 : 0),
        );
    return [{ write, operands, due }];
  });
}

function working({ check }: Evidence, { operands }: ArithmeticStep): string {
  if (operands.length > 4 || (check.op === 'dot' && operands.length > 1)) return 'the result';
  return operands.map(shown).join(check.op === 'product' ? ' × ' : ' + ');
}

function shownDue({ due, operands }: ArithmeticStep): string {
  const single = operands.some(({ type }) => type === 'float');
  return formatScalar(single ? Number(Number(due).toPrecision(8)) : due, 'double');
}

export function explainOverflow(evidence: Evidence): Explanation | undefined {
  const step = stepsOf(evidence).find(overflows);
  if (!step) return undefined;
  const { write, operands } = step;
  const narrowest = operands.reduce(
    (type, operand) => (SIZE_OF[operand.type] < SIZE_OF[type] && SIZE_OF[write.type] === 8 ? operand.type : type),
    write.type,
  );
  const sum = operands.length > 1 ? `${working(evidence, step)} is ${shownDue(step)}, which` : shown(operands[0]);
  const fate = isFloat(write.type) ? `becomes ${shown(write)}` : `wraps round to ${shown(write)}`;
  return {
    reason: 'overflow',
    text: sentences(
      `${whereWritten(evidence, write)}, ${sum} does not fit in \`${narrowest}\`, so ${targetName(write)} ${fate}.`,
      SIZE_OF[narrowest] < 8 && 'Use a wider type.',
    ),
    culprit: write,
    cells: marksOn(write, 'overflows'),
  };
}

function overflows({ write, operands, due }: ArithmeticStep): boolean {
  if (isFloat(write.type) && typeof due === 'number')
    return Math.abs(Number(write.value)) === Infinity && operands.every(({ value }) => Number.isFinite(value));
  if (typeof due !== 'bigint' || !Number.isInteger(Number(write.value))) return false;
  const lost = due - BigInt(write.value);
  return lost !== 0n && lost % (1n << BigInt(Math.min(32, 8 * SIZE_OF[write.type]))) === 0n;
}

/** A constant that is not neutral, whether a variable starts from it or a cell is padded with it. */
export function explainPadding(evidence: Evidence): Explanation | undefined {
  const { flow } = evidence;
  const neutral = neutralFor(evidence);
  const pads = flow.counted.filter(({ operands, value }) => operands.length === 0 && Number(value) !== neutral);
  const operation = OPERATIONS[checkedOperation(evidence)].noun;
  const [culprit] =
    cluster(pads, ({ statement }) => [`${statement.span.start}`]).find((same) => accountsFor(evidence, same)) ?? [];
  if (!culprit) return undefined;
  return {
    reason: 'padding',
    text: `Line ${culprit.statement.span.line} puts ${shown(culprit)} in ${targetName(culprit)}, and that goes into the ${operation}. Only ${neutral} leaves a ${operation} as it is.`,
    culprit,
    cells: marksOn(culprit, 'not neutral'),
    lesson: 'neutral-element',
  };
}

function accountsFor({ flow, check, got, exact }: Evidence, pads: readonly Written[]): boolean {
  let predicted = Number(exact);
  for (const pad of pads) {
    const [value, times] = [Number(pad.value), flow.weights.get(pad) ?? 0];
    predicted = check.op === 'product' ? predicted * value ** times : predicted + value * times;
  }
  return (
    Object.is(predicted + 0, Number(got) + 0) ||
    Math.abs(predicted - Number(got)) < Math.abs(Number(exact) - Number(got)) / 100
  );
}

/** The output's own first contents count towards it. */
export function explainStale(evidence: Evidence): Explanation | undefined {
  const { flow, check, workload } = evidence;
  const output = workload.buffers.findIndex(({ name }) => name === check.output);
  const neutral = neutralFor(evidence);
  if (check.input === check.output) return undefined;
  const stale = [...flow.weights.keys()].find(
    (origin): origin is Initial =>
      origin.kind === 'initial' && origin.buffer === output && Number(origin.value) !== neutral,
  );
  if (!stale) return undefined;
  const text = `The result builds on the ${shown(stale)} that the host left in \`${check.output}\`, which should start at ${neutral}.`;
  return { reason: 'stale', text, culprit: flow.usersOf(stale)[0] };
}

/** The statement whose results are furthest, in all, from what its operands should give. */
export function explainDrift(evidence: Evidence): Explanation | undefined {
  const { got, exact, check, source } = evidence;
  const errorOf = ({ write, due }: ArithmeticStep): number =>
    Math.abs((Number(write.value) - Number(due)) / (check.op === 'product' ? Number(due) / Number(exact) : 1)) || 0;
  const steps = stepsOf(evidence).filter((step) => errorOf(step) > 0);
  const errors = new Map<Statement, number>();
  for (const step of steps) errors.set(step.write.statement, (errors.get(step.write.statement) ?? 0) + errorOf(step));
  const [worst] = [...errors].sort((a, b) => b[1] - a[1]);
  if (!worst || worst[1] < Math.abs(Number(got) - Number(exact)) / 4) return undefined;
  const own = steps.filter(({ write }) => write.statement === worst[0]);
  const wrong = own.find((step) => !isRounding(step));
  if (!wrong) return rounding(evidence, own);
  const { write, operands, due } = wrong;
  const truncates = !isFloat(write.type) && Math.trunc(Number(due)) === Number(write.value);
  const given =
    operands.length > 1
      ? `${working(evidence, wrong)} is ${shownDue(wrong)}`
      : `the value read is ${shown(operands[0])}`;
  const why = truncates
    ? `${targetName(write)} is of type \`${write.type}\`, and keeps only ${shown(write)}`
    : `${quote(source, write.statement.span)} gives ${shown(write)}`;
  return {
    reason: truncates ? 'truncation' : 'miscombined',
    text: sentences(`${whereWritten(evidence, write)}, ${given}, but ${why}.`),
    culprit: write,
    cells: marksOn(write, 'goes wrong'),
  };
}

function isRounding({ write, operands, due }: ArithmeticStep): boolean {
  const scale = operands.reduce((sum, { value }) => sum + Math.abs(Number(value)), Math.abs(Number(due)));
  return isFloat(write.type) && Math.abs(Number(write.value) - Number(due)) <= scale * operands.length * 2 ** -23;
}

function rounding(evidence: Evidence, steps: readonly ArithmeticStep[]): Explanation {
  const absorbed = steps.find(({ write, operands }) => operands.some(({ value }) => value === write.value));
  const step = absorbed ?? steps[steps.length - 1];
  const { write } = step;
  const opening = 'No input is lost: this is rounding.';
  const where = whereWritten(evidence, write);
  if (evidence.check.op === 'product')
    return {
      reason: 'absorption',
      text: sentences(
        opening,
        `${where}, ${working(evidence, step)} comes out as ${shown(write)} in \`${write.type}\`.`,
      ),
      culprit: write,
    };
  const effect = absorbed
    ? `is still ${shown(write)} in \`${write.type}\`, so ${targetName(write)} stops growing`
    : `rounds to ${shown(write)} in \`${write.type}\`, and such errors add up`;
  return {
    reason: 'absorption',
    text: sentences(
      opening,
      `${where}, ${working(evidence, step)} ${effect}.`,
      "Add in a tree, or use Kahan's compensated sum.",
    ),
    culprit: write,
    cells: marksOn(write, 'rounded'),
    lesson: 'kahan',
  };
}
