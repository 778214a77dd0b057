/** Says what is most likely wrong with a name that has no declaration. */

import { quote } from '../../../base/quote';
import type { Token } from '../lexer';
import { ALREADY_REPORTED, CompileError, replacement } from '../log';
import { didYouMean } from '../spelling';
import type { Parser } from './parser';

/** `word` stands before a type, where only a qualifier could. */
type NameRole = 'value' | 'function' | 'type' | 'word';

/** The error for the parser's current token. */
export function unknownName(parser: Parser, role: NameRole): Error {
  const token = parser.peek();
  const mendable = parser.dialect.foreign.borrowed(parser) ?? (role === 'type' ? lackingKeyword(parser) : undefined);
  if (mendable) return mendable;
  if (parser.unknownNames.has(token.text) || token.placeholder !== undefined) return ALREADY_REPORTED;
  parser.unknownNames.add(token.text);
  const refusal = parser.dialect.foreign.refusalOf(token.text);
  if (refusal) return new CompileError(refusal, token.span);
  return misplaced(parser, token, role) ?? counterpart(parser, token, role) ?? undeclared(parser, token, role);
}

/** C++ lets a struct's tag stand alone. */
function lackingKeyword(parser: Parser): CompileError | undefined {
  const { text, span } = parser.peek();
  const type = parser.scope.findTag(text)?.type;
  if (!type) return undefined;
  const keyword = type.kind !== 'record' ? 'enum' : type.isUnion ? 'union' : 'struct';
  const message = `C needs \`${keyword}\` before ${quote(text)}, or a typedef.`;
  return new CompileError(message, span, replacement(span, `${keyword} ${text}`));
}

/** It is declared, only not here. */
function misplaced(parser: Parser, { text, span }: Token, role: NameRole): CompileError | undefined {
  const ended = parser.outOfScope.get(text);
  if (ended && role === 'value' && ended.start > (parser.enclosing?.definition.span.start ?? Infinity)) {
    return new CompileError(`${quote(text)} is not in scope here: the block that declares it has ended.`, span, {
      notes: [{ message: 'It is declared here.', span: ended }],
    });
  }
  const later = role === 'function' && laterDefinition(parser, text);
  if (!later) return undefined;
  const message = `${quote(text)} is used before its declaration on line ${later.span.line}. Move it up, or add a prototype.`;
  return new CompileError(message, span);
}

function laterDefinition({ tokens, position }: Parser, name: string): Token | undefined {
  let depth = 0;
  return tokens.find(({ text }, at) => {
    if (text === '{' || text === '}') depth += text === '{' ? 1 : -1;
    return at > position && depth === 0 && text === name && tokens[at + 1].text === '(';
  });
}

function counterpart({ dialect }: Parser, { text, span }: Token, role: NameRole): CompileError | undefined {
  const meant = dialect.foreign.counterpartOf(text, role === 'function');
  if (!meant) return undefined;
  const detail = replacement(span, meant, `Change ${quote(text)} to \`${meant}\``);
  const subject = role === 'function' ? undefined : ({ kind: 'unknown-type', name: text } as const);
  return new CompileError(`${dialect.name} has no ${quote(text)}. Write \`${meant}\`.`, span, { ...detail, subject });
}

function undeclared({ scope, dialect }: Parser, token: Token, role: NameRole): CompileError {
  const { constantNames, keywords, typeNames } = dialect.vocabulary;
  const candidates = {
    value: () => [...scope.visible('variable', 'enumerator'), ...constantNames],
    function: () => [...scope.visible('functions'), ...dialect.builtins.map((builtin) => builtin.name), ...keywords],
    type: () => [...scope.visible('type'), ...typeNames, ...keywords],
    word: () => keywords,
  };
  const { hint, detail } = didYouMean(token, candidates[role]());
  const name = token.text;
  const define = !hint && /^[A-Z][A-Z\d_]*$/.test(name) ? ' If the host passes it with `-D`, define it.' : '';
  const problem = role === 'type' ? 'is not a known type' : 'is not declared';
  const subject = { kind: role === 'type' ? 'unknown-type' : 'unknown-name', name } as const;
  return new CompileError(`${quote(name)} ${problem}.${hint}${define}`, token.span, { ...detail, subject });
}
