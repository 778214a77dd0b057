import { applyEdits, type Span, type TextEdit } from '../../../base/diagnostic';
import type { Dialect } from '../dialect';
import { type Token, tokenize } from '../lexer';
import { isPlaceholder, isPositional, joinPlaceholders } from '../strays';

export function nameThePlaceholder(dialect: Dialect, source: string, span: Span): { source: string; name: string } {
  const tokens = joinPlaceholders(dialect, tokenize(source), source);
  const written = source.slice(span.start, span.end);
  const wanted = isPositional(written) ? 'argument' : wordOf(written);
  const isRepeat = ({ text }: Token): boolean => !isPositional(text) && wordOf(text) === wanted;
  const taken = new Set(tokens.map((token) => token.text));
  let name = wanted.replace(/([a-z])([A-Z])/g, '$1_$2').toUpperCase();
  for (let count = 2; taken.has(name); count++) name = name.replace(/(?:_\d+)?$/, `_${count}`);
  const edits = tokens.flatMap((token, at): TextEdit[] => {
    if (!isPlaceholder(token) || (token.span.start !== span.start && !isRepeat(token))) return [];
    const { start, end } = token.span;
    return [{ start, end: end + suffixLength(tokens[at + 1]), text: gluedText(tokens[at - 1], token) ?? name }];
  });
  return { source: applyEdits(source, edits), name };
}

function wordOf(placeholder: string): string {
  return (/[A-Za-z_][\w.]*/.exec(placeholder)?.[0] ?? 'value').replaceAll('.', '_');
}

/** `{{ scale }}f` is a float, and a macro's name cannot take the suffix. */
function suffixLength({ text, afterSpace }: Token): number {
  return !afterSpace && /^(?:f|u|l|ul)$/i.test(text) ? text.length : 0;
}

/** No macro can finish a name, as in `float{{ width }}` or `sum_{{ type }}`, so these get plain text. */
function gluedText(before: Token | undefined, { afterSpace, text }: Token): string | undefined {
  if (afterSpace || before?.kind !== 'name') return undefined;
  return /(?:char|short|int|long|float|double|vload|vstore)$/.test(before.text) ? '4' : wordOf(text);
}
