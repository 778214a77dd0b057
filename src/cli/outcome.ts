import { READ, type Scalar, SIZE_OF, viewOf } from '../base/scalar';
import type { Report } from '../report/report';
import type { BufferContents } from '../simulator/simulate';
import type { StressOutcome } from '../verdict/stress/stress';

export interface SourceFile {
  readonly file: string;
  readonly source: string;
  /** Where its host file is, if it has one. */
  readonly hostFile: string;
}

/** All that `run` has to say of one file. */
export interface Outcome extends SourceFile {
  readonly report: Report;
  readonly reference?: SourceFile;
  readonly stress?: StressOutcome;
}

/** The first `most` cells. One that nobody wrote is undefined. */
export function cellsOf({ type, length, bytes, written }: BufferContents, most = length): (Scalar | undefined)[] {
  const [size, view] = [SIZE_OF[type], viewOf(bytes)];
  return Array.from({ length: Math.min(length, most) }, (_, cell) =>
    written.subarray(cell * size, (cell + 1) * size).includes(1) ? READ[type](view, cell * size) : undefined,
  );
}
