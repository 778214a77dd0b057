import type { Span } from '../base/diagnostic';

const LONGEST_QUOTE = 60;

export function textOf(source: string, { start, end }: Span): string {
  return source
    .slice(start, end)
    .replace(/(\s|\\$)+/gm, ' ')
    .replace(/;$/, '')
    .replaceAll('`', "'");
}

/** Code out of a macro with arguments is quoted from its body, as one use may stand for a whole kernel. */
export function quote(source: string, span: Span): string {
  const isSpelled = span.macro?.spelling && textOf(source, span.macro.spelling) !== '';
  const macro = isSpelled && source.slice(span.start, span.end).includes('(') ? span.macro : undefined;
  const text = textOf(source, macro?.spelling ?? span);
  const quoted = `\`${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1)}…` : text}\``;
  return macro?.spelling ? `\`${macro.name}\`'s ${quoted}` : quoted;
}
