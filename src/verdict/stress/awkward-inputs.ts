import { isFloat, isSigned, type NumberType, rangeOf, SIZE_OF } from '../../base/scalar';
import type { Prepared } from '../../experiment/prepare';
import { flowOf, has, isBuffer } from '../../ir/analysis/flow';
import type { Kernel } from '../../ir/ir';
import type { HostNumber } from '../../launch/host';
import { toHostNumber } from '../../launch/numbers';

export interface AwkwardInput {
  /** Such as "negative". */
  readonly name: string;
  /** They repeat to fill the buffer. */
  readonly values: readonly HostNumber[];
}

/** A prime number of them, so that each group gets others. */
const MIXED = [7, -3, 12, -18, 5, 0, -9, 21, -14, 2, 16, -6, 11];

/** Only inputs for which the kernel owes the right answer: none overflows a sum or leaves an operation undefined. */
export function awkwardInputs({ workload: { host, launches }, sizing }: Prepared): AwkwardInput[] {
  const kernels = launches.map(({ kernel }) => kernel);
  const types = sizing.inputs.map((name) => host.buffers[name].type);
  if (types.length === 0 || kernels.some(isSteeredByData)) return [];
  const { check } = host;
  const isChecked = check && sizing.inputs.includes(check.input);
  // Changing the data would lose a check that holds the answer for this data alone.
  if (check && !isChecked) return [];
  const holdsNegatives = (type: NumberType): boolean => isFloat(type) || isSigned(type);
  const isArg = check?.op === 'argmin' || check?.op === 'argmax';
  const signed = [...types, ...(check && !isArg ? [host.buffers[check.output].type] : [])].every(holdsNegatives);
  const floats = types.every(isFloat);

  if (check?.op === 'product')
    return [
      ...(signed ? [{ name: 'negative', values: [-1, 1, -1, -1, 1, 1, -1] }] : []),
      { name: 'tied', values: [1] },
    ];
  const inputs: AwkwardInput[] = [
    ...(signed ? [{ name: 'negative', values: MIXED.map((value) => -1 - Math.abs(value)) }] : []),
    ...(signed ? [{ name: 'mixed-sign', values: MIXED }] : []),
    { name: 'tied', values: [7] },
    ...(floats ? [{ name: 'fractional', values: MIXED.map((value) => Math.abs(value) / 8 + 0.125) }] : []),
  ];
  const isWidened = check?.op === 'sum' && SIZE_OF[types[0]] <= 2 && SIZE_OF[host.buffers[check.output].type] >= 4;
  if (isWidened && !isFloat(types[0])) inputs.push({ name: 'large', values: [toHostNumber(rangeOf(types[0]).max)] });
  if (!check || check.op === 'sum' || check.op === 'dot') return inputs;
  return [...inputs, ...extremes(types[0], check.op.endsWith('max'), isArg, kernels.every(skipsNaN))];
}

/** Data that the padding may beat. An index need not be found for data that only ties with it. */
function extremes(type: NumberType, isMax: boolean, isArg: boolean, skipsNaN: boolean): AwkwardInput[] {
  const [worst, best] = isMax ? ['-inf', 'inf'] : ['inf', '-inf'];
  const peakAt = (cell: number): number[] =>
    Array.from({ length: 211 }, (_, at) => 50 + (at === cell ? (isMax ? 9 : -9) : 0));
  const peaks = [0, 1, 7, 15, 31, 210].map((cell) => ({ name: 'one-peak', values: peakAt(cell) }));
  if (!isFloat(type)) {
    const { min, max } = rangeOf(type);
    return [...peaks, { name: 'extreme', values: [toHostNumber(isMax ? min + 1n : max - 1n)] }];
  }
  return [
    ...peaks,
    { name: 'extreme', values: [isMax ? -3e38 : 3e38] },
    { name: 'infinite', values: [1, worst, 2, best, 3] },
    ...(isArg ? [] : [{ name: 'infinite', values: [worst] }]),
    ...(skipsNaN && !isArg ? [{ name: 'NaN', values: ['nan', 4, 'nan', -2, 9, 'nan', 1] }] : []),
  ];
}

/** Where data makes an index or ends a loop, only the kernel's author knows what data is fair. */
function isSteeredByData(kernel: Kernel): boolean {
  const flow = flowOf(kernel);
  const endsLoop = flow.statements.some(
    (statement) =>
      statement.kind === 'loop' && statement.condition && flow.hasData(statement.condition) && !retries(kernel),
  );
  return endsLoop || has(flow.indexSources(flow.touches), isBuffer);
}

function retries(kernel: Kernel): boolean {
  return flowOf(kernel).statements.some(
    (statement) => statement.kind === 'atomic' && statement.operation === 'compareExchange',
  );
}

/** `fmin` and `fmax` promise to skip a NaN. `min`, `max`, comparisons and collectives promise nothing. */
function skipsNaN(kernel: Kernel): boolean {
  const { expressions, statements } = flowOf(kernel);
  const promisesNothing = expressions.some(
    (e) =>
      (e.kind === 'apply' && isFloat(e.overload) && ['min', 'max'].includes(e.function.name)) ||
      (e.kind === 'binary' && isFloat(e.left.type) && ['<', '<=', '>', '>='].includes(e.operator)),
  );
  return !promisesNothing && !statements.some(({ kind }) => kind === 'collective' || kind === 'atomic');
}
