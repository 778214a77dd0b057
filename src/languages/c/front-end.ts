import type { Defines, Headers } from '../../base/defines';
import { type Diagnostic, START_OF_FILE, UserError } from '../../base/diagnostic';
import { enforceLimit } from '../../base/limits';
import { quote } from '../../base/quote';
import type { RefusedKernel } from '../../ir/ir';
import { closeBraces } from './braces';
import { checkCallGraph } from './check/call-graph';
import type { Dialect, FileReading } from './dialect';
import { type Token, tokenize } from './lexer';
import { DiagnosticLog } from './log';
import { translationUnit } from './parse/functions';
import { Parser } from './parse/parser';
import { joinPlaceholders, reportPlaceholders } from './placeholders';
import { preprocess } from './preprocessor';
import { type Salvage, salvage } from './salvage';
import { reportStrays } from './strays';
import type { TranslationUnit } from './tree';

export interface SourceAnalysis {
  /** Missing if there is an error, unless the only one is that there is no kernel. It lacks those that are refused. */
  readonly unit?: TranslationUnit;
  /** Their errors are among the diagnostics only if no kernel is left. */
  readonly refused: readonly RefusedKernel[];
  /** In the order of the source. */
  readonly diagnostics: Diagnostic[];
  /** After preprocessing. */
  readonly tokens: readonly Token[];
}

export function analyseSource(
  dialect: Dialect,
  source: string,
  defines: Defines = {},
  headers?: Headers,
  asked: readonly string[] = [],
): SourceAnalysis {
  const log = new DiagnosticLog(source, dialect);
  let tokens: readonly Token[] = [];
  let unit: TranslationUnit | undefined;
  let saved: Salvage | undefined;
  let own: FileReading | undefined;
  try {
    enforceLimit('sourceSize', source.length);
    tokens = preprocess(joinPlaceholders(dialect, tokenize(source), source, defines), defines, log, headers);
    const isPreprocessed = !log.failed;
    const earlier = [...log.diagnostics];
    own = isPreprocessed ? dialect.read?.(tokens, log, asked) : undefined;
    unit = dialect.read ? own?.unit : read(tokens, log);
    if (unit && !unit.functions.some(({ isKernel }) => isKernel)) reportNoKernel(unit, log);
    if (!unit && isPreprocessed && !own) saved = salvage(tokens, log, read);
    if (saved?.unit) return analysisOf(saved.unit, saved.refused, tokens, [...earlier, ...saved.warnings]);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    log.add(error.diagnostic);
  }
  return analysisOf(unit, (own ?? saved)?.refused ?? [], tokens, log.diagnostics);
}

function analysisOf(
  unit: TranslationUnit | undefined,
  refused: readonly RefusedKernel[],
  tokens: readonly Token[],
  diagnostics: readonly Diagnostic[],
): SourceAnalysis {
  const notes = diagnostics
    .filter(({ subject }) => subject?.kind === 'missing-header')
    .slice(-1)
    .map(({ span }) => ({ message: 'It may come from a file that is included, and is not here.', span }));
  const noted = (each: Diagnostic): Diagnostic =>
    notes.length > 0 && each.subject && 'name' in each.subject
      ? { ...each, notes: [...(each.notes ?? []), ...notes] }
      : each;
  return {
    unit,
    tokens,
    refused: refused.map((kernel) => ({ ...kernel, errors: kernel.errors.map(noted) })),
    diagnostics: diagnostics.map(noted).sort((a, b) => a.span.start - b.span.start),
  };
}

function read(tokens: readonly Token[], log: DiagnosticLog): TranslationUnit | undefined {
  reportStrays(tokens, log);
  // Parsing after one of these errors would only bury it under its consequences.
  const readable = !log.failed;
  reportPlaceholders(tokens, log);
  return readable ? parse(tokens, log) : undefined;
}

function parse(tokens: readonly Token[], log: DiagnosticLog): TranslationUnit | undefined {
  const parser = new Parser(closeBraces(tokens, log), log);
  const unit = translationUnit(parser);
  if (!log.failed) checkCallGraph(parser.calls, log);
  return log.failed ? undefined : unit;
}

function reportNoKernel({ functions }: TranslationUnit, log: DiagnosticLog): void {
  const helper = functions.at(-1);
  const reason = helper ? `${quote(helper.name)} is only a helper, as it is not marked` : 'write a function marked';
  log.error(
    `There is no kernel to run: ${reason} \`${log.dialect.vocabulary.kernelWords[0]}\`.`,
    helper?.span ?? START_OF_FILE,
    {
      subject: { kind: 'no-kernel' },
    },
  );
}
