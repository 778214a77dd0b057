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

export interface Language extends FrontEnd {}
