import { type Diagnostic, type Span, UserError } from '../../base/diagnostic';
import { LONGEST_QUOTE, quote } from '../../base/quote';
import type { Dialect } from './dialect';

export type Detail = Pick<Diagnostic, 'notes' | 'suggestion' | 'subject'>;

const MOST_OF_A_SEVERITY = 20;

/** An error that abandons the construct being read. */
export class CompileError extends UserError {
  override readonly diagnostic: Diagnostic;

  constructor(message: string, span: Span, detail: Detail = {}) {
    super(message, span);
    this.diagnostic = { severity: 'error', span, message, ...detail };
  }
}

/** Abandons a construct in silence, because an earlier error already explains it. */
export const ALREADY_REPORTED = new Error('An earlier error explains this one.');

export function replacement(span: Span, text: string, title = `Change it to \`${text}\``): Detail {
  return span.macro ? {} : { suggestion: { title, edits: [{ start: span.start, end: span.end, text }] } };
}

export function insertion(at: number, text: string, title: string): Detail {
  return { suggestion: { title, edits: [{ start: at, end: at, text }] } };
}

/** Collects a compilation's diagnostics, without repeats. Every stage has it, and so learns the dialect from it. */
export class DiagnosticLog {
  readonly diagnostics: Diagnostic[] = [];
  private readonly counts = { error: 0, warning: 0 };

  constructor(
    readonly source: string,
    readonly dialect: Dialect,
  ) {}

  get failed(): boolean {
    return this.counts.error > 0;
  }

  get errors(): Diagnostic[] {
    return this.diagnostics.filter(({ severity }) => severity === 'error');
  }

  /** Nobody reads further errors, so there is no point in finding them. */
  get full(): boolean {
    return this.counts.error >= MOST_OF_A_SEVERITY;
  }

  error(message: string, span: Span, detail: Detail = {}): void {
    this.add({ severity: 'error', span, message, ...detail });
  }

  warn(message: string, span: Span, detail: Detail = {}): void {
    this.add({ severity: 'warning', span, message, ...detail });
  }

  add(diagnostic: Diagnostic): void {
    const { severity, span, message, notes = [] } = diagnostic;
    if (this.counts[severity] >= MOST_OF_A_SEVERITY) return;
    if (this.diagnostics.some((other) => other.message === message && other.span.start === span.start)) return;
    this.counts[severity]++;
    if (!span.macro) {
      this.diagnostics.push(diagnostic);
      return;
    }
    const { name, spelling } = span.macro;
    const origin = {
      message: `This comes from ${name.includes(':') ? '' : 'the macro '}${quote(name)}.`,
      span: spelling,
    };
    this.diagnostics.push({ ...diagnostic, notes: [...notes, origin] });
  }

  /** Records what a stage threw, so that it can go on. A passed limit, or a bug of ours, is thrown further. */
  absorb(error: unknown): void {
    if (error === ALREADY_REPORTED) return;
    if (!(error instanceof UserError) || error.diagnostic.subject?.kind === 'limit') throw error;
    this.add(error.diagnostic);
  }

  quote(span: Span): string {
    return quote(this.source.slice(span.start, Math.min(span.end, span.start + 8 * LONGEST_QUOTE)));
  }
}
