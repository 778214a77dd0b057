import { blanked, linesOf, type TextRange } from './sheet';

/** Such as "lines 2 and 5–14". Empty lines between code count as code. */
export function codeLinesOf(source: string, leftOut: readonly TextRange[]): string {
  const pasted = linesOf(source);
  const runs: { first: number; last: number }[] = [];
  let isOpen = false;
  for (const [at, { text }] of linesOf(blanked(source, leftOut)).entries()) {
    if (text.trim() && isOpen) runs[runs.length - 1].last = at + 1;
    else if (text.trim()) runs.push({ first: at + 1, last: at + 1 });
    if (/\w{2}/.test(pasted[at].text) || text.trim()) isOpen = text.trim() !== '';
  }
  const list = runs.map(({ first, last }) => (first === last ? `${first}` : `${first}–${last}`));
  const isOne = list.length === 1 && runs[0].first === runs[0].last;
  return `${isOne ? 'line' : 'lines'} ${[list.slice(0, -1).join(', '), list.at(-1)].filter(Boolean).join(' and ')}`;
}
