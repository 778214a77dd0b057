import { commonEnds } from '../base/common-ends';
import type { Diagnostic, Span } from '../base/diagnostic';
import { formatCell } from '../base/narrow-float';
import type { Fix } from '../experiment/experiment';
import type { Finding } from '../findings/finding';
import { DEFAULT_TERMS } from '../languages/default-terms';
import { formatDefines } from '../launch/build-options';
import { cellsOf, type Outcome, type SourceFile } from '../library/outcome';
import type { CheckResult } from '../meaning/check';
import { codeLinesOf } from '../paste/code-lines';
import type { GpuOutcome, Report } from '../report/report';
import { describeSmall } from '../report/report';
import type { BufferContents } from '../simulator/simulate';
import type { StressOutcome } from '../verdict/stress/stress';
import type { KernelVerdict } from '../verdict/verdict';
import { harmless } from './terminal';

const CELLS_SHOWN = 16;
const CHANGED_LINES_SHOWN = 16;
/** How much of a long line is quoted, on each side of the caret. */
const REACH = 120;

export function textReport(outcome: Outcome): string {
  const { file, report, stress } = outcome;
  const fixes = [...report.errors.flatMap(({ fix }) => fix ?? []), ...report.rescues];
  const offers = new Set(fixes.map((fix) => formatOffer(outcome, fix)));
  return [
    ...(outcome.hostWarnings ?? []).map((message) => `${outcome.hostFile}: warning: ${message}`),
    ...readingNotes(outcome).map((note) => `${file}: note: ${note}`),
    ...report.errors.map((error) => formatDiagnostic(outcome, error)),
    ...(report.reference?.errors ?? []).map((error) => formatDiagnostic(outcome.reference ?? outcome, error)),
    ...[...offers].map((offer) => `${file}: note: ${offer}`),
    ...report.findings.map((finding) => formatFinding(outcome, finding)),
    ...(report.conditions ?? []).flatMap(({ span, message, fix }) => [
      located(outcome, span, 'condition', message),
      ...(fix ? [`  To lift it: ${fix.title}`] : []),
    ]),
    ...report.advice.map(({ span, message }) => located(outcome, span, 'warning', message)),
    ...(report.errors.length === 0 ? summary(file, report) : []),
    ...(stress ? [formatStress(outcome, stress)] : []),
  ].join('\n');
}

/** What was done to the paste before it could run. */
function readingNotes({ source, report: { leftOut = [], assumed = [], completion } }: Outcome): string[] {
  return [
    ...(leftOut.length > 0 ? [`The code is taken from ${codeLinesOf(source, leftOut)}.`] : []),
    ...(completion
      ? [`There is no kernel, so this was done first: ${completion.title}. \`--json\` has that source.`]
      : []),
    ...assumed.map(
      ({ name, written, value, meaning }) =>
        `\`${written}\` is assumed to be ${value ? `\`${value}\`` : 'nothing'}${meaning ? `, ${meaning}` : ''}. Set it with \`${formatDefines({ [name]: value })}\`.`,
    ),
  ];
}

function formatOffer({ source }: SourceFile, { title, experiment }: Fix): string {
  return experiment.source === source && experiment.defines
    ? `${title}: run it with \`${formatDefines(experiment.defines)}\`.`
    : `The page offers this fix: ${title}`;
}

export function formatDiagnostic(at: SourceFile, { severity, span, message, notes = [], subject }: Diagnostic): string {
  const hasPlace = span.end > 0;
  if (!hasPlace) return `${subject?.kind === 'host' ? at.hostFile : at.file}: ${severity}: ${message}`;
  return [
    located(at, span, severity, message),
    ...notes.map((note) => (note.span ? located(at, note.span, 'note', note.message) : `  ${note.message}`)),
  ].join('\n');
}

function formatFinding(at: SourceFile, finding: Finding & { fix?: Fix }): string {
  const { kind, span, title, explanation, related, fix } = finding;
  return [
    located(at, span, 'error', `${title} [${kind}]`),
    `  ${explanation}`,
    ...(fix ? [`  Fix: ${fix.title}`, ...changedLines(at.source, fix.experiment.source)] : []),
    ...related.map((note) => located(at, note.span, 'note', note.message)),
  ].join('\n');
}

/** The stretch between the first and last lines that differ, before and after. A long one is left to `--json`. */
function changedLines(source: string, mended: string): string[] {
  const [before, after] = [source, mended].map((text) => text.split(/\r\n?|\n/));
  const { head, tail } = commonEnds(before, after);
  const marked = (lines: string[], mark: string): string[] =>
    lines.slice(head, lines.length - tail).map((line, at) => `${String(head + at + 1).padStart(5)} ${mark} ${line}`);
  const lines = [...marked(before, '-'), ...marked(after, '+')];
  const isShort = lines.length <= CHANGED_LINES_SHOWN && lines.every(({ length }) => length <= 2 * REACH);
  return isShort ? lines : ['  `--json` has the whole mended kernel.'];
}

/** A message, then the line that it is about, underlined. */
function located({ file, source }: SourceFile, span: Span, severity: string, message: string): string {
  const heading = `${file}:${span.line}:${span.column}: ${severity}: ${message}`;
  const before = source.slice(Math.max(span.start - span.column + 1, span.start - REACH), span.start);
  const [after] = source.slice(span.start, span.start + REACH).split(/[\r\n]/);
  const underlined = harmless(after.slice(0, span.end - span.start)).length;
  const gutter = String(span.line).padStart(5);
  const underline = `${harmless(before).replace(/[^\t]/gu, ' ')}^${'~'.repeat(Math.max(0, underlined - 1))}`;
  return `${heading}\n${gutter} | ${before}${after}\n${' '.repeat(gutter.length)} | ${underline}`;
}

function summary(
  file: string,
  {
    findings,
    engine,
    host,
    terms = DEFAULT_TERMS,
    sizing,
    buffers,
    printed,
    check,
    kernels = [],
    small,
    reference,
    gpu,
  }: Report,
): string[] {
  const count = `${findings.length || 'no'} finding${findings.length === 1 ? '' : 's'}`;
  const launches = (host?.launches ?? []).map(
    ({ kernel, global, local }) =>
      `${kernel}: ${global.join('×')} ${terms.workItem}${String(global) === '1' ? '' : 's'} in ${terms.group}s of ${local.join('×')}`,
  );
  const details = [
    ...new Set(launches.map((launch) => (sizing?.inferred ? `${launch} (inferred)` : launch))),
    ...(small ? [describeSmall(small)] : []),
    ...buffers.map(formatBuffer),
    ...(check ? [formatCheck(check)] : []),
    ...(reference?.inputsTried ? [formatReference(reference)] : []),
    ...(gpu ? [formatGpu(gpu)] : []),
  ];
  return [
    `${file}: ran on the ${engine === 'gpu' ? 'GPU' : 'simulator'}, ${count}`,
    ...[...details, ...kernels.flatMap(formatVerdict)].map((line) => `  ${line}`),
    ...(printed ? [printed.replace(/\n$/, '')] : []),
  ];
}

function formatVerdict({ name, verdict, computes, reason }: KernelVerdict): string[] {
  const invitation = verdict === 'unchecked' ? ' `--reference` can check it.' : '';
  return [`${name} is ${verdict}.${reason ? ` ${reason}` : ''}${invitation}`, ...(computes ? [`  ${computes}`] : [])];
}

function formatBuffer(buffer: BufferContents): string {
  const { name, type, length } = buffer;
  const cells = cellsOf(buffer, CELLS_SHOWN).map((cell) => (cell === undefined ? '?' : formatCell(cell, buffer)));
  return `${buffer.narrow ?? type} ${name}[${length}] = ${[...cells, ...(length > CELLS_SHOWN ? ['…'] : [])].join(', ')}`;
}

function formatCheck({ operation, got, exact, outcome }: CheckResult): string {
  if (outcome === 'exact') return `${operation} = ${got}, which is exact`;
  return `${operation} = ${got}, ${outcome === 'rounding' ? 'within rounding of' : 'but should be'} ${exact}`;
}

function formatReference({ inputsTried, differingCell }: NonNullable<Report['reference']>): string {
  if (differingCell) return `${differingCell.buffer} is not what you expect`;
  return `gives what you expect on ${inputsTried} input${inputsTried === 1 ? '' : 's'}`;
}

function formatGpu(gpu: GpuOutcome): string {
  if (!gpu.ran) return `The GPU did not run it. ${gpu.reason}`;
  const agreement = {
    same: 'agrees with the simulator',
    rounding: 'differs from the simulator only by rounding',
    order: 'differs from the simulator only by the order of atomics',
    differs: 'differs from the simulator',
  }[gpu.agreement];
  const luck = gpu.lucky ? 'The kernel races, so its right answer was luck.' : undefined;
  return [`${gpu.adapter} ${agreement}.`, gpu.difference, luck, gpu.caveat].filter(Boolean).join(' ');
}

function formatStress(at: SourceFile, { runs, tried, failure }: StressOutcome): string {
  if (failure) return `${at.file}: it breaks with ${failure.description}\n${formatFinding(at, failure.finding)}`;
  return [`${at.file}: it did not break in ${runs} runs`, ...tried.map((phrase) => `  ${phrase}`)].join('\n');
}
