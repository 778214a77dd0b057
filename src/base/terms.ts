import type { NumberType } from './scalar';

/**
 * The words that a language has for things. Every sentence for the user takes them from here. It is plain data, so
 * that it can cross from a worker. Nouns are singular and in lower case, take "a", and make their plural with an s.
 */
export interface Terms {
  /** The language's name in a sentence, such as "… which OpenCL does not promise". */
  readonly language: string;
  readonly workItem: string;
  readonly group: string;
  readonly subGroup: string;
  /** The adjective for the memory that a group shares, as in "local memory". */
  readonly local: string;
  /** The adjective for the memory of one work-item. */
  readonly private: string;
  /** What follows "the" in "use the local id". */
  readonly globalId: string;
  readonly localId: string;
  readonly groupId: string;
  readonly code: CodeTerms;
}

/** How things are written in the source, without backticks. */
export interface CodeTerms {
  /** The qualifier of each memory space, or nothing where the language has none. */
  readonly global: string;
  readonly constant: string;
  readonly local: string;
  readonly private: string;
  /** The qualifier that keeps accesses from being merged or dropped. */
  readonly volatile: string;
  /** The function that a whole group waits at. */
  readonly barrier: string;
  /** What makes a barrier or a fence order each kind of memory, or nothing where all is always ordered. */
  readonly fenceFlags: { readonly local: string; readonly global: string };
  /** What makes an atomic release, acquire or do both, if anything does, and what gives it each scope. */
  readonly orders?: { readonly releases: string; readonly acquires: string; readonly both: string };
  readonly scopes?: { readonly group: string; readonly device: string };
  /** A whole call that releases and acquires global memory for the whole device. */
  readonly deviceFence: string;
  /** The function that waits for an async copy. */
  readonly copyWait: string;
  /** The attribute that fixes a kernel's group size. */
  readonly requiredGroupSize: string;
  /** The least and the greatest value of each type. */
  readonly extremes: Readonly<Record<NumberType, { readonly lowest: string; readonly highest: string }>>;
  /** The smallest positive normal `float`, which is often taken for the lowest. */
  readonly smallestFloat: string;
}
