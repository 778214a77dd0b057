/** Offers to define a name that may be the build's, but is too doubtful to be assumed. */
import type { Diagnostic } from '../../base/diagnostic';
import { quote } from '../../base/quote';
import { chosenSizesOf } from '../../experiment/prepare';
import { missingName } from '../../languages/assume';
import type { Offer, Revision, Revisions } from './draft';

export function defineOffers(error: Diagnostic, draft: Revision, drafts: Revisions): Offer[] {
  const { experiment, code, errors } = draft;
  const name = missingName(error);
  if (name === undefined || error.suggestion) return [];
  return drafts
    .bestGuesses(name, code, draft, chosenSizesOf(experiment))
    .filter(({ after }) =>
      after.errors.every((left) => missingName(left) || errors.some(({ message }) => message === left.message)),
    )
    .map(({ guess: { key, value, meaning } }) => ({
      title: `Define ${quote(key)} as ${value === '' ? 'nothing' : quote(value)}${meaning ? `, ${meaning}` : ''}`,
      experiment: { ...experiment, defines: { ...experiment.defines, [key]: value } },
      answers: error,
    }));
}
