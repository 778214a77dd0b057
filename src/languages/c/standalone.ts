/** One text that another compiler can build: headers are put in their places, and host code is taken out. */
import type { Defines, Headers } from '../../base/defines';
import { applyEdits, type TextEdit } from '../../base/diagnostic';
import { enforceLimit } from '../../base/limits';
import type { SourceText } from '../language';
import type { Dialect } from './dialect';
import { type FileItem, itemsOf, needsAmong } from './items';
import { tokenize } from './lexer';
import { DiagnosticLog } from './log';
import { preprocess } from './preprocessor';

/** A comment comes first, so that an `#include` inside one is passed over. */
const INCLUDE = /\/\*[\s\S]*?\*\/|\/\/.*|"(?:\\.|[^"\\\n])*"|^[ \t]*#[ \t]*include[ \t]*(["<]([^"<>\n]+)[">])/gm;
const PRAGMA_ONCE = /^[ \t]*#[ \t]*pragma[ \t]+once\b.*/m;
const DIRECTIVE_OR_LINE = /^([ \t]*#(?!\s*pragma)(?:.*\\\n)*.*)|.+/gm;

export function defineLines(defines: Defines): string {
  return Object.entries(defines)
    .map(([name, value]) => `#define ${`${name} ${value}`.replace(/[\r\n]+/g, ' ')}\n`)
    .join('');
}

/** `missing` writes what stands for an `#include` of a file that is not among the headers. */
export function neededCode(
  dialect: Dialect,
  { source, headers = {} }: SourceText,
  defines: Defines,
  kernels: readonly string[],
  missing: (path: string) => string = () => '',
): string {
  const whole = withHeaders(source, headers, []);
  const items = itemsOf(preprocess(tokenize(whole), defines, new DiagnosticLog(whole, dialect)), dialect);
  // A kernel's name may hold template arguments, which are needed too.
  const words = new Set(kernels.join(' ').match(/\w+/g));
  const needed = needsAmong(items)(items.filter(({ names }) => names.some(({ text }) => words.has(text))));
  const kept = needed.map(rangeOf);
  const cuts: TextEdit[] = [];
  for (const { start, end } of items.filter((item) => !needed.includes(item)).map(rangeOf)) {
    // One use of a macro may make several items.
    if ([...kept, ...cuts].some((other) => other.start < end && start < other.end)) continue;
    const code = whole.slice(start, end).replace(/\/\*[\s\S]*?\*\//g, (comment) => comment.replace(/.+/g, ''));
    cuts.push({ start, end, text: code.replace(DIRECTIVE_OR_LINE, '$1') });
  }
  return applyEdits(whole, cuts).replace(INCLUDE, (found, path?: string) => (path ? missing(path) : found));
}

function rangeOf({ tokens }: FileItem): { start: number; end: number } {
  return { start: tokens[0].span.start, end: tokens[tokens.length - 1].span.end };
}

function withHeaders(text: string, headers: Headers, open: readonly string[]): string {
  const names = Object.keys(headers);
  const stem = (name: string): string | undefined => name.split(/[/\\]/).at(-1);
  let size = text.length;
  const plain = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  return plain.replace(INCLUDE, (found, _, path?: string) => {
    const name = path && (names.includes(path) ? path : names.find((each) => stem(each) === stem(path)));
    if (!name) return found;
    if (open.includes(name)) return '';
    const inner = withHeaders(headers[name], headers, [...open, name]);
    size += inner.length + found.length;
    enforceLimit('macroExpansion', size / 8);
    const guard = `INCLUDED_HEADER_${names.indexOf(name)}`;
    return PRAGMA_ONCE.test(inner)
      ? `#ifndef ${guard}\n#define ${guard}${inner.replace(PRAGMA_ONCE, '').replace(/^\n?/, '\n')}\n#endif\n`
      : `${inner}\n`;
  });
}
