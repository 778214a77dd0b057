/** Finds the shape of C++ that is not parsed yet: its brackets and its lists. */
import { type Span, START_OF_FILE } from '../../base/diagnostic';
import { type Token, tokenize } from '../c/lexer';

export type Tokens = readonly Token[];

/** What `constexpr` is respelled as, since to C's rules it is a `const`. */
export const CONSTEXPR = '__const__';

const RESPELLED: ReadonlyMap<string, string> = new Map([
  ['constexpr', CONSTEXPR],
  ['consteval', CONSTEXPR],
  ['alignof', '_Alignof'],
  ['and', '&&'],
  ['or', '||'],
  ['not', '!'],
]);

/** Tokens that are not the user's, and that stand at `span`. */
export function tokensAt(text: string, span: Span = START_OF_FILE): Token[] {
  return standingAt(normalised(tokenize(text).slice(0, -1)), span);
}

export function standingAt(tokens: Tokens, span: Span): Token[] {
  return tokens.map((token) => ({ ...token, span }));
}

/** Joins `::`, drops what changes nothing here, and respells what C has under another name. */
export function normalised(tokens: Tokens): Token[] {
  const result: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [token, next] = [tokens[at], tokens[at + 1]];
    const { text, span } = token;
    const respelled = RESPELLED.get(text);
    if (respelled) result.push({ ...token, text: respelled, kind: /\w/.test(respelled) ? 'name' : 'punctuator' });
    else if (declaresFunctionPointer(tokens, at)) {
      const close = closerOf(tokens, at);
      while (/^(?!typedef$)(?:\w+|\*|::)$/.test(result.at(-1)?.text ?? '')) result.pop();
      result.push({ ...token, kind: 'name', text: 'auto' }, ...tokens.slice(at + 2, close));
      at = closerOf(tokens, close + 1);
    } else if (token.kind === 'number') {
      let digits = text;
      while (continuesNumber(tokens[at + 1], digits)) digits += tokens[++at].text;
      result.push(
        digits === text
          ? token
          : { ...token, text: digits.replaceAll("'", ''), span: { ...span, end: tokens[at].span.end } },
      );
    } else if (text === ':' && next?.text === ':' && !next.afterSpace) {
      result.push({ ...token, text: '::', span: { ...span, end: Math.max(span.end, tokens[++at].span.end) } });
    } else if (text === '[' && next?.text === '[' && tokens[at + 2]?.kind === 'name') at = closerOf(tokens, at);
    else if (text === 'noexcept') at = next?.text === '(' ? closerOf(tokens, at + 1) : at;
    else if (text === 'alignas' && next?.text === '(') {
      const close = closerOf(tokens, at + 1);
      result.push(...tokensAt('__attribute__((aligned(__alignas', span), ...tokens.slice(at + 1, close + 1));
      result.push(...tokensAt(')))', tokens[close].span));
      at = close;
    } else result.push(token);
  }
  return result;
}

/** As in `float (*combine)(float, float)`, which is read as `auto combine`. */
function declaresFunctionPointer(tokens: Tokens, open: number): boolean {
  if (tokens[open].text !== '(' || tokens[open + 1]?.text !== '*') return false;
  const before = tokens[open - 1];
  const after = tokens
    .slice(open + 2, open + 5)
    .map(({ text }) => text)
    .join(' ');
  return before?.kind === 'name' && !/^(?:return|else|do|if|while)$/.test(before.text) && /^(?:\w+ )?\) \(/.test(after);
}

/** C's lexer cuts `1'000'000` at its separators. */
function continuesNumber(next: Token | undefined, digits: string): boolean {
  return next?.afterSpace === false && (digits.endsWith("'") ? /^\w/.test(next.text) : /^'(?:\w+')?$/.test(next.text));
}

const CLOSERS: ReadonlyMap<string, string> = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);

/** Where the bracket at `open` closes, or `open` for any other token. One that never closes ends with its statement. */
export function closerOf(tokens: Tokens, open: number): number {
  const opener = tokens[open].text;
  const closer = CLOSERS.get(opener);
  if (!closer) return open;
  let depth = 0;
  let beforeBrace: number | undefined;
  let at = open;
  for (; at < tokens.length && tokens[at].kind !== 'end'; at++) {
    const { text } = tokens[at];
    if (text === opener) depth++;
    else if (text === closer && --depth === 0) return at;
    else if (opener === '{') continue;
    else if (text === '}' || (text === ';' && tokens[open - 1]?.text !== 'for' && tokens[open - 1]?.text !== 'if'))
      break;
    else if (text === '{') {
      beforeBrace ??= at - 1;
      at = closerOf(tokens, at);
    }
  }
  return beforeBrace ?? at - 1;
}

/** Where the `<` at `open` closes, if it does. One inside it that has a space on each side is taken to compare. */
export function angleCloserOf(tokens: Tokens, open: number): number | undefined {
  let depth = 1;
  for (let at = open + 1; at < tokens.length; at = closerOf(tokens, at) + 1) {
    const { text, afterSpace } = tokens[at];
    if (text === '<' && tokens[at - 1].kind === 'name' && !(afterSpace && tokens[at + 1]?.afterSpace)) depth++;
    else if (text === '>' || text === '>>') depth -= text.length;
    else if (/^[;)\]}]$/.test(text)) break;
    if (depth <= 0) return at;
  }
  return undefined;
}

/** The last token of what begins at `at`: a bracket, a list of template arguments, or the token alone. */
export function groupEnd(tokens: Tokens, at: number): number {
  const opensAngle = tokens[at].text === '<' && tokens[at - 1]?.kind === 'name';
  return opensAngle ? (angleCloserOf(tokens, at) ?? at) : closerOf(tokens, at);
}

/** The first of `texts` outside all brackets, or the length. */
export function indexOutside(tokens: Tokens, texts: readonly string[], from = 0): number {
  let at = from;
  while (at < tokens.length && !texts.includes(tokens[at].text)) at = groupEnd(tokens, at) + 1;
  return Math.min(at, tokens.length);
}

export function splitAtCommas(tokens: Tokens): Tokens[] {
  const parts: Tokens[] = [];
  for (let start = 0; start < tokens.length; ) {
    const end = indexOutside(tokens, [','], start);
    parts.push(tokens.slice(start, end));
    start = end + 1;
  }
  return parts;
}

/** What stands between a `<` and its `>`, which may be the second half of a `>>`. */
export function insideAngles(tokens: Tokens, open: number, close: number): Tokens {
  const inside = tokens.slice(open + 1, close);
  return tokens[close].text === '>>' ? [...inside, { ...tokens[close], text: '>' }] : inside;
}

/** A parameter, and its default. */
export function splitAtEquals(tokens: Tokens): { declared: Tokens; fallback?: Tokens } {
  const at = indexOutside(tokens, ['=']);
  return { declared: tokens.slice(0, at), fallback: at < tokens.length ? tokens.slice(at + 1) : undefined };
}

export function mentions(tokens: Tokens, ...texts: readonly string[]): boolean {
  return tokens.some(({ text }) => texts.includes(text));
}
