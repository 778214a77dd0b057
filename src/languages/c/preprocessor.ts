import type { Defines, Headers } from '../../base/defines';
import { type Span, START_OF_FILE } from '../../base/diagnostic';
import { enforceLimit } from '../../base/limits';
import { quote } from '../../base/quote';
import { evaluateCondition } from './condition';
import { HeaderFiles } from './headers';
import { type Token, tokenize } from './lexer';
import { CompileError, type DiagnosticLog } from './log';
import { Expander, Macros, parseMacro, spell } from './macros';
import { didYouMean } from './spelling';

const PREDEFINED: Defines = {
  '_Pragma(text)': '',
  '__builtin_expect(value, likely)': '(value)',
};
const IGNORED = ['pragma', 'line', 'ident'];
const DIRECTIVES = ['define', 'undef', 'if', 'ifdef', 'ifndef', 'elif', 'else', 'endif', 'error', 'pragma'];

interface Conditional {
  readonly opening: Span;
  /** `waiting` for a branch that holds, `reading` one, or `done` with all. */
  state: 'waiting' | 'reading' | 'done';
  sawElse: boolean;
  /** The first macro that its tests found missing, which an `#error` inside is probably asking for. */
  missing?: string;
}

/** Obeys directives and expands macros. The result ends with the `end` token. */
export function preprocess(
  tokens: readonly Token[],
  defines: Defines,
  log: DiagnosticLog,
  headers: Headers = {},
): Token[] {
  return new Preprocessor(tokens, log, new HeaderFiles(headers)).run({
    ...PREDEFINED,
    ...log.dialect.vocabulary.macros,
    ...defines,
  });
}

class Preprocessor {
  private readonly macros = new Macros();
  private readonly undefinedByUser = new Set<string>();
  private readonly conditionals: Conditional[] = [];
  private at = 0;

  constructor(
    private tokens: readonly Token[],
    private readonly log: DiagnosticLog,
    private readonly headers: HeaderFiles,
  ) {}

  run(defines: Defines): Token[] {
    const lines = Object.entries(defines).map(([name, value]) => `${name} ${value}`);
    enforceLimit('sourceSize', lines.join('').length);
    for (const line of lines) this.defineForHost(line);
    const result = new Expander(this.macros, () => this.nextOfText()).all();
    for (const { opening } of this.conditionals) {
      this.log.error(`This ${this.log.quote(opening)} is never closed with \`#endif\`.`, opening);
    }
    result.push(this.tokens[this.at]);
    return result;
  }

  private defineForHost(line: string): void {
    try {
      const macro = parseMacro(tokenize(line).slice(0, -1), START_OF_FILE, false);
      this.macros.byName.set(macro.name.text, macro);
    } catch (error) {
      const reason = (error as Error).message;
      const subject = { kind: 'host', field: 'defines' } as const;
      this.log.error(`The host's define ${quote(line)} cannot be used. ${reason}`, START_OF_FILE, { subject });
    }
  }

  private get reading(): boolean {
    return (this.conditionals.at(-1)?.state ?? 'reading') === 'reading';
  }

  /** The next token that is neither part of a directive nor skipped by one. */
  private nextOfText(): Token | undefined {
    while (this.tokens[this.at].kind !== 'end') {
      const token = this.tokens[this.at++];
      if (token.text === '#' && token.startsLine) this.readDirective(token);
      else if (this.reading) return token;
    }
    return undefined;
  }

  private readDirective(hash: Token): void {
    const start = this.at;
    while (!this.tokens[this.at].startsLine) this.at++;
    const [name, ...rest] = this.tokens.slice(start, this.at);
    if (!name) return;
    const span = { ...hash.span, end: name.span.end };
    try {
      if (/^(?:if(?:n?def)?|elif|else|endif)$/.test(name.text)) this.branch(name.text, rest, span);
      else if (this.reading) this.obey(name, rest, span);
    } catch (error) {
      this.log.absorb(error);
    }
  }

  private branch(name: string, rest: readonly Token[], span: Span): void {
    if (name.startsWith('if')) {
      this.conditionals.push({ opening: span, state: this.reading ? 'waiting' : 'done', sawElse: false });
    }
    const open = this.conditionals.at(-1);
    if (!open) throw new CompileError(`This \`#${name}\` has no \`#if\` before it.`, span);
    if (name === 'endif') {
      this.conditionals.pop();
      return;
    }
    if (open.sawElse) throw new CompileError(`\`#${name}\` cannot follow \`#else\`.`, span);
    open.sawElse = name === 'else';
    if (open.state !== 'waiting') open.state = 'done';
    else if (name === 'else' || this.holds(name, rest, span, open)) open.state = 'reading';
  }

  private holds(name: string, rest: readonly Token[], span: Span, conditional: Conditional): boolean {
    const isDefined = (token: Token | undefined, asker: string): boolean => {
      if (token?.kind !== 'name') throw new CompileError(`\`${asker}\` needs the name of a macro.`, span);
      const found = this.isDefined(token.text);
      if (!found) conditional.missing ??= token.text;
      return found;
    };
    if (name.endsWith('def')) return isDefined(rest[0], `#${name}`) === (name === 'ifdef');

    const expander = Expander.over(this.macros, rest);
    const tokens: Token[] = [];
    for (let token = expander.next(); token; token = expander.next()) {
      if (token.text === 'defined') {
        const next = expander.nextUnexpanded();
        const found = isDefined(next?.text === '(' ? expander.nextUnexpanded() : next, 'defined');
        if (next?.text === '(' && expander.nextUnexpanded()?.text !== ')') {
          throw new CompileError('Expected `)` after the name in `defined`.', token.span);
        }
        tokens.push({ ...token, kind: 'number', text: found ? '1' : '0' });
      } else {
        if (token.kind === 'name') isDefined(token, '#if');
        tokens.push(token);
      }
    }
    return evaluateCondition(tokens, span, this.log);
  }

  private isDefined(name: string): boolean {
    if (this.macros.byName.has(name)) return true;
    return !this.undefinedByUser.has(name) && this.log.dialect.vocabulary.constant(name, 'float') !== undefined;
  }

  private obey(name: Token, rest: readonly Token[], span: Span): void {
    const line = { ...span, end: (rest.at(-1) ?? name).span.end };
    switch (name.text) {
      case 'define':
        this.define(rest, span);
        break;
      case 'undef':
        if (rest[0]?.kind !== 'name') throw new CompileError('`#undef` needs the name of a macro.', span);
        this.macros.byName.delete(rest[0].text);
        this.undefinedByUser.add(rest[0].text);
        break;
      case 'include':
        this.include(rest, line);
        break;
      case 'error': {
        const missing = this.conditionals.at(-1)?.missing;
        const subject = missing === undefined ? undefined : ({ kind: 'unknown-name', name: missing } as const);
        throw new CompileError(`\`#error\` was reached: ${spell(rest)}`, line, { subject });
      }
      case 'warning':
        this.log.warn(`\`#warning\` was reached: ${spell(rest)}`, line);
        break;
      default: {
        if (IGNORED.includes(name.text) || name.kind === 'number') break;
        const { hint, detail } = didYouMean(name, DIRECTIVES);
        throw new CompileError(`${quote(`#${name.text}`)} is not a preprocessor directive.${hint}`, span, detail);
      }
    }
  }

  /** A missing file is no error in itself, as the kernels may need nothing from it. */
  private include(rest: readonly Token[], line: Span): void {
    const written = spell(rest[0]?.kind === 'name' ? Expander.over(this.macros, rest).all() : rest);
    const path = /^["<](.+)[">]$/.exec(written)?.[1];
    if (!path) throw new CompileError('`#include` needs the name of a file, in quotes.', line);
    const included = this.headers.tokensOf(path, line);
    if (included) this.tokens = [...this.tokens.slice(0, this.at), ...included, ...this.tokens.slice(this.at)];
    else if (!this.log.dialect.vocabulary.ownHeaders?.test(path))
      this.log.warn(`${quote(path)} is not here, so the code is read without it.`, line, {
        subject: { kind: 'missing-header' },
      });
  }

  private define(rest: readonly Token[], directive: Span): void {
    const macro = parseMacro(rest, directive, !directive.macro);
    const { text, span } = macro.name;
    const earlier = this.macros.byName.get(text);
    if (earlier && spell(earlier.body) !== spell(macro.body)) {
      const which = earlier.inSource ? `the one on line ${earlier.name.span.line}` : "the host's";
      this.log.warn(`This definition of ${quote(text)} replaces ${which}.`, span);
    }
    this.macros.byName.set(text, macro);
  }
}
