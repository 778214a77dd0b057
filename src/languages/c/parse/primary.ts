import type { Span } from '../../../base/diagnostic';
import { unquote } from '../../../base/escapes';
import { quote } from '../../../base/quote';
import { type CallSite, callBuiltin, callFunction, noOverload } from '../check/calls';
import { decayed } from '../check/objects';
import { callCost, cheapest, chooseOverload } from '../check/overloads';
import type { Token } from '../lexer';
import { characterValue, numberValue, type TypedScalar } from '../literals';
import { ALREADY_REPORTED, CompileError } from '../log';
import type { CExpression, FunctionDefinition } from '../tree';
import { numberType, scalarType, VOID } from '../types';
import { assignment, expression } from './expressions';
import type { Parser } from './parser';
import type { NameBinding } from './scope';
import { startsType } from './specifiers';
import { block } from './statements';
import { unknownName } from './unknown-names';

/** primary = number | character | string+ | name | call | "(" (expression | block) ")" */
export function primary(parser: Parser): CExpression {
  const token = parser.peek();
  if (token.kind === 'number') return constant(parser, numberValue(token, parser.bareFloat));
  if (token.kind === 'character') return constant(parser, { scalar: 'int', value: characterValue(token) });
  if (token.kind === 'string') return string(parser);
  if (token.kind === 'name') return name(parser);
  if (!parser.accept('(')) throw parser.unexpected('a value');
  if (parser.at('{')) return statementExpression(parser, token);
  const inner = expression(parser);
  parser.expect(')');
  return { ...inner, span: parser.spanFrom(token) };
}

/** Its value is that of its last statement. */
function statementExpression(parser: Parser, open: Token): CExpression {
  const { enclosing } = parser;
  if (!enclosing) throw parser.unexpected('a value');
  const { body } = parser.scoped(() => block(parser, { ...enclosing, loops: 0, switches: 0, inExpression: true }));
  parser.expect(')');
  const span = parser.spanFrom(open);
  const last = body.at(-1);
  if (last?.kind === 'empty' && parser.log.failed) throw ALREADY_REPORTED;
  if (last?.kind !== 'expression') return { kind: 'statements', body, type: VOID, span };
  const value = decayed(last.expression);
  return { kind: 'statements', body: body.slice(0, -1), value, type: value.type, span };
}

function constant(parser: Parser, { scalar, value, narrow }: TypedScalar): CExpression {
  return {
    kind: 'constant',
    value,
    type: narrow ? numberType('float', 1, narrow) : scalarType(scalar),
    span: parser.take().span,
  };
}

function string(parser: Parser): CExpression {
  const first = parser.peek();
  let text = '';
  while (parser.peek().kind === 'string') text += unquote(parser.take().text);
  return stringOf(text, parser.spanFrom(first));
}

function stringOf(text: string, span: Span): CExpression {
  const type = {
    kind: 'array',
    element: scalarType('char'),
    length: new TextEncoder().encode(text).length + 1,
  } as const;
  return { kind: 'string', text, type, span };
}

function name(parser: Parser): CExpression {
  const { text, span } = parser.peek();
  const meaning = parser.scope.find(text);
  if (meaning?.kind === 'broken') throw ALREADY_REPORTED;
  if (meaning?.kind === 'enumerator') return constant(parser, { scalar: 'int', value: meaning.value });
  if (meaning?.kind === 'variable') {
    parser.take();
    return { kind: 'variable', variable: meaning.variable, type: meaning.variable.type, span };
  }
  if (text === '__func__' && parser.enclosing) return stringOf(parser.enclosing.definition.name, parser.take().span);
  const standard = meaning ? undefined : parser.dialect.vocabulary.constant(text, parser.bareFloat);
  if (standard) return constant(parser, standard);
  const given = meaning ? undefined : builtinVariable(parser);
  if (given) return given;
  const called = parser.peek(1).text === '(';
  if (startsType(parser) && called) {
    throw new CompileError(`A cast puts the type in parentheses, as in ${quote(`(${text})(…)`)}.`, span, {
      suggestion: span.macro
        ? undefined
        : { title: `Write \`(${text})\``, edits: [{ start: span.start, end: span.end, text: `(${text})` }] },
    });
  }
  if (startsType(parser) || parser.dialect.vocabulary.keywords.includes(text)) throw parser.unexpected('a value');
  if (!meaning && !parser.dialect.findBuiltin(text)) throw unknownName(parser, called ? 'function' : 'value');
  if (called) return call(parser, meaning);
  const subject = meaning ? undefined : ({ kind: 'unknown-name', name: text } as const);
  throw new CompileError(`${quote(text)} is a function, and no variable here has that name.`, span, { subject });
}

function builtinVariable(parser: Parser): CExpression | undefined {
  const first = parser.peek();
  const whole = parser.dialect.findBuiltin(first.text);
  if (!whole?.isVariable) return undefined;
  parser.take();
  const member = parser.at('.') ? parser.dialect.findBuiltin(`${first.text}.${parser.peek(1).text}`) : undefined;
  if (member) parser.position += 2;
  const span = parser.spanFrom(first);
  return callBuiltin(member ?? whole, { name: span, args: [], span }, parser.log);
}

/** arguments = "(" (assignment ("," assignment)*)? ")" */
export function argumentList(parser: Parser): CExpression[] {
  parser.expect('(');
  const args: CExpression[] = [];
  if (parser.accept(')')) return args;
  do args.push(assignment(parser));
  while (parser.accept(','));
  parser.expect(')');
  return args;
}

/** call = name arguments. The user's function hides a built-in of its name, unless it is `overloadable`. */
function call(parser: Parser, meaning: NameBinding | undefined): CExpression {
  const first = parser.take();
  const args = argumentList(parser);
  const site: CallSite = { name: first.span, args, span: parser.spanFrom(first) };
  if (meaning?.kind === 'functions' && !meaning.overloadable) return callUser(parser, meaning.overloads[0], site);

  const builtin = parser.dialect.findBuiltin(first.text);
  const values = args.map(decayed);
  const cost = ({ parameters }: FunctionDefinition): number =>
    callCost(
      values,
      parameters.map(({ type }) => type),
    );
  const own = cheapest(meaning?.kind === 'functions' ? meaning.overloads : [], cost);
  const rival = own && builtin && chooseOverload(parser.dialect, builtin, values);
  if (own && (!rival || cost(own) <= callCost(values, rival.parameters))) return callUser(parser, own, site);
  if (!builtin) throw noOverload(parser.dialect, first.text, site);
  return callBuiltin(builtin, site, parser.log);
}

function callUser(parser: Parser, callee: FunctionDefinition, site: CallSite): CExpression {
  const caller = parser.enclosing?.definition;
  if (caller) parser.calls.get(caller)?.push({ callee, span: site.span });
  return callFunction(callee, site, parser.log);
}
