import { quote } from '../../../base/quote';
import type { Scalar } from '../../../base/scalar';
import { conversion } from '../../../ir/builtins/operators';
import { asCondition, asInteger, assignable, named } from '../check/conversions';
import type { Token } from '../lexer';
import { ALREADY_REPORTED, CompileError } from '../log';
import type { CExpression, CStatement, CStatementOf } from '../tree';
import { BOOL, INT, type Type } from '../types';
import { atAttribute, attributes } from './attributes';
import { constantInteger, expression } from './expressions';
import type { Enclosing, Parser } from './parser';
import { specifiers, startsType, startsUnknownType } from './specifiers';
import { declaration } from './variables';

/** A statement before its span is known. */
export type Bare = CStatement extends infer Each ? (Each extends CStatement ? Omit<Each, 'span'> : never) : never;

const RULES: ReadonlyMap<string, (parser: Parser, enclosing: Enclosing) => Bare> = new Map([
  ['if', ifStatement],
  ['for', forStatement],
  ['while', whileStatement],
  ['do', doStatement],
  ['switch', switchStatement],
  ['return', returnStatement],
  ['break', jump],
  ['continue', jump],
]);

/** block = "{" statement* "}", in the current scope. The caller has seen the `{`, or reported its lack. */
export function block(parser: Parser, enclosing: Enclosing): CStatementOf<'block'> {
  const open = parser.peek();
  parser.accept('{');
  const body: CStatement[] = [];
  while (!parser.at('}') && !parser.finished) body.push(statement(parser, enclosing));
  parser.expect('}');
  return { kind: 'block', body, span: parser.spanFrom(open) };
}

/** A statement with an error becomes an empty one. */
export function statement(parser: Parser, enclosing: Enclosing): CStatement {
  const first = parser.peek();
  const bare = parser.attempt(RULES.has(first.text) ? ['{'] : [], () =>
    parser.nested(() => bareStatement(parser, enclosing)),
  );
  if (!bare) {
    if (parser.at('{')) parser.attempt([], () => parser.scoped(() => block(parser, enclosing)));
    else parser.accept(';');
    if (first.text === 'if') parser.accept('else');
  }
  return { ...(bare ?? { kind: 'empty' }), span: parser.spanFrom(first) };
}

/** statement = attributes (block | if | for | while | do | switch | jump | return | simple? ";") */
function bareStatement(parser: Parser, enclosing: Enclosing): Bare {
  if (atAttribute(parser)) attributes(parser);
  const token = parser.peek();
  refuseJumps(parser, enclosing, token);
  const extended = parser.extension?.statement(enclosing);
  if (extended) return extended;
  const rule = RULES.get(token.text);
  if (rule) return rule(parser, enclosing);
  if (parser.at('{')) return parser.scoped(() => block(parser, enclosing));
  if (parser.accept(';')) return { kind: 'empty' };
  const simple = simpleStatement(parser);
  parser.expectSemicolon();
  return simple;
}

function refuseJumps(parser: Parser, { loops, switches, inExpression }: Enclosing, { text, kind, span }: Token): void {
  const leaves = text === 'return' || (loops === 0 && (text === 'continue' || (text === 'break' && switches === 0)));
  if (inExpression && leaves) throw new CompileError(`A \`${text}\` out of \`({ ... })\` is not supported.`, span);
  if (text === 'goto') throw new CompileError('`goto` is not supported. Use `break`, `continue` or `return`.', span);
  if (text === 'else') throw new CompileError('This `else` has no `if` just before it.', span);
  if (text === 'case' || text === 'default') {
    const problem =
      switches > 0 ? 'must stand directly in its `switch`, not in a block or loop within it' : 'is not in a `switch`';
    throw new CompileError(`This \`${text}\` ${problem}.`, span);
  }
  if (kind === 'name' && parser.peek(1).text === ':') {
    if (parser.hasGoto) throw ALREADY_REPORTED;
    throw new CompileError(`${quote(`${text}:`)} is a label, which is not supported, nor is \`goto\`.`, span);
  }
}

/** simple = declaration | expression */
export function simpleStatement(parser: Parser): Bare {
  if (startsType(parser) || startsUnknownType(parser)) return declaration(parser, specifiers(parser));
  const value = expression(parser);
  return { kind: 'expression', expression: parser.extension?.discarded(value) ?? value };
}

/** The body of an `if` or a loop. */
export function branch(parser: Parser, enclosing: Enclosing): CStatement {
  if (parser.at('}')) throw parser.unexpected('a statement');
  const body = parser.scoped(() => statement(parser, enclosing));
  if (body.kind === 'declaration') parser.log.error('A declaration here needs braces around it.', body.span);
  return body;
}

export function loopBody(parser: Parser, enclosing: Enclosing): CStatement {
  enclosing.loops++;
  try {
    return branch(parser, enclosing);
  } finally {
    enclosing.loops--;
  }
}

function warnIfEmpty(parser: Parser, keyword: string): void {
  const { text, span, afterSpace } = parser.peek();
  if (text !== ';' || afterSpace || parser.previous.text !== ')' || span.macro) return;
  if (keyword === 'if' || parser.peek(1).text === '{') {
    parser.log.warn(`This \`;\` is the whole body of the \`${keyword}\`, so what follows is outside it.`, span);
  }
}

/** A condition with an error becomes `false`, so that the body is still checked. */
function condition(parser: Parser): CExpression {
  const first = parser.peek();
  const test = parser.attempt([')', '{'], () => {
    const value = expression(parser);
    if (value.kind === 'assign' && first.text !== '(')
      parser.log.warn('This condition assigns. To compare, write `==`.', value.span);
    return asCondition(parser.dialect, value);
  });
  if (!test && parser.at('{')) throw ALREADY_REPORTED;
  return test ?? { kind: 'constant', value: 0, type: BOOL, span: first.span };
}

function parenthesisedCondition(parser: Parser): CExpression {
  parser.expect('(');
  const test = condition(parser);
  parser.expect(')');
  return test;
}

/** if = "if" "(" expression ")" statement ("else" statement)? */
function ifStatement(parser: Parser, enclosing: Enclosing): Bare {
  parser.take();
  const test = parenthesisedCondition(parser);
  warnIfEmpty(parser, 'if');
  const whenTrue = branch(parser, enclosing);
  return {
    kind: 'if',
    condition: test,
    whenTrue,
    whenFalse: parser.accept('else') ? branch(parser, enclosing) : undefined,
  };
}

/** while = "while" "(" expression ")" statement */
function whileStatement(parser: Parser, enclosing: Enclosing): Bare {
  parser.take();
  const test = parenthesisedCondition(parser);
  warnIfEmpty(parser, 'while');
  return { kind: 'while', condition: test, body: loopBody(parser, enclosing) };
}

/** do = "do" statement "while" "(" expression ")" ";" */
function doStatement(parser: Parser, enclosing: Enclosing): Bare {
  parser.take();
  const body = loopBody(parser, enclosing);
  // Recovery must not rewind over the body, or nested loops would be read again and again.
  const test = parser.attempt([], () => {
    parser.expect('while');
    const value = parenthesisedCondition(parser);
    parser.expectSemicolon();
    return value;
  });
  return test ? { kind: 'do', condition: test, body } : { kind: 'empty' };
}

/** for = "for" "(" simple? ";" expression? ";" expression? ")" statement */
function forStatement(parser: Parser, enclosing: Enclosing): Bare {
  parser.take();
  parser.expect('(');
  return parser.scoped(() => {
    const first = parser.peek();
    const bare = parser.at(';') ? undefined : parser.attempt([')'], () => simpleStatement(parser));
    const start = bare && { ...bare, span: parser.spanFrom(first) };
    parser.expect(';');
    const test = parser.at(';') ? undefined : condition(parser);
    parser.expect(';');
    const step = parser.at(')') ? undefined : parser.attempt([')', '{'], () => expression(parser));
    parser.expect(')');
    warnIfEmpty(parser, 'for');
    return { kind: 'for', start, condition: test, step, body: loopBody(parser, enclosing) };
  });
}

interface Clause {
  values: Scalar[];
  isDefault: boolean;
  body: CStatement[];
}

/** switch = "switch" "(" expression ")" "{" (label | statement)* "}" */
function switchStatement(parser: Parser, enclosing: Enclosing): Bare {
  parser.take();
  const { span } = parser.expect('(');
  const tested = parser.attempt([')'], () => asInteger(parser.dialect, expression(parser), 'The value of a `switch`'));
  const value = tested ?? { kind: 'constant', value: 0, type: INT, span };
  parser.expect(')');
  parser.expect('{');
  const clauses: Clause[] = [];
  const seen = new Set<Scalar | 'default'>();
  enclosing.switches++;
  parser.scoped(() => {
    while (!parser.at('}') && !parser.finished) {
      const labelled = parser.at('case') || parser.at('default');
      if (clauses.length === 0 || (labelled && clauses[clauses.length - 1].body.length > 0)) {
        clauses.push({ values: [], isDefault: false, body: [] });
      }
      const clause = clauses[clauses.length - 1];
      if (!labelled) clause.body.push(statement(parser, enclosing));
      else if (!parser.attempt([':'], () => label(parser, value.type, clause, seen))) parser.accept(':');
    }
  });
  enclosing.switches--;
  parser.expect('}');
  return { kind: 'switch', value, clauses };
}

/** label = ("case" constant | "default") ":" */
function label(parser: Parser, type: Type, clause: Clause, seen: Set<Scalar | 'default'>): Token {
  const { text, span } = parser.take();
  const narrow = conversion('long', type.kind === 'scalar' ? type.scalar : 'int');
  const value =
    text === 'case' ? narrow(BigInt.asIntN(64, BigInt(constantInteger(parser, 'A `case`').value))) : 'default';
  if (seen.has(value)) {
    throw new CompileError(`This \`switch\` already has a \`${text === 'case' ? `case ${value}` : text}\`.`, span);
  }
  if (parser.at('...')) throw new CompileError("GNU's ranges of cases are not supported. Use an `if`.", span);
  seen.add(value);
  if (value === 'default') clause.isDefault = true;
  else clause.values.push(value);
  return parser.expect(':');
}

/** jump = ("break" | "continue") ";" */
function jump(parser: Parser, { loops, switches }: Enclosing): Bare {
  const { text, span } = parser.take();
  const kind = text === 'break' ? 'break' : 'continue';
  if (loops === 0 && (kind === 'continue' || switches === 0))
    throw new CompileError(`This \`${kind}\` is not in a loop.`, span);
  parser.expectSemicolon();
  return { kind };
}

/** return = "return" expression? ";" */
function returnStatement(parser: Parser, { definition, brokenResult }: Enclosing): Bare {
  const { span } = parser.take();
  const { name, returnType, isKernel } = definition;
  const given = parser.at(';') || parser.at('}') ? undefined : expression(parser);
  if (brokenResult) throw ALREADY_REPORTED;
  if (returnType.kind === 'void' && given && given.type.kind !== 'void') {
    const hint = isKernel ? ` A kernel ${parser.dialect.hints.kernelResult}` : '';
    throw new CompileError(`${quote(name)} is \`void\`, so it cannot return a value.${hint}`, given.span);
  }
  if (returnType.kind !== 'void' && !given)
    throw new CompileError(`${quote(name)} must return ${named(parser.dialect, returnType)}.`, span);
  const value = given && assignable(given, returnType, `the result of ${quote(name)}`, parser.log);
  parser.expectSemicolon();
  return { kind: 'return', value };
}
