/** An error stops only the kernels that need the code that it is in. */
import type { Diagnostic } from '../../base/diagnostic';
import type { RefusedKernel } from '../../ir/ir';
import { closeBraces } from './braces';
import { type FileItem, itemsOf, needsAmong } from './items';
import type { Token } from './lexer';
import { DiagnosticLog } from './log';
import type { TranslationUnit } from './tree';

export type TokenReader = (tokens: readonly Token[], log: DiagnosticLog) => TranslationUnit | undefined;

export interface Salvage {
  /** Missing if no kernel is left. */
  readonly unit?: TranslationUnit;
  readonly refused: readonly RefusedKernel[];
  readonly warnings: readonly Diagnostic[];
}

/** About a second's work. Past it, the file's errors stand as they are. */
const TOKENS_TO_SPEND = 400_000;

/** Reads each kernel with only what it needs, and then together those that have no error. */
export function salvage(tokens: readonly Token[], whole: DiagnosticLog, read: TokenReader): Salvage | undefined {
  const freshLog = (): DiagnosticLog => new DiagnosticLog(whole.source, whole.dialect);
  const written = new Set(tokens);
  const items = itemsOf(closeBraces(tokens, freshLog()), whole.dialect);
  const needs = needsAmong(items);
  let spent = 0;
  const readOnly = (kernels: readonly FileItem[]): { unit?: TranslationUnit; log: DiagnosticLog } => {
    const kept = needs(kernels).flatMap((item) => item.tokens.filter((token) => written.has(token)));
    const log = freshLog();
    spent += kept.length + items.length;
    return { unit: read([...kept, tokens[tokens.length - 1]], log), log };
  };

  const sound: FileItem[] = [];
  const refused: RefusedKernel[] = [];
  for (const kernel of items.filter(({ isKernel, names }) => isKernel && names.length > 0)) {
    if (spent > TOKENS_TO_SPEND) return undefined;
    const { errors } = readOnly([kernel]).log;
    const [{ text: name, span }] = kernel.names;
    if (errors.length === 0) sound.push(kernel);
    else if (!refused.some((other) => other.name === name)) refused.push({ name, span, errors });
  }
  if (sound.length === 0) return { refused, warnings: [] };
  const { unit, log } = readOnly(sound);
  if (log.failed) return undefined;
  const told = new Set(refused.flatMap(({ errors }) => errors.map(({ message }) => message)));
  const inRefused = needs(items.filter((item) => item.isKernel && !sound.includes(item))).filter(isInOnePlace);
  const unneeded = whole.errors
    .filter(({ span, message }) => !told.has(message) && !inRefused.some((item) => covers(item, span.start)))
    .map(
      (error): Diagnostic => ({
        ...error,
        severity: 'warning',
        notes: [{ message: 'No kernel needs this code, so it is left out.' }],
        subject: { kind: 'left-out' },
      }),
    );
  return { unit, refused, warnings: [...log.diagnostics, ...unneeded] };
}

function isInOnePlace({ tokens }: FileItem): boolean {
  return tokens[0].span.start !== tokens[tokens.length - 1].span.start;
}

function covers({ tokens }: FileItem, offset: number): boolean {
  return tokens[0].span.start <= offset && offset <= tokens[tokens.length - 1].span.end;
}
