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
  readonly hostWarnings?: readonly string[];
}

/** The cells up to but without `to`. One that nobody wrote is undefined. */
export function cellsOf(
  { type, length, bytes, written }: BufferContents,
  to = length,
  from = 0,
): (Scalar | undefined)[] {
  const [size, view, read] = [SIZE_OF[type], viewOf(bytes), READ[type]];
  const cells: (Scalar | undefined)[] = [];
  for (let at = from * size; at < Math.min(length, to) * size; at += size) {
    let isWritten = 0;
    for (let byte = 0; byte < size; byte++) isWritten |= written[at + byte];
    cells.push(isWritten ? read(view, at) : undefined);
  }
  return cells;
}
