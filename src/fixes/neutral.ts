import { isFloat, isSigned, rangeOf, type ScalarType, SIZE_OF } from '../base/scalar';
import { flowOf } from '../ir/analysis/flow';
import { choicesAround, directionOf } from '../ir/analysis/selection';
import type { Expression, Kernel, Statement, Variable } from '../ir/ir';
import { allExpressions, allStatements, expressionsOf, operandsOf } from '../ir/walk';
import type { CheckOperation, Host, HostNumber } from '../launch/host';
import { toHostNumber } from '../launch/numbers';
import type { Workload } from '../launch/workload';

type PaddedOperation = 'sum' | 'product' | 'min' | 'max';

const OPERATIONS: Record<CheckOperation, PaddedOperation> = {
  sum: 'sum',
  dot: 'sum',
  product: 'product',
  min: 'min',
  argmin: 'min',
  max: 'max',
  argmax: 'max',
};

const LIMIT_PREFIXES = { char: 'CHAR', short: 'SHRT', int: 'INT', long: 'LONG' } as const;

/** The value that leaves the workload's reduction unchanged, as source text. */
export function neutralText(
  workload: Workload,
  type: ScalarType,
  operation: PaddedOperation = operationOf(workload),
): string {
  if (operation === 'sum' || operation === 'product' || type === 'bool')
    return Number(operation === 'product' || operation === 'min') + (type === 'float' ? '.0f' : '');
  if (isFloat(type)) return operation === 'min' ? 'INFINITY' : '-INFINITY';
  const prefix = Object.values(LIMIT_PREFIXES)[Math.log2(SIZE_OF[type])];
  if (isSigned(type)) return `${prefix}_${operation === 'min' ? 'MAX' : 'MIN'}`;
  return operation === 'min' ? `U${prefix}_MAX` : '0';
}

/** As a title says it: 0, and not 0.0f. */
export function spoken(neutral: string): string {
  return neutral.replace('.0f', '');
}

/** The host with one buffer filled with `value`, or else with the neutral element. */
export function withFilledBuffer(workload: Workload, buffer: number, value?: HostNumber): Host {
  const { name, type, length } = workload.buffers[buffer];
  const operation = operationOf(workload);
  const limits = isFloat(type) ? { min: -Infinity, max: Infinity } : rangeOf(type);
  const neutral = toHostNumber({ sum: 0, product: 1, min: limits.max, max: limits.min }[operation]);
  const { host } = workload;
  return { ...host, buffers: { ...host.buffers, [name]: { type, length, values: [value ?? neutral] } } };
}

function operationOf({ host, launches }: Workload): PaddedOperation {
  if (host.check) return OPERATIONS[host.check.op];
  const statements = launches.flatMap(({ kernel }) => allStatements(kernel.body));
  return statements.map(combinationIn).findLast((operation) => operation !== undefined) ?? 'sum';
}

/** How values are gathered into one variable, which tells a kernel's minimum from its maximum. */
export function operationOn(kernel: Kernel, variable: Variable): PaddedOperation | undefined {
  const flow = flowOf(kernel);
  const definitions = flow.definitionsOf(variable);
  // An index or a count starts at 0, whatever the values beside it start at.
  if (definitions.length > 0 && !definitions.flatMap(expressionsOf).some((value) => flow.hasData(value))) return 'sum';
  const operations = definitions.flatMap((statement) => {
    if (statement.kind !== 'assign') return [];
    const { value } = statement;
    const gathers = operandsOf(value).some((operand) => operand.kind === 'variable' && operand.variable === variable);
    if (gathers && value.kind === 'apply') return named(value.function.name.replace(/^f/, ''));
    if (gathers && value.kind === 'binary') return value.operator === '*' ? 'product' : 'sum';
    if (value.kind === 'choose') return directionOf(flow, { condition: value.condition, holds: true }, value.whenTrue);
    return choicesAround(flow, statement).map((choice) => directionOf(flow, choice, value));
  });
  return operations.find(Boolean);
}

/** How the statement folds values of one memory together, if it does. */
function combinationIn(statement: Statement): PaddedOperation | undefined {
  if (statement.kind === 'atomic') return named(statement.operation);
  if (statement.kind === 'collective') return named(statement.combiner);
  const root = statement.kind === 'store' ? statement.value : statement.kind === 'if' ? statement.condition : undefined;
  const pair = root && allExpressions([root]).find(joinsTwoCells);
  if (pair?.kind === 'apply') return named(pair.function.name.replace(/^f/, ''));
  if (pair?.kind !== 'binary') return undefined;
  if (pair.operator === '+' || pair.operator === '*') return pair.operator === '+' ? 'sum' : 'product';
  return winnerOf(statement, pair);
}

function named(name?: string): PaddedOperation | undefined {
  return name === 'add' ? 'sum' : name === 'min' || name === 'max' ? name : undefined;
}

function joinsTwoCells(expression: Expression): boolean {
  const [a, b] =
    expression.kind === 'apply'
      ? expression.args
      : expression.kind === 'binary'
        ? [expression.left, expression.right]
        : [];
  return a?.kind === 'load' && b?.kind === 'load' && a.address.memory === b.address.memory;
}

/** In `if (a[j] > a[i]) a[i] = a[j]` and `a[j] > a[i] ? a[j] : a[i]`, the side that is kept decides. */
function winnerOf(statement: Statement, test: Expression & { kind: 'binary' }): PaddedOperation | undefined {
  const kept = allStatements([statement]).find((inner) => inner.kind === 'store')?.value;
  const winner = kept?.kind === 'choose' ? kept.whenTrue : kept;
  if (!winner || !/^[<>]=?$/.test(test.operator)) return undefined;
  const size = (expression: Expression): number => allExpressions([expression]).length;
  const leftWins = size(winner) === size(test.left);
  return leftWins === test.operator.startsWith('>') ? 'max' : 'min';
}
