import type { Span } from '../../../base/diagnostic';
import { enforceLimit, LIMITS, limitError } from '../../../base/limits';

/** Expressions count too, since a tree of helpers can grow without making a single statement. */
export const EXPRESSION_COST = 1 / 16;
/** A file may have many kernels, and each may be lowered again until its pointers settle. */
const KERNELS_AT_THE_LIMIT = 2;
/** Calls, statements and expressions inside one another: well within JavaScript's stack. */
const DEEPEST = 3 * LIMITS.nesting.most;

/** Bounds the time, memory and stack that lowering one file takes. */
export class InliningBudget {
  private inKernel = 0;
  private inFile = 0;
  private depth = 0;
  private constantBytes = 0;

  beginKernel(): void {
    this.inKernel = 0;
  }

  spend(statements: number, span: Span): void {
    this.inKernel += statements;
    this.inFile += statements;
    const { most } = LIMITS.inlining;
    if (this.inKernel > most || this.inFile > most * KERNELS_AT_THE_LIMIT) {
      throw limitError('inlining', span, 'Every call of a helper or macro is a copy of it.');
    }
  }

  /** Each kernel has its own copy of the `__constant` data that it uses. */
  holdConstant(bytes: number, span: Span): void {
    this.constantBytes += bytes;
    enforceLimit('constantBytes', this.constantBytes, span);
  }

  /** Gives the new depth. */
  enter(span: Span): number {
    this.spend(EXPRESSION_COST, span);
    if (++this.depth > DEEPEST) throw limitError('nesting', span);
    return this.depth;
  }

  leave(): void {
    this.depth--;
  }
}
