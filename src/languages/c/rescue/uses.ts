import type { Token } from '../lexer';

const REACH = 24;

/** One place where a name stands: the tokens on either side, joined by spaces. */
export interface NameUse {
  readonly before: string;
  readonly after: string;
}

export function usesOf(name: string, tokens: readonly Token[]): NameUse[] {
  const textOf = (from: number, to: number): string =>
    tokens
      .slice(Math.max(from, 0), to)
      .map((token) => token.text.slice(0, 64))
      .join(' ');
  return tokens
    .flatMap((token, at) => (token.text === name ? [at] : []))
    .slice(0, 32)
    .map((at) => ({ before: textOf(at - REACH, at), after: textOf(at + 1, at + 1 + 2 * REACH) }));
}

/** How many arguments a use passes, or undefined if it is not a call. */
export function arityOf({ after }: NameUse): number | undefined {
  if (!after.startsWith('(')) return undefined;
  if (after.startsWith('( )')) return 0;
  let depth = 0;
  let commas = 0;
  for (const text of after.split(' ')) {
    if (text === '(') depth++;
    else if (text === ')' && --depth === 0) break;
    else if (text === ',' && depth === 1) commas++;
  }
  return commas + 1;
}

export function beginsStatement({ before }: NameUse): boolean {
  return /(?:^|[;{})]|\belse)$/.test(before);
}

/** In lower case, with `_` between its words. */
export function wordsOf(name: string): string {
  return name.replace(/([a-z\d])([A-Z])/g, '$1_$2').toLowerCase();
}
