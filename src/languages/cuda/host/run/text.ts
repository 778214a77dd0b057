import type { Span, TextEdit } from '../../../../base/diagnostic';

/** Edits of host code. Each is only a proposal, which is tried before it is offered. */
export class HostText {
  constructor(private readonly source: string) {}

  of({ start, end }: Span): string {
    return this.source.slice(start, end);
  }

  /** Its text, fit to stand beside `*` or `/`. */
  operand(span: Span): string {
    const text = this.of(span);
    return /^[\w.:]*(?:\([^()]*\))?$/.test(text) ? text : `(${text})`;
  }

  /** The operation at an operator in a macro's body, and its operands, if those are plain words. */
  around(operator: Span): [Span, string, string] {
    const before = /(\w*)\s*$/.exec(this.source.slice(Math.max(0, operator.start - 80), operator.start)) ?? ['', ''];
    const after = /^\s*(\w*)/.exec(this.source.slice(operator.end)) ?? ['', ''];
    return [
      { ...operator, start: operator.start - before[0].length, end: operator.end + after[0].length },
      before[1],
      after[1],
    ];
  }

  /** The types of the `extern __shared__` arrays, as they are written. */
  get dynamicSharedTypes(): string[] {
    return Array.from(
      this.source.matchAll(/extern\s+(?:volatile\s+)?__shared__\s+(?:volatile\s+)?([^;[]{1,80}?)\s*\w+\s*\[/g),
      ([, type]) => type,
    );
  }

  replace({ start, end }: Span, text: string): TextEdit[] {
    return [{ start, end, text }];
  }

  /** Adds a statement on a line of its own. */
  before({ start }: Span, statement: string): TextEdit[] {
    const at = this.source.lastIndexOf('\n', start) + 1;
    return [{ start: at, end: at, text: `${this.indentAt(start)}${statement}\n` }];
  }

  after({ start, end }: Span, statement: string): TextEdit[] | undefined {
    const at = this.source.indexOf('\n', end) + 1;
    return at > 0 ? [{ start: at, end: at, text: `${this.indentAt(start)}${statement}\n` }] : undefined;
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.source.slice(this.source.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }
}
