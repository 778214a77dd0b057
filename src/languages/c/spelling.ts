import { closest } from '../../base/closest';
import { quote } from '../../base/quote';
import type { Token } from './lexer';
import { type Detail, replacement } from './log';

/** A sentence to append to a message, and the edit that goes with it. Earlier candidates win ties. */
export function didYouMean(token: Token, candidates: Iterable<string>): { hint: string; detail: Detail } {
  const meant = closest(token.text, candidates);
  if (!meant) return { hint: '', detail: {} };
  const title = `Change ${quote(token.text)} to ${quote(meant)}`;
  return { hint: ` Did you mean ${quote(meant)}?`, detail: replacement(token.span, meant, title) };
}
