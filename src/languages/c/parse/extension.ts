import type { Span } from '../../../base/diagnostic';
import type { Token } from '../lexer';
import type { CExpression, Declarator } from '../tree';
import type { Type } from '../types';
import type { Enclosing } from './parser';
import type { Qualified } from './scope';
import type { Specifiers } from './specifiers';
import type { Bare } from './statements';

/**
 * Grammar beyond C's, for one parser. Each rule is tried before C's own, and takes no token where it gives undefined.
 * A parser that has one also reads `&` in a declarator as a reference.
 */
export interface GrammarExtension {
  startsType(ahead: number): boolean | undefined;
  /** The specifier that names a type, where none has been named yet. */
  namedType(): Qualified | undefined;
  statement(enclosing: Enclosing): Bare | undefined;
  /** What follows a variable's declarator. */
  variable(name: Token, qualified: Qualified, base: Specifiers): Omit<Declarator, 'span'> | undefined;
  /** A list in braces, as a value of the type. */
  braced(type: Type): CExpression | undefined;
  /** Whether a list in braces is C's to fill in, part by part. */
  isAggregate(type: Type): boolean;
  primary(): CExpression | undefined;
  postfix(operand: CExpression, first: Token): CExpression | undefined;
  /** An operator with a meaning of its own for these operands, which have been read. */
  operator(text: string, operands: readonly CExpression[], span: Span): CExpression | undefined;
  /** Whether the current token, though it looks like an operator, ends the expression. */
  endsExpression(): boolean;
  /** What is left of an expression whose value nothing uses. */
  discarded(expression: CExpression): CExpression;
}
