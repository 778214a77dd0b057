import type { Defines } from '../base/defines';
import { UserError } from '../base/diagnostic';
import { enforceLimit } from '../base/limits';
import type { Program } from '../ir/ir';
import { checkCallGraph } from './c/check/call-graph';
import { tokenize } from './c/lexer';
import { DiagnosticLog } from './c/log';
import { lowerKernels } from './c/lower/kernel';
import { translationUnit } from './c/parse/functions';
import { Parser } from './c/parse/parser';
import { preprocess } from './c/preprocessor';
import type { SourceText } from './language';
import { OWN_DIALECT } from './opencl/own-dialect';
import { languageIdOf } from './tell';

/** Compiles OpenCL that has nothing wrong with it, without the code that gets past errors. Undefined for any other text. */
export function compileSound(text: SourceText, defines: Defines): Program | undefined {
  const { source, headers } = text;
  if (languageIdOf(text) !== 'opencl') return undefined;
  try {
    enforceLimit('sourceSize', source.length);
    const log = new DiagnosticLog(source, OWN_DIALECT);
    const tokens = preprocess(tokenize(source), defines, log, headers);
    if (log.failed) return undefined;
    const parser = new Parser(tokens, log);
    const unit = translationUnit(parser);
    if (!log.failed) checkCallGraph(parser.calls, log);
    const program = log.failed ? undefined : lowerKernels(unit);
    return program?.refused.length === 0 ? program : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
