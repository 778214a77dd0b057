import type { Defines } from '../../../base/defines';
import type { TextEdit } from '../../../base/diagnostic';
import type { CStatement } from '../tree';
import { insert, type Range, replace, type SourceCode } from './code';

/** Lines of code, indented relative to the first. */
export type Lines = readonly string[];

/** What it takes to spell a repair. */
export interface Workbench {
  readonly code: SourceCode;
  readonly typist: Typist;
  /** The host's. */
  readonly defines: Defines;
}

/** Writes new code as the user would: with their indentation, braces, spacing and line endings. */
export class Typist {
  readonly newline: string;
  private readonly code: SourceCode;
  private readonly unit: string;
  private readonly braceOnOwnLine: boolean;
  private readonly spaceAfterKeyword: boolean;

  constructor(code: SourceCode) {
    const { source } = code;
    const count = (pattern: RegExp): number => source.match(pattern)?.length ?? 0;
    this.code = code;
    this.newline = /\r\n?|\n/.exec(source)?.[0] ?? '\n';
    this.unit = this.indentUnit();
    this.braceOnOwnLine = count(/^[ \t]+\{\s*$/gm) > count(/^[ \t]+\S.*\{\s*$/gm);
    this.spaceAfterKeyword = count(/\b(if|for|while) \(/g) >= count(/\b(if|for|while)\(/g);
  }

  head(keyword: 'if' | 'for', clause: string): string {
    return `${keyword}${this.spaceAfterKeyword ? ' ' : ''}(${clause})`;
  }

  indent(lines: Lines): Lines {
    return lines.map((line) => line && this.unit + line);
  }

  braced(head: string, body: Lines): Lines {
    return [...(this.braceOnOwnLine ? [head, '{'] : [`${head} {`]), ...this.indent(body), '}'];
  }

  /** Braces are left out around one simple statement. */
  guarded(condition: string, body: Lines): Lines {
    const head = this.head('if', condition);
    return body.length === 1 && !/^(if|for|while)\b/.test(body[0])
      ? [head, ...this.indent(body)]
      : this.braced(head, body);
  }

  /** Puts a statement under a condition, which joins that of an `if` that the statement already has to itself. */
  guard(statement: CStatement, condition: string): TextEdit {
    const parent = this.code.parentOf(statement);
    if (parent?.kind !== 'if' || parent.whenFalse)
      return this.rewrite(statement, this.guarded(condition, this.linesOf(statement.span)));
    const outer = this.code.text(parent.condition.span);
    return replace(parent.condition.span, `${outer.includes('||') ? `(${outer})` : outer} && ${condition}`);
  }

  /** The user's own lines, ready to be placed at another depth. */
  linesOf(range: Range, text = this.code.text(range)): Lines {
    const margin = this.marginAt(range.start);
    return text
      .split(/\r\n?|\n/)
      .map((line, i) => (i > 0 && line.startsWith(margin) ? line.slice(margin.length) : line).trimEnd());
  }

  /** Replaces a statement with any number of them, adding braces where it was the lone body of another. */
  rewrite(statement: CStatement, lines: Lines, count: 'one' | 'several' = 'several'): TextEdit {
    const { span } = statement;
    const parent = this.code.parentOf(statement);
    if (count === 'one' || !parent || parent.kind === 'block' || parent.kind === 'switch')
      return replace(span, this.joined(lines, span.start));
    const head = this.code.source.slice(0, span.start).trimEnd().length;
    const afterComment = this.code.source.slice(this.lineStart(head), head).includes('//');
    const block = afterComment ? ['', '{', ...this.indent(lines), '}'] : this.braced('', lines);
    return replace({ start: head, end: span.end }, this.joined(block, parent.span.start));
  }

  before(statement: CStatement, lines: Lines): TextEdit {
    if (this.code.parentOf(statement)?.kind !== 'block')
      return this.rewrite(statement, [...lines, ...this.linesOf(statement.span)]);
    return insert(
      statement.span.start,
      this.joined([...lines, ''], statement.span.start) + this.marginAt(statement.span.start),
    );
  }

  after(statement: CStatement, lines: Lines): TextEdit {
    if (this.code.parentOf(statement)?.kind !== 'block')
      return this.rewrite(statement, [...this.linesOf(statement.span), ...lines]);
    return insert(this.endWithComment(statement.span), this.joined(['', ...lines], statement.span.start));
  }

  /** Takes the statement's lines away with it, if it has them to itself. */
  remove({ start, end }: Range): TextEdit {
    const { source } = this.code;
    const ending = /^[ \t]*(\r\n?|\n)/.exec(source.slice(end));
    const alone = ending && source.slice(this.lineStart(start), start).trim() === '';
    return replace(alone ? { start: this.lineStart(start), end: end + ending[0].length } : { start, end }, '');
  }

  /** Where a function begins, counting the line comments above it. */
  startWithComment(start: number): number {
    let at = this.lineStart(start);
    while (at > 0) {
      const above = this.lineStart(at - this.newline.length);
      if (above >= at || !this.code.source.startsWith('//', above)) break;
      at = above;
    }
    return at;
  }

  /** Where a statement ends, counting a comment on the rest of its line. */
  endWithComment({ end }: Range): number {
    return (
      end +
      (/^[ \t]*(\/\/.*|\/\*.*\*\/[ \t]*$)/m.exec(this.code.source.slice(end).split(/\r|\n/, 1)[0])?.[0].length ?? 0)
    );
  }

  /** Joins lines that begin at `at`, in the middle of a line that is already indented. */
  joined(lines: Lines, at: number): string {
    const margin = this.marginAt(at);
    return lines.map((line, i) => (i > 0 && line ? margin + line : line)).join(this.newline);
  }

  private lineStart(at: number): number {
    const { source } = this.code;
    return Math.max(source.lastIndexOf('\n', at - 1), source.lastIndexOf('\r', at - 1)) + 1;
  }

  private marginAt(at: number): string {
    return /^[ \t]*/.exec(this.code.source.slice(this.lineStart(at), at))?.[0] ?? '';
  }

  /** The smallest step by which the user indents a block's first statement. */
  private indentUnit(): string {
    const steps = this.code.allStatements().flatMap((statement) => {
      const first = statement.kind === 'block' ? statement.body[0] : undefined;
      const step = first && this.marginAt(first.span.start).slice(this.marginAt(statement.span.end - 1).length);
      return step || [];
    });
    return steps.toSorted((a, b) => a.length - b.length)[0] ?? '    ';
  }
}
