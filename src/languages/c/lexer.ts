import { type Span, UserError } from '../../base/diagnostic';
import { SOFT_BREAK } from '../../base/escapes';

export interface Token {
  /** A `stray` is a character that C has no use for. It is an error only if it outlives preprocessing. */
  readonly kind: 'name' | 'number' | 'string' | 'character' | 'punctuator' | 'stray' | 'end';
  readonly text: string;
  readonly span: Span;
  readonly startsLine: boolean;
  readonly afterSpace: boolean;
  /** A macro's name met inside its own expansion, which never expands again. */
  readonly painted?: boolean;
  /** How a placeholder is written, whose `text` is its macro's name. */
  readonly placeholder?: string;
  /** Shared by the tokens of one substituted macro argument. `use` is the macro call that they were passed to. */
  readonly argument?: { readonly use: Span };
}

const PATTERNS = [
  ['newline', new RegExp(`\\r\\n?|[\\n${SOFT_BREAK}]`)],
  ['space', new RegExp(String.raw`[ \t\f\v\uFEFF]+|//[^\r\n${SOFT_BREAK}]*|/\*[\s\S]*?\*/`)],
  ['openComment', /\/\*/],
  ['name', /[\p{L}_][\p{L}\p{M}\p{Nd}_]*/u],
  ['number', /\.?\d(?:[eEpP][+-]|[\w.])*/],
  ['string', /"(?:[^"\\\r\n]|\\[^\r\n])*"/],
  ['character', /'(?:[^'\\\r\n]|\\[^\r\n]){1,8}'/],
  ['punctuator', /\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=|[-+*/%&|^<>=!~?:;,.(){}[\]#]/],
  ['stray', /"[^\r\n]*|[\s\S]/],
] as const;

const TOKEN = new RegExp(PATTERNS.map(([, pattern]) => `(${pattern.source})`).join('|'), 'gu');
const SPLICE = /\\[ \t]*(?:\r\n?|\n)/g;

/** Ends with one `end` token, which stands just after the last real one. */
export function tokenize(source: string): Token[] {
  const locate = locator(source);
  const tokens: Token[] = [];
  let startsLine = true;
  let afterSpace = false;
  for (const match of source.replace(SPLICE, '').matchAll(TOKEN)) {
    const text = match[0];
    const [kind] = PATTERNS[match.indexOf(text, 1) - 1];
    if (kind === 'newline' || kind === 'space') {
      startsLine ||= kind === 'newline';
      afterSpace = true;
      continue;
    }
    const span = locate(match.index, text.length);
    if (kind === 'openComment') throw new UserError('This comment is never closed with `*/`.', span);
    tokens.push({ kind, text, span, startsLine, afterSpace });
    startsLine = afterSpace = false;
  }
  const last = tokens.at(-1)?.span ?? locate(0, 0);
  tokens.push({ kind: 'end', text: '', span: spanAfter(last), startsLine: true, afterSpace });
  return tokens;
}

/** The empty span just after `span`. */
export function spanAfter({ start, end, line, column }: Span): Span {
  return { start: end, end, line, column: column + end - start };
}

/** Maps places in the text without its line splices to spans of the source. It must be asked in order. */
function locator(source: string): (offset: number, length: number) => Span {
  const splices = [...source.matchAll(SPLICE)];
  const lineStarts = [
    source.startsWith('\uFEFF') ? 1 : 0,
    ...Array.from(source.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length),
  ];
  let passed = 0;
  let removed = 0;
  let line = 1;
  const original = (offset: number): number => {
    while (passed < splices.length && splices[passed].index <= offset + removed) removed += splices[passed++][0].length;
    return offset + removed;
  };
  return (offset, length) => {
    const start = original(offset);
    while (lineStarts[line] <= start) line++;
    const end = original(offset + length - 1) + 1;
    return { start, end, line, column: Math.max(1, start - lineStarts[line - 1] + 1) };
  };
}
