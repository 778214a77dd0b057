import type { Span } from '../../base/diagnostic';
import { enforceLimit, LIMITS, limitError } from '../../base/limits';
import { quote } from '../../base/quote';
import { type Token, tokenize } from './lexer';
import { CompileError } from './log';

export interface Macro {
  readonly name: Token;
  /** Their positions. Undefined for an object-like macro. */
  readonly parameters?: ReadonlyMap<string, number>;
  readonly variadic: boolean;
  readonly body: readonly Token[];
  /** False for host defines, those of included files and our own, whose spans point nowhere in the user's text. */
  readonly inSource: boolean;
}

const NO_PARAMETERS: ReadonlyMap<string, number> = new Map();

/** Reads what follows `#define`. */
export function parseMacro([name, ...rest]: readonly Token[], directive: Span, inSource: boolean): Macro {
  const fail = (message: string, token?: Token): CompileError =>
    new CompileError(message, inSource && token ? token.span : directive);
  if (name?.kind !== 'name') throw fail('A macro needs a name that starts with a letter or `_`.', name);
  const takesArguments = rest[0]?.text === '(' && !rest[0].afterSpace;
  const close = takesArguments ? rest.findIndex((token) => token.text === ')') : -1;
  const body = rest.slice(close + 1);
  const dangling = [body[0], body.at(-1)].find((token) => token?.text === '##');
  if (dangling) throw fail('`##` needs something on both sides.', dangling);
  if (!takesArguments) return { name, variadic: false, body, inSource };

  const list = rest.slice(1, Math.max(close, 0));
  const shape = list.map((token) => (token.kind === 'name' ? 'n' : token.text)).join('');
  if (close < 0 || !/^(?:(?:n,)*(?:n|n?\.\.\.))?$/.test(shape)) {
    throw fail(`The parameters of the macro ${quote(name.text)} must be names between commas, closed by \`)\`.`, name);
  }
  const names = list.filter((token) => token.kind === 'name').map((token) => token.text);
  if (/(?:^|,)\.\.\.$/.test(shape)) names.push('__VA_ARGS__');
  const parameters = new Map(names.map((parameter, position) => [parameter, position]));
  if (parameters.size < names.length) throw fail(`The macro ${quote(name.text)} has two parameters of one name.`, name);
  return { name, parameters, variadic: shape.endsWith('...'), body, inSource };
}

/** What all of a compilation's expansions share. */
export class Macros {
  readonly byName = new Map<string, Macro>();
  readonly expanding = new Set<Macro>();
  private spent = 0;

  spend(tokens: number, use: Span): void {
    this.spent += tokens;
    if (this.spent <= LIMITS.macroExpansion.most) return;
    throw limitError('macroExpansion', use, 'Does a macro multiply its argument many times over?');
  }
}

interface ExpansionFrame {
  readonly macro?: Macro;
  readonly tokens: readonly Token[];
  next: number;
}

/** Expands the macros in a stream of tokens, rescanning as C does. */
export class Expander {
  private readonly frames: ExpansionFrame[] = [];

  constructor(
    private readonly macros: Macros,
    private readonly input: () => Token | undefined,
    private readonly depth = 0,
  ) {}

  static over(macros: Macros, tokens: readonly Token[], depth = 0): Expander {
    let next = 0;
    return new Expander(macros, () => tokens[next++], depth);
  }

  all(): Token[] {
    const tokens: Token[] = [];
    for (let token = this.next(); token; token = this.next()) tokens.push(token);
    return tokens;
  }

  next(): Token | undefined {
    for (;;) {
      const token = this.nextUnexpanded();
      if (token?.kind !== 'name' || token.painted) return token;
      const macro = this.macros.byName.get(token.text);
      if (!macro) return placeMacro(token);
      if (this.macros.expanding.has(macro)) return { ...token, painted: true };
      if (!this.expand(macro, token)) return token;
    }
  }

  nextUnexpanded(): Token | undefined {
    for (let frame = this.frames.at(-1); frame; frame = this.frames.at(-1)) {
      if (frame.next < frame.tokens.length) return frame.tokens[frame.next++];
      this.frames.pop();
      if (frame.macro) this.macros.expanding.delete(frame.macro);
    }
    return this.input();
  }

  /** False if `name` is a function-like macro's, with no `(` after it. */
  private expand(macro: Macro, name: Token): boolean {
    const call = macro.parameters ? this.readArguments(macro, name) : { args: [], last: name };
    if (!call) return false;
    const first = name.argument && name.argument !== call.last.argument ? name.argument.use : name.span;
    const last = call.last.argument && call.last.argument !== name.argument ? call.last.argument.use : call.last.span;
    const { start, line, column } = first;
    const use = {
      start,
      end: Math.max(first.end, last.end),
      line,
      column,
      macro: { name: first.macro?.name ?? name.text },
    };
    const tokens = this.substitute(macro, call.args, use);
    if (tokens.length > 0) tokens[0] = moved(tokens[0], tokens[0].span, name.afterSpace, tokens[0].argument);
    this.frames.push({ macro, tokens, next: 0 });
    this.macros.expanding.add(macro);
    return true;
  }

  private readArguments(macro: Macro, name: Token): { args: Token[][]; last: Token } | undefined {
    const open = this.nextUnexpanded();
    if (open?.text !== '(') {
      if (open) this.frames.push({ tokens: [open], next: 0 });
      return undefined;
    }
    const wanted = macro.parameters?.size ?? 0;
    const args: Token[][] = [[]];
    let depth = 0;
    for (let token = this.nextUnexpanded(); token; token = this.nextUnexpanded()) {
      this.macros.spend(1, name.span);
      if (token.text === ')' && depth-- === 0) return { args: checkCount(macro, args, name), last: token };
      if (token.text === '(') enforceLimit('nesting', ++depth, name.span);
      if (token.text === ',' && depth === 0 && !(macro.variadic && args.length === wanted)) args.push([]);
      else args[args.length - 1].push(token);
    }
    throw new CompileError(`The arguments of the macro ${quote(name.text)} are never closed with \`)\`.`, name.span);
  }

  private substitute(macro: Macro, args: readonly Token[][], use: Span): Token[] {
    const { body, parameters = NO_PARAMETERS } = macro;
    const expanded: Token[][] = [];
    const { start, end, line, column } = use;
    const spanOf = ({ span: spelling }: Token): Span =>
      macro.inSource && use.macro ? { start, end, line, column, macro: { name: use.macro.name, spelling } } : use;
    const result: Token[] = [];
    let leftIsEmpty = false;
    for (let at = 0; at < body.length; at++) {
      const pasting = body[at].text === '##' && at + 1 < body.length;
      if (pasting) at++;
      const token = body[at];
      const position = parameters.get(token.text);
      const quoted = token.text === '#' ? parameters.get(body[at + 1]?.text) : undefined;
      let piece: Token[];
      if (quoted !== undefined) {
        piece = [this.made({ ...token, kind: 'string', text: stringify(args[quoted]), span: spanOf(token) })];
        at++;
      } else if (position === undefined) {
        piece = [moved(token, spanOf(token), token.afterSpace)];
      } else if (pasting || body[at + 1]?.text === '##') {
        piece = passed(args[position], token, use);
      } else {
        enforceLimit('nesting', this.depth, use);
        expanded[position] ??= Expander.over(this.macros, args[position], this.depth + 1).all();
        piece = passed(expanded[position], token, use);
      }
      this.macros.spend(piece.reduce((sum, each) => sum + weightOf(each), 0) || 1, use);
      const joins: boolean = pasting && !leftIsEmpty;
      leftIsEmpty = piece.length === 0 && !joins;
      if (joins) this.paste(result, piece, spanOf(token), macro.variadic && position === parameters.size - 1);
      for (const each of piece) result.push(each);
    }
    return result;
  }

  /** Joins the first token of `right` to the last of `left`. As in GNU C, `, ## __VA_ARGS__` only drops a spare comma. */
  private paste(left: Token[], right: Token[], span: Span, variadic: boolean): void {
    const last = left[left.length - 1];
    if (variadic && last.text === ',') {
      if (right.length === 0) left.pop();
      return;
    }
    const first = right.shift();
    if (!first) return;
    const text = last.text + first.text;
    const [joined] = text.startsWith('/*') ? [] : tokenize(text);
    if (joined?.text !== text) {
      throw new CompileError(`Pasting ${quote(last.text)} and ${quote(first.text)} does not give one token.`, span);
    }
    left[left.length - 1] = this.made({ ...joined, span, afterSpace: last.afterSpace });
  }

  /** `#` and `##` can double a token's length at each step, so what they make is charged by the character. */
  private made(token: Token): Token {
    this.macros.spend(token.text.length, token.span);
    return token;
  }
}

/** Spells out every field: spreading is several times slower, which a macro bomb would feel. */
function moved({ kind, text, painted }: Token, span: Span, afterSpace: boolean, argument?: Token['argument']): Token {
  return { kind, text, span, startsLine: false, afterSpace, painted, argument };
}

/** A long token costs later stages as much as many short ones. */
function weightOf({ kind, text }: Token): number {
  return kind === 'string' ? text.length : Math.ceil(text.length / 32);
}

function checkCount({ parameters = NO_PARAMETERS, variadic }: Macro, args: Token[][], name: Token): Token[][] {
  if (variadic && args.length === parameters.size - 1) return [...args, []];
  const given = parameters.size === 0 && args.length === 1 && args[0].length === 0 ? 0 : args.length;
  if (given === parameters.size) return args;
  const wanted = `${parameters.size} argument${parameters.size === 1 ? '' : 's'}`;
  throw new CompileError(`The macro ${quote(name.text)} takes ${wanted}, but is given ${given}.`, name.span);
}

/** An argument's tokens keep their own spans, and remember which of them were neighbours in the source. */
function passed(tokens: readonly Token[], parameter: Token, use: Span): Token[] {
  let argument = { use };
  return tokens.map((token, at) => {
    if (at > 0 && token.argument !== tokens[at - 1].argument) argument = { use };
    return moved(token, token.span, at === 0 ? parameter.afterSpace : token.afterSpace, argument);
  });
}

export function spell(tokens: readonly Token[]): string {
  return tokens.map((token, at) => (at > 0 && token.afterSpace ? ` ${token.text}` : token.text)).join('');
}

function stringify(tokens: readonly Token[]): string {
  const length = tokens.reduce((sum, token) => sum + token.text.length, 0);
  enforceLimit('sourceSize', length, tokens[0]?.span);
  return `"${spell(tokens).replace(/["\\]/g, '\\$&')}"`;
}

/** `__LINE__` and `__FILE__` depend on where they stand. */
function placeMacro(token: Token): Token {
  if (token.text === '__LINE__') return { ...token, kind: 'number', text: String(token.span.line) };
  return token.text === '__FILE__' ? { ...token, kind: 'string', text: '"kernel.cl"' } : token;
}
