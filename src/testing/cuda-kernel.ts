/** Plays a few lines of CUDA. */
import { expect } from 'vitest';
import { runPlan } from '../gpu/run';
import type { Host } from '../launch/host';
import { analyse } from '../report/analysis';
import { withFixes } from '../report/mend';
import { planRun } from '../wgsl/plan';
import { workloadOf } from './both-engines';
import { testSession } from './node-gpu';

type Launched = { source: string; host: Host };
type WantedCell = (thread: number, lane: number) => number;

/** `body` sees `out`, and `t` and `lane`. It starts on line 4. */
export function experimentOf(
  body: string,
  { threads = 64, blocks = 1, before = '', sharedBytes = 0, buffers = {} } = {},
): Launched {
  const source = `${before}
__global__ void test(int *out) {
  const int t = threadIdx.x, lane = t % 32;
  ${body}
}`;
  const launch = {
    kernel: 'test',
    global: [threads * blocks],
    local: [threads],
    sharedBytes,
    args: [{ buffer: 'out' }],
  };
  return {
    source,
    host: { buffers: { out: { type: 'int', length: threads, values: [0] }, ...buffers }, launches: [launch] },
  };
}

const cellsIn = ({ buffer, byteOffset, length }: Uint8Array) => [...new Int32Array(buffer, byteOffset, length / 4)];

export async function expectOnBothEngines({ source, host }: Launched, wanted: WantedCell) {
  const { errors, findings, buffers } = analyse({ source, host }).report;
  expect([...errors.map(({ message }) => message), ...findings.map(({ title }) => title)]).toEqual([]);
  const expected = cellsIn(buffers[0].bytes).map((_, t) => wanted(t, t % 32) | 0);
  expect(cellsIn(buffers[0].bytes)).toEqual(expected);
  const run = await runPlan(await testSession(), planRun(workloadOf(source, host)));
  expect(cellsIn(run.buffers[0])).toEqual(expected);
}

export const gives = (body: string, wanted: WantedCell, options = {}) =>
  expectOnBothEngines(experimentOf(body, options), wanted);
export const findingsOf = (body: string, options = {}) =>
  withFixes(analyse(experimentOf(body, options))).report.findings;
