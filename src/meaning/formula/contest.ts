/** Reads compare-and-keep, however it is spelled, by working out what a value is when each side wins and when they tie. */
import type { ValueGraph } from '../trace/graph';
import { bare, type GraphNode, isNamed, isNode, isSame, type Traced } from '../trace/node';

/** A value that a comparison of `a` with `b` decides. */
export interface Contest {
  readonly a: Traced;
  readonly b: Traced;
  readonly whenLess: Traced;
  readonly whenEqual: Traced;
  readonly whenGreater: Traced;
  readonly test: GraphNode;
}

/** The sign of `a - b`. */
export type Order = -1 | 0 | 1;

const HOLDS = new Map<string, readonly Order[]>([
  ['<', [-1]],
  ['<=', [-1, 0]],
  ['==', [0]],
  ['!=', [-1, 1]],
  ['>=', [0, 1]],
  ['>', [1]],
]);
/** What one comparison decides lies within a few statements of it. */
const DEEPEST = 10;

export class Contests {
  private readonly known = new Map<GraphNode, Contest | undefined>();

  constructor(private readonly graph: ValueGraph) {}

  of(value: Traced): Contest | undefined {
    if (!isNode(value)) return undefined;
    if (!this.known.has(value)) this.known.set(value, this.find(value));
    return this.known.get(value);
  }

  /** The value, given how `a` compares with `b`. */
  under(value: Traced, a: Traced, b: Traced, order: Order): Traced {
    const floor = Math.max(...[a, b].map((side) => (isNode(side) ? (bare(side) as GraphNode).id : -1)));
    const known = new Map<GraphNode, Traced>();
    const visit = (node: Traced, depth: number): Traced => {
      if (!isNode(node) || node.id <= floor || depth > DEEPEST) return node;
      const result = known.get(node) ?? rebuilt(node, depth);
      known.set(node, result);
      return result;
    };
    const rebuilt = (node: GraphNode, depth: number): Traced => {
      const operands = node.operands.map((operand) => visit(operand, depth + 1));
      const [x, y, z] = operands;
      // Of two equal values, it does not matter which is kept.
      if (order === 0 && node.name === '?' && [y, z].every((arm) => isNode(arm) && (isSame(arm, a) || isSame(arm, b))))
        return y;

      const sign = operands.length !== 2 ? 0 : isSame(x, a) && isSame(y, b) ? 1 : isSame(x, b) && isSame(y, a) ? -1 : 0;
      const own = (sign * order || 0) as Order;
      const holds = HOLDS.get(node.name);
      if (sign && holds) return Number(holds.includes(own));
      if (sign && (node.name === 'min' || node.name === 'max')) return own > 0 === (node.name === 'max') ? x : y;
      return this.graph.rebuilt(node, operands);
    };
    return visit(value, 0);
  }

  private find(node: GraphNode): Contest | undefined {
    // An index may be shifted on its way out.
    let choice: Traced = node;
    while (isNode(choice) && choice.name !== '?' && choice.operands.filter(isNode).length === 1)
      choice = choice.operands.find(isNode) as GraphNode;
    if (!isNamed(choice, '?')) return undefined;
    const [condition] = choice.operands;
    for (const test of testsIn(condition)) {
      const [a, b] = sidesOf(test);
      const [less, greater] = ([-1, 1] as const).map((order) => this.under(condition, a, b, order));
      if (isNode(less) || isNode(greater)) continue;
      const [whenLess, whenEqual, whenGreater] = ([-1, 0, 1] as const).map((order) => this.under(node, a, b, order));
      if (whenLess !== whenGreater) return { a, b, whenLess, whenEqual, whenGreater, test };
    }
    return undefined;
  }
}

/** Which of its sides a contest keeps, if it keeps one of them. */
export function extremeOf({ a, b, whenLess, whenEqual, whenGreater }: Contest): 'min' | 'max' | undefined {
  if (!isSame(whenEqual, a) && !isSame(whenEqual, b)) return undefined;
  if (isSame(whenLess, b) && isSame(whenGreater, a)) return 'max';
  return isSame(whenLess, a) && isSame(whenGreater, b) ? 'min' : undefined;
}

function testsIn(condition: Traced): GraphNode[] {
  if (isNamed(condition, '!', '&&', '||')) return condition.operands.flatMap(testsIn);
  return isNode(condition) && HOLDS.has(condition.name) ? [condition] : [];
}

/** `best = max(best, v); if (best == v)` is a contest of the two that went into `max`. */
function sidesOf({ operands }: GraphNode): readonly Traced[] {
  const kept = operands.find(
    (side, i) => isNamed(side, 'min', 'max') && side.operands.some((inner) => isSame(inner, operands[1 - i])),
  );
  return kept === undefined ? operands : (kept as GraphNode).operands;
}
