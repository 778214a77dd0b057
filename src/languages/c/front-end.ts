import type { Defines } from '../../base/defines';
import { type Diagnostic, START_OF_FILE, UserError } from '../../base/diagnostic';
import { enforceLimit } from '../../base/limits';
import { quote } from '../../base/quote';
import { closeBraces } from './braces';
import { checkCallGraph } from './check/call-graph';
import type { Dialect } from './dialect';
import { type Token, tokenize } from './lexer';
import { DiagnosticLog } from './log';
import { translationUnit } from './parse/functions';
import { Parser } from './parse/parser';
import { preprocess } from './preprocessor';
import { joinPlaceholders, reportPlaceholders, reportStrays } from './strays';
import type { TranslationUnit } from './tree';

export interface SourceAnalysis {
  /** Missing if there is an error, unless the only one is that there is no kernel. */
  readonly unit?: TranslationUnit;
  /** In the order of the source. */
  readonly diagnostics: Diagnostic[];
  /** After preprocessing. */
  readonly tokens: readonly Token[];
}

export function analyseSource(dialect: Dialect, source: string, defines: Defines = {}): SourceAnalysis {
  const log = new DiagnosticLog(source, dialect);
  let tokens: readonly Token[] = [];
  let unit: TranslationUnit | undefined;
  try {
    enforceLimit('sourceSize', source.length);
    tokens = preprocess(joinPlaceholders(dialect, tokenize(source), source), defines, log);
    reportStrays(tokens, log);
    // Parsing after one of these errors would only bury it under its consequences.
    const readable = !log.failed;
    reportPlaceholders(tokens, log);
    if (readable) unit = parse(tokens, log);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    log.add(error.diagnostic);
  }
  return { unit, tokens, diagnostics: log.diagnostics.toSorted((a, b) => a.span.start - b.span.start) };
}

function parse(tokens: readonly Token[], log: DiagnosticLog): TranslationUnit | undefined {
  const parser = new Parser(closeBraces(tokens, log), log);
  const unit = translationUnit(parser);
  if (!log.failed) checkCallGraph(parser.calls, log);
  if (log.failed) return undefined;
  if (!unit.functions.some(({ isKernel }) => isKernel)) reportNoKernel(unit, log);
  return unit;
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
