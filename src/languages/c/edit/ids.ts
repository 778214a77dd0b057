/** The user's names for work-item ids, and edits that put one id in the place of another. */

import type { TextEdit } from '../../../base/diagnostic';
import type { IdQuery } from '../../repair';
import type { CExpression, Declarator } from '../tree';
import { statementsIn, subexpressionsOf } from '../walk';
import { type Range, replace, type SourceCode } from './code';

const MOST_DEPTH = 8;
const GROUP_START = 'start';

function declaratorsBefore(code: SourceCode, at: Range): Declarator[] {
  const body = code.functionAt(at)?.body;
  return (body ? statementsIn(body) : []).flatMap((statement) =>
    statement.kind === 'declaration' ? statement.declarators.filter(({ span }) => span.end <= at.start) : [],
  );
}

/** The id that an expression amounts to, through casts and variables. The global id may be spelled out. */
function idOf(code: SourceCode, expression: CExpression | undefined, depth = 0): string | undefined {
  if (depth > MOST_DEPTH) return undefined;
  const inner = (part?: CExpression): string | undefined => idOf(code, part, depth + 1);
  if (expression?.kind === 'convert') return inner(expression.operand);
  if (expression?.kind === 'variable') return inner(startOf(code, expression));
  if (expression?.kind === 'binary') {
    const { id } = code.phrases;
    const sides = [expression.left, expression.right].map(inner);
    const joins = (operator: string, ...parts: string[]): boolean =>
      expression.operator === operator && parts.every((part) => sides.includes(part));
    if (joins('*', id('groupId'), id('localSize'))) return GROUP_START;
    return joins('+', id('localId'), GROUP_START) ? id('globalId') : undefined;
  }
  return expression && code.phrases.idIn(expression);
}

/** The first value of the variable that an expression is. */
export function startOf(code: SourceCode, expression: CExpression): CExpression | undefined {
  return expression.kind === 'variable' ? code.firstValueAt(expression.variable.span) : undefined;
}

/** The parts of an expression that are the id, or a variable that starts as it. */
export function usesOf(code: SourceCode, query: IdQuery, expression: CExpression): CExpression[] {
  const id = code.phrases.id(query);
  return subexpressionsOf(expression).filter((part) => part.kind !== 'convert' && idOf(code, part) === id);
}

/** The variable that holds the id at this place, or else the id itself. */
export function nameFor(code: SourceCode, query: IdQuery, at: Range, axis = 0): string {
  const id = code.phrases.id(query, axis);
  const holder = declaratorsBefore(code, at).find(({ initializer }) => idOf(code, initializer?.[0]?.value) === id);
  return holder?.variable.name ?? id;
}

export function swapId(code: SourceCode, within: readonly CExpression[], from: IdQuery, to: IdQuery): TextEdit[] {
  const uses = within.flatMap((expression) => usesOf(code, from, expression)).filter(({ span }) => !span.macro);
  return [...new Map(uses.map(({ span }) => [span.start, replace(span, nameFor(code, to, span))])).values()];
}
