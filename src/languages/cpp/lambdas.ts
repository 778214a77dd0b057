/**
 * A lambda is an empty class with one function. As every call is inlined, that function names the variables around it
 * directly, and what it captures by value is a copy that is declared where the lambda stands.
 */
import { quote } from '../../base/quote';
import type { Token } from '../c/lexer';
import { CompileError } from '../c/log';
import { assignment } from '../c/parse/expressions';
import { NameScope } from '../c/parse/scope';
import type { CExpression, CStatement } from '../c/tree';
import { declarationOf, temporary, variableExpression } from './calls';
import { newClass } from './classes';
import { addFunction, parameterList } from './declare';
import { AUTO, deducedFrom } from './placeholder';
import type { CppReader } from './reader';
import { templateParameters } from './template-arguments';
import { angleCloserOf, closerOf, indexOutside, insideAngles, mentions, splitAtCommas, type Tokens } from './tokens';

/** lambda = "[" captures "]" specifier* template-parameters? ("(" parameters ")")? specifier* ("->" type-name)? block */
export function lambda(reader: CppReader): CExpression {
  const { parser } = reader;
  const first = parser.peek();
  const captures = bracketed(reader).slice(1, -1);
  const { tokens } = parser;
  const angleEnd = parser.at('<') ? angleCloserOf(tokens, parser.position) : undefined;
  const written =
    angleEnd === undefined ? undefined : templateParameters(insideAngles(tokens, parser.position, angleEnd));
  if (angleEnd !== undefined) parser.position = angleEnd + 1;
  while (parser.dialect.vocabulary.inertWords.has(parser.peek().text)) parser.take();
  const parameters = parser.at('(') ? bracketed(reader).slice(1, -1) : [];
  const tail = tokens.slice(parser.position, indexOutside(tokens, ['{', ';', ')', ''], parser.position));
  parser.position += tail.length;
  if (!parser.at('{')) throw parser.unexpected("a lambda's body");
  const body = bracketed(reader);
  const span = parser.spanFrom(first);
  const scope = new NameScope(parser.scope);
  const copies = capture(reader, scope, captures, body, mentions(tail, 'mutable'));
  const { type, scope: own } = newClass(reader, '(lambda)', 'lambda', false, scope);
  Object.assign(type, { complete: true, size: 1 });
  const name: Token = { ...first, kind: 'name', text: 'lambda' };
  addFunction(own, {
    name,
    key: 'operator()',
    head: [],
    ...parameterList(parameters, scope, written),
    tail,
    body,
    extent: span,
    scope,
    origin: 'lambda',
  });
  const value: CExpression = { kind: 'compoundLiteral', initializer: [], type, span };
  return copies.length > 0 ? { kind: 'statements', body: copies, value, type, span } : value;
}

function bracketed({ parser }: CppReader): Tokens {
  const start = parser.position;
  parser.position = closerOf(parser.tokens, start) + 1;
  return parser.tokens.slice(start, parser.position);
}

/** Binds in `scope` what each name in the body means here and now, and gives the declarations of the copies. */
function capture(
  reader: CppReader,
  scope: NameScope,
  captures: Tokens,
  body: Tokens,
  isMutable: boolean,
): CStatement[] {
  const { parser } = reader;
  const copies: CStatement[] = [];
  const hold = ({ text, span }: Token, value: CExpression, isReference: boolean): void => {
    const type = isReference || value.type.kind === 'array' ? value.type : deducedFrom(AUTO, value);
    const variable = { ...temporary(text, type, span, isReference), readOnly: !isReference && !isMutable };
    copies.push(declarationOf(variable, value));
    scope.names.set(text, { kind: 'variable', variable, span });
  };
  const list = splitAtCommas(captures);
  const modes = new Map<string, string>();
  for (const each of list.filter(({ length }) => length > 0)) {
    const isReference = each[0].text === '&';
    const name = each[Number(isReference)];
    if (each.length > 2 && mentions(each, '=')) {
      const tokens = each.slice(Number(isReference) + 2);
      hold(
        name,
        reader.whole(tokens, parser.scope, () => assignment(parser)),
        isReference,
      );
    } else if (each[0].text === '*')
      throw new CompileError(`Capturing ${quote('*this')} is not supported. Capture \`this\`.`, name.span);
    else modes.set(name?.kind === 'name' ? name.text : '', isReference ? '&' : '=');
  }
  for (const [at, token] of body.entries()) {
    const binding =
      token.kind === 'name' &&
      !scope.names.has(token.text) &&
      !/^(?:\.|->|::)$/.test(body[at - 1].text) &&
      parser.scope.find(token.text);
    if (!binding) continue;
    const variable = binding.kind === 'variable' ? binding.variable : undefined;
    const mayChange =
      variable?.space === 'private' &&
      (isMutable || !variable.readOnly || variable.isReference) &&
      variable.name !== 'this';
    if (variable && mayChange && (modes.get(token.text) ?? modes.get('')) === '=')
      hold({ ...token, span: captures[0].span }, variableExpression(variable, captures[0].span), false);
    else if (variable) scope.names.set(token.text, binding);
  }
  return copies;
}
