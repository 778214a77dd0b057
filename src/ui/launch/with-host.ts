import type { Experiment } from '../../experiment/experiment';
import type { Host } from '../../launch/host';

/** The experiment played by exactly this host, or by an inferred one, with nothing left to override it. */
export function withHost(
  { source, language, title, lockstep, reference, tolerance }: Experiment,
  host: Host | undefined,
): Experiment {
  return { source, language, title, lockstep, reference, tolerance, host };
}
