import type { Experiment } from '../../experiment/experiment';
import type { Host } from '../../launch/host';
import { textOf } from '../../launch/request';

/** The experiment played by exactly this host, or by an inferred one, with nothing left to override it. */
export function withHost(
  { title, lockstep, reference, tolerance, ...rest }: Experiment,
  host: Host | undefined,
): Experiment {
  return { ...textOf(rest), title, lockstep, reference, tolerance, host };
}
