import { jsonCells, jsonReport } from '../library/json-report';
import type { Outcome } from '../library/outcome';
import { harmless } from './terminal';

const CELLS_AT_ONCE = 32_768;

/** One file's report as a line of JSON, in pieces, as the text of its buffers may be far larger than they are. */
export function* jsonLine(outcome: Outcome): Generator<string> {
  const text = (value: unknown): string => harmless(JSON.stringify(value));
  const fields = Object.entries(jsonReport({ ...outcome, report: { ...outcome.report, buffers: [] } }));
  for (const [nth, [key, value]] of fields.filter(([, value]) => value !== undefined).entries()) {
    yield `${nth === 0 ? '{' : ','}${text(key)}:${key === 'buffers' ? '{' : text(value)}`;
    if (key !== 'buffers') continue;
    for (const [index, buffer] of outcome.report.buffers.entries()) {
      yield `${index === 0 ? '' : ','}${text(buffer.name)}:[`;
      for (let from = 0; from < buffer.length; from += CELLS_AT_ONCE)
        yield (from === 0 ? '' : ',') + JSON.stringify(jsonCells(buffer, from + CELLS_AT_ONCE, from)).slice(1, -1);
      yield ']';
    }
    yield '}';
  }
  yield '}\n';
}
