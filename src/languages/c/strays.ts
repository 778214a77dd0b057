/** Text that is not C at all, and what it probably was before it was pasted. */

import { quote } from '../../base/quote';
import { TYPOGRAPHY } from '../../base/typography';
import type { Dialect } from './dialect';
import type { Token } from './lexer';
import type { DiagnosticLog } from './log';

/** Where a host program fills in text: `{{ name }}`, `{name}`, `${name}`, `$name`, `%(name)s`, `%d` or `@name@`. */
const PLACEHOLDER =
  /\{\{\s*[A-Za-z_][\w.]*\s*(?:\|[\w ]*)?\}\}|\{[A-Za-z_]\w*\}|\$\{\s*[A-Za-z_][\w.]*\s*\}|\$[A-Za-z_]\w*|%(?:\(\w+\))?[sdifu](?!\w)|@\w+@/y;

function describe(dialect: Dialect, text: string): string {
  if (text.startsWith('"')) return 'This string is not closed on its line.';
  if (text === "'") return "This `'` does not enclose one character.";
  if (text === '`') return `Backticks are not ${dialect.name}. Was this copied with its Markdown?`;
  const code = `U+${text.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  const shown = /[\p{C}\p{Z}]/u.test(text) ? `The invisible character ${code}` : `The character ${quote(text)}`;
  const plain = TYPOGRAPHY.find(([pattern]) => text.search(pattern) === 0)?.[1];
  const hint = plain?.trim()
    ? ` It is probably a typeset ${quote(plain)}.`
    : plain === ' '
      ? ' It is not a plain space.'
      : '';
  return `${shown} is not ${dialect.name}.${hint}`;
}

/** Reports each kind of stray character once. */
export function reportStrays(tokens: readonly Token[], log: DiagnosticLog): void {
  const seen = new Set<string>();
  for (const { kind, text, span } of tokens) {
    if (kind !== 'stray' || seen.has(text[0])) continue;
    seen.add(text[0]);
    log.error(describe(log.dialect, text), span);
  }
}

/** Makes one name of the pieces of each. */
export function joinPlaceholders(dialect: Dialect, tokens: readonly Token[], source: string): Token[] {
  let joinedUpTo = 0;
  return tokens.flatMap((token, at): Token[] => {
    const { start } = token.span;
    if (start < joinedUpTo) return [];
    PLACEHOLDER.lastIndex = start;
    const text =
      /^[{$%@]$/.test(token.text) && !isInitializer(dialect, tokens, at) ? PLACEHOLDER.exec(source)?.[0] : undefined;
    if (
      !text ||
      (isPositional(text) && followsValue(dialect, tokens, at)) ||
      (/^\{\w/.test(text) && mayOpenBlock(tokens, at))
    )
      return [token];
    joinedUpTo = start + text.length;
    return [{ ...token, kind: 'name', text, span: { ...token.span, end: joinedUpTo } }];
  });
}

export function isPlaceholder({ kind, text }: Token): boolean {
  return kind === 'name' && /^[{$%@]/.test(text);
}

export function reportPlaceholders(tokens: readonly Token[], log: DiagnosticLog): void {
  const seen = new Set<string>();
  for (const { text, span } of tokens.filter(isPlaceholder)) {
    if (seen.has(text) && !isPositional(text)) continue;
    seen.add(text);
    const message = `${quote(text)} is a placeholder that the host program fills in. Give it a value.`;
    log.error(message, span.macro?.spelling ?? span, { subject: { kind: 'placeholder' } });
  }
}

/** Such as `%d`: each stands for a value of its own. */
export function isPositional(placeholder: string): boolean {
  return /^%\w$/.test(placeholder);
}

/** In `n %d`, the sign is C's remainder. */
function followsValue(dialect: Dialect, tokens: readonly Token[], at: number): boolean {
  const before = tokens[at - 1];
  if (!before || dialect.vocabulary.keywords.includes(before.text) || tokens[at - 2]?.text === 'define') return false;
  return before.kind !== 'punctuator' || [')', ']', '++', '--'].includes(before.text);
}

/** C has a `{` anywhere but after an operator or an opening bracket. */
function mayOpenBlock(tokens: readonly Token[], at: number): boolean {
  return tokens[at - 1]?.kind !== 'punctuator' || /^[=,{});:]$/.test(tokens[at - 1].text);
}

/** `int a[1][1] = {{ x }}` and `Box box = {{x}}` are C. */
function isInitializer(dialect: Dialect, tokens: readonly Token[], at: number): boolean {
  if (tokens[at].text !== '{' || tokens[at - 1]?.text !== '=') return false;
  const type = tokens[at - 3];
  return tokens[at - 2]?.text === ']' || (type?.kind === 'name' && !dialect.vocabulary.typeNames.includes(type.text));
}
