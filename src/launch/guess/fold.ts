/** Recognises a reduction by following each output back to the inputs. A fault in the indices or barriers hides nothing. */
import { isFloat, SIZE_OF } from '../../base/scalar';
import { type Flow, isBuffer } from '../../ir/analysis/flow';
import {
  type Branching,
  bareTest,
  choicesAround,
  directionOf,
  isRoundingError,
  testsParity,
} from '../../ir/analysis/selection';
import type { Address, Expression, ExpressionOf, Memory, Statement, Variable } from '../../ir/ir';
import type { CheckOperation } from '../host';
import { isIndexedByData } from './buffers';
import { type PlanStep, writes } from './plan';

export interface Fold {
  readonly op: CheckOperation;
  readonly inputs: readonly Memory[];
  readonly output: Memory;
}

const OPERATIONS = new Map<string | undefined, CheckOperation>([
  ['add', 'sum'],
  ['min', 'min'],
  ['fmin', 'min'],
  ['max', 'max'],
  ['fmax', 'max'],
]);
const MOST_COMPARISONS = 32;

/** For each buffer that the last step writes, the fold of the first step's inputs that it holds, if it holds one. */
export function foldsOf(steps: readonly PlanStep[]): Fold[] {
  const last = steps[steps.length - 1];
  const outputs = [...last.names.keys()].filter((memory) => writes(last, last.names.get(memory)));
  return outputs.flatMap((output) => {
    const stores = last.stage.flow.touchesOf(output).filter((touch) => touch.writes);
    const trace = (subject: Followed): FoldTrace => {
      const traced = new FoldTrace(steps, subject);
      for (const { statement } of stores) traced.followStatement(steps.length - 1, statement);
      return traced.finish();
    };
    const fold = trace('values').fold() ?? indexFold(steps, trace('indices'));
    return fold ? [{ ...fold, output }] : [];
  });
}

/** The output holds indices into the input, chosen by comparing values that are themselves a minimum or maximum. */
function indexFold(steps: readonly PlanStep[], indices: FoldTrace): Omit<Fold, 'output'> | undefined {
  if (!indices.isSound || !indices.reachesIndex || indices.operations.size > 0) return undefined;
  const values = new FoldTrace(steps, 'values');
  // The same test guards many statements, and unrolled code has many like it.
  const distinct = new Map(indices.comparisons.map(({ step, test }) => [test, step]));
  for (const [test, step] of [...distinct].slice(0, MOST_COMPARISONS)) {
    const isOfValues = [test.left, test.right].every(
      (side) => new FoldTrace(steps, 'values').follow(step, side).finish().isSound,
    );
    if (isOfValues) values.follow(step, test.left).follow(step, test.right);
  }
  const fold = values.finish().fold();
  return fold?.op === 'min' || fold?.op === 'max' ? { op: `arg${fold.op}`, inputs: fold.inputs } : undefined;
}

type Followed = 'values' | 'indices';

class FoldTrace {
  readonly operations = new Set<CheckOperation>();
  /** Comparisons of data with data, on which what was traced depends. */
  readonly comparisons: { step: number; test: ExpressionOf<'binary'> }[] = [];
  /** False once it has met anything but copying and combining. */
  isSound = true;
  reachesIndex = false;
  readonly #inputs = new Set<Memory>();
  readonly #factors = new Set<Memory>();
  readonly #followed = new Set<Statement | Variable>();
  readonly #loaded = new Set<string>();
  readonly #pending: [step: number, statement: Statement][] = [];
  #retries = false;
  #hasAtomics = false;
  #castsBits = false;

  constructor(
    readonly steps: readonly PlanStep[],
    readonly subject: Followed,
  ) {}

  followStatement(step: number, statement: Statement): void {
    if (!this.#followed.has(statement)) this.#pending.push([step, statement]);
    this.#followed.add(statement);
  }

  finish(): this {
    this.steps.forEach(({ stage: { flow } }, step) => {
      for (const statement of flow.statements)
        if (leavesLoop(flow, statement)) this.#weigh(step, choicesAround(flow, statement));
    });
    for (const [step, statement] of this.#pending) if (this.isSound) this.#statement(step, statement);
    return this;
  }

  fold(): Omit<Fold, 'output'> | undefined {
    const [op, another] = this.operations;
    if (!this.isSound || !op || another || (this.#castsBits && !this.#hasAtomics)) return undefined;
    const isRetry = ({ test }: FoldTrace['comparisons'][number]): boolean =>
      this.#retries && (test.operator === '==' || test.operator === '!=');
    if (op !== 'min' && op !== 'max' && !this.comparisons.every(isRetry)) return undefined;
    if (this.#factors.size === 0) return this.#inputs.size === 1 ? { op, inputs: [...this.#inputs] } : undefined;
    const isDot = op === 'sum' && this.#factors.size === 2 && this.#inputs.size === 0;
    return isDot ? { op: 'dot', inputs: [...this.#factors] } : undefined;
  }

  follow(step: number, expression: Expression): this {
    if (this.subject === 'indices' && this.#isIndexOfInput(step, expression)) this.reachesIndex = true;
    else if (expression.kind === 'variable') this.#variable(step, expression.variable);
    else if (expression.kind === 'load') this.#load(step, expression.address);
    else if (expression.kind === 'choose') {
      this.#choose(step, { condition: expression.condition, holds: true }, expression.whenTrue);
      this.#choose(step, { condition: expression.condition, holds: false }, expression.whenFalse);
    } else if (expression.kind === 'convert' || expression.kind === 'bitcast') {
      const truncates = expression.type === 'bool' || (isFloat(expression.operand.type) && !isFloat(expression.type));
      if (expression.kind === 'bitcast') this.#castsBits = true;
      else if (truncates) this.isSound = false;
      this.follow(step, expression.operand);
    } else if (expression.kind === 'binary') this.#arithmetic(step, expression);
    else if (expression.kind === 'apply') this.#apply(step, expression);
    else if (expression.kind !== 'constant') this.isSound = false;
    return this;
  }

  #flow(step: number): Flow {
    return this.steps[step].stage.flow;
  }

  #variable(step: number, variable: Variable): void {
    if (this.#followed.has(variable)) return;
    this.#followed.add(variable);
    if (variable.role === 'argument') this.isSound = false;
    for (const definition of this.#flow(step).definitionsOf(variable)) {
      if (definition.kind !== 'loadVector') this.followStatement(step, definition);
      else this.#load(step, laneOf(definition, definition.targets.indexOf(variable)));
    }
  }

  #statement(step: number, statement: Statement): void {
    if (!('value' in statement) || !statement.value) return;
    this.#weigh(step, choicesAround(this.#flow(step), statement), statement.value);
    if (statement.kind === 'collective' && statement.operation !== 'shuffle')
      this.#combine(step, statement.operation === 'reduce' ? statement.combiner : undefined, [statement.value]);
    else if (statement.kind === 'atomic') {
      this.#hasAtomics = true;
      this.#retries ||= statement.operation === 'compareExchange' || statement.operation === 'exchange';
      if (statement.operation === 'compareExchange' || statement.operation === 'exchange')
        this.follow(step, statement.value);
      else this.#combine(step, statement.operation, [statement.value]);
      this.#load(step, statement.address);
    } else this.follow(step, statement.value);
  }

  #choose(step: number, choice: Branching, value: Expression): void {
    this.#weigh(step, [choice], value);
    this.follow(step, value);
  }

  /** Data may decide only by being compared with data. Against a constant, it filters. */
  #weigh(step: number, choices: readonly Branching[], value?: Expression): void {
    const flow = this.#flow(step);
    const hasData = (expression: Expression): boolean => flow.hasData(expression);
    for (const choice of choices) {
      if (testsParity(flow, choice.condition)) this.isSound = false;
      const direction = value && directionOf(flow, choice, value);
      if (direction && this.subject === 'values' && hasData(value)) this.operations.add(direction);
      for (const test of testsIn(flow, choice.condition).filter(hasData)) {
        if (test.kind === 'binary' && hasData(test.left) && hasData(test.right)) this.comparisons.push({ step, test });
        else this.isSound = false;
      }
    }
  }

  #load(step: number, address: Address): void {
    const { stage, names, coverage } = this.steps[step];
    const { memory, offset, terms } = address;
    const { size } = memory.element;
    const field = `${step} ${memory.id} ${terms.every(({ stride }) => stride % size === 0) ? offset % size : 'any'}`;
    if (this.#loaded.has(field)) return;
    this.#loaded.add(field);
    const producer = this.steps.slice(0, step).findLastIndex((earlier) => writes(earlier, names.get(memory)));
    if (memory.contents || (isBuffer(memory) && isIndexedByData(stage.flow, memory))) this.isSound = false;
    else if (producer < 0 && coverage.uses.get(memory) === 'input') {
      if (step > 0 || this.subject === 'indices') this.isSound = false;
      this.#inputs.add(memory);
    }
    for (const at of producer < 0 ? [step] : [producer, step]) {
      const isSame = (other: Memory): boolean =>
        other === memory || (isBuffer(memory) && this.steps[at].names.get(other) === names.get(memory));
      for (const touch of this.#flow(at).touches)
        if (touch.writes && isSame(touch.address.memory) && mayShareField(touch.address, address))
          this.followStatement(at, touch.statement);
    }
  }

  #arithmetic(step: number, expression: ExpressionOf<'binary'>): void {
    const { operator, left, right } = expression;
    const flow = this.#flow(step);
    if (isRoundingError(flow, expression)) return;
    if (operator === '-' && isRoundingError(flow, right)) this.follow(step, left);
    else if (operator === '*') this.#multiply(step, left, right);
    else this.#combine(step, operator === '+' ? 'add' : undefined, [left, right]);
  }

  #apply(step: number, { function: { name }, args }: ExpressionOf<'apply'>): void {
    if (name === 'fma') {
      this.#multiply(step, args[0], args[1]);
      this.#combine(step, 'add', [args[2]]);
    } else this.#combine(step, name, args);
  }

  #multiply(step: number, left: Expression, right: Expression): void {
    const flow = this.#flow(step);
    const operands = [left, right].filter((operand) => flow.constantOf(operand) !== 1);
    const [a, b] = operands.map((operand) => this.#inputBehind(step, operand));
    if (operands.length < 2) for (const operand of operands) this.follow(step, operand);
    else if (a && b && a.memory !== b.memory && a.offset === b.offset && flow.sameIndex(a, b))
      this.#factors.add(a.memory).add(b.memory);
    else this.#combine(step, 'multiply', operands);
  }

  #combine(step: number, name: string | undefined, operands: readonly Expression[]): void {
    const flow = this.#flow(step);
    const operation = name === 'multiply' ? 'product' : OPERATIONS.get(name);
    const changesResult = (operand: Expression): boolean =>
      flow.constantOf(operand) !== undefined && !(operation === 'sum' && flow.constantOf(operand) === 0);
    const isDoubled = operands.length === 2 && flow.same(operands[0], operands[1]);
    if (!operation || isDoubled || operands.some(changesResult)) this.isSound = false;
    else this.operations.add(operation);
    for (const operand of operands) if (this.isSound) this.follow(step, operand);
  }

  /** Where a value that is an input's cell, or else padding, was read. */
  #inputBehind(step: number, expression: Expression): Address | undefined {
    const flow = this.#flow(step);
    const value = flow.resolve(expression);
    if (value.kind === 'choose' && flow.constantOf(value.whenFalse) === 0 && !flow.hasData(value.condition))
      return this.#inputBehind(step, value.whenTrue);
    const [definition] = value.kind === 'variable' ? flow.definitionsOf(value.variable) : [];
    const address =
      value.kind === 'variable' && definition?.kind === 'loadVector'
        ? laneOf(definition, definition.targets.indexOf(value.variable))
        : value.kind === 'load' && value.address;
    const isInput = address && step === 0 && this.steps[0].coverage.uses.get(address.memory) === 'input';
    return isInput && !isIndexedByData(flow, address.memory) ? address : undefined;
  }

  #isIndexOfInput(step: number, expression: Expression): boolean {
    const { stage, coverage } = this.steps[0];
    if (step > 0 || !coverage.main || coverage.main.element.fields.length > 1) return false;
    return stage.flow
      .modelAddressesOf(coverage.main)
      .some(({ terms, offset }) => offset === 0 && terms.length === 1 && stage.flow.same(terms[0].index, expression));
  }
}

function laneOf({ address }: Statement & { kind: 'loadVector' }, lane: number): Address {
  return { ...address, offset: address.offset + lane * SIZE_OF[address.type] };
}

/** A struct's value and its index lie in one array, and must be kept apart. */
function mayShareField(a: Address, b: Address): boolean {
  const { size } = a.memory.element;
  const isAligned = [...a.terms, ...b.terms].every(({ stride }) => stride % size === 0);
  return !isAligned || (a.offset - b.offset) % size === 0;
}

function leavesLoop(flow: Flow, statement: Statement): boolean {
  if (statement.kind !== 'exit') return statement.kind === 'continue' || statement.kind === 'return';
  return (flow.around.get(statement) ?? []).some((outer) => outer.kind === 'loop' && outer.label === statement.label);
}

/** The parts of a condition that `!`, `&&` and `||` join. */
function testsIn(flow: Flow, condition: Expression): Expression[] {
  const test = bareTest(flow, condition);
  if (test.kind === 'logical') return [...testsIn(flow, test.left), ...testsIn(flow, test.right)];
  return test.kind === 'unary' ? testsIn(flow, test.operand) : [test];
}
