import type { GrammarExtension } from '../c/parse/extension';
import { braced, isAggregate } from './construction';
import { primary } from './expressions';
import { operator, postfix } from './members';
import type { CppReader } from './reader';
import { statement } from './statements';
import { closerOf } from './tokens';
import { namedType, startsType } from './types';
import { variable } from './variables';

export function cppGrammar(reader: CppReader): GrammarExtension {
  return {
    startsType: (ahead) => startsType(reader, ahead),
    namedType: () => namedType(reader),
    statement: (enclosing) => statement(reader, enclosing),
    variable: (name, qualified, base) => variable(reader, name, qualified, base),
    braced: (type) => braced(reader, type),
    isAggregate: (type) => isAggregate(reader, type),
    primary: () => primary(reader),
    postfix: (operand, first) => postfix(reader, operand, first),
    operator: (text, operands, span) => operator(reader, text, operands, span),
    endsExpression: () => endsTemplateArgument(reader),
    discarded: (expression) => reader.bareCalls.get(expression) ?? expression,
  };
}

/** A `>` does, unless it is in brackets that the argument has opened. */
function endsTemplateArgument({ parser, argumentStart }: CppReader): boolean {
  if (argumentStart === undefined || !/^>>?$/.test(parser.peek().text)) return false;
  let at = argumentStart;
  while (at < parser.position) at = closerOf(parser.tokens, at) + 1;
  return at === parser.position;
}
