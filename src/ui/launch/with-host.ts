import type { Experiment } from '../../experiment/experiment';
import type { Host } from '../../launch/host';

/** The experiment played by exactly this host, with nothing left to override it. */
export function withHost({ guess, defines, length, groupSize, input, ...rest }: Experiment, host: Host): Experiment {
  return { ...rest, host };
}
