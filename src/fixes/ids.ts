import { flowOf } from '../ir/analysis/flow';
import type { Expression, Kernel } from '../ir/ir';

const MOST_DEPTH = 8;
const SPELLED_OUT = new Map([
  ['groupId*localSize', 'start'],
  ['localId+start', 'globalId'],
]);

/** Whether any part is the id along x, or a variable that starts as it. The global id may be spelled out. */
export function usesId(
  kernel: Kernel,
  expressions: readonly Expression[],
  id: 'localId' | 'globalId' | 'groupId',
): boolean {
  const flow = flowOf(kernel);
  const idOf = (part: Expression | undefined, depth: number): string | undefined => {
    if (!part || depth > MOST_DEPTH) return undefined;
    if (part.kind === 'workItem') return part.dimension === 0 ? part.query : undefined;
    if (part.kind === 'convert') return idOf(part.operand, depth + 1);
    if (part.kind === 'binary') {
      const sides = [part.left, part.right].map((side) => idOf(side, depth + 1));
      return SPELLED_OUT.get(sides.sort().join(part.operator));
    }
    const [first] = part.kind === 'variable' ? flow.definitionsOf(part.variable) : [];
    return first?.kind === 'declare' ? idOf(first.value, depth + 1) : undefined;
  };
  const isWritten = (part: Expression): boolean => part.kind !== 'variable' || part.variable.role === 'temporary';
  return [...flow.partsOf(expressions, isWritten)].some((part) => idOf(part, 0) === id);
}
