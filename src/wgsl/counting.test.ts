import { expect, test } from 'vitest';
import { runPlan } from '../gpu/run';
import { simulate } from '../simulator/simulate';
import { around } from '../testing/both-engines';
import { testSession } from '../testing/node-gpu';
import { planRun } from './plan';

const tree = 'if (me < s) work[me] += work[me + s]; barrier(CLK_LOCAL_MEM_FENCE);';

test.each([
  [`work[me] = in[at]; barrier(1); for (int s = get_local_size(0) / 2; s; s /= 2) { ${tree} } out[at] = work[0];`, [3]],
  ['int s = 1; for (; s < 40; s *= 3) { if (in[at + s] > 5) break; out[at] += s; } out[at] -= 100 * s;', [4]],
  ['for (int a = 8; a > 1; a >>= 1) for (int b = 0; b < 5; b += 2) out[at] += a * b;', [3, 3]],
  ['for (int s = 1; s < 40; s *= 3) { if (in[at + s] > 5) continue; out[at] += s; }', []],
  ['for (int s = 1; s < n; s *= 2) out[at] += s;', []],
  ['for (int s = 1; s < 40 && in[s] < 9; s += 2) out[at] += s;', []],
])('counts only the passes that are known, and keeps the result: %s', async (body, passes) => {
  const workload = around(body);
  const plan = planRun(workload, undefined, { plain: true, countedLoops: true });
  const counts = plan.dispatches[0].code.matchAll(/for \(var nth_pass\w* = 0u; \w+ < (\d+)u;/g);
  expect(Array.from(counts, ([, count]) => Number(count))).toEqual(passes);
  expect((await runPlan(await testSession(), plan)).buffers[1]).toEqual(simulate(workload).buffers[1].bytes);
});
