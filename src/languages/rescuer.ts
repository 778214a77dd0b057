/** What a language can do for a source that does not compile. Each proposal is checked by compiling it. */
import type { Defines, Headers } from '../base/defines';
import type { Diagnostic, Span } from '../base/diagnostic';

export interface Rescuer {
  readonly signs: CodeSigns;
  /** For one press that takes all the compiler's suggestions about another language's names. */
  readonly portingTitle: string;
  read(source: string, defines: Defines, headers?: Headers): SourceReading;
  /** Puts a new macro's name where the placeholder at `span` stands, and wherever else it is repeated. */
  namePlaceholder(source: string, span: Span): { source: string; name: string };
}

/** What tells a kernel from host code, among the strings and blocks of a paste. */
export interface CodeSigns {
  readonly hostCall: RegExp;
  readonly kernelHeading: RegExp;
}

export interface SourceReading {
  readonly diagnostics: readonly Diagnostic[];
  /** After preprocessing, as a measure of the work that it took. */
  readonly tokenCount: number;
  /** It has no error, unless that there is no kernel. */
  readonly isSound: boolean;
  /** Values for a macro that the host would have defined, likeliest first. */
  guessesFor(name: string, isType: boolean, chosen: ChosenSizes): Guess[];
  /** For a source of helpers alone. */
  withKernel(): KernelProposal[];
}

/** What the user has set, which a guess should agree with. */
export interface ChosenSizes {
  readonly groupSize?: number;
  readonly length?: number;
}

export interface KernelProposal {
  readonly title: string;
  readonly source: string;
  /** The kernel is a new one, which brings its own group size. */
  readonly isNew: boolean;
}

/** A value for a macro. */
export interface Guess {
  /** With its parameters, for a function-like macro. */
  readonly key: string;
  readonly value: string;
  /** What the value stands for, such as "the group size". */
  readonly role?: string;
  /** Worth an offer of its own even when it is not the first choice. */
  readonly rival?: boolean;
}
