/** Text that is not C at all, and what it probably was before it was pasted. */

import { quote } from '../../base/quote';
import { TYPOGRAPHY } from '../../base/typography';
import type { Dialect } from './dialect';
import type { Token } from './lexer';
import type { DiagnosticLog } from './log';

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
