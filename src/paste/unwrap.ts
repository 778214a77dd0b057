/** Takes a kernel out of the host program or the post that it was copied with. */

import { unquote } from '../base/escapes';
import type { CodeSigns } from '../languages/rescuer';

interface Wrapping {
  readonly name: string;
  readonly contents: (source: string) => string[];
}

function resolveEscapes(text: string): string {
  return unquote(`"${text.replace(/\\\r?\n/g, '')}"`);
}

function captures(pattern: RegExp, read: (match: RegExpExecArray) => string): (source: string) => string[] {
  return (source) => Array.from(source.matchAll(pattern), read);
}

const LITERAL = /"((?:[^"\\\r\n]|\\\r\n|\\[\s\S])*)"?|\/\/[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)|[^\s"\\+,]/g;

/** Literals with nothing between them but space, comments, `\`, `+` or `,` are one text. */
function stringLiterals(source: string): string[] {
  const runs: string[][] = [[]];
  for (const [text, contents] of source.matchAll(LITERAL)) {
    if (contents !== undefined) runs[runs.length - 1].push(contents);
    else if (text.length === 1 && runs[runs.length - 1].length > 0) runs.push([]);
  }
  return runs.map((run) => {
    const withOwnBreaks = run.some((piece) => piece.endsWith('\\n'));
    if (withOwnBreaks || run.length > 1) return run.map(resolveEscapes).join(withOwnBreaks ? '' : '\n');
    return resolveEscapes(run.join('').replace(/(?:\\n)?\\\r?\n/g, '\\n'));
  });
}

/** Each closer may be missing, as in a paste that was cut short. */
const WRAPPINGS: readonly Wrapping[] = [
  {
    name: 'its Markdown fence',
    contents: captures(/^[ \t]*(```|~~~)[^\r\n]*\r?\n([\s\S]*?)(?:\1|(?![\s\S]))/gm, (match) => match[2]),
  },
  { name: 'its raw string', contents: captures(/R"(\w{0,16})\(([\s\S]*?)(?:\)\1"|$)/g, (match) => match[2]) },
  { name: 'its raw string', contents: captures(/\br(#{1,8})"([\s\S]*?)(?:"\1|$)/g, (match) => match[2]) },
  {
    name: 'its triple-quoted string',
    contents: captures(/\b([rf])("""|''')([\s\S]*?)(?:\2|$)|("""|''')([\s\S]*?)(?:\4|$)/g, (match) => {
      if (match[1] === 'r') return match[3];
      const isFormatted = match[1] === 'f' || match.input.startsWith('.format(', match.index + match[0].length);
      const text = resolveEscapes(match[3] ?? match[5]);
      return isFormatted ? fromFormatString(text) : text;
    }),
  },
  { name: 'its backticks', contents: captures(/`([^`]*)`/g, (match) => resolveEscapes(match[1])) },
  { name: 'its string literals', contents: stringLiterals },
  {
    name: 'its quoting macro',
    contents: (source) => {
      const start = /(?:STRINGIFY|STRINGIZE|QUOTE|SOURCE|KERNEL|=\s*[A-Z][A-Z_]*)\((?=\s*(?:\/\/.*)?\r?\n)/.exec(
        source,
      );
      return start ? [source.slice(start.index + start[0].length, source.lastIndexOf('}') + 1)] : [];
    },
  },
];

/** Python's f-strings and `format` double C's braces, and put values between single ones. */
function fromFormatString(text: string): string {
  return text.replace(/\{\{|\}\}|\{(\w+)\}/g, (whole, name?: string) => (name ? `{{ ${name} }}` : whole[0]));
}

function dedent(text: string): string {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const margin = lines.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines
    .map((line) => line.slice(margin))
    .join('\n')
    .trim();
}

/** A host program has other strings too, and a post other blocks. Helpers and macros count only beside code. */
function codeAmong(pieces: readonly string[], { hostCall, kernelHeading }: CodeSigns): string[] {
  const isHostCode = (piece: string): boolean => hostCall.test(piece) || /\bmain\s*\(/.test(piece);
  const hasFunction = (piece: string): boolean => /\)\s*\{/.test(piece) || kernelHeading.test(piece);
  const code = pieces.filter((piece) => !isHostCode(piece) && (hasFunction(piece) || /^\s*#\s*define\b/.test(piece)));
  return code.some(hasFunction) ? code : [];
}

/** The inside of such a string: a function opens with `{{`, which C's never do. */
function isFormatString(source: string): boolean {
  return /\)\s*\{\{\s/.test(source) && !/\)\s*\{\s/.test(source);
}

export function unwrap(source: string, signs: CodeSigns): { title: string; source: string } | undefined {
  for (const { name, contents } of WRAPPINGS) {
    const code = codeAmong(contents(source), signs);
    if (code.length > 0)
      return { title: `Take the kernel out of ${name}`, source: `${code.map(dedent).join('\n\n')}\n` };
  }
  return isFormatString(source)
    ? { title: "Undo Python's doubled braces", source: fromFormatString(source) }
    : undefined;
}
