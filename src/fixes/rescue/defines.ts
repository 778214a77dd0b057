/** Offers to define what the host program would have: unknown macros and types, and placeholders. */

import type { Diagnostic } from '../../base/diagnostic';
import { quote } from '../../base/quote';
import type { Experiment } from '../../experiment/experiment';
import { languageOf } from '../../languages/language-of';
import type { Guess } from '../../languages/rescuer';
import type { Offer, Revision, Revisions } from './draft';

const MOST_AT_ONCE = 16;

interface DefineTrial {
  readonly guess: Guess;
  readonly draft: Revision;
}

function missingName({ subject }: Diagnostic): string | undefined {
  return subject?.kind === 'unknown-name' || subject?.kind === 'unknown-type' ? subject.name : undefined;
}

function withDefine(experiment: Experiment, { key, value }: Guess): Experiment {
  return { ...experiment, defines: { ...experiment.defines, [key]: value } };
}

/** Another missing name is no mark against a guess, as it may only now have come into view. */
function faultsOf({ errors }: Revision): number {
  return errors.filter((error) => missingName(error) === undefined && error.subject?.kind !== 'no-kernel').length;
}

/** The guess that leaves fewest faults, and any rivals that do as well. */
function bestTrials(name: string, draft: Revision, drafts: Revisions): DefineTrial[] {
  const isType = draft.errors.some((error) => missingName(error) === name && error.subject?.kind === 'unknown-type');
  const trials: DefineTrial[] = [];
  const { groupSize, host, length } = draft.experiment;
  const chosen = { groupSize: (groupSize ?? host?.launches[0]?.local)?.[0], length };
  for (const guess of draft.guessesFor(name, isType, chosen)) {
    const settled = trials.some((trial) => faultsOf(trial.draft) === 0);
    if (drafts.exhausted || (settled && !guess.rival)) break;
    trials.push({ guess, draft: drafts.of(withDefine(draft.experiment, guess)) });
  }
  const fewest = Math.min(...trials.map((trial) => faultsOf(trial.draft)));
  return trials.filter((trial) => faultsOf(trial.draft) === fewest).filter(({ guess }, at) => at === 0 || guess.rival);
}

function valueText({ value, role }: Guess): string {
  return `${value === '' ? 'nothing' : quote(value)}${role ? `, ${role}` : ''}`;
}

export function defineOffers(error: Diagnostic, draft: Revision, drafts: Revisions): Offer[] {
  if (error.subject?.kind === 'placeholder') return placeholderOffers(error, draft, drafts);
  const name = missingName(error);
  return (name === undefined ? [] : bestTrials(name, draft, drafts)).map(({ guess, draft: { experiment } }) => ({
    title: `Define ${quote(guess.key)} as ${valueText(guess)}`,
    experiment,
    answers: error,
  }));
}

function placeholderOffers(error: Diagnostic, { experiment }: Revision, drafts: Revisions): Offer[] {
  const written = experiment.source.slice(error.span.start, error.span.end);
  const { source, name } = languageOf(experiment).rescuer.namePlaceholder(experiment.source, error.span);
  const named = drafts.of({ ...experiment, source });
  const trials = source.includes(name) ? bestTrials(name, named, drafts) : [];
  if (trials.length === 0)
    return [{ title: `Fill in ${quote(written)}`, experiment: named.experiment, answers: error }];
  return trials.map(({ guess, draft }) => ({
    title: `Give ${quote(written)} the value ${valueText(guess)}`,
    experiment: draft.experiment,
    answers: error,
  }));
}

/** One press for every missing name, including those that show only once others are defined. */
export function defineAllOffer(first: Revision, drafts: Revisions): Offer[] {
  const isOpen = (error: Diagnostic): boolean => missingName(error) !== undefined && !error.suggestion;
  const answers = first.errors.find(isOpen);
  const tried = new Set<string | undefined>();
  const guesses: Guess[] = [];
  let draft = first;
  while (tried.size < MOST_AT_ONCE) {
    const name = draft.errors
      .filter(isOpen)
      .map(missingName)
      .find((each) => !tried.has(each));
    if (name === undefined) break;
    tried.add(name);
    const [trial] = bestTrials(name, draft, drafts);
    if (!trial) continue;
    guesses.push(trial.guess);
    draft = trial.draft;
  }
  if (!answers || guesses.length < 2) return [];
  const list = guesses.map(({ key, value }) => quote(`${key}=${value}`));
  return [
    { title: `Define ${list.slice(0, -1).join(', ')} and ${list.at(-1)}`, experiment: draft.experiment, answers },
  ];
}
