/** The seam. Outside `languages/`, nothing knows a source language but through these types. */

import type { Defines } from '../base/defines';
import type { Diagnostic } from '../base/diagnostic';
import type { Terms } from '../base/terms';
import type { Program } from '../ir/ir';
import type { TranslationUnit } from './c/tree';

export interface Compilation {
  /** Undefined if any diagnostic is an error. */
  readonly program?: Program;
  readonly unit?: TranslationUnit;
  readonly diagnostics: readonly Diagnostic[];
}

/** The part of a language that the first picture needs, and that is therefore downloaded first. */
export interface FrontEnd {
  readonly id: 'opencl';
  readonly terms: Terms;
  /** Whatever is wrong with the source is a diagnostic, never an exception. */
  compile(source: string, defines: Defines): Compilation;
}

/** What the page knows of a source without compiling it. It is part of the first download. */
export interface Grammar {
  readonly id: FrontEnd['id'];
  /** Matches a word that is coloured as a keyword, up to its end. It has no groups. */
  readonly keyword: RegExp;
  /** Matches what begins a kernel's heading. */
  readonly kernelMark: RegExp;
}

export interface Completion {
  readonly name: string;
  readonly kind: 'keyword' | 'constant' | 'function';
  readonly signature?: string;
}

export interface EditorSupport {
  readonly grammar: Grammar;
  /** Markdown that explains a word of the language's own. */
  hover(word: string): string | undefined;
  completions(): readonly Completion[];
}

export interface Language extends FrontEnd {
  readonly editor: EditorSupport;
}
