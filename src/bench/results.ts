/** What a benchmark found, as plain data. `stridewise bench --json` prints it, and docs/performance.md describes it. */
export interface BenchResults {
  readonly version: 1;
  readonly adapter: string;
  /** The adapter runs on the CPU. */
  readonly software: boolean;
  readonly clock: Clock;
  readonly series: readonly Series[];
}

export type Clock = 'timestamps' | 'wall';

/** One kernel at growing sizes. */
export interface Series {
  /** The lesson's name, `own`, or `copy` for the ceiling. */
  readonly name: string;
  readonly label: string;
  readonly role: 'ceiling' | 'rung' | 'own';
  readonly groupSize?: readonly number[];
  /** The simulator found a fault, so a right result is luck. */
  readonly fault?: string;
  /** It calls `printf`, and was timed without those calls. */
  readonly prints?: true;
  readonly points: readonly Point[];
  /** Why it went no further, if it did not reach the largest size. */
  readonly stopped?: string;
}

export interface Point {
  /** The number of elements asked for. A kernel that takes only whole groups may get a few more. */
  readonly size: number;
  /** Of input. */
  readonly bytes: number;
  /** For one run, from the input to the final value. */
  readonly seconds: Spread;
  /** How many runs each sample timed. */
  readonly repeats: number;
  readonly verdict: Verification;
}

export interface Spread {
  readonly least: number;
  readonly median: number;
  readonly most: number;
}

/** A launch with no check has no known answer. */
export type Verification =
  { readonly kind: 'right' | 'unchecked' } | { readonly kind: 'wrong'; readonly got: string; readonly exact: string };

export interface Progress {
  readonly results: BenchResults;
  readonly fraction: number;
  /** What is being timed next. Absent at the end. */
  readonly next?: string;
}

/** Each is four times the one before. */
export const SIZES: readonly number[] = [10, 12, 14, 16, 18, 20, 22, 24, 26, 28].map((power) => 2 ** power);

/** In GB/s. */
export function speedOf({ bytes, seconds }: Point): Spread {
  const over = (time: number): number => bytes / time / 1e9;
  return { least: over(seconds.most), median: over(seconds.median), most: over(seconds.least) };
}

export function pointAt({ points }: Series, size: number): Point | undefined {
  return points.find((point) => point.size === size);
}

export function sizesOf({ series }: BenchResults): number[] {
  return SIZES.filter((size) => series.some((each) => pointAt(each, size)));
}

/** The largest size at which most of the kernels can be compared. */
export function commonSize(results: BenchResults): number | undefined {
  const sizes = sizesOf(results);
  const counts = sizes.map((size) => results.series.filter((each) => pointAt(each, size)).length);
  return sizes.findLast((_, index) => counts[index] >= 0.75 * Math.max(...counts));
}
