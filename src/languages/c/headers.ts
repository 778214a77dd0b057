/** The files that `#include` can reach. */
import type { Headers } from '../../base/defines';
import { type Span, UserError } from '../../base/diagnostic';
import { enforceLimit } from '../../base/limits';
import { quote } from '../../base/quote';
import { type Token, tokenize } from './lexer';
import { CompileError } from './log';

const MOST_INCLUDES = 500;

export class HeaderFiles {
  private readonly readOnce = new Set<string>();
  private includes = 0;
  private characters = 0;

  constructor(private readonly headers: Headers) {}

  /** Undefined if there is no such file. Each token stands at `line`, the outermost `#include`, as a macro's would. */
  tokensOf(path: string, line: Span): Token[] | undefined {
    const stem = (name: string): string | undefined => name.split(/[/\\]/).at(-1);
    const names = Object.keys(this.headers);
    const name = names.includes(path) ? path : names.find((each) => stem(each) === stem(path));
    if (name === undefined) return undefined;
    if (this.readOnce.has(name)) return [];
    const text = this.headers[name];
    if (/^\s*#\s*pragma\s+once\b/m.test(text)) this.readOnce.add(name);
    if (++this.includes > MOST_INCLUDES)
      throw new CompileError(`${quote(name)} is included without end. Give it \`#pragma once\`.`, line);
    this.characters += text.length;
    enforceLimit('macroExpansion', this.characters / 8, line);
    const placed = (at: Span): Span => ({ ...line, macro: { name: `${name}:${at.line}` } });
    try {
      return tokenize(text)
        .slice(0, -1)
        .map((token) => ({ ...token, span: placed(token.span) }));
    } catch (error) {
      throw error instanceof UserError ? new CompileError(error.message, placed(error.diagnostic.span)) : error;
    }
  }
}
