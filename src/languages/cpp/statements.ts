/** The statements that C lacks. */
import { indexed } from '../c/check/access';
import { asCondition, named } from '../c/check/conversions';
import * as check from '../c/check/operators';
import { constantValue } from '../c/constants';
import { CompileError } from '../c/log';
import { declarator } from '../c/parse/declarators';
import { assignment, expression } from '../c/parse/expressions';
import type { Enclosing } from '../c/parse/parser';
import { specifiers, startsType } from '../c/parse/specifiers';
import { type Bare, branch, loopBody, simpleStatement } from '../c/parse/statements';
import type { CExpression, CStatement } from '../c/tree';
import { INT, sameType, sizeOf } from '../c/types';
import { returnStatement } from './bodies';
import { callArguments, declarationOf, temporary, variableExpression } from './calls';
import { directive } from './declarations';
import { AUTO, deducedFrom } from './placeholder';
import type { CppReader } from './reader';
import { CONSTEXPR, closerOf, indexOutside, splitAtCommas, type Tokens } from './tokens';
import { variableWith } from './variables';

export function statement(reader: CppReader, enclosing: Enclosing): Bare | undefined {
  const { parser } = reader;
  const { text, span } = parser.peek();
  if (text === 'try') throw new CompileError('A kernel cannot use `try`.', span);
  if (text === 'return') return returnStatement(reader, enclosing);
  if (text === 'if' && parser.peek(1).text === CONSTEXPR) return constantIf(reader, enclosing);
  if (text === 'if' && parser.peek(1).text === '(' && (hasInHeading(reader, ';') || startsType(parser, 2)))
    return declaringIf(reader, enclosing);
  if (text === 'for' && !hasInHeading(reader, ';') && hasInHeading(reader, ':')) return rangeFor(reader, enclosing);
  if (directive(reader)) return { kind: 'empty' };
  return structuredBinding(reader);
}

function hasInHeading({ parser }: CppReader, text: string): boolean {
  const { tokens, position } = parser;
  return parser.peek(1).text === '(' && tokens[indexOutside(tokens, [text, ')'], position + 2)]?.text === text;
}

/** Just after the statement that begins at `from`, which is not read. */
function endOfStatement(reader: CppReader, tokens: Tokens, from: number): number {
  const after = (at: number): number => reader.parser.nested(() => endOfStatement(reader, tokens, at));
  const text = tokens[from]?.text;
  if (text === '{') return closerOf(tokens, from) + 1;
  if (text === 'do') return after(after(from + 1));
  if (!['if', 'for', 'while', 'switch'].includes(text)) {
    const end = indexOutside(tokens, [';', '}'], from);
    return end + Number(tokens[end]?.text === ';');
  }
  const end = after(closerOf(tokens, from + (tokens[from + 1].text === CONSTEXPR ? 2 : 1)) + 1);
  return text === 'if' && tokens[end]?.text === 'else' ? after(end + 1) : end;
}

/** if = "if" "constexpr" "(" constant ")" statement ("else" statement)?. The arm that is not taken is not read. */
function constantIf(reader: CppReader, enclosing: Enclosing): Bare {
  const { parser } = reader;
  parser.position += 2;
  parser.expect('(');
  const condition = asCondition(parser.dialect, expression(parser));
  const holds = constantValue(condition);
  if (holds === undefined)
    throw new CompileError('The condition of `if constexpr` must be a constant.', condition.span);
  parser.expect(')');
  const arm = (isTaken: boolean): CStatement => {
    if (isTaken) return branch(parser, enclosing);
    const first = parser.peek();
    parser.position = Math.min(endOfStatement(reader, parser.tokens, parser.position), parser.tokens.length - 1);
    return { kind: 'empty', span: parser.spanFrom(first) };
  };
  const whenTrue = arm(Boolean(holds));
  return { kind: 'if', condition, whenTrue, whenFalse: parser.accept('else') ? arm(!holds) : undefined };
}

/** if = "if" "(" (simple ";" expression | declaration) ")" statement ("else" statement)? */
function declaringIf(reader: CppReader, enclosing: Enclosing): Bare {
  const { parser } = reader;
  const keyword = parser.take();
  parser.take();
  return parser.scoped(() => {
    const first = parser.peek();
    const start: CStatement = { ...simpleStatement(parser), span: parser.spanFrom(first) };
    const declared = start.kind === 'declaration' && !parser.at(';') ? start.declarators[0]?.variable : undefined;
    if (!declared) parser.expect(';');
    const condition = asCondition(parser.dialect, declared ? variableExpression(declared) : expression(parser));
    parser.expect(')');
    const whenTrue = branch(parser, enclosing);
    const whenFalse = parser.accept('else') ? branch(parser, enclosing) : undefined;
    return {
      kind: 'block',
      body: [start, { kind: 'if', condition, whenTrue, whenFalse, span: parser.spanFrom(keyword) }],
    };
  });
}

/** for = "for" "(" specifiers declarator ":" (expression | braces) ")" statement, over an array */
function rangeFor(reader: CppReader, enclosing: Enclosing): Bare {
  const { parser } = reader;
  const { dialect, log } = parser;
  const keyword = parser.take();
  parser.take();
  const base = specifiers(parser);
  const { name, qualified } = declarator(parser, base);
  if (!name) throw parser.unexpected('a name');
  parser.expect(':');
  const range = parser.at('{') ? listedRange(reader) : expression(parser);
  parser.expect(')');
  const { type, span } = range;
  if (type.kind !== 'array')
    throw new CompileError(`This \`for\` can go over an array, but not over ${named(dialect, type)}.`, span);
  return parser.scoped(() => {
    const all = {
      ...temporary(`${name.text}_range`, type, span, true),
      readOnly: range.kind === 'variable' && range.variable.readOnly,
    };
    const counter = temporary(`${name.text}_index`, INT, name.span);
    const index = variableExpression(counter, span);
    const whole = (value: number): CExpression => ({ kind: 'constant', value, type: INT, span });
    const element = variableWith(
      reader,
      name,
      qualified,
      base,
      indexed(variableExpression(all, span), index, span, log),
    );
    const declared: CStatement = {
      kind: 'declaration',
      specifiers: base.span,
      declarators: [{ ...element, span: name.span }],
      span: name.span,
    };
    const body = loopBody(parser, enclosing);
    const loop: CStatement = {
      kind: 'for',
      start: declarationOf(counter, whole(0)),
      condition: check.binary(dialect, '<', index, whole(type.length), span),
      step: check.update({ operator: '+', target: index, postfix: false, span }, undefined, log),
      body: { kind: 'block', body: [declared, ...(body.kind === 'block' ? body.body : [body])], span: body.span },
      span: parser.spanFrom(keyword),
    };
    return { kind: 'block', body: [declarationOf(all, range), loop] };
  });
}

function listedRange(reader: CppReader): CExpression {
  const { parser } = reader;
  const first = parser.peek();
  const values = callArguments(reader, [], '}');
  const span = parser.spanFrom(first);
  if (values.length === 0 || values.some(({ type }) => type.kind !== 'scalar' || !sameType(type, values[0].type)))
    throw new CompileError('This list needs numbers of one type.', span);
  const element = values[0].type;
  const initializer = values.map((value, at) => ({ offset: at * sizeOf(element), value }));
  return { kind: 'compoundLiteral', initializer, type: { kind: 'array', element, length: values.length }, span };
}

/** binding = "const"? "auto" "&"? "[" name ("," name)* "]" "=" assignment ";" */
function structuredBinding(reader: CppReader): Bare | undefined {
  const { parser } = reader;
  const autoAt = Number(parser.at('const'));
  const isReference = /^&&?$/.test(parser.peek(autoAt + 1).text);
  if (parser.peek(autoAt).text !== 'auto' || parser.peek(autoAt + 1 + Number(isReference)).text !== '[')
    return undefined;
  const base = specifiers(parser);
  const open = parser.position + Number(isReference);
  parser.position = closerOf(parser.tokens, open) + 1;
  const names = splitAtCommas(parser.tokens.slice(open + 1, parser.position - 1)).flatMap((each) => each.slice(0, 1));
  parser.expect('=');
  const value = assignment(parser);
  const { type, span } = value;
  if (type.kind !== 'record' || type.fields.length !== names.length)
    throw new CompileError(`${named(parser.dialect, type)} does not have ${names.length} members.`, span);
  const whole = temporary(names.map(({ text }) => text).join('_'), deducedFrom(AUTO, value), span, isReference);
  const parts = type.fields.map((field, at) => {
    const member: CExpression = { kind: 'member', record: variableExpression(whole), field, type: field.type, span };
    return { ...variableWith(reader, names[at], { ...base, isReference: true }, base, member), span: names[at].span };
  });
  parser.expectSemicolon();
  return {
    kind: 'declaration',
    specifiers: base.span,
    declarators: [{ variable: whole, span, initializer: [{ offset: 0, value }] }, ...parts],
  };
}
