/**
 * Follows how far rounding has taken each value from the one that exact arithmetic would give. A value plus its drift
 * is the same computation done in doubles. A drift of NaN marks an overflow, and one of ∞ a value that rounding may
 * have sent either way, as when 2.9999999 is cut to a whole number.
 */

import { type IntegerType, isFloat, isSigned, rangeOf, type ScalarType } from '../../base/scalar';
import { binaryOperation, isComparison } from '../../ir/builtins/operators';
import type { Address, Expression, ExpressionOf, Statement, StatementOf } from '../../ir/ir';
import { teamWidthOf } from '../../ir/teams';
import { indicesOf, operandsOf } from '../../ir/walk';
import { teamsOf } from '../../simulator/collectives';
import type { Lanes, Machine, Observer, Watcher } from '../../simulator/observer';

export interface Drifts {
  /** By storage id, then position. What is not there has no drift. */
  readonly cells: Map<number, Map<number, number>>;
  readonly cancellation: Cancellation;
  /** A branch or an index was so close that other rounding would have taken another way. */
  isCloseCall: boolean;
  /** A branch or an index rested on an overflow. */
  isSteeredByOverflow: boolean;
}

export interface Cancellation {
  /** The largest magnitude that a sum has cancelled. */
  largest: number;
  /** The run used a float such as 0.1, whose rounding no drift holds. */
  hasRoundedConstant: boolean;
}

type Arithmetic = (a: number, b: number, c: number) => number | bigint;

const OVERFLOW = Number.NaN;
const EITHER_WAY = Infinity;
/** Relative distances within which a float is on the edge of a step, and two doubles are as good as equal. */
const FLOAT_EDGE = 1e-6;
const DOUBLE_EDGE = 1e-12;
/** Anything larger stands for infinity. */
const HUGE = 1e30;
const COMBINERS = { add: (a: number, b: number): number => a + b, min: Math.min, max: Math.max };

export function watchDrift(): { drifts: Drifts; watcher: Watcher } {
  const drifts: Drifts = {
    cells: new Map(),
    cancellation: { largest: 0, hasRoundedConstant: false },
    isCloseCall: false,
    isSteeredByOverflow: false,
  };
  return { drifts, watcher: (machine) => new DriftTracker(machine, drifts) };
}

/** The drift of what is made of these, where it cannot be worked out. */
function tainted(drifts: readonly number[]): number {
  if (drifts.some(Number.isNaN)) return OVERFLOW;
  return drifts.some((drift) => drift !== 0) ? EITHER_WAY : 0;
}

function holds(type: ScalarType, value: number): boolean {
  const { min, max } = rangeOf(type as IntegerType);
  return value >= min && value <= max;
}

class DriftTracker implements Observer {
  /** By variable id, then lane. */
  private readonly variables: number[][];
  /** By lane: the drift of the running statement's value. */
  private readonly pending: number[] = [];
  private readonly inDoubles = new Map<Expression, Arithmetic>();

  constructor(
    private readonly machine: Machine,
    private readonly drifts: Drifts,
  ) {
    this.variables = machine.launch.kernel.variables.map(() => []);
  }

  statement(statement: Statement, { ids, count }: Lanes): void {
    for (let i = 0; i < count; i++) {
      const lane = ids[i];
      if ('condition' in statement && statement.condition) this.steer(statement.condition, lane);
      if ('address' in statement) for (const index of indicesOf(statement.address)) this.steer(index, lane);
      this.pending[lane] = 'value' in statement && statement.value ? this.driftOf(statement.value, lane) : 0;
    }
  }

  done(statement: Statement, lanes: Lanes): void {
    if (statement.kind === 'collective') this.collective(statement, lanes);
    for (let i = 0; i < lanes.count; i++) {
      const lane = lanes.ids[this.machine.reversed ? lanes.count - 1 - i : i];
      if (statement.kind === 'declare' || statement.kind === 'assign')
        this.variables[statement.variable.id][lane] = this.pending[lane];
      else if (statement.kind === 'store') this.store(statement.address, lane, this.pending[lane]);
      else if (statement.kind === 'atomic') this.atomic(statement, lane);
      else if (statement.kind === 'loadVector')
        statement.targets.forEach(({ id }, part, { length }) => {
          const skip = (part * this.machine.accessOf(statement.address).size) / length;
          this.variables[id][lane] = this.load(statement.address, lane, skip);
        });
    }
  }

  private atomic({ address, operation, result }: StatementOf<'atomic'>, lane: number): void {
    const { change, values } = this.machine.accessOf(address);
    const [old, given] = [this.load(address, lane), this.pending[lane]];
    const [before, operand, after] = [change?.before[lane], values[lane], change?.after[lane]].map(Number);
    if (result) this.variables[result.id][lane] = old;
    if (operation === 'add' || operation === 'sub') {
      const add: Arithmetic = operation === 'add' ? COMBINERS.add : (a, b) => a - b;
      this.store(address, lane, this.after(add, address.type, [before, operand], [old, given], after));
    } else if (after === operand) this.store(address, lane, given);
    else if (after !== before) this.store(address, lane, tainted([old, given]));
  }

  private collective(statement: StatementOf<'collective'>, lanes: Lanes): void {
    const { operation, combiner = 'add', from, value, result } = statement;
    const [values, results] = [this.machine.valuesOf(value), this.machine.variable(result)];
    // Only floats use the fold, and they are never folded bitwise.
    const combine = COMBINERS[combiner === 'min' || combiner === 'max' ? combiner : 'add'];
    for (const team of teamsOf(statement, lanes, statement.mask && this.machine.valuesOf(statement.mask))) {
      const start = team[0] - (team[0] % teamWidthOf(statement, this.machine.groupSize));
      const folds: number[] = [];
      for (const [rank, lane] of team.entries()) {
        const exact = Number(values[lane]) + this.pending[lane];
        folds.push(rank > 0 ? combine(folds[rank - 1], exact) : exact);
      }
      const taint = tainted(team.map((lane) => this.pending[lane]));
      team.forEach((lane, rank) => {
        const fold = folds[operation === 'reduce' ? team.length - 1 : operation === 'scanInclusive' ? rank : rank - 1];
        const gap = fold === undefined || fold === results[lane] ? 0 : fold - Number(results[lane]);
        const shuffled = from && (this.pending[start + Number(this.machine.valuesOf(from)[lane])] ?? 0);
        this.variables[result.id][lane] = shuffled ?? (isFloat(result.type) ? gap : taint);
      });
    }
  }

  private load(address: Address, lane: number, skip = 0): number {
    const { storage, positions } = this.machine.accessOf(address);
    return this.drifts.cells.get(storage.id)?.get(positions[lane] + skip) ?? 0;
  }

  private store(address: Address, lane: number, drift: number): void {
    const { storage, positions } = this.machine.accessOf(address);
    const cells = this.drifts.cells.get(storage.id) ?? new Map<number, number>();
    this.drifts.cells.set(storage.id, cells);
    if (drift === 0) cells.delete(positions[lane]);
    else cells.set(positions[lane], drift);
  }

  private steer(expression: Expression, lane: number): void {
    const drift = this.driftOf(expression, lane);
    this.drifts.isCloseCall ||= drift === EITHER_WAY;
    this.drifts.isSteeredByOverflow ||= Number.isNaN(drift);
  }

  private valueOf(expression: Expression, lane: number): number {
    return Number(this.machine.valuesOf(expression)[lane]);
  }

  private driftOf(expression: Expression, lane: number): number {
    switch (expression.kind) {
      case 'constant': {
        const size = Math.abs(Number(expression.value));
        if (expression.type === 'float' && size < HUGE && !Number.isInteger(size * 1024))
          this.drifts.cancellation.hasRoundedConstant = true;
        return 0;
      }
      case 'workItem':
        return 0;
      case 'variable':
        return this.variables[expression.variable.id][lane] ?? 0;
      case 'load':
        for (const index of indicesOf(expression.address)) this.steer(index, lane);
        return this.load(expression.address, lane);
      // A float keeps its drift while it passes through an integer, as in an atomic's retry loop.
      case 'bitcast':
        return this.driftOf(expression.operand, lane);
      case 'unary': {
        const drift = this.driftOf(expression.operand, lane);
        return isFloat(expression.type) && Number.isFinite(drift) ? -drift : tainted([drift]);
      }
      case 'choose':
        this.steer(expression.condition, lane);
        return this.driftOf(
          this.valueOf(expression.condition, lane) ? expression.whenTrue : expression.whenFalse,
          lane,
        );
      case 'logical': {
        const goesOn = Boolean(this.valueOf(expression.left, lane)) === (expression.operator === '&&');
        return tainted([this.driftOf(expression.left, lane), goesOn ? this.driftOf(expression.right, lane) : 0]);
      }
      case 'binary':
        return isFloat(expression.left.type) ? this.computed(expression, lane) : this.onIntegers(expression, lane);
      default:
        return this.computed(expression, lane);
    }
  }

  /** Most of any run is arithmetic on indices, so this allocates nothing. */
  private onIntegers(expression: ExpressionOf<'binary'>, lane: number): number {
    const { operator, left, right, type } = expression;
    const [driftA, driftB] = [this.driftOf(left, lane), this.driftOf(right, lane)];
    if (driftA !== 0 || driftB !== 0) {
      // The bits of a float may be compared, as a retry loop does, and that is exact.
      return type === 'bool' && Number.isFinite(driftA + driftB) ? 0 : tainted([driftA, driftB]);
    }
    if (!isSigned(type) || (operator !== '+' && operator !== '-' && operator !== '*')) return 0;
    const [a, b] = [this.valueOf(left, lane), this.valueOf(right, lane)];
    const exact = operator === '+' ? a + b : operator === '-' ? a - b : a * b;
    return exact === this.valueOf(expression, lane) || holds(type, exact) ? 0 : OVERFLOW;
  }

  private computed(expression: ExpressionOf<'binary' | 'apply' | 'convert' | 'bitcast'>, lane: number): number {
    const operands = operandsOf(expression);
    const drifts = operands.map((operand) => this.driftOf(operand, lane));
    const values = operands.map((operand) => this.valueOf(operand, lane));
    const result = this.valueOf(expression, lane);
    const isOnFloats = isFloat(operands[0].type);
    if (!drifts.every(Number.isFinite)) return tainted(drifts);
    if (expression.kind === 'binary' && isComparison(expression.operator))
      return isClose(values, drifts) ? EITHER_WAY : 0;
    if (expression.kind === 'binary' && (expression.operator === '+' || expression.operator === '-')) {
      const [a, b] = expression.operator === '+' ? values : [values[0], -values[1]];
      const cancelled = a * b < 0 ? Math.min(Math.abs(a), Math.abs(b)) : 0;
      if (cancelled < HUGE) this.drifts.cancellation.largest = Math.max(this.drifts.cancellation.largest, cancelled);
    }
    const arithmetic = this.inDoubles.get(expression) ?? arithmeticOf(expression);
    if (!arithmetic) return tainted(drifts);
    this.inDoubles.set(expression, arithmetic);
    const mayStep = isOnFloats && expression.kind !== 'binary' && drifts[0] !== 0;
    return mayStep && isOnStep(arithmetic, values, drifts)
      ? EITHER_WAY
      : this.after(arithmetic, expression.type, values, drifts, result);
  }

  private after(arithmetic: Arithmetic, type: ScalarType, values: number[], drifts: number[], result: number): number {
    if (!drifts.every(Number.isFinite)) return tainted(drifts);
    const exact = Number(arithmetic(values[0] + drifts[0], values[1] + drifts[1], values[2] + drifts[2]));
    if (isFloat(type)) {
      if (!Number.isFinite(result)) return values.every(Number.isFinite) ? OVERFLOW : 0;
      return Number.isFinite(exact) ? exact - result : EITHER_WAY;
    }
    if (exact === result) return 0;
    // Unsigned integers wrap by design.
    return isSigned(type) && !holds(type, exact) ? OVERFLOW : tainted(drifts);
  }
}

/** The operation in doubles. Undefined for one that can neither round nor overflow. */
function arithmeticOf(expression: ExpressionOf<'binary' | 'apply' | 'convert' | 'bitcast'>): Arithmetic | undefined {
  if (expression.kind === 'apply')
    return isFloat(expression.overload) ? expression.function.evaluate('double') : undefined;
  if (expression.kind === 'binary') return binaryOperation(expression.operator, 'double');
  if (expression.type === 'bool') return (x) => Number(x !== 0);
  return isFloat(expression.type) ? (x) => x : Math.trunc;
}

function isClose([a, b]: readonly number[], [driftA, driftB]: readonly number[]): boolean {
  const margin = 2 * (Math.abs(driftA) + Math.abs(driftB)) + DOUBLE_EDGE * Math.abs(a);
  return (a !== b || driftA !== driftB) && Number.isFinite(a) && Math.abs(a - b) <= margin;
}

/** Whether a function such as `floor` steps from one whole number to another beside its first argument. */
function isOnStep(arithmetic: Arithmetic, [a, b, c]: readonly number[], [drift]: readonly number[]): boolean {
  const reach = 2 * Math.abs(drift) + FLOAT_EDGE * Math.abs(a);
  const [below, above] = [a - reach, a + reach].map((near) => Number(arithmetic(near, b, c)));
  return below !== above && Number.isSafeInteger(below) && Number.isSafeInteger(above);
}
