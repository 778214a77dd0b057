import type { ScalarType } from '../../../base/scalar';
import type { CodeTerms } from '../../../base/terms';
import type { AtomicOperation } from '../../../ir/builtins/builtin';
import type { MemoryOrder } from '../../../ir/ordering';
import type { IdQuery, SharedSpace } from '../../repair';
import type { Builtin } from '../builtin';
import type { CExpression } from '../tree';
import type { Type } from '../types';
import type { SourceCode } from './code';
import type { Lines, Typist } from './typist';

export type FoldingAtomic = Exclude<AtomicOperation, 'exchange' | 'compareExchange' | 'countUp' | 'countDown'>;

/** How a dialect writes what repairs add. Those that take the `source` follow its author's style. */
export interface Phrasebook {
  /** A call, without its `;`, at which the group meets and which orders these memories. */
  barrier(spaces: readonly SharedSpace[]): string;
  /** Only where a barrier names the memories that it orders. */
  readonly fences?: {
    flags(spaces: readonly SharedSpace[]): string;
    widen(barrier: string, space: SharedSpace): string;
  };
  /** A call of this atomic with another order and scope, if it takes them. */
  reordered?(atomic: Builtin, args: readonly string[], order: MemoryOrder): string | undefined;
  /** Only where there are async copies. */
  readonly copies?: { readonly eventType: string; wait(event: string): string };
  /** It must be safe as an operand of `*`. */
  id(query: IdQuery, axis?: number): string;
  /** If the expression itself asks for an id or a size: the text that `id` gives for it. */
  idIn(expression: CExpression): string | undefined;
  typeName(type: Type): string;
  /** What makes a list in parentheses a vector. */
  vectorPrefix(type: Type): string;
  readonly extremes: CodeTerms['extremes'];
  /** What makes a variable the whole group's. */
  localQualifier(source?: string): string;
  /** What a pointer to a buffer of this type points at. */
  inBuffer(type: string, source?: string): string;
  /** A declaration's specifiers, without the word for this space. */
  unqualified(specifiers: string, space: 'local' | 'private'): string;
  /** The built-in, if there is one, and its arguments after the cell. Without an amount, it counts by one. */
  atomic(operation: FoldingAtomic, type: ScalarType, amount?: string): { name: string; args: string[] } | undefined;
  /** A function of a cell and an amount, which stands in for a missing built-in. */
  retryHelper(
    code: SourceCode,
    typist: Typist,
    operation: FoldingAtomic,
    type: ScalarType,
    space: SharedSpace,
  ): { name: string; lines: Lines } | undefined;
}
