import type { Experiment } from '../../experiment/experiment';
import type { Demands } from '../format';
import type { Lesson } from '../lesson';

/** All that the judge needs of a lesson, as plain data. */
export interface Exercise extends Demands {
  /** In each language that an answer may be in. The first is the one to assume. */
  readonly kernels: readonly { readonly hole: Experiment; readonly solution?: Experiment }[];
}

/** Takes one exercise in each of its languages. */
export function exerciseOf(translations: readonly Lesson[]): Exercise {
  return {
    ...translations[0].exercise,
    kernels: translations.map(({ variants: [hole, solution] }) => ({
      hole: hole.experiment,
      solution: solution?.experiment,
    })),
  };
}
