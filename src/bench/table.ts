import { escapeMarkdown } from '../base/markdown';
import {
  type BenchResults,
  commonSize,
  type Point,
  pointAt,
  type Series,
  type Spread,
  sizesOf,
  speedOf,
} from './results';

export function formatSize(size: number): string {
  return `2^${Math.log2(size)}`;
}

/** Three digits, or all of those before the point. */
export function formatFigure(figure: number): string {
  const digits = figure >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return figure.toLocaleString('en', digits);
}

export function formatRange({ least, most }: Spread): string {
  return `${formatFigure(least)}–${formatFigure(most)}`;
}

export function formatTime(seconds: number): string {
  return seconds < 1e-3 ? `${formatFigure(seconds * 1e6)} µs` : `${formatFigure(seconds * 1e3)} ms`;
}

export function describeMethod({ adapter, software, clock }: BenchResults): string {
  const timer =
    clock === 'timestamps' ? 'timestamp queries' : 'the wall clock, as it has no timestamp queries that work';
  const warning = software ? ' This adapter runs on the CPU, so a real GPU will rank the kernels differently.' : '';
  return `Timed on ${adapter} with ${timer}.${warning}`;
}

export function describeVerdict({ fault }: Series, { verdict }: Point): string {
  if (verdict.kind === 'wrong') return `wrong: ${verdict.got}, not ${verdict.exact}`;
  if (verdict.kind === 'unchecked') return fault ? 'faulty' : 'not verified';
  return fault ? 'faulty, passes here' : 'right';
}

/** What a reader must know beside the figures, as sentences with code in backticks. */
export function notesOn({ series }: BenchResults): string[] {
  const labelsByNote = new Map<string, string[]>();
  for (const { label, role, groupSize, fault, prints, points, stopped } of series) {
    const isUnchecked = points.some(({ verdict }) => verdict.kind === 'unchecked');
    const unchecked = 'Its launch has no check, so its results are neither folded to one value nor verified.';
    const group =
      role === 'own' &&
      groupSize &&
      `Timed in groups of ${groupSize.join(' × ')}${prints ? ', without its `printf`' : ''}.`;
    const ceiling = role === 'ceiling' && 'One launch that reads the input and leaves no result.';
    for (const note of [ceiling, group, fault, isUnchecked && unchecked, stopped])
      if (note) labelsByNote.set(note, [...(labelsByNote.get(note) ?? []), label]);
  }
  return [...labelsByNote].map(
    ([note, labels]) => `${labels.length === series.length ? 'All' : labels.join(', ')}: ${note}`,
  );
}

/** Markdown that also reads well in a terminal. */
export function formatResults(results: BenchResults, size = commonSize(results)): string {
  const sizes = sizesOf(results);
  const speeds = results.series.map((series) => [
    series.label,
    ...sizes.map((each) => formatSpeed(pointAt(series, each))),
  ]);
  const tables =
    size === undefined
      ? []
      : [
          `At ${formatSize(size)} elements, to the final value:`,
          table(['Kernel', 'GB/s', 'Spread', 'Time', 'Result'], rowsAt(results, size)),
          'GB/s by number of elements:',
          table(['Kernel', ...sizes.map(formatSize)], speeds),
        ];
  const notes = notesOn(results).map((note) => `- ${escapeMarkdown(note)}`);
  return [describeMethod(results), ...tables, notes.join('\n')].filter(Boolean).join('\n\n');
}

function formatSpeed(point: Point | undefined): string {
  if (!point) return '';
  return point.verdict.kind === 'wrong' ? 'wrong' : formatFigure(speedOf(point).median);
}

function rowsAt({ series }: BenchResults, size: number): string[][] {
  return series.flatMap((each) => {
    const point = pointAt(each, size);
    if (!point) return [];
    const speed = speedOf(point);
    const time = formatTime(point.seconds.median);
    return [[each.label, formatFigure(speed.median), formatRange(speed), time, describeVerdict(each, point)]];
  });
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const widths = head.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join(' | ')} |`;
  const rule = widths.map((width, i) => '-'.repeat(width - 1) + (i === 0 ? '-' : ':'));
  return [head, rule, ...rows].map(line).join('\n');
}
