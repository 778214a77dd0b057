/** The user's names for work-item ids, and edits that put one id in the place of another. */
import type { TextEdit } from '../base/diagnostic';
import { constantValue } from '../languages/c/constants';
import type { CExpression, Declarator } from '../languages/c/tree';
import { statementsIn, subexpressionsOf } from '../languages/c/walk';
import { type Range, replace, type SourceCode } from './code';

export const LOCAL_ID = 'get_local_id(0)';
export const GLOBAL_ID = 'get_global_id(0)';
export const GROUP_ID = 'get_group_id(0)';

const MOST_DEPTH = 8;
const SPELLED_OUT = new Map([
  [`${GROUP_ID}*get_local_size(0)`, 'start'],
  [`${LOCAL_ID}+start`, GLOBAL_ID],
]);

function declaratorsBefore(code: SourceCode, at: Range): Declarator[] {
  const body = code.functionAt(at)?.body;
  return (body ? statementsIn(body) : []).flatMap((statement) =>
    statement.kind === 'declaration' ? statement.declarators.filter(({ span }) => span.end <= at.start) : [],
  );
}

/** The call that an expression amounts to, through casts and variables. The global id may be spelled out. */
function callOf(code: SourceCode, expression: CExpression | undefined, depth = 0): string | undefined {
  if (depth > MOST_DEPTH) return undefined;
  const inner = (part?: CExpression): string | undefined => callOf(code, part, depth + 1);
  if (expression?.kind === 'convert') return inner(expression.operand);
  if (expression?.kind === 'variable') return inner(startOf(code, expression));
  if (expression?.kind === 'binary') {
    const sides = [expression.left, expression.right].map(inner);
    return SPELLED_OUT.get(sides.sort().join(expression.operator));
  }
  return expression?.kind === 'builtinCall' && expression.args.length === 1
    ? `${expression.builtin.name}(${constantValue(expression.args[0])})`
    : undefined;
}

/** The first value of the variable that an expression is. */
export function startOf(code: SourceCode, expression: CExpression): CExpression | undefined {
  if (expression.kind !== 'variable') return undefined;
  return code.declarationAt(expression.variable.span)?.declarator.initializer?.[0]?.value;
}

/** The parts of an expression that are the call, such as `get_local_id(0)`, or a variable that starts as it. */
export function usesOf(code: SourceCode, call: string, expression: CExpression): CExpression[] {
  return subexpressionsOf(expression).filter((part) => part.kind !== 'convert' && callOf(code, part) === call);
}

/** The variable that holds the call's value at this place, or else the call. */
export function nameFor(code: SourceCode, call: string, at: Range): string {
  const holder = declaratorsBefore(code, at).find(({ initializer }) => callOf(code, initializer?.[0]?.value) === call);
  return holder?.variable.name ?? call;
}

export function swapId(code: SourceCode, within: readonly CExpression[], from: string, to: string): TextEdit[] {
  const uses = within.flatMap((expression) => usesOf(code, from, expression)).filter(({ span }) => !span.macro);
  return [...new Map(uses.map(({ span }) => [span.start, replace(span, nameFor(code, to, span))])).values()];
}
