import type { Diagnostic } from '../../base/diagnostic';
import type { Experiment } from '../../experiment/experiment';
import { languageOf } from '../../languages/language-of';
import type { SourceReading } from '../../languages/rescuer';

/** An experiment, and what the compiler makes of it. */
export interface Revision extends SourceReading {
  readonly experiment: Experiment;
  readonly errors: readonly Diagnostic[];
}

/** About a second's work. A huge source gets fewer offers, and not a long wait. */
const TOKENS_TO_SPEND = 200_000;

function definesOf({ host, defines }: Experiment): Record<string, string> {
  return { ...host?.defines, ...defines };
}

/** Compiles one paste's drafts, within a budget. */
export class Revisions {
  private spent = 0;

  get exhausted(): boolean {
    return this.spent > TOKENS_TO_SPEND;
  }

  of(experiment: Experiment): Revision {
    const reading = languageOf(experiment).rescuer.read(experiment.source, definesOf(experiment), experiment.headers);
    const errors = reading.diagnostics.filter(({ severity }) => severity === 'error');
    const passedLimit = errors.some(({ subject }) => subject?.kind === 'limit');
    this.spent += passedLimit ? TOKENS_TO_SPEND / 2 : reading.tokenCount + experiment.source.length / 8;
    return { ...reading, experiment, errors };
  }
}

/** One press: what it says, what it leads to, and the error that it must remove. */
export interface Offer {
  readonly title: string;
  readonly experiment: Experiment;
  readonly answers: Diagnostic;
}
