import { type Diagnostic, type Span, START_OF_FILE, UserError } from '../../base/diagnostic';
import { enforceLimit } from '../../base/limits';
import { spanAfter } from '../c/lexer';
import { ALREADY_REPORTED, DiagnosticLog } from '../c/log';
import type { Parser } from '../c/parse/parser';
import { NameScope } from '../c/parse/scope';
import type { CExpression, Declarator, FunctionDefinition } from '../c/tree';
import type { Type } from '../c/types';
import type { ClassInfo, FunctionDeclaration, FunctionInstance, Template } from './entities';
import type { FunctionValue } from './function-values';
import { spreadPacks } from './packs';
import type { Tokens } from './tokens';

/** What a dialect of C++ says of itself. */
export interface CppOptions {
  /** Declarations in C++ that every source has. What they do is shown where they are called. */
  readonly library: Tokens;
  /** Marks a function that kernels may call. */
  readonly deviceWord: string;
  /** Whether a kernel's template uses this parameter as the size of its group. */
  isGroupSize(parameter: string, kernel: FunctionDeclaration): boolean;
}

const STEPS_TO_INSTANTIATE = 300;

export interface Isolated<Result> {
  /** Undefined if there was an error. */
  readonly result?: Result;
  readonly diagnostics: readonly Diagnostic[];
}

/** An error in another log explains nothing to the reader of this one, so no construct is dropped here in silence. */
class OwnLog extends DiagnosticLog {
  constructor(private readonly parser: Parser) {
    super(parser.log.source, parser.dialect);
  }

  override absorb(error: unknown): void {
    if (error === ALREADY_REPORTED && !this.failed) this.error('This cannot be read.', this.parser.peek().span);
    super.absorb(error);
  }
}

/** What is known of one file's C++, and the means to read kept tokens. The grammar is in the functions that take one. */
export class CppReader {
  /** Outside the file's own scope, so that the file may declare the library's names again. */
  readonly library = new NameScope();
  readonly global = new NameScope(this.library);
  readonly globals: Declarator[] = [];
  /** The file's, in order, other than methods. Host code is among them, unread. */
  readonly functions: FunctionDeclaration[] = [];
  readonly explicitInstantiations: FunctionDeclaration[] = [];
  /** The file's classes and class templates, in order. */
  readonly declaredClasses: (ClassInfo | Template)[] = [];
  readonly classes = new Map<Type, ClassInfo>();
  readonly enumerations = new Map<Type, { readonly name: string; readonly scope: NameScope }>();
  /** Such as `outer::inner::`. */
  readonly prefixes = new Map<NameScope, string>();
  /** The names of all functions outside classes, wherever they are declared. */
  readonly functionKeys = new Set<string>();
  /** The library's namespaces are read only when a name is first looked for in them. */
  readonly unread = new Map<NameScope, readonly (() => void)[]>();
  readonly functionValues = new Map<Type, FunctionValue>();
  readonly signatures = new Map<FunctionDeclaration, Map<string, Isolated<FunctionInstance>>>();
  readonly instances = new Map<FunctionDefinition, FunctionInstance>();
  /** For a call that gives a reference, the call alone. */
  readonly bareCalls = new Map<CExpression, CExpression>();
  /** Where the template argument that is being read begins. */
  argumentStart?: number;
  /** Whether a conversion of the source's own is being chosen, which may not lean on another. */
  isConverting = false;
  /** Whether host code is being read, which may call any function. */
  isOnHost = false;
  private steps = 0;
  private depth = 0;

  constructor(
    readonly parser: Parser,
    readonly options: CppOptions,
  ) {}

  spend(steps: number, span: Span): void {
    this.steps += steps;
    enforceLimit('templateSteps', this.steps, span);
  }

  /** Reads kept tokens in a scope of their own, and comes back. */
  within<Result>(tokens: Tokens, scope: NameScope, read: () => Result): Result {
    const { parser, argumentStart, isConverting } = this;
    const saved = { tokens: parser.tokens, position: parser.position, scope: parser.scope };
    const spread = spreadPacks(this, tokens, scope);
    const span = spanAfter(spread.at(-1)?.span ?? parser.peek().span);
    this.spend(spread.length + 1, tokens[0]?.span ?? span);
    spread.push({ kind: 'end', text: '', span, startsLine: true, afterSpace: true });
    Object.assign(parser, { tokens: spread, position: 0, scope });
    Object.assign(this, { argumentStart: undefined, isConverting: false });
    try {
      return read();
    } finally {
      Object.assign(parser, saved);
      Object.assign(this, { argumentStart, isConverting });
    }
  }

  /** Like `within`, where `read` must take every token. */
  whole<Result>(tokens: Tokens, scope: NameScope, read: () => Result, next = '`,`'): Result {
    return this.within(tokens, scope, () => {
      const result = read();
      if (!this.parser.finished) throw this.parser.unexpected(next);
      return result;
    });
  }

  /** Runs `read` with a log of its own. */
  isolated<Result>(read: () => Result): Isolated<Result> {
    const { parser } = this;
    const saved = { log: parser.log, unknownNames: parser.unknownNames, enclosing: parser.enclosing };
    const log = new OwnLog(parser);
    Object.assign(parser, { log, unknownNames: new Set() });
    try {
      const result = read();
      return { result: log.failed ? undefined : result, diagnostics: log.diagnostics };
    } catch (error) {
      log.absorb(error);
      return { diagnostics: log.diagnostics };
    } finally {
      Object.assign(parser, saved);
    }
  }

  /** Like `isolated`, for what kernels may not need: a host's array may well pass a limit. */
  leniently<Result>(read: () => Result): Isolated<Result> {
    try {
      return this.isolated(read);
    } catch (error) {
      if (!(error instanceof UserError) || this.depth > 0) throw error;
      return { diagnostics: [error.diagnostic] };
    }
  }

  /** Reads a template or a function for the first time, apart from the function that needs it. */
  instantiating<Result>(span: Span, read: () => Result): Isolated<Result> {
    try {
      enforceLimit('templateDepth', ++this.depth, span);
      this.spend(STEPS_TO_INSTANTIATE, span);
      return this.isolated(() => {
        this.parser.enclosing = undefined;
        return read();
      });
    } finally {
      this.depth--;
    }
  }

  /** Tells what was found in isolation, and gives up if any of it is an error. What has no place is put at `use`. */
  report(diagnostics: readonly Diagnostic[], use: Span): void {
    for (const diagnostic of diagnostics) {
      const { macro: _, ...span } = diagnostic.span.end === START_OF_FILE.end ? use : diagnostic.span;
      this.parser.log.add({ ...diagnostic, span });
    }
    if (diagnostics.some(({ severity }) => severity === 'error')) throw ALREADY_REPORTED;
  }

  open(namespace: NameScope): NameScope {
    const parts = this.unread.get(namespace) ?? [];
    this.unread.delete(namespace);
    for (const read of parts) read();
    return namespace;
  }

  prefixOf(scope: NameScope | undefined): string {
    return scope ? (this.prefixes.get(scope) ?? this.prefixOf(scope.outer)) : '';
  }
}
