import type { Span } from '../../../base/diagnostic';
import { enforceLimit } from '../../../base/limits';
import { quote } from '../../../base/quote';
import type { FloatType } from '../../../base/scalar';
import type { CallGraph } from '../check/call-graph';
import type { Dialect } from '../dialect';
import { spanAfter, type Token } from '../lexer';
import { CompileError, type DiagnosticLog, insertion } from '../log';
import type { CExpression, FunctionDefinition } from '../tree';
import { operandsOf } from '../walk';
import type { GrammarExtension } from './extension';
import { type NameBinding, NameScope } from './scope';

/** The function whose body is being read. */
export interface Enclosing {
  readonly definition: FunctionDefinition;
  readonly scope: NameScope;
  readonly brokenResult: boolean;
  /** Inside `({ ... })`, which no jump may leave. */
  readonly inExpression?: boolean;
  loops: number;
  switches: number;
}

/** The place in the tokens, and what is in scope there. The grammar is in the functions that take one. */
export class Parser {
  readonly dialect: Dialect;
  scope = new NameScope();
  enclosing?: Enclosing;
  position = 0;
  extension?: GrammarExtension;
  readonly calls: CallGraph = new Map();
  /** Each is reported once. */
  unknownNames = new Set<string>();
  /** Variables whose blocks have ended. */
  readonly outOfScope = new Map<string, Span>();
  /** The type of `0.5`. */
  readonly bareFloat: FloatType;
  /** Whether an unqualified pointer may point anywhere. */
  readonly hasGenericPointers: boolean;
  readonly hasGoto: boolean;
  private depth = 0;
  private readonly heights = new Map<CExpression, number>();

  constructor(
    public tokens: readonly Token[],
    public log: DiagnosticLog,
  ) {
    this.dialect = log.dialect;
    this.bareFloat = this.dialect.rules.bareFloat(tokens);
    this.hasGenericPointers = this.dialect.rules.hasGenericPointers(tokens);
    this.hasGoto = tokens.some((token) => token.text === 'goto');
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.position + ahead, this.tokens.length - 1)];
  }

  get previous(): Token {
    return this.tokens[Math.max(this.position - 1, 0)];
  }

  get finished(): boolean {
    return this.peek().kind === 'end' || this.log.full;
  }

  at(text: string): boolean {
    return this.peek().text === text;
  }

  take(): Token {
    const token = this.peek();
    if (token.kind !== 'end') this.position++;
    return token;
  }

  accept(text: string): boolean {
    const found = this.at(text);
    if (found) this.position++;
    return found;
  }

  expect(text: string): Token {
    if (!this.at(text)) throw this.unexpected(quote(text));
    return this.take();
  }

  expectName(wanted = 'a name'): Token {
    if (this.peek().kind !== 'name') throw this.unexpected(wanted);
    return this.take();
  }

  /** A `;` that is missing at the end of a line is reported there, and reading goes on as if it were present. */
  expectSemicolon(): void {
    if (this.accept(';')) return;
    const last = this.spanFrom(this.previous);
    const use = this.previous.argument?.use ?? last;
    if (this.peek().span.line === last.line && !this.at('}') && !this.finished) throw this.unexpected('`;`');
    const { macro: _, ...end } = spanAfter(use);
    this.log.error(`Expected \`;\` after ${this.log.quote(use)}.`, end, insertion(end.start, ';', 'Add the `;`'));
  }

  unexpected(wanted: string): CompileError {
    const token = this.peek();
    const found = token.kind === 'end' ? 'the end of the file' : quote(token.text);
    if (
      /^[A-Z][A-Z\d_]+$/.test(token.text) &&
      !this.scope.find(token.text) &&
      !this.dialect.vocabulary.constantNames.includes(token.text)
    ) {
      const subject = { kind: 'unknown-name', name: token.text } as const;
      return new CompileError(
        `Expected ${wanted}, but found ${found}. Is it a macro that is not defined?`,
        token.span,
        { subject },
      );
    }
    const closes = /^`[)\]]`$/.test(wanted) && [';', '{'].includes(token.text) && !this.previous.argument;
    const detail = closes ? insertion(this.previous.span.end, wanted[1], `Add the ${wanted}`) : {};
    return new CompileError(`Expected ${wanted}, but found ${found}.`, token.span, detail);
  }

  /** From `first` to the last token taken. Unless both lie in one macro argument, it grows to cover the macro's use. */
  spanFrom(first: Token): Span {
    const last = this.previous;
    if (first === last) return first.span;
    const outer = (token: Token): Span => (token.span.macro || !token.argument ? token.span : token.argument.use);
    const [from, to] = first.argument === last.argument ? [first.span, last.span] : [outer(first), outer(last)];
    const { start, line, column } = to.start < from.start ? to : from;
    const span = { start, end: Math.max(from.end, to.end), line, column };
    const inner = last.text === ';' && !to.macro ? outer(this.peek(-2)) : to;
    if (!from.macro || !inner.macro || inner.start !== from.start) return span;
    const [head, tail] = [from.macro.spelling, inner.macro.spelling];
    const spelling = head && tail && head.start <= tail.start ? { ...head, end: tail.end } : (head ?? tail);
    return { ...span, macro: { name: from.macro.name, spelling } };
  }

  nested<Result>(parse: () => Result): Result {
    try {
      enforceLimit('nesting', ++this.depth, this.peek().span);
      return parse();
    } finally {
      this.depth--;
    }
  }

  /** A chain such as `a + b + c` deepens the tree without deepening the parser, and later stages recurse over it. */
  measured(expression: CExpression): CExpression {
    enforceLimit('expressionDepth', this.heightOf(expression), expression.span);
    return expression;
  }

  private heightOf(expression: CExpression): number {
    const operands = operandsOf(expression);
    if (operands.length === 0) return 0;
    const height =
      this.heights.get(expression) ?? 1 + operands.reduce((most, operand) => Math.max(most, this.heightOf(operand)), 0);
    this.heights.set(expression, height);
    return height;
  }

  scoped<Result>(parse: (scope: NameScope) => Result): Result {
    const outer = this.scope;
    const scope = new NameScope(outer);
    this.scope = scope;
    try {
      return parse(scope);
    } finally {
      this.scope = outer;
      for (const [name, { kind, span }] of scope.names) if (kind === 'variable') this.outOfScope.set(name, span);
    }
  }

  declare(name: string, meaning: NameBinding): void {
    const earlier = this.scope.names.get(name);
    if (earlier && earlier.kind !== 'broken' && (earlier.kind !== 'type' || meaning.kind !== 'type')) {
      this.log.error(`${quote(name)} is already declared, on line ${earlier.span.line}.`, meaning.span);
    }
    this.scope.names.set(name, meaning);
  }

  /** If `parse` fails, this records why, and skips from where it began to the first of `stops` outside brackets. */
  attempt<Result>(stops: readonly string[], parse: () => Result): Result | undefined {
    const start = this.position;
    try {
      return parse();
    } catch (error) {
      this.log.absorb(error);
      this.position = this.log.full ? this.tokens.length - 1 : start;
      this.skipTo(stops);
      return undefined;
    }
  }

  /** It also stops before a `;` or `}` that ends the statement or block around, however the brackets are matched. */
  skipTo(stops: readonly string[]): void {
    let brackets = 0;
    let braces = 0;
    for (; this.peek().kind !== 'end'; this.position++) {
      const { text } = this.peek();
      if (braces === 0 && (text === ';' || text === '}' || (brackets === 0 && stops.includes(text)))) return;
      if (text === '{' || text === '}') braces += text === '{' ? 1 : -1;
      else if (text === '(' || text === '[') brackets++;
      else if (text === ')' || text === ']') brackets = Math.max(brackets - 1, 0);
    }
  }
}
