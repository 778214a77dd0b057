/** Spreads parameter packs in the tokens, so that no rule of the grammar has to know of them. */
import type { Token } from '../c/lexer';
import type { NameScope } from '../c/parse/scope';
import { PRECEDENCE } from '../c/precedence';
import { bindingOf, entityOf } from './entities';
import type { CppReader } from './reader';
import { closerOf, type Tokens, tokensAt } from './tokens';

const EMPTY_FOLDS: Readonly<Record<string, string>> = { '&&': 'true', '||': 'false', ',': '(void)0' };

export function elementName(pack: string, at: number): string {
  return `${pack}[${at}]`;
}

function lengthOf(token: Token | undefined, scope: NameScope): number | undefined {
  return token?.kind === 'name' ? entityOf(scope.find(token.text), 'pack')?.length : undefined;
}

/** One copy of the pattern for each element of the packs that it names, if it names any. */
function copiesOf(pattern: Tokens, scope: NameScope): Token[][] | undefined {
  const length = pattern.map((token) => lengthOf(token, scope)).find((found) => found !== undefined);
  if (length === undefined) return undefined;
  return Array.from({ length }, (_, at) =>
    pattern.map((token) => (lengthOf(token, scope) ? { ...token, text: elementName(token.text, at) } : token)),
  );
}

/** Where the list's element that ends with `tokens` begins, or with `wholeList` the list in parentheses. */
function startOfElement(tokens: Tokens, wholeList: boolean): number {
  let [brackets, angles] = [0, 0];
  for (let at = tokens.length - 1; at >= 0; at--) {
    const { text } = tokens[at];
    if (/^[)\]}]$/.test(text)) brackets++;
    else if (/^[([{]$/.test(text) && brackets-- === 0) return at + 1;
    else if (brackets > 0 || wholeList) continue;
    else if (text === '>' || text === '>>') angles += text.length;
    else if ((text === '<' && angles-- === 0) || (angles === 0 && /^[,:;]$/.test(text))) return at + 1;
  }
  return 0;
}

function isOperator(token: Token | undefined): boolean {
  return token !== undefined && (PRECEDENCE.has(token.text) || token.text === ',' || /^[-+*/&|^]=$/.test(token.text));
}

/** fold = (operand operator)? "..." (operator operand)?, where one operand names a pack */
function fold(before: Tokens, after: Tokens, scope: NameScope): Token[] | undefined {
  const operator = before.at(-1) ?? after[0];
  const [left, right] = [before.slice(0, -1), after.slice(1)];
  const [fromLeft, fromRight] = [copiesOf(left, scope), copiesOf(right, scope)];
  if (!fromLeft && !fromRight) return undefined;
  const operands = [...(fromLeft ?? [left]), ...(fromRight ?? [right])].filter(({ length }) => length > 0);
  if (operands.length === 0) return tokensAt(EMPTY_FOLDS[operator.text] ?? '', operator.span);
  const [open, close] = tokensAt('()', operator.span);
  const join = (a: Tokens, b: Tokens): Token[] => [open, ...a, operator, ...b, close];
  return [...(fromLeft ? operands.reduceRight((b, a) => join(a, b)) : operands.reduce(join))];
}

/** Gives a new list. A pack of parameters that it declares, as in `Rest... rest`, is bound in `scope`. */
export function spreadPacks(reader: CppReader, tokens: Tokens, scope: NameScope): Token[] {
  const result: Token[] = [];
  const replaceFrom = (start: number, by: Tokens): void => {
    reader.spend(by.length, tokens[0].span);
    result.length = start;
    for (const token of by) result.push(token);
  };
  for (let at = 0; at < tokens.length; at++) {
    const [token, next] = [tokens[at], tokens[at + 1]];
    const previous = result.at(-1);
    result.push(token);
    if (token.text !== '...') continue;
    const before = result.slice(0, -1);
    reader.spend(before.length / 16, token.span);
    const counted = previous?.text === 'sizeof' ? lengthOf(tokens[at + 2], scope) : undefined;
    if (counted !== undefined) {
      replaceFrom(before.length - 1, tokensAt(`${counted}ul`, token.span));
      at += 3;
    } else if (
      previous?.text === '('
        ? isOperator(next)
        : isOperator(previous) && previous?.text !== '>' && previous?.text !== '>>' && next?.kind !== 'name' && next
    ) {
      const start = startOfElement(before, true);
      const length = start > 0 ? closerOf([before[start - 1], ...tokens.slice(at + 1)], 0) - 1 : 0;
      const folded = fold(before.slice(start), tokens.slice(at + 1, at + 1 + length), scope);
      if (!folded) continue;
      replaceFrom(start, folded);
      at += Math.max(length, 0);
    } else {
      const start = startOfElement(before, false);
      const copies = copiesOf(before.slice(start), scope);
      if (!copies) continue;
      const name = next?.kind === 'name' ? tokens[++at] : undefined;
      if (name) scope.names.set(name.text, bindingOf({ form: 'pack', length: copies.length }, name.span));
      const elements = copies.flatMap((copy, index) => [
        ...tokensAt(index > 0 ? ',' : '', token.span),
        ...copy,
        ...(name ? [{ ...name, text: elementName(name.text, index) }] : []),
      ]);
      const dropsComma = copies.length === 0 && before[start - 1]?.text === ',';
      replaceFrom(dropsComma ? start - 1 : start, elements);
      if (copies.length === 0 && !dropsComma && tokens[at + 1]?.text === ',') at++;
    }
  }
  return result;
}
