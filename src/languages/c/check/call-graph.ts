import type { Span } from '../../../base/diagnostic';
import { enforceLimit } from '../../../base/limits';
import { quote } from '../../../base/quote';
import type { DiagnosticLog } from '../log';
import type { FunctionDefinition } from '../tree';

export interface CallEdge {
  readonly callee: FunctionDefinition;
  readonly span: Span;
}

/** Has an entry for each function with a body. */
export type CallGraph = Map<FunctionDefinition, CallEdge[]>;

/** Every callee must have a body, and no function may reach itself. */
export function checkCallGraph(graph: CallGraph, log: DiagnosticLog): void {
  const finished = new Set<FunctionDefinition>();
  const path: FunctionDefinition[] = [];

  function visit(caller: FunctionDefinition): void {
    if (finished.has(caller)) return;
    path.push(caller);
    for (const { callee, span } of graph.get(caller) ?? []) {
      enforceLimit('nesting', path.length, span);
      if (!graph.has(callee)) {
        log.error(`${quote(callee.name)} is declared on line ${callee.span.line}, but never given a body.`, span);
      } else if (path.includes(callee)) {
        const through = callee === caller ? '' : ` through ${quote(caller.name)}`;
        log.error(
          `${quote(callee.name)} calls itself${through}, and ${log.dialect.terms.language} does not allow recursion. Use a loop.`,
          span,
        );
      } else {
        visit(callee);
      }
    }
    path.pop();
    finished.add(caller);
  }

  for (const caller of graph.keys()) visit(caller);
}
