import { isFloat } from '../../base/scalar';
import { neutralOf, OPERATIONS, type Operation, operationNamed } from '../../ir/operations';
import { TooLarge, type ValueGraph } from '../trace/graph';
import { bare, type GraphNode, intervalOfType, isNamed, isNode, type Traced } from '../trace/node';
import { Contests, extremeOf } from './contest';
import { type FoldPart, type Formula, Formulas, type Pad } from './formula';

/** One operand of a combination: what it is scaled by or raised to, and with `times` -1, that it is taken back. */
interface Share {
  readonly value: Traced;
  readonly weight: number;
  readonly times: number;
}

const MOST_WORK = 3_000_000;
const DEEPEST = 200;
/** A scaled sum that so many values use is a quantity of its own, such as a mean, and is not multiplied out. */
const WIDELY_USED = 3;
/** A float this large stands for infinity. */
const VAST = 1e30;

/** Turns traced values into formulas. Throws `TooLarge`. */
export class Normaliser {
  readonly formulas = new Formulas();
  readonly contests: Contests;
  private readonly known = new Map<GraphNode, Formula>();
  private work = 0;
  private depth = 0;

  constructor(private readonly graph: ValueGraph) {
    this.contests = new Contests(graph);
  }

  of(traced: Traced): Formula {
    const value = bare(traced);
    if (!isNode(value)) return this.formulas.constant(Number(value));
    const known = this.known.get(value);
    if (known) return known;
    if (this.depth >= DEEPEST) throw new TooLarge();
    this.depth++;
    try {
      const formula = this.newFormula(value);
      this.known.set(value, formula);
      return formula;
    } finally {
      this.depth--;
    }
  }

  private newFormula(node: GraphNode): Formula {
    const { name, operands, type } = node;
    if (node.cell) return this.formulas.input(node);
    if (name === '/' && !isFloat(type) && !isNode(operands[1])) {
      const quotient = this.combine('sum', node, [{ value: operands[0], weight: 1 / Number(operands[1]), times: 1 }]);
      return this.formulas.call('trunc', [quotient], node);
    }
    for (const operation of Object.keys(OPERATIONS) as Operation[]) {
      const shares = this.sharesOf(node, operation);
      if (shares) return this.combine(operation, node, shares);
    }
    const args = operands.map((operand) => this.of(operand));
    const isOptional = name === '?' && !isNode(operands[2]) && !operands[2];
    return isOptional ? this.formulas.call('when', args.slice(0, 2), node) : this.formulas.call(name, args, node);
  }

  /** What the node is made of, if it is a step of this operation. */
  private sharesOf(node: GraphNode, operation: Operation): Share[] | undefined {
    const { name, operands, type } = node;
    const [a, b, c] = operands;
    const share = (value: Traced, weight = 1, times = 1): Share => ({ value, weight, times });
    const [scale] = operands.filter((operand) => !isNode(operand)).map(Number);
    if (operation === 'sum') {
      if (name === '+') return [share(a), share(b)];
      if (name === '-' || name === 'negate') return name === '-' ? [share(a), share(b, -1, -1)] : [share(a, -1, -1)];
      if (name === '*' && scale && Number.isFinite(scale)) return [share(isNode(a) ? a : b, scale, Math.sign(scale))];
      if (name === '/' && isFloat(type) && !isNode(b) && scale) return [share(a, 1 / scale, Math.sign(scale))];
      // A count that goes up by one where a test holds.
      const isStep = name === '?' && !isNode(b) && !isNode(c) && Number.isFinite(Number(b) - Number(c));
      return isStep ? [share(a, Number(b) - Number(c)), share(c)] : undefined;
    }
    if (operation === 'product') {
      if (name === '*') return [share(a), share(b)];
      if (name === '/' && isFloat(type)) return [share(a), share(b, -1)];
      if (name === 'sqrt') return [share(a, 0.5)];
      return ['pow', 'pown', 'powr'].includes(name) && !isNode(b) ? [share(a, Number(b))] : undefined;
    }
    if (operationNamed(name) === operation || name === { and: '&&', or: '||' }[operation as string])
      return isNamed(b, 'bin') ? undefined : [share(a), share(b)];
    // A flag that any work-item may raise, or lower.
    if (
      name === '?' &&
      isNode(c) &&
      c.low >= 0 &&
      c.high <= 1 &&
      b === { or: 1, and: 0 }[operation as string] &&
      !isFloat(type)
    )
      return [share(b ? a : this.graph.not(a)), share(c)];
    if (name !== '?' || (operation !== 'min' && operation !== 'max')) return undefined;
    const contest = this.contests.of(node);
    return contest && extremeOf(contest) === operation ? [share(contest.a), share(contest.b)] : undefined;
  }

  /** Hands each node's weight on to its operands, latest first, so that a value which many paths reach is met once. */
  combine(operation: Operation, root: GraphNode, shares: readonly Share[]): Formula {
    const opened = new Map<GraphNode, readonly Share[]>([[root, shares]]);
    for (const inner of opened.values())
      for (const { value: traced } of inner) {
        const value = bare(traced);
        if (!isNode(value) || opened.has(value)) continue;
        const own = this.sharesOf(value, operation);
        if (own && !this.standsAlone(value, operation, own)) opened.set(value, own);
      }
    this.work += opened.size;
    if (this.work > MOST_WORK) throw new TooLarge();

    const reached = new Map<GraphNode, { weight: number; times: number }>([[root, { weight: 1, times: 1 }]]);
    const pads: Pad[] = [];
    for (const node of [root, ...[...opened.keys()].slice(1).sort((a, b) => b.id - a.id)]) {
      const { weight, times } = reached.get(node) ?? { weight: 0, times: 0 };
      reached.delete(node);
      for (const share of opened.get(node) ?? []) {
        const value = bare(share.value);
        const own = { weight: weight * share.weight, times: times * share.times };
        if (isNode(value)) {
          const known = reached.get(value);
          reached.set(value, known ? { weight: known.weight + own.weight, times: known.times + own.times } : own);
        } else if (own.weight !== 0)
          pads.push(padOf(operation, Number(value), own, this.contests.of(node)?.test ?? node));
      }
    }
    const parts = this.partsOf(operation, reached);
    const kept = withoutNeutral(operation, pads, root);
    if (parts.length === 0) return this.formulas.constant(Number(root.sample));
    if (parts.length === 1 && kept.length === 0 && parts[0].weight === 1) return parts[0].formula;
    return this.formulas.combination(operation, parts, kept, root, flippingIn(opened));
  }

  private standsAlone(node: GraphNode, operation: Operation, [first, second]: readonly Share[]): boolean {
    const isScaled = !second && Math.abs(first.weight) !== 1;
    return operation === 'sum' && isScaled && node.users >= WIDELY_USED && isNamed(bare(first.value), '+');
  }

  private partsOf(operation: Operation, reached: ReadonlyMap<GraphNode, Omit<FoldPart, 'formula'>>): FoldPart[] {
    const parts = new Map<Formula, FoldPart>();
    let largest = 0;
    for (const [node, { weight, times }] of reached) {
      const formula = this.of(node);
      const known = parts.get(formula) ?? { weight: 0, times: 0 };
      parts.set(formula, { formula, weight: known.weight + weight, times: known.times + times });
      largest = Math.max(largest, Math.abs(weight));
    }
    if (OPERATIONS[operation].idempotent) return [...parts.keys()].map((formula) => ({ formula, weight: 1, times: 1 }));
    const isKept = ({ weight }: FoldPart): boolean => Math.abs(weight) > 1e-12 * largest;
    return [...parts.values()].filter(isKept);
  }
}

function padOf(
  operation: Operation,
  value: number,
  { weight, times }: Omit<FoldPart, 'formula'>,
  taker: GraphNode,
): Pad {
  if (operation === 'sum') return { value: value * weight, times, taker };
  return { value: operation === 'product' ? value ** weight : value, times, taker };
}

function withoutNeutral(operation: Operation, pads: readonly Pad[], { type }: GraphNode): Pad[] {
  if (operation === 'sum' && Math.abs(pads.reduce((sum, { value }) => sum + value, 0)) < 1e-30) return [];
  return pads.filter(({ value, taker }) => {
    if (operation !== 'min' && operation !== 'max') return value !== Number(neutralOf(operation, type));
    const own = taker.operands.find(isNode)?.type ?? type;
    const { low, high } = intervalOfType(own);
    const [least, most] = isFloat(own) ? [-VAST, VAST] : [low < 0 ? low + 1 : low, high];
    return operation === 'max' ? !(value <= least || Number.isNaN(value)) : !(value >= most || Number.isNaN(value));
  });
}

/** `-=` for `+=` in a tree. */
function flippingIn(opened: ReadonlyMap<GraphNode, readonly Share[]>): GraphNode | undefined {
  return [...opened.keys()].find(({ name, operands, occasion }) => {
    const taken = name === '-' ? bare(operands[1]) : 0;
    return isNamed(taken, '-') && taken.occasion.statement === occasion.statement && taken.occasion !== occasion;
  });
}
