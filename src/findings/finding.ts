import type { Span } from '../base/diagnostic';
import type { Moment } from '../simulator/observer';

export type FindingKind = 'race' | 'uninitialized' | 'out-of-bounds' | 'divergent-barrier' | 'wrong-result';

/** One cause of trouble, as plain data. Its texts are plain, with the user's code in `backticks`. */
export interface Finding {
  readonly kind: FindingKind;
  readonly span: Span;
  /** The other side of a race, the uses of an unwritten value, and the consequences folded into this finding. */
  readonly related: readonly {
    readonly span: Span;
    readonly message: string;
    /** Set where the same mistake is also a fault of another kind, and neither follows from the other. */
    readonly kind?: FindingKind;
  }[];
  /** One sentence: what is wrong. */
  readonly title: string;
  /** A few more: where, and why. */
  readonly explanation: string;
  readonly place?: Place;
  /** The name of the lesson that teaches the remedy. */
  readonly lesson?: string;
}

/** Where "Show me" goes. */
export interface Place {
  readonly launch: number;
  readonly group: number;
  readonly moment: Moment;
  readonly workItems: readonly number[];
  readonly cells: readonly MarkedCell[];
}

export interface MarkedCell {
  /** A memory's id in the launch's kernel. */
  readonly memory: number;
  readonly offset: number;
  /** Whose copy, in private memory. */
  readonly workItem?: number;
  /** Two or three words to write beside it, such as "never read". */
  readonly note?: string;
}

/** Worth knowing, and no fault. */
export interface Advice {
  readonly span: Span;
  readonly message: string;
}
