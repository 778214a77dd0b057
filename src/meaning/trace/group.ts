/** The values and memory of the running group, and what expressions give there. */
import { isFloat, type Scalar, type ScalarType, SIZE_OF, zeroOf } from '../../base/scalar';
import { outlineOf } from '../../ir/analysis/outline';
import { binaryOperation, unaryOperation } from '../../ir/builtins/operators';
import type { Address, Expression, ExpressionOf, Memory, Variable } from '../../ir/ir';
import { operationNamed } from '../../ir/operations';
import { coordinatesOf, type Launch, type Triple, volume } from '../../launch/workload';
import { TooLarge, type ValueGraph } from './graph';
import { TracedMemory } from './memory';
import { cellsBehind, type GraphNode, isNamed, isNode, sampleOf, type Traced } from './node';
import { FoundTables, type Tracing } from './tracing';

/** A work-item, and the condition on the input under which it is here. */
export interface Walker {
  readonly lane: number;
  readonly guard: Traced;
}

type Evaluator = (walker: Walker) => Traced;

/** Where an access lands. With `index`, that depends on the input, and `offset` is where it lands on this one. */
export interface Landing {
  readonly offset: number;
  readonly index?: GraphNode;
  offsetAt?(index: Scalar): number;
}

const DEEPEST_CHOICE = 2000;

export class TracedGroup {
  readonly graph: ValueGraph;
  readonly size: number;
  private id: Triple = [0, 0, 0];
  /** By variable, then lane. Undefined until written. */
  private readonly variables: (Traced | undefined)[][];
  /** By memory, then lane for private memory. */
  private memories: TracedMemory[][] = [];
  private readonly evaluators = new Map<Expression, Evaluator>();

  constructor(
    readonly tracing: Tracing,
    readonly launch: Launch,
  ) {
    this.graph = tracing.graph;
    this.size = volume(launch.localSize);
    this.variables = launch.kernel.variables.map((variable) => new Array(this.size).fill(launch.values.get(variable)));
  }

  begin(group: number): void {
    this.id = coordinatesOf(group, this.launch.groupCount);
    this.memories = this.launch.kernel.memories.map(({ contents }, id) => (contents && this.memories[id]) || []);
  }

  end(): void {
    if (this.memories.some((copies) => copies.some(({ isTorn }) => isTorn))) this.tracing.steering.add('branch');
  }

  memoryOf({ id, space, contents }: Memory, lane: number): TracedMemory {
    const { buffer, bytes } = this.launch.memories[id];
    if (buffer !== undefined) return this.tracing.buffers[buffer];
    const copy = space === 'private' ? lane : 0;
    this.memories[id][copy] ??= new TracedMemory(this.graph, bytes, contents);
    return this.memories[id][copy];
  }

  declare({ id }: Variable, lane: number, value?: Traced): void {
    this.variables[id][lane] = value;
  }

  assign({ id, type }: Variable, { lane, guard }: Walker, value: Traced): void {
    const old = this.variables[id][lane];
    this.variables[id][lane] = old === undefined ? value : this.graph.choose(guard, value, old, type);
  }

  valueOf(expression: Expression, walker: Walker): Traced {
    this.graph.lane = walker.lane;
    return this.evaluatorOf(expression)(walker);
  }

  landingOf({ terms, offset: base, memory }: Address, walker: Walker): Landing {
    const isSummed = terms.length > 1 || base !== 0;
    const bytes = (index: Scalar, stride: number): number => (isSummed ? Number(index) | 0 : Number(index)) * stride;
    let offset = base;
    const unknown: { index: GraphNode; stride: number }[] = [];
    for (const { index, stride } of terms) {
      const value = this.valueOf(index, walker);
      offset += bytes(sampleOf(value), stride);
      if (isNode(value)) unknown.push({ index: value, stride });
    }
    if (unknown.length === 0) return { offset };
    const [{ index, stride }] = unknown;
    if (unknown.length > 1 && this.isWritten(memory)) this.tracing.steering.add('branch');
    return { offset, index, offsetAt: (other) => offset - bytes(index.sample, stride) + bytes(other, stride) };
  }

  load(address: Address, walker: Walker, skip = 0): Traced {
    const { memory, type } = address;
    const { offset, index, offsetAt } = this.landingOf(address, walker);
    const read = (at: number): Traced => this.read(address, walker, at + skip);
    if (!index || !offsetAt) return read(offset);
    const chosen = this.amongChoices(index, type, (each) => read(offsetAt(each)), new Map(), 0);
    if (chosen !== undefined) return chosen;
    if (!this.isWritten(memory)) this.steer(index);
    else this.tracing.steering.add('bin');
    return read(offset);
  }

  read(address: Address, { lane, guard }: Walker, offset: number): Traced {
    const cells = this.memoryOf(address.memory, lane);
    const value = cells.read(offset, address.type, address.memory);
    const input = cells.stored.has(offset) ? undefined : cells.inputs.get(offset);
    const { loads } = this.tracing;
    if (input) loads.set(input, { address, occasion: this.graph.occasion, count: (loads.get(input)?.count ?? 0) + 1 });
    return this.graph.given(guard, value);
  }

  /** The input decides something that only this input's way can be followed through. Whole numbers that do are a table. */
  steer(value: GraphNode): void {
    const inputs = cellsBehind([value]);
    if (inputs.length > 0 && inputs.every(({ type, buffer }) => !isFloat(type) && !this.isBufferWritten(buffer)))
      throw new FoundTables(inputs.map(({ buffer }) => buffer));
    this.tracing.steering.add('branch');
  }

  private isWritten(memory: Memory): boolean {
    return outlineOf(this.launch.kernel).sites.some(({ address, writes }) => writes && address.memory === memory);
  }

  private isBufferWritten(buffer: number): boolean {
    const { kernel, memories } = this.launch;
    return kernel.memories.some((memory) => memories[memory.id].buffer === buffer && this.isWritten(memory));
  }

  /** For an index that is one of several known ones, as the best so far is: the same choice among what they lead to. */
  private amongChoices(
    index: Traced,
    type: ScalarType,
    at: (index: Scalar) => Traced | undefined,
    known: Map<Traced, Traced | undefined>,
    depth: number,
  ): Traced | undefined {
    if (!isNode(index)) return at(index);
    if (known.has(index)) return known.get(index);
    if (depth > DEEPEST_CHOICE) throw new TooLarge();
    const { operands, compute } = index;
    let result: Traced | undefined;
    if (isNamed(index, '?')) {
      const [yes, no] = operands.slice(1).map((arm) => this.amongChoices(arm, type, at, known, depth + 1));
      if (yes !== undefined && no !== undefined) result = this.graph.choose(operands[0], yes, no, type);
    } else if (compute && index.type !== 'bool' && operands.filter(isNode).length === 1) {
      const through = (value: Scalar): Traced | undefined => {
        const [a, b = a, c = a] = operands.map((operand) => (isNode(operand) ? value : operand));
        return at(compute(a, b, c));
      };
      result = this.amongChoices(operands.find(isNode) as GraphNode, type, through, new Map(), depth + 1);
    }
    known.set(index, result);
    return result;
  }

  private evaluatorOf(expression: Expression): Evaluator {
    const known = this.evaluators.get(expression);
    if (known) return known;
    const evaluator = this.newEvaluator(expression);
    this.evaluators.set(expression, evaluator);
    return evaluator;
  }

  private newEvaluator(expression: Expression): Evaluator {
    const { graph } = this;
    const { type } = expression;
    switch (expression.kind) {
      case 'constant':
        return () => expression.value;
      case 'variable': {
        const values = this.variables[expression.variable.id];
        return ({ lane, guard }) => graph.given(guard, values[lane] ?? zeroOf(type));
      }
      case 'load':
        return (walker) => this.load(expression.address, walker);
      case 'workItem':
        return this.workItem(expression);
      case 'unary': {
        const [operand, compute] = [this.evaluatorOf(expression.operand), unaryOperation(expression.operator, type)];
        if (expression.operator === '!') return (walker) => graph.not(operand(walker));
        return (walker) => graph.apply(expression.operator === '-' ? 'negate' : '~', type, [operand(walker)], compute);
      }
      case 'convert':
      case 'bitcast': {
        const operand = this.evaluatorOf(expression.operand);
        return (walker) => graph[expression.kind](operand(walker), expression.operand.type, type);
      }
      case 'binary': {
        const [left, right] = [this.evaluatorOf(expression.left), this.evaluatorOf(expression.right)];
        const compute = binaryOperation(expression.operator, expression.left.type);
        return (walker) => {
          const a = left(walker);
          const b = right(walker);
          if (isNode(a) || isNode(b)) return graph.apply(expression.operator, type, [a, b], compute);
          const value = compute(a, b);
          if (Number.isNaN(value)) this.tracing.firstNaN ??= graph.occasion;
          return value;
        };
      }
      case 'logical': {
        const [left, right] = [this.evaluatorOf(expression.left), this.evaluatorOf(expression.right)];
        return (walker) => {
          const first = left(walker);
          if (!isNode(first)) return Boolean(first) === (expression.operator === '&&') ? right(walker) : first;
          return graph[expression.operator === '&&' ? 'and' : 'or'](first, right(walker));
        };
      }
      case 'choose': {
        const [test, yes, no] = [expression.condition, expression.whenTrue, expression.whenFalse].map((part) =>
          this.evaluatorOf(part),
        );
        return (walker) => {
          const condition = test(walker);
          if (!isNode(condition)) return condition ? yes(walker) : no(walker);
          return graph.choose(condition, yes(walker), no(walker), type);
        };
      }
      case 'apply':
        return this.application(expression);
    }
  }

  private application({ function: called, overload, type, args }: ExpressionOf<'apply'>): Evaluator {
    const { graph } = this;
    const operands = args.map((arg) => this.evaluatorOf(arg));
    const compute = called.evaluate(overload);
    const name = called.rounds
      ? 'convert'
      : (operationNamed(called.name) ?? (called.name === 'fabs' ? 'abs' : called.name));
    return (walker) => {
      const values = operands.map((operand) => operand(walker));
      if (called.widens) return graph.widen(values[0], called.widens);
      if (name !== 'fma' || !values.some(isNode) || SIZE_OF[type] < 4) return graph.apply(name, type, values, compute);
      const product = graph.apply('*', type, values.slice(0, 2), binaryOperation('*', type));
      return graph.apply('+', type, [product, values[2]], binaryOperation('+', type));
    };
  }

  private workItem({ query, dimension }: ExpressionOf<'workItem'>): Evaluator {
    const { localSize, groupCount, dimensions } = this.launch;
    const [size, groups] = [localSize[dimension], groupCount[dimension]];
    const localId = ({ lane }: Walker): number => coordinatesOf(lane, localSize)[dimension];
    return {
      dimensions: () => dimensions,
      localSize: () => size,
      groupCount: () => groups,
      globalSize: () => size * groups,
      localId,
      localLinearId: ({ lane }: Walker) => lane,
      groupId: () => this.id[dimension],
      globalId: (walker: Walker) => this.id[dimension] * size + localId(walker),
    }[query];
  }
}
