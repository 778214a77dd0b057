import { type Point, type Series, speedOf } from '../../bench/results';

/** A software adapter reads a thousand times faster than it passes barriers, which would flatten every kernel. */
const FARTHEST_CEILING = 20;

/** The speed at the top of a scale. The ceiling is left off it if it is too far above the kernels. */
export function topSpeed(series: readonly Series[], pointsOf: (series: Series) => readonly Point[]): number {
  const fastest = (some: readonly Series[]): number =>
    Math.max(0, ...some.flatMap(pointsOf).map((point) => speedOf(point).most));
  const [kernels, all] = [fastest(series.filter(({ role }) => role !== 'ceiling')), fastest(series)];
  return kernels > 0 && all > FARTHEST_CEILING * kernels ? 1.15 * kernels : all;
}

/** Round numbers from 0 that reach `top`. */
export function ticksTo(top: number): number[] {
  const unit = 10 ** Math.floor(Math.log10(top / 5));
  const step = unit * ([1, 2, 5].find((factor) => 5 * factor * unit >= top) ?? 10);
  return Array.from({ length: Math.ceil(top / step) + 1 }, (_, index) => index * step);
}

/** Moves ascending positions as little as it must to put them `gap` apart, none past `end`. */
export function spreadOut(positions: readonly number[], gap: number, end: number): number[] {
  let floor = -Infinity;
  return positions.map((position, index) => {
    const placed = Math.min(Math.max(position, floor), end - gap * (positions.length - 1 - index));
    floor = placed + gap;
    return placed;
  });
}
