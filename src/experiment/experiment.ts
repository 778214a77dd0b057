import type { LaunchRequest } from '../launch/request';
import type { Lockstep } from '../simulator/lockstep';

/** What the user has made. It is plain JSON, and the same experiment always gives the same simulation. */
export interface Experiment extends LaunchRequest {
  readonly title?: string;
  /** The whole group, in order, unless set. */
  readonly lockstep?: Lockstep;
}

export function withoutGuess({ guess: _, ...experiment }: Experiment): Experiment {
  return experiment;
}

/** A guess was made for one request, so it outlives only changes to what has no bearing on the launch. */
export function changed(experiment: Experiment, changes: Partial<Experiment>): Experiment {
  const keepsGuess = Object.keys(changes).every((field) => field === 'title' || field === 'lockstep');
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
}
