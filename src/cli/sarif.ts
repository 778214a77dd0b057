/** Outcomes as a log in SARIF 2.1.0, which code hosts and editors show beside the source. */
import { existsSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { diffLines } from 'diff';
import { version } from '../../package.json';
import { type Diagnostic, type Span, START_OF_FILE, spanIn } from '../base/diagnostic';
import type { Experiment, Fix } from '../experiment/experiment';
import type { Finding, FindingKind } from '../findings/finding';
import type { Outcome } from '../library/outcome';
import { liesInSource } from './fix';

type RuleId = FindingKind | 'error' | 'condition' | 'advice';

const RULES: Readonly<Record<RuleId, readonly [level: string, description: string]>> = {
  race: ['error', 'Two accesses to one cell are not ordered, and at least one writes.'],
  uninitialized: ['error', 'A value that nobody wrote is used.'],
  'out-of-bounds': ['error', 'An access lies outside its array or buffer.'],
  'divergent-barrier': ['error', 'Only some of those who must meet at a barrier reach it.'],
  'wrong-result': ['error', 'The kernel does not compute what it should.'],
  error: ['error', 'The file cannot be read, compiled or launched.'],
  condition: ['note', 'The kernel is right only for some launches or inputs.'],
  advice: ['warning', 'Worth knowing, and no fault.'],
};

interface Remark {
  readonly span: Span;
  readonly message: string;
  readonly file?: string;
  readonly related?: readonly { readonly message: string; readonly span?: Span }[];
  readonly fix?: Fix;
}

export function sarifLog(results: readonly object[]): object {
  const rules = Object.entries(RULES).map(([id, [level, text]]) => ({
    id,
    shortDescription: { text },
    defaultConfiguration: { level },
  }));
  return {
    $schema: 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'Stridewise', version, rules } }, columnKind: 'utf16CodeUnits', results }],
  };
}

/** `experiment` is absent if the file could not be read. */
export function sarifResults(outcome: Outcome, experiment?: Experiment): object[] {
  const { source, hostFile, report, reference, stress, hostWarnings = [] } = outcome;

  function result(ruleId: RuleId, { span, message, file = outcome.file, related = [], fix }: Remark): object {
    const text = file === reference?.file ? reference.source : source;
    const place = (at: Span): object => ({
      artifactLocation: artifactOf(file),
      region: at.end === 0 ? { startLine: 1 } : regionOf(at, text),
    });
    const isEdit =
      fix && experiment?.source === source && fix.experiment.source !== source && liesInSource(fix, experiment);
    return {
      ruleId,
      level: RULES[ruleId][0],
      message: plain(fix && !isEdit ? `${message} Fix: ${fix.title}` : message),
      locations: [{ physicalLocation: place(span) }],
      relatedLocations: related.map((note, id) => ({
        id,
        physicalLocation: place(note.span ?? span),
        message: plain(note.message),
      })),
      fixes: isEdit ? [sarifFix(file, source, fix)] : undefined,
    };
  }
  const ofError = (error: Diagnostic & { fix?: Fix }, file?: string): object =>
    result('error', { ...error, related: error.notes, file });
  const ofFinding = (finding: Finding & { fix?: Fix }, prefix = ''): object =>
    result(finding.kind, { ...finding, message: `${prefix}${finding.title} ${finding.explanation}` });

  return [
    ...hostWarnings.map((message) => result('advice', { span: START_OF_FILE, message, file: hostFile })),
    ...report.errors.map((error) =>
      ofError(
        error,
        error.subject?.kind === 'host' && error.span.end === 0 && existsSync(hostFile) ? hostFile : undefined,
      ),
    ),
    ...(report.reference?.errors ?? []).map((error) => ofError(error, reference?.file)),
    ...report.findings.map((finding) => ofFinding(finding)),
    ...(stress?.failure ? [ofFinding(stress.failure.finding, `With ${stress.failure.description}: `)] : []),
    ...(report.conditions ?? []).map((condition) => result('condition', condition)),
    ...report.advice.map((advice) => result('advice', advice)),
  ];
}

/** In SARIF's plain text, brackets make a link and braces a placeholder. */
function plain(text: string): object {
  return { text: text.replace(/\](?=\()/g, '\\]').replace(/[{}]/g, '$&$&') };
}

/** Relative where it can be, as a code host wants. */
function artifactOf(file: string): object {
  const path = relative('.', file);
  const isOutside = path.split(sep)[0] === '..' || isAbsolute(path);
  return { uri: isOutside ? pathToFileURL(file).href : path.split(sep).map(encodeURIComponent).join('/') };
}

function regionOf({ start, end, line, column }: Span, source: string): object {
  const lines = source.slice(start, end).split(/\r\n?|\n/);
  const endColumn = (lines.length > 1 ? 1 : column) + lines[lines.length - 1].length;
  return { startLine: line, startColumn: column, endLine: line + lines.length - 1, endColumn };
}

function sarifFix(file: string, source: string, { title, experiment }: Fix): object {
  const edits: { start: number; end: number; text: string }[] = [];
  let at = 0;
  for (const { added, removed, value } of diffLines(source, experiment.source)) {
    if ((added || removed) && edits.at(-1)?.end !== at) edits.push({ start: at, end: at, text: '' });
    if (!added) at += value.length;
    if (added) edits[edits.length - 1].text += value;
    if (removed) edits[edits.length - 1].end = at;
  }
  const replacements = edits.map(({ start, end, text }) => ({
    deletedRegion: regionOf(spanIn(source, start, end), source),
    insertedContent: { text },
  }));
  return { description: plain(title), artifactChanges: [{ artifactLocation: artifactOf(file), replacements }] };
}
