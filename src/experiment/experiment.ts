import { languageIdOf } from '../languages/tell';
import { hasExpected } from '../launch/host';
import type { LaunchRequest } from '../launch/request';
import type { Lockstep } from '../simulator/lockstep';

/** What the user has made. It is plain JSON, and the same experiment always gives the same simulation. */
export interface Experiment extends LaunchRequest {
  readonly title?: string;
  /** The whole group, in order, unless set. */
  readonly lockstep?: Lockstep;
  /** Plain C, whose last function says what the kernel should compute. */
  readonly reference?: string;
  /** Stands in for the host's. */
  readonly tolerance?: number;
}

/** Whether the user has said what the result must be, cell by cell. */
export function hasOwnTruth({ reference, host }: Experiment): boolean {
  return Boolean(reference?.trim()) || hasExpected(host);
}

/** Of a link or draft. A version that would misread its language, or drop the user's truth, must refuse it. */
export function formatVersionOf(...experiments: (Experiment | undefined)[]): FormatVersion {
  if (experiments.some((experiment) => experiment && languageIdOf(experiment) !== 'opencl')) return 2;
  return experiments.some((experiment) => experiment && hasOwnTruth(experiment)) ? 1.1 : 1;
}

export const FORMAT_VERSIONS = [1, 1.1, 2] as const;
export type FormatVersion = (typeof FORMAT_VERSIONS)[number];

const BESIDE_THE_LAUNCH: readonly string[] = ['title', 'lockstep', 'reference', 'tolerance'];

export function withoutGuess({ guess: _, ...experiment }: Experiment): Experiment {
  return experiment;
}

/** A guess was made for one request, so it outlives only changes to what has no bearing on the launch. */
export function changed(experiment: Experiment, changes: Partial<Experiment>): Experiment {
  const keepsGuess = Object.keys(changes).every((field) => BESIDE_THE_LAUNCH.includes(field));
  return { ...(keepsGuess ? experiment : withoutGuess(experiment)), ...changes };
}

/** Where in the run the user is looking. */
export interface View {
  readonly launch: number;
  readonly group: number;
  readonly by: 'barrier' | 'statement';
  /** From 0. Without it, the last step. */
  readonly step?: number;
}

/** One press that mends something: the whole experiment as it would be afterwards. */
export interface Fix {
  readonly title: string;
  readonly experiment: Experiment;
  /** It only adds what a paste leaves out, so it is taken without asking. */
  readonly isAssumed?: boolean;
}
