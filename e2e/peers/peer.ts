import { READ } from '../../src/base/scalar';
import type { Job } from '../../src/bench/job';

export interface PeerTiming {
  readonly device: string;
  /** For one run, in each sample. */
  readonly seconds: number[];
}

/** Times a job as another compiler builds it. Undefined if that compiler cannot. */
export type Peer = (repeats: number) => PeerTiming | undefined;

/** Reads what a peer printed, and throws if its result is wrong. */
export function verified(job: Job, printed: string): PeerTiming {
  const { device, seconds, bits } = JSON.parse(printed);
  const { buffer, exact } = job.answer ?? {};
  if (buffer === undefined) throw new Error('The launch has no check.');
  const got = READ[job.buffer(buffer).type](new DataView(Uint32Array.of(bits).buffer), 0);
  if (got !== exact) throw new Error(`${device} gave ${got}, not ${exact}`);
  return { device, seconds };
}
