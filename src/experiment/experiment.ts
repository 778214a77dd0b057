import type { Host } from '../launch/host';
import type { Input } from '../launch/inputs';
import type { Lockstep } from '../simulator/lockstep';

/** What the user has made. It is plain JSON, and the same experiment always gives the same simulation. */
export interface Experiment {
  readonly source: string;
  readonly title?: string;
  /** Without one, a launch is inferred from the kernel. */
  readonly host?: Host;
  /** The kernel to infer a launch for, when the source has several. */
  readonly kernel?: string;
  /** Added to the host's own. */
  readonly defines?: Readonly<Record<string, string>>;
  /** Each of these three overrides the given or inferred host, and resizes all that depends on it. */
  readonly length?: number;
  readonly groupSize?: readonly number[];
  readonly input?: Input;
  /** The whole group, in order, unless set. */
  readonly lockstep?: Lockstep;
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
