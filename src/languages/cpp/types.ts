/** The ways to name a type that C lacks. */
import { BASIC_TYPE_WORDS } from '../c/keywords';
import { CompileError } from '../c/log';
import { expression } from '../c/parse/expressions';
import type { Qualified } from '../c/parse/scope';
import { classSpecifier, enumSpecifier } from './classes';
import { entityOf } from './entities';
import { atName, notFound, qualifiedName, typeOfName } from './names';
import { AUTO, general } from './placeholder';
import type { CppReader } from './reader';
import { closerOf, type Tokens } from './tokens';

/** After a type, `(` and `{` make a value of it, except in a declarator such as `(*rows)[4]`. */
function makesValue(tokens: Tokens, at: number): boolean {
  const { text } = tokens[at];
  return (
    text === '{' ||
    (text === '(' && !(/^[*&]$/.test(tokens[at + 1].text) && tokens[closerOf(tokens, at) + 1]?.text === '['))
  );
}

/** Whether C's rules may be left to read the name at the parser's position. */
function isPlainName({ parser }: CppReader): boolean {
  const binding = parser.scope.find(parser.peek().text);
  return !parser.at('::') && parser.peek(1).text !== '::' && binding?.kind !== 'extended' && binding?.kind !== 'type';
}

export function startsType(reader: CppReader, ahead: number): boolean | undefined {
  const { parser } = reader;
  const { position } = parser;
  parser.position = Math.min(position + ahead, parser.tokens.length - 1);
  try {
    const { text } = parser.peek();
    if (!atName(reader) || CAST_WORDS.includes(text) || VALUE_WORDS.includes(text)) return false;
    if (text === 'class') return true;
    if (text === 'decltype' && parser.peek(1).text === '(')
      parser.position = closerOf(parser.tokens, parser.position + 1) + 1;
    else if (parser.accept('typename')) qualifiedName(reader);
    else if (!isPlainName(reader)) {
      const resolved = qualifiedName(reader);
      if (!resolved.binding && !typeOfName(reader, resolved) && parser.peek().kind === 'name')
        throw notFound(reader, resolved, 'type');
      if (!typeOfName(reader, resolved)) return false;
    } else if (BASIC_TYPE_WORDS.has(text) || (!parser.scope.find(text) && parser.dialect.vocabulary.types.has(text)))
      parser.take();
    else return undefined;
    return !makesValue(parser.tokens, Math.min(parser.position, parser.tokens.length - 1));
  } finally {
    parser.position = position;
  }
}

export const CAST_WORDS = ['static_cast', 'reinterpret_cast', 'const_cast', 'dynamic_cast'];
const VALUE_WORDS = ['this', 'nullptr', 'new', 'delete', 'throw', 'operator'];

/** named-type = class | enumeration | "auto" | "decltype" "(" expression ")" | "typename"? name */
export function namedType(reader: CppReader): Qualified | undefined {
  const { parser } = reader;
  const { text } = parser.peek();
  if (text === 'struct' || text === 'class' || text === 'union') return parser.nested(() => classSpecifier(reader));
  if (text === 'enum') return enumSpecifier(reader);
  if (parser.accept('auto')) return { type: AUTO, readOnly: false };
  if (parser.accept('decltype')) {
    parser.expect('(');
    const type = parser.accept('auto') ? AUTO : general(expression(parser).type);
    parser.expect(')');
    return { type, readOnly: false };
  }
  if (!parser.accept('typename') && isPlainName(reader)) return undefined;
  const resolved = qualifiedName(reader);
  const type = typeOfName(reader, resolved);
  if (type) return type;
  const { binding, name } = resolved;
  if (!binding) throw notFound(reader, resolved, 'type');
  const problem = entityOf(binding, 'template') ? 'is a template, so it needs its arguments in `<…>`' : 'is not a type';
  throw new CompileError(`\`${name.text}\` ${problem}.`, name.span);
}
