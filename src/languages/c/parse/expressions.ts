import type { Span } from '../../../base/diagnostic';
import type { Scalar } from '../../../base/scalar';
import type { ArithmeticOperator, BinaryOperator } from '../../../ir/builtins/builtin';
import { dereference, indexed, member } from '../check/access';
import { asInteger, cast, promote, vectorOf } from '../check/conversions';
import { addressOf, decayed, homeOf } from '../check/objects';
import * as check from '../check/operators';
import { constantValue } from '../constants';
import type { Token } from '../lexer';
import type { TypedScalar } from '../literals';
import { CompileError } from '../log';
import { PRECEDENCE } from '../precedence';
import type { CExpression } from '../tree';
import { alignmentOf, isArithmetic, sameType, scalarType, sizeOf, type Type, type TypeOf } from '../types';
import { pointerTo, requireStorable, typeName } from './declarators';
import { initializer } from './initializers';
import type { Parser } from './parser';
import { argumentList, primary } from './primary';
import type { Qualified } from './scope';
import { startsType, startsUnknownType } from './specifiers';

const COMPOUND_ASSIGNMENT = /^(?:[-+*/%&|^]|<<|>>)=$/;
const TYPE_QUERIES: ReadonlyMap<string, (type: Type) => TypedScalar> = new Map([
  ['sizeof', (type) => ({ scalar: 'uint', value: sizeOf(type) })],
  ['_Alignof', (type) => ({ scalar: 'uint', value: alignmentOf(type) })],
  ['__alignof__', (type) => ({ scalar: 'uint', value: alignmentOf(type) })],
]);

/** expression = assignment ("," assignment)* */
export function expression(parser: Parser): CExpression {
  const first = parser.peek();
  let left = assignment(parser);
  while (parser.accept(',')) {
    const right = decayed(assignment(parser));
    if (left.kind === 'constant' || left.kind === 'variable') {
      const message = `The comma operator throws this value away. ${parser.dialect.hints.vectorLiteral}`;
      parser.log.warn(message, left.span);
    }
    left = parser.measured({ kind: 'comma', left, right, type: right.type, span: parser.spanFrom(first) });
  }
  return left;
}

/** assignment = conditional (("=" | "+=" | ...) assignment)? */
export function assignment(parser: Parser): CExpression {
  return parser.nested(() => {
    const first = parser.peek();
    const target = conditional(parser);
    const { text } = parser.peek();
    if (text !== '=' && !COMPOUND_ASSIGNMENT.test(text)) return parser.measured(target);
    parser.take();
    const value = parser.extension?.braced(target.type) ?? assignment(parser);
    const span = parser.spanFrom(first);
    const extended = parser.extension?.operator(text, [target, value], span);
    if (extended) return extended;
    if (text === '=') return check.assign(target, value, span, parser.log);
    const operator = text.slice(0, -1) as ArithmeticOperator;
    return check.update({ operator, target, postfix: false, span }, value, parser.log);
  });
}

/** constant = conditional. `role` begins a sentence, as in "A case". */
export function constantInteger(parser: Parser, role: string): { value: Scalar; span: Span } {
  const parsed = parser.nested(() => asInteger(parser.dialect, conditional(parser), role));
  const value = constantValue(parsed);
  if (value === undefined) throw new CompileError(`${role} must be a constant.`, parsed.span);
  return { value, span: parsed.span };
}

/** conditional = binary ("?" expression ":" conditional)? */
function conditional(parser: Parser): CExpression {
  const first = parser.peek();
  const condition = binary(parser, 1);
  if (!parser.accept('?')) return condition;
  if (parser.at(':')) throw new CompileError("GNU's `a ?: b` is not supported. Write `a ? a : b`.", parser.peek().span);
  const whenTrue = expression(parser);
  parser.expect(':');
  const whenFalse = parser.nested(() => conditional(parser));
  return check.conditional(parser.dialect, condition, whenTrue, whenFalse, parser.spanFrom(first));
}

/** binary = unary (operator unary)*, by precedence */
function binary(parser: Parser, loosest: number): CExpression {
  const first = parser.peek();
  let left = unary(parser);
  for (;;) {
    const operator = parser.peek().text;
    const level = PRECEDENCE.get(operator) ?? 0;
    if (level < loosest || parser.extension?.endsExpression()) return left;
    parser.take();
    const right = parser.nested(() => binary(parser, level + 1));
    const span = parser.spanFrom(first);
    left = parser.measured(
      parser.extension?.operator(operator, [left, right], span) ??
        (operator === '&&' || operator === '||'
          ? check.logical(parser.dialect, operator, left, right, span)
          : check.binary(parser.dialect, operator as BinaryOperator, left, right, span)),
    );
  }
}

/** unary = ("+" | "-" | "~" | "!" | "*" | "&" | "++" | "--") unary | type-query | cast | postfix */
function unary(parser: Parser): CExpression {
  const first = parser.peek();
  const { text } = first;
  const query = TYPE_QUERIES.get(text) ?? parser.dialect.vocabulary.typeQueries.get(text);
  if (query) return typeQuery(parser, query);
  if (atParenthesisedType(parser)) return parser.nested(() => castOrLiteral(parser));
  if (!/^(?:[-+~!*&]|\+\+|--)$/.test(text))
    return postfix(parser, parser.extension?.primary() ?? primary(parser), first);
  parser.take();
  const operand = parser.nested(() => unary(parser));
  const span = parser.spanFrom(first);
  const extended = parser.extension?.operator(text, [operand], span);
  if (extended) return extended;
  if (text === '*') return dereference(operand, span, parser.log);
  if (text === '&') return addressOf(operand, span, parser.log);
  if (text === '++' || text === '--') return step(parser, text, operand, false, span);
  return check.unary(parser.dialect, text as '+' | '-' | '~' | '!', operand, span);
}

function step(parser: Parser, text: '++' | '--', target: CExpression, postfix: boolean, span: Span): CExpression {
  return check.update({ operator: text === '++' ? '+' : '-', target, postfix, span }, undefined, parser.log);
}

/** An undeclared name counts as a type where a value follows its parentheses, as in `(T)0`. */
function atParenthesisedType(parser: Parser): boolean {
  if (!parser.at('(')) return false;
  if (startsType(parser, 1) || startsUnknownType(parser, 1)) return true;
  if (parser.extension?.startsType(1) === false) return false;
  const [name, close, next] = [1, 2, 3].map((ahead) => parser.peek(ahead));
  if (name.kind !== 'name' || close.text !== ')' || parser.scope.find(name.text)) return false;
  if (parser.dialect.vocabulary.constant(name.text, 'float')) return false;
  return (
    next.kind === 'name' ||
    next.kind === 'number' ||
    next.text === '(' ||
    parser.dialect.foreign.refusalOf(name.text) !== undefined
  );
}

function parenthesisedType(parser: Parser): Qualified {
  parser.expect('(');
  const qualified = typeName(parser);
  parser.expect(')');
  return qualified;
}

/** type-query = ("sizeof" | "_Alignof" | dialect-query) ("(" type-name ")" | unary) */
function typeQuery(parser: Parser, query: (type: Type) => TypedScalar): CExpression {
  const first = parser.take();
  const type = parser.nested(() => {
    if (atParenthesisedType(parser)) return parenthesisedType(parser).type;
    const operand = unary(parser);
    const isTruthValue = ['unary', 'binary', 'logical', 'pointerBinary'].includes(operand.kind);
    return (isTruthValue && !parser.extension ? promote(operand) : operand).type;
  });
  const span = parser.spanFrom(first);
  requireStorable(parser.dialect, type, span);
  const { scalar, value } = query(type);
  if (parser.dialect.isWide) return { kind: 'constant', value: BigInt(value), type: scalarType('ulong'), span };
  return { kind: 'constant', value, type: scalarType(scalar), span };
}

/** cast = "(" type-name ")" (unary | initializer postfix-tail | "(" arguments ")" postfix-tail) */
function castOrLiteral(parser: Parser): CExpression {
  const first = parser.peek();
  const qualified = parenthesisedType(parser);
  const { type } = qualified;
  if (parser.at('{')) return postfix(parser, compoundLiteral(parser, type, first), first);
  if (type.kind === 'vector' && !parser.extension && parser.at('(') && !atParenthesisedType(parser))
    return vectorLiteral(parser, type, first);
  const operand = unary(parser);
  return castTo(parser, operand, qualified, parser.spanFrom(first));
}

/** A cast to a reference reads the same object as another type. */
export function castTo(parser: Parser, operand: CExpression, to: Qualified, span: Span): CExpression {
  if (!to.isReference || !homeOf(operand) || sameType(operand.type, to.type)) {
    return to.isReference && homeOf(operand) ? { ...operand, span } : cast(parser.dialect, operand, to.type, span);
  }
  const pointer = cast(parser.dialect, addressOf(operand, span, parser.log), pointerTo(parser, to).type, span);
  return dereference(pointer, span, parser.log);
}

function compoundLiteral(parser: Parser, declared: Type, first: Token): CExpression {
  if (declared.kind !== 'array') requireStorable(parser.dialect, declared, first.span);
  const { parts, type } = initializer(parser, declared, 'its place in the literal');
  const span = parser.spanFrom(first);
  return type.kind === 'vector'
    ? { ...parts[0].value, span }
    : { kind: 'compoundLiteral', initializer: parts, type, span };
}

function vectorLiteral(parser: Parser, type: TypeOf<'vector'>, first: Token): CExpression {
  const open = parser.peek();
  const values = argumentList(parser);
  if (values.length === 1 && !isArithmetic(values[0].type)) {
    const operand = postfix(parser, values[0], open);
    return cast(parser.dialect, operand, type, parser.spanFrom(first));
  }
  return postfix(parser, vectorOf(parser.dialect, type, values, parser.spanFrom(first)), first);
}

/** postfix = primary ("[" expression "]" | ("." | "->") name | "++" | "--")* */
function postfix(parser: Parser, operand: CExpression, first: Token): CExpression {
  for (let result = operand; ; parser.measured(result)) {
    const operator = parser.peek();
    const extended = parser.extension?.postfix(result, first);
    if (extended) result = extended;
    else if (parser.accept('[')) {
      const index = expression(parser);
      parser.expect(']');
      result = indexed(result, index, parser.spanFrom(first), parser.log);
    } else if (parser.accept('.') || parser.accept('->')) {
      const name = parser.expectName("a member's name");
      result = member(result, operator, name, parser.spanFrom(first), parser.log);
    } else if (operator.text === '++' || operator.text === '--') {
      parser.take();
      result = step(parser, operator.text, result, true, parser.spanFrom(first));
    } else if (operator.text === '(' && operator.span.line === parser.previous.span.line) {
      throw new CompileError(`${parser.log.quote(result.span)} is not a function.`, result.span);
    } else {
      return result;
    }
  }
}
