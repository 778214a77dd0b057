/** Where a host program fills in text. Each placeholder is read as a macro, which a define can give a value. */
import type { Defines } from '../../base/defines';
import { quote } from '../../base/quote';
import type { Dialect } from './dialect';
import type { Token } from './lexer';
import type { DiagnosticLog } from './log';

/** `{{ name }}`, `{name}`, `${name}`, `$name`, `%(name)s`, `%d` or `@name@`. */
const PLACEHOLDER =
  /\{\{\s*[A-Za-z_][\w.]*\s*(?:\|[\w ]*)?\}\}|\{[A-Za-z_]\w*\}|\$\{\s*[A-Za-z_][\w.]*\s*\}|\$[A-Za-z_]\w*|%(?:\(\w+\))?(?:[sdifu]|zu|l[du])(?!\w)|@\w+@/y;

/** Makes one name of the pieces of each: its macro's, which nothing else in the source bears. */
export function joinPlaceholders(
  dialect: Dialect,
  tokens: readonly Token[],
  source: string,
  defines: Defines,
): Token[] {
  const joined: Token[] = [];
  const names = new Map<string, string>();
  let taken: Set<string> | undefined;
  let joinedUpTo = 0;
  for (const [at, token] of tokens.entries()) {
    const { start } = token.span;
    if (start < joinedUpTo && token.kind !== 'end') continue;
    const written = placeholderAt(dialect, tokens, at, source);
    if (!written) {
      joined.push(token);
      continue;
    }
    // A macro's name cannot take a suffix, as in `{{ scale }}f`.
    joinedUpTo = start + written.length;
    joinedUpTo += /^(?:f|u|l|ul)\b/i.exec(source.slice(joinedUpTo, joinedUpTo + 3))?.[0].length ?? 0;
    const before = joined.at(-1);
    const isGlued = before?.kind === 'name' && before.span.end === start;
    const word = isPositional(written) ? undefined : (/\w[\w.]*/.exec(written)?.[0] as string);
    taken ??= new Set(tokens.filter((_, other) => !/^[{$@]$/.test(tokens[other - 1]?.text)).map(({ text }) => text));
    const name = (word && names.get(word)) || freshName(word, taken);
    if (word) names.set(word, name);
    const span = { ...token.span, end: joinedUpTo };
    // No macro can finish a name, as in `float{{ width }}` or `sum_{{ type }}`, so that is done here.
    if (isGlued) {
      const isWidth = /(?:char|short|int|long|float|double|vload|vstore)$/.test(before.text);
      const ending = defines[name] ?? (isWidth ? undefined : name.toLowerCase());
      joined[joined.length - 1] = {
        ...before,
        span: { ...before.span, end: joinedUpTo },
        ...(ending === undefined ? { text: name, placeholder: before.text + written } : { text: before.text + ending }),
      };
    } else joined.push({ ...token, kind: 'name', text: name, span, placeholder: written });
  }
  return joined;
}

function freshName(word: string | undefined, taken: Set<string>): string {
  const wanted = (word ?? 'argument')
    .replace(/^\d/, 'argument_$&')
    .replace(/([a-z])([A-Z])|\./g, '$1_$2')
    .toUpperCase();
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}_${count}`;
  taken.add(name);
  return name;
}

function placeholderAt(dialect: Dialect, tokens: readonly Token[], at: number, source: string): string | undefined {
  if (!/^[{$%@]$/.test(tokens[at].text) || isInitializer(dialect, tokens, at)) return undefined;
  // In C++, as in `Box<T>{n}` and `f({n})`.
  if (dialect.read && tokens[at].text === '{' && !tokens[at].afterSpace && /^[>(\]]/.test(tokens[at - 1]?.text ?? ''))
    return undefined;
  PLACEHOLDER.lastIndex = tokens[at].span.start;
  const text = PLACEHOLDER.exec(source)?.[0];
  const isC =
    text &&
    ((isPositional(text) && followsValue(dialect, tokens, at)) || (/^\{\w/.test(text) && mayOpenBlock(tokens, at)));
  return isC ? undefined : text;
}

export function isPlaceholder({ placeholder }: Token): boolean {
  return placeholder !== undefined;
}

/** Those that outlive preprocessing have no value. */
export function reportPlaceholders(tokens: readonly Token[], log: DiagnosticLog): void {
  const seen = new Set<string>();
  for (const { text: name, span: used, placeholder } of tokens) {
    if (placeholder === undefined || seen.has(name)) continue;
    seen.add(name);
    const span = used.macro?.spelling ?? used;
    const message = `${quote(placeholder)} is a placeholder that the host program fills in. Define ${quote(name)} to give it a value.`;
    log.error(message, span, { subject: { kind: 'placeholder', name } });
  }
}

/** Such as `%d`: each stands for a value of its own. */
function isPositional(placeholder: string): boolean {
  return /^%\w+$/.test(placeholder);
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
