/**
 * CUDA's barriers all order global memory, which in WGSL is a second barrier and a flush. A reduction touches its
 * output only after its last barrier, and until then there is nothing to order.
 */
import type { Memory, Statement } from '../ir/ir';
import { accessesOf, allStatements } from '../ir/walk';
import { mapLists } from './nodes';

/** `changes` tells the buffers that the kernel writes to. */
export function dropIdleFences(body: readonly Statement[], changes: (memory: Memory) => boolean): Statement[] {
  const touches = (statement: Statement): boolean =>
    accessesOf(statement).some(({ address }) => changes(address.memory));
  let touched = false;
  const visit = (statements: readonly Statement[]): Statement[] =>
    statements.map((statement) => {
      // What comes late in one pass of a loop comes before the next pass.
      touched ||= statement.kind === 'loop' ? allStatements([statement]).some(touches) : touches(statement);
      if (touched) return statement;
      return statement.kind === 'barrier' ? { ...statement, global: false } : mapLists(statement, visit);
    });
  return visit(body);
}
