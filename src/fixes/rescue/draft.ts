import type { Defines } from '../../base/defines';
import { applyEdits, type Diagnostic, type TextEdit } from '../../base/diagnostic';
import type { Experiment } from '../../experiment/experiment';
import { assumptionsFor } from '../../experiment/prepare';
import { type Attempted, definesFrom, Readings } from '../../languages/assume';
import { compile, type PasteReading } from '../../languages/compile';
import { definesOf } from '../../launch/request';
import { inPaste } from '../../paste/edits';

/** An experiment, and what the compiler makes of it. */
export interface Revision extends Attempted, Pick<PasteReading, 'code' | 'paste'> {
  readonly experiment: Experiment;
}

/** Compiles one paste's drafts, under what is assumed of the paste itself. */
export class Revisions extends Readings {
  private readonly assumed: Defines;

  constructor(original: Experiment) {
    super();
    this.assumed = definesFrom(assumptionsFor(original));
  }

  revised(experiment: Experiment): Revision {
    const { code, paste, defines } = compile(experiment, { ...this.assumed, ...definesOf(experiment) });
    return { ...this.of(code, defines), code, paste, experiment };
  }
}

/** The edits are of the draft's code. */
export function edited({ experiment, paste }: Revision, edits: readonly TextEdit[]): Experiment {
  return { ...experiment, source: applyEdits(experiment.source, inPaste(paste, edits)) };
}

/** One press: what it says, what it leads to, and the error that it must remove. */
export interface Offer {
  readonly title: string;
  readonly experiment: Experiment;
  readonly answers: Diagnostic;
  readonly isAssumed?: boolean;
}
