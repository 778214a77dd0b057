/** Says what is most likely wrong with a name that has no declaration. */
import { BUILTINS, findBuiltin } from '../../opencl/builtins/table';
import {
  CUDA_CALLS,
  CUDA_COORDINATES,
  CUDA_RELATIVES,
  CUDA_WORDS,
  kernelTypeFor,
  refusalOf,
} from '../../opencl/foreign-names';
import { CONSTANT_NAMES, KEYWORDS, TYPE_NAMES } from '../../opencl/vocabulary';
import type { Token } from '../lexer';
import { ALREADY_REPORTED, CompileError, quote, replacement } from '../log';
import { didYouMean } from '../spelling';
import { isPlaceholder } from '../strays';
import type { Parser } from './parser';

/** `word` stands before a type, where only a qualifier could. */
type NameRole = 'value' | 'function' | 'type' | 'word';

/** The error for the parser's current token. */
export function unknownName(parser: Parser, role: NameRole): Error {
  const token = parser.peek();
  const mendable = fromCuda(parser) ?? (role === 'type' ? lackingKeyword(parser) : undefined);
  if (mendable) return mendable;
  if (parser.unknownNames.has(token.text) || isPlaceholder(token)) return ALREADY_REPORTED;
  parser.unknownNames.add(token.text);
  const refusal = refusalOf(token.text);
  if (refusal) return new CompileError(refusal, token.span);
  return misplaced(parser, token, role) ?? counterpart(token, role) ?? undeclared(parser, token, role);
}

function fromCuda(parser: Parser): CompileError | undefined {
  const { text, span } = parser.peek();
  const hint = (length: number, meant: string): CompileError => {
    const parts = Array.from({ length }, (_, ahead) => parser.peek(ahead));
    const written = quote(parts.map((part) => part.text).join(''));
    const whole = { ...span, end: Math.max(span.end, parts[length - 1].span.end) };
    const detail = replacement(whole, meant, `Change ${written} to \`${meant}\``);
    return new CompileError(`${written} is CUDA. In OpenCL, write \`${meant}\`.`, whole, {
      ...detail,
      subject: { kind: 'cuda' },
    });
  };
  const query = CUDA_COORDINATES.get(text);
  const dimension = parser.peek(1).text === '.' ? ['x', 'y', 'z'].indexOf(parser.peek(2).text) : -1;
  if (query) return dimension < 0 ? hint(1, `${query}(0)`) : hint(3, `${query}(${dimension})`);
  const call = CUDA_CALLS.get(text);
  if (call) return hint(parser.peek(2).text === ')' ? 3 : 1, call);
  const word = CUDA_WORDS.get(text);
  if (word) return hint(1, word);
  if (/^make_(?:u?int|float|double)[234]$/.test(text)) return hint(1, `(${text.slice('make_'.length)})`);
  const relative = CUDA_RELATIVES.get(text.replace(/_sync$/, ''));
  return relative
    ? new CompileError(`${quote(text)} is CUDA. The nearest in OpenCL is \`${relative}\`.`, span)
    : undefined;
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

/** The host's types, and C's `sqrtf` and its kind. */
function counterpart({ text, span }: Token, role: NameRole): CompileError | undefined {
  const bare = /^(?:__)?(\w+)f$/.exec(text)?.[1];
  const meant = role === 'function' && bare && findBuiltin(bare) ? bare : kernelTypeFor(text);
  if (!meant) return undefined;
  const detail = replacement(span, meant, `Change ${quote(text)} to \`${meant}\``);
  const subject = role === 'function' ? undefined : ({ kind: 'unknown-type', name: text } as const);
  return new CompileError(`OpenCL C has no ${quote(text)}. Write \`${meant}\`.`, span, { ...detail, subject });
}

function undeclared({ scope }: Parser, token: Token, role: NameRole): CompileError {
  const candidates = {
    value: () => [...scope.visible('variable', 'enumerator'), ...CONSTANT_NAMES],
    function: () => [...scope.visible('functions'), ...BUILTINS.map((builtin) => builtin.name), ...KEYWORDS],
    type: () => [...scope.visible('type'), ...TYPE_NAMES, ...KEYWORDS],
    word: () => KEYWORDS,
  };
  const { hint, detail } = didYouMean(token, candidates[role]());
  const name = token.text;
  const define = !hint && /^[A-Z][A-Z\d_]*$/.test(name) ? ' If the host passes it with `-D`, define it.' : '';
  const problem = role === 'type' ? 'is not a known type' : 'is not declared';
  const subject = { kind: role === 'type' ? 'unknown-type' : 'unknown-name', name } as const;
  return new CompileError(`${quote(name)} ${problem}.${hint}${define}`, token.span, { ...detail, subject });
}
