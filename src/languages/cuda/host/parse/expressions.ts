import { unquote } from '../../../../base/escapes';
import { enforceLimit } from '../../../../base/limits';
import { characterValue, numberValue } from '../../../c/literals';
import { type HostCursor, UNREADABLE } from './cursor';
import { functionRest } from './declarations';
import type { CppExpression } from './syntax';
import { baseType, declarator, initialValue, namePart, qualifiedName, startsType, typeId } from './types';

/** Loosest first. */
const LEVELS = ['||', '&&', '|', '^', '&', '== !=', '< <= > >=', '<< >>', '+ -', '* / %'];
const TIGHTNESS: ReadonlyMap<string, number> = new Map(
  LEVELS.flatMap((level, index) => level.split(' ').map((operator) => [operator, index] as const)),
);
const SPELLED_OUT: ReadonlyMap<string, string> = new Map(Object.entries({ and: '&&', or: '||', not: '!' }));

// expression: assignment ("," assignment)*
export function expression(cursor: HostCursor): CppExpression {
  const left = assignment(cursor);
  const { span: operatorSpan } = cursor.peek();
  if (!cursor.take(',')) return left;
  const right = cursor.nested(() => expression(cursor));
  return { kind: 'binary', operator: ',', operatorSpan, left, right, span: cursor.since(left.span) };
}

// assignment: binary ("?" expression ":" assignment | assignment-operator assignment)?
export function assignment(cursor: HostCursor): CppExpression {
  return cursor.nested(() => {
    const { span } = cursor.peek();
    const left = binary(cursor, 0);
    if (cursor.take('?')) {
      const first = expression(cursor);
      cursor.expect(':');
      return { kind: 'choose', test: left, arms: [first, assignment(cursor)], span: cursor.since(span) };
    }
    const { text, span: operatorSpan } = cursor.peek();
    if (!/^(?:[-+*/%&|^]|<<|>>)?=$/.test(text)) return left;
    cursor.next();
    const right = assignment(cursor);
    return { kind: 'assign', operator: text.slice(0, -1), operatorSpan, left, right, span: cursor.since(span) };
  });
}

/** It stops before any comparison, as `>` ends it. */
export function templateValue(cursor: HostCursor): CppExpression {
  return binary(cursor, LEVELS.indexOf('<< >>'), true);
}

function binary(cursor: HostCursor, loosest: number, inAngles = false): CppExpression {
  const { span } = cursor.peek();
  let left = unary(cursor);
  for (let chained = 0; ; chained++) {
    enforceLimit('expressionDepth', chained, span);
    const { text, span: operatorSpan } = cursor.peek();
    if (text === '>' && (inAngles || cursor.at('>', '>', '>'))) return left;
    const operator = cursor.at('>', '>') ? '>>' : (SPELLED_OUT.get(text) ?? text);
    const tightness = TIGHTNESS.get(operator) ?? -1;
    if (tightness < loosest) return left;
    cursor.position += operator === '>>' ? 2 : 1;
    const right = binary(cursor, tightness + 1, inAngles);
    left = { kind: 'binary', operator, operatorSpan, left, right, span: cursor.since(span) };
  }
}

// unary: (prefix-operator | "(" type ")" | "sizeof" | "delete") unary | "new" type initial-value? | postfix
function unary(cursor: HostCursor): CppExpression {
  const { text, span } = cursor.peek();
  const operand = (): CppExpression => cursor.nested(() => unary(cursor));
  if (/^(?:[-+!~*&]|\+\+|--|not|delete)$/.test(text)) {
    cursor.next();
    if (text === 'delete') cursor.take('[', ']');
    return { kind: 'prefix', operator: SPELLED_OUT.get(text) ?? text, of: operand(), span: cursor.since(span) };
  }
  if (cursor.take('sizeof'))
    return { kind: 'sizeof', of: typeInParentheses(cursor) ?? operand(), span: cursor.since(span) };
  if (cursor.take('new')) {
    const { type } = declarator(cursor, baseType(cursor));
    return { kind: 'new', type, initial: initialValue(cursor), span: cursor.since(span) };
  }
  const type = typeInParentheses(cursor);
  return type ? { kind: 'cast', type, of: operand(), span: cursor.since(span) } : postfix(cursor);
}

function typeInParentheses(cursor: HostCursor): CppExpression | undefined {
  if (!cursor.at('(')) return undefined;
  return cursor.attempt(() => {
    cursor.next();
    const isKnown = startsType(cursor);
    const type = typeId(cursor);
    cursor.expect(')');
    const isConstant =
      type.kind === 'name' && type.parts.length > 1 && !cursor.names.types.has(type.parts.at(-1)?.text ?? '');
    const isBeforeOperand = /name|number/.test(cursor.peek().kind) && !SPELLED_OUT.has(cursor.peek().text);
    return (isKnown && !isConstant) || type.kind === 'pointer-to' || isBeforeOperand ? type : undefined;
  });
}

// postfix: primary ("[" expression "]" | launch-shape? "(" assignment, … ")" | ("." | "->") name | "++" | "--")*
function postfix(cursor: HostCursor): CppExpression {
  const { span } = cursor.peek();
  const rest = (): CppExpression[] => cursor.list(')', () => assignment(cursor));
  let of = primary(cursor);
  for (let chained = 0; ; chained++) {
    enforceLimit('expressionDepth', chained, span);
    if (cursor.take('[')) {
      const index = expression(cursor);
      cursor.expect(']');
      of = { kind: 'index', of, index, span: cursor.since(span) };
    } else if (cursor.take('<<', '<')) {
      const shape = cursor.list('>', () => assignment(cursor));
      cursor.expect('>', '>', '(');
      of = { kind: 'launch', callee: of, shape, args: rest(), span: cursor.since(span) };
    } else if (cursor.take('(')) of = { kind: 'call', callee: of, args: rest(), span: cursor.since(span) };
    else if (cursor.take('.')) of = { kind: 'member', of, name: namePart(cursor), span: cursor.since(span) };
    else if (cursor.take('->')) {
      const object: CppExpression = { kind: 'prefix', operator: '*', of, span };
      of = { kind: 'member', of: object, name: namePart(cursor), span: cursor.since(span) };
    } else if (cursor.at('++') || cursor.at('--'))
      of = { kind: 'postfix', operator: cursor.next().text, of, span: cursor.since(span) };
    else return of;
  }
}

function primary(cursor: HostCursor): CppExpression {
  const token = cursor.peek();
  const { span } = token;
  if (token.kind === 'number') return { kind: 'literal', ...numberValue(cursor.next(), 'double'), span };
  if (token.kind === 'character')
    return { kind: 'literal', scalar: 'char', value: characterValue(cursor.next()), span };
  if (token.kind === 'string') {
    let text = '';
    while (cursor.peek().kind === 'string') text += unquote(cursor.next().text);
    return { kind: 'string', text, span };
  }
  if (cursor.at('{')) return bracedList(cursor);
  if (cursor.at('[')) {
    cursor.skip();
    return { kind: 'lambda', definition: functionRest(cursor, { name: 'operator()', span, generics: [] }), span };
  }
  if (cursor.take('(')) {
    const inner = expression(cursor);
    cursor.expect(')');
    // A literal's span must stay that of its digits.
    return inner.kind === 'literal' ? inner : { ...inner, span: cursor.since(span) };
  }
  if (/^(?:static|reinterpret|const)_cast$/.test(token.text)) {
    cursor.expect(token.text, '<');
    const type = typeId(cursor);
    cursor.expect('>');
    return { kind: 'cast', type, of: cursor.nested(() => primary(cursor)), span: cursor.since(span) };
  }
  if (token.kind !== 'name' && token.text !== '::') throw UNREADABLE;
  const isType = startsType(cursor);
  const name = token.text === 'unsigned' ? baseType(cursor) : qualifiedName(cursor);
  return isType && cursor.at('{')
    ? { kind: 'cast', type: name, of: bracedList(cursor), span: cursor.since(span) }
    : name;
}

export function bracedList(cursor: HostCursor): CppExpression {
  const { span } = cursor.next();
  return { kind: 'list', items: cursor.list('}', () => assignment(cursor)), span: cursor.since(span) };
}
