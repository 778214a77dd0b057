/** Asks the GPU for the cells in the picture, and puts its values in place of the simulator's. */
import { LIMITS } from '../base/limits';
import { numberIn } from '../base/narrow-float';
import { formatScalar, isFloat, READ, type Scalar, SIZE_OF, viewOf } from '../base/scalar';
import type { Snapshot, Watch } from '../launch/workload';
import { cellAt, cellName, hasValue } from './cells';
import type { Band, Picture, Strip } from './picture';

/** A GPU may fuse a multiply and an add, and round built-in functions its own way. Relative to a strip's largest. */
const ROUNDING = { float: 1e-4, double: 1e-12 } as const;

export interface SnapshotComparison {
  readonly picture: Picture;
  /** Where the GPU first parts from the simulator. The picture then stays the simulator's, to match its arrows. */
  readonly difference?: string;
}

export function withSnapshots(picture: Picture, snapshots: readonly Snapshot[]): SnapshotComparison {
  const strips = [...picture.strips];
  for (const { snapshot, outputs, label } of picture.rows) {
    if (snapshot === undefined || snapshot >= LIMITS.snapshots.most) continue;
    for (const index of outputs) {
      const strip = strips[index];
      const band = picture.bands[strip.band];
      if (band.window === undefined) continue;
      const bytes = snapshots[snapshot]?.[band.window];
      if (!bytes) return { picture, difference: `The GPU passed fewer barriers than the simulator before “${label}”.` };
      const values = valuesIn(bytes, picture.watch.windows[band.window], band, strip);
      const column = firstDifference(band, strip.values, values);
      if (column >= 0) {
        const [theirs, ours] = [values, strip.values].map((all) => formatScalar(all[column], band.type));
        const name = cellName(cellAt(picture, strip.firstCell + column));
        return { picture, difference: `At “${label}”, ${name} is ${theirs} on the GPU and ${ours} in the simulator.` };
      }
      strips[index] = { ...strip, values };
    }
  }
  return { picture: { ...picture, strips, valuesFrom: 'gpu' } };
}

/** Cells that the group has not written, or whose value is unknown, keep the simulator's. */
function valuesIn(bytes: Uint8Array, window: Watch['windows'][number], band: Band, strip: Strip): Scalar[] {
  const view = viewOf(bytes);
  const stored = band.narrow ? 'ushort' : band.type;
  return strip.values.map((value, column) => {
    const at = band.offset + strip.elements[column] * band.stride - window.offset;
    const known = strip.writes[column] >= 0 && hasValue(strip.states[column], strip.marks[column]);
    return known && at >= 0 && at + SIZE_OF[stored] <= bytes.length
      ? numberIn(READ[stored](view, at), band.narrow)
      : value;
  });
}

function firstDifference({ type }: Band, ours: readonly Scalar[], theirs: readonly Scalar[]): number {
  if (!isFloat(type)) return ours.findIndex((value, column) => value !== theirs[column]);
  const largest = ours
    .map(Number)
    .reduce((most, value) => (Math.abs(value) < 1e37 ? Math.max(most, Math.abs(value)) : most), 0);
  return ours.findIndex((value, column) => {
    const [a, b] = [Number(value), Number(theirs[column])];
    return !Object.is(a, b) && !(Math.abs(a - b) <= ROUNDING[type] * largest);
  });
}
