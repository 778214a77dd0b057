import { escapeMarkdown } from '../../base/markdown';
import type { Experiment } from '../../experiment/experiment';
import type { Report } from '../../report/report';

const CONTEXT_LINES = 2;

/** A finding and its fix as an answer for a forum. */
export function findingAsMarkdown(
  finding: Report['findings'][number],
  experiment: Experiment,
  address: string,
): string {
  const { title, explanation, span, fix } = finding;
  const parts = [
    `**${escapeMarkdown(title)}**`,
    escapeMarkdown(explanation),
    `Line ${span.line}:`,
    fenced('c', experiment.source.split(/\r\n?|\n/)[span.line - 1]?.trim() ?? ''),
  ];
  if (fix) parts.push(`**Fix:** ${escapeMarkdown(fix.title)}`);
  if (fix && fix.experiment.source !== experiment.source)
    parts.push(fenced('diff', diff(experiment.source, fix.experiment.source)));
  return `${[...parts, `[Step through it in Stridewise](${address.replace(/[()]/g, '\\$&')})`].join('\n\n')}\n`;
}

function fenced(language: string, code: string): string {
  const longest = Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** One hunk, from the first line that differs to the last. */
function diff(before: string, after: string): string {
  const [old, mended] = [before.trimEnd().split('\n'), after.trimEnd().split('\n')];
  const shorter = Math.min(old.length, mended.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === mended[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === mended.at(-1 - tail)) tail++;
  const signed = (sign: string, lines: string[]): string[] => lines.map((line) => `${sign}${line}`.trimEnd());
  return [
    ...signed(' ', old.slice(Math.max(0, head - CONTEXT_LINES), head)),
    ...signed('-', old.slice(head, old.length - tail)),
    ...signed('+', mended.slice(head, mended.length - tail)),
    ...signed(' ', old.slice(old.length - tail, old.length - tail + CONTEXT_LINES)),
  ].join('\n');
}
