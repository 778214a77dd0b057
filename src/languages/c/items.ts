/** Cuts a file's tokens into its functions and declarations, and finds by their names which of them a kernel needs. */
import type { Dialect } from './dialect';
import type { Token } from './lexer';

export interface FileItem {
  readonly tokens: readonly Token[];
  /** What it declares. An item that declares nothing may bear on any other. */
  readonly names: readonly Token[];
  readonly isFunction: boolean;
  /** A kernel, with its body. */
  readonly isKernel: boolean;
}

const DEPTH: Readonly<Record<string, number>> = { '(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1 };
const ATTRIBUTE = /^__\w+__$|^__attribute$|^alignas$/;
const RECORD = /^(?:struct|union|enum|class)$/;

export function itemsOf(tokens: readonly Token[], dialect: Dialect): FileItem[] {
  const items: FileItem[] = [];
  for (let start = 0; tokens[start].kind !== 'end'; start += items[items.length - 1].tokens.length)
    items.push(itemAt(tokens, start, dialect));
  return items;
}

/** Only braces say where an item ends, so that a missing `)` spoils no other. */
function itemAt(tokens: readonly Token[], start: number, { vocabulary }: Dialect): FileItem {
  const names: Token[] = [];
  const outside = new Set<string>();
  let [braces, brackets, angles] = [0, 0, 0];
  let [isFunction, isInitializer] = [false, false];
  let at = start;
  for (; tokens[at].kind !== 'end'; at++) {
    const { text, kind } = tokens[at];
    const [before, after] = [tokens[at - 1]?.text, tokens[at + 1].text];
    if (text === '{' && braces === 0 && !isFunction && (outside.has('namespace') || tokens[at - 1]?.kind === 'string'))
      return { tokens: tokens.slice(start, at + 1), names: [], isFunction: false, isKernel: false };
    if (text === '{' || text === '}') braces += DEPTH[text];
    else if (braces === 0 && kind === 'punctuator') brackets += DEPTH[text] ?? 0;
    if (braces < 0 || (braces === 0 && (text === ';' || (text === '}' && isFunction)))) break;
    if (braces === 1 && outside.has('enum') && kind === 'name' && /^[{,]$/.test(before)) names.push(tokens[at]);
    if (braces > 0 || brackets > 0 || isFunction) continue;
    if (!isInitializer && (text === '<' || text === '>')) angles += text === '<' ? 1 : -1;
    if (angles > 0) continue;
    if (text === '=' || text === ',') isInitializer = text === '=';
    outside.add(text);
    if (kind !== 'name' || isInitializer || ATTRIBUTE.test(text) || vocabulary.keywords.includes(text)) continue;
    isFunction = text === 'operator' || (after === '(' && !outside.has('typedef'));
    const declares = /^[(;,=[{:]$|^__attribute/.test(after) || (RECORD.test(before) && after === '<');
    if (declares && text !== 'operator' && before !== 'namespace') names.push(tokens[at]);
  }
  const own = tokens.slice(start, tokens[at].kind === 'end' ? at : at + 1);
  // As for the parser, an unknown word before `void` is a kernel's mark, misspelt or left to a macro.
  const isMarked =
    vocabulary.kernelWords.some((word) => outside.has(word)) ||
    (own[1]?.text === 'void' && own[0].kind === 'name' && !vocabulary.keywords.includes(own[0].text));
  const isKernel = isFunction && isMarked && own.at(-1)?.text !== ';';
  return { tokens: own, names: isFunction ? names.slice(-1) : names, isFunction, isKernel };
}

/** Gives a function that finds the items that some kernels need, themselves included, in the file's order. */
export function needsAmong(items: readonly FileItem[]): (kernels: readonly FileItem[]) => FileItem[] {
  const declaring = new Map<string, FileItem[]>();
  for (const item of items)
    for (const { text } of item.names) declaring.set(text, [...(declaring.get(text) ?? []), item]);
  return (kernels) => {
    const needed = new Set([...kernels, ...items.filter(({ names }) => names.length === 0)]);
    for (const { tokens } of needed) {
      for (const [at, { text }] of tokens.entries()) {
        // A variable may bear the name of a function that it has nothing to do with.
        const isCall = /^[(<>]$/.test(tokens[at + 1]?.text ?? '');
        for (const item of declaring.get(text) ?? []) if (isCall || !item.isFunction) needed.add(item);
      }
    }
    return items.filter((item) => needed.has(item));
  };
}
