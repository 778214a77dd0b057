import type { Buffers } from '../gpu/buffers';
import { encodePass, type ReadyDispatch } from '../gpu/dispatch';
import type { Clock, Spread } from './results';

/** Runs the launches and gives the seconds that they took. */
type Stopwatch = (launches: readonly ReadyDispatch[]) => Promise<number>;

export interface Timing {
  readonly seconds: Spread;
  readonly repeats: number;
}

const QUERY_RESOLVE_USAGE = 512;
/** No more are taken, past the fewest, once they add up to `seconds`. */
const SAMPLES = { fewest: 3, most: 9, seconds: 0.1 };
/** Browsers round timestamps to 100 µs. The wall clock also takes in the way to the GPU and back. */
const SAMPLE_SECONDS: Readonly<Record<Clock, number>> = { timestamps: 0.005, wall: 0.04 };
const MOST_REPEATS: Readonly<Record<Clock, number>> = { timestamps: 1024, wall: 4096 };

/**
 * Times `run`, as many times in a row as the clock needs. `restore` goes before each, and is then timed alone and
 * taken off. The batches that find the number of repeats also warm the caches. Undefined if the clock stood
 * still or ran backwards, as WebGPU allows of timestamps.
 */
export async function time(
  buffers: Buffers,
  clock: Clock,
  run: readonly ReadyDispatch[],
  restore: readonly ReadyDispatch[],
): Promise<Timing | undefined> {
  const stopwatch = clock === 'timestamps' ? timestamps(buffers) : wallClock(buffers.device);
  const batch = (launches: readonly ReadyDispatch[], repeats: number): Promise<number> =>
    stopwatch(Array.from({ length: repeats }, () => launches).flat());
  const sample = async (launches: readonly ReadyDispatch[], repeats: number): Promise<number[]> => {
    const samples: number[] = [];
    for (let spent = 0; samples.length < (spent < SAMPLES.seconds ? SAMPLES.most : SAMPLES.fewest); ) {
      const seconds = await batch(launches, repeats);
      samples.push(seconds / repeats);
      spent += seconds;
    }
    return samples.sort((a, b) => a - b);
  };

  const whole = [...restore, ...run];
  // The first use of a pipeline may compile it.
  await batch(whole, 1);
  let repeats = 1;
  while (repeats < MOST_REPEATS[clock] && (await batch(whole, repeats)) < SAMPLE_SECONDS[clock]) repeats *= 2;
  const overhead = restore.length > 0 || clock === 'wall' ? (await sample(restore, repeats))[0] : 0;
  const gross = await sample(whole, repeats);
  if (gross[0] <= 0) return undefined;
  // An overhead that swallows the whole time is noise, and taking it off would make up a speed.
  const samples = gross.map((seconds) => (overhead > 0 && overhead < gross[0] ? seconds - overhead : seconds));
  const [least, median, most] = [0, samples.length >> 1, samples.length - 1].map((index) => samples[index]);
  return { seconds: { least, median, most }, repeats };
}

export function wallClock(device: GPUDevice): Stopwatch {
  return async (launches) => {
    const commands = encodePass(device, launches);
    await device.queue.onSubmittedWorkDone();
    const start = performance.now();
    device.queue.submit([commands]);
    await device.queue.onSubmittedWorkDone();
    return (performance.now() - start) / 1000;
  };
}

function timestamps(buffers: Buffers): Stopwatch {
  const { device } = buffers;
  const resolved = buffers.create(16, undefined, QUERY_RESOLVE_USAGE);
  return async (launches) => {
    const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
    const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
    device.queue.submit([encodePass(device, launches, { timestampWrites })]);
    const encoder = device.createCommandEncoder();
    encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
    device.queue.submit([encoder.finish()]);
    const [start, end] = new BigInt64Array((await buffers.read(resolved)).buffer);
    querySet.destroy();
    return Number(end - start) / 1e9;
  };
}
