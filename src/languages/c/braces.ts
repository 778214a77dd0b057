/** Finds where a missing `}` belongs, by the indentation. */
import type { TextEdit } from '../../base/diagnostic';
import { enforceLimit } from '../../base/limits';
import type { Token } from './lexer';
import type { DiagnosticLog } from './log';

interface BracedBlock {
  readonly open: Token;
  /** That of the line on which its `if`, loop or function begins. */
  readonly indent: string;
  /** Whether its contents are set in, so that a line that is not has probably left it. */
  setIn?: boolean;
}

interface BraceGap {
  readonly block: BracedBlock;
  /** The position of the token before which the brace belongs. */
  readonly before: number;
}

const BEFORE_A_BLOCK = ['if', 'for', 'while', 'switch', 'else', 'do'];

function widthOf(indent: string): number {
  return indent.replaceAll('\t', '    ').length;
}

/** Reports any unclosed `{`, and gives the tokens with each closed, so that the rest can still be checked. */
export function closeBraces(tokens: readonly Token[], log: DiagnosticLog): readonly Token[] {
  const missing = tokens.reduce((count, { text }) => count + Number(text === '{') - Number(text === '}'), 0);
  if (missing <= 0) return tokens;
  const gaps = findGaps(tokens, log.source, missing);
  if (gaps.length === 0) return tokens;
  const { open } = gaps[0].block;
  const title = `Close the \`{\` of line ${open.span.line} after line ${tokens[gaps[0].before - 1].span.line}`;
  log.error(
    `A \`}\` is missing: the \`{\` on line ${open.span.line} seems never to be closed.`,
    noticedAt(tokens).span,
    {
      notes: [{ message: 'This is the brace, going by the indentation.', span: open.span }],
      suggestion: {
        title: gaps.length === 1 ? title : `Close ${gaps.length} braces where the indentation suggests`,
        edits: gaps.map((gap) => closingEdit(gap, tokens, log.source)),
      },
      subject: { kind: 'unclosed-brace' },
    },
  );
  let next = 0;
  return tokens.flatMap((token, at) => {
    const closers: Token[] = [];
    for (; gaps[next]?.before === at; next++) closers.push({ ...tokens[at - 1], kind: 'punctuator', text: '}' });
    return [...closers, token];
  });
}

/** For each `)`, the position of its `(`. */
function matchParentheses(tokens: readonly Token[]): Map<number, number> {
  const openings = new Map<number, number>();
  const open: number[] = [];
  for (const [at, { text }] of tokens.entries()) {
    if (text === '(') open.push(at);
    else if (text === ')') openings.set(at, open.pop() ?? at);
  }
  return openings;
}

function findGaps(tokens: readonly Token[], source: string, missing: number): BraceGap[] {
  const indents = source.split(/\r\n?|\n/).map((line) => /^[ \t]*/.exec(line)?.[0] ?? '');
  const indentAt = (at: number): string => indents[tokens[at].span.line - 1];
  const openings = matchParentheses(tokens);
  const blocks: BracedBlock[] = [];
  const gaps: BraceGap[] = [];
  for (const [at, token] of tokens.entries()) {
    const startsStatement = at > 0 && token.span.line > tokens[at - 1].span.line && /^[;{}]$/.test(tokens[at - 1].text);
    for (let block = blocks.at(-1); block && gaps.length < missing; block = blocks.at(-1)) {
      if (token.kind !== 'end' && !(startsStatement && hasLeft(block, token, indentAt(at)))) break;
      gaps.push({ block, before: at });
      blocks.pop();
    }
    if (token.text === '{') blocks.push({ open: token, indent: indentAt(openings.get(at - 1) ?? at) });
    else if (token.text === '}') blocks.pop();
    enforceLimit('nesting', blocks.length, token.span);
  }
  return gaps;
}

function hasLeft(block: BracedBlock, { text }: Token, indent: string): boolean {
  const further = widthOf(indent) - widthOf(block.indent);
  if (text === '}') return further < 0;
  block.setIn ??= further > 0;
  return block.setIn && further <= 0 && text !== 'case' && text !== 'default';
}

function closingEdit({ block, before }: BraceGap, tokens: readonly Token[], source: string): TextEdit {
  const { end } = tokens[before - 1].span;
  const rest = /^(?:[ \t]|\/\*.*?\*\/)*(?:\/\/[^\r\n]*)?/.exec(source.slice(end))?.[0] ?? '';
  const newline = /\r\n?|\n/.exec(source)?.[0] ?? '\n';
  return { start: end + rest.length, end: end + rest.length, text: `${newline}${block.indent}}` };
}

/** Where any compiler first notices: at a function that begins inside another, or else at the end. */
function noticedAt(tokens: readonly Token[]): Token {
  const openings = matchParentheses(tokens);
  let depth = 0;
  const nestedFunction = tokens.find(({ text }, at) => {
    if (text === '{' || text === '}') depth += text === '{' ? 1 : -1;
    const name = tokens[(openings.get(at - 1) ?? 0) - 1];
    return text === '{' && depth > 1 && name?.kind === 'name' && ![...BEFORE_A_BLOCK, 'return'].includes(name.text);
  });
  return nestedFunction ?? tokens[tokens.length - 2];
}
