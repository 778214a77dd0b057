import { expect, test } from 'vitest';
import { simulate } from '../simulator/simulate';
import { around } from '../testing/both-engines';
import { nodeGpu, testSession } from '../testing/node-gpu';
import { planRun } from '../wgsl/plan';
import { subGroupsAreRuns } from './probes';
import { runPlan } from './run';
import { openGpu } from './session';

const session = await testSession();
const isSwiftShader = session.adapter.includes('swiftshader');

test.runIf(isSwiftShader)("SwiftShader's sub-groups are runs of 4, and of no other width", async () => {
  const device = await session.device();
  expect(await Promise.all([2, 4, 32].map((width) => subGroupsAreRuns(device, width)))).toEqual([false, true, false]);
  expect(session.nativeSubGroups).toBe(false);
});

test.runIf(isSwiftShader)('SwiftShader keeps infinities and NaN, and flushes subnormals', () => {
  expect(session.lostFloats).toEqual(['subnormal']);
});

test('an adapter that offers only compatibility mode runs a kernel', async () => {
  const older = {
    requestAdapter: async (options) =>
      options.featureLevel === 'compatibility' ? nodeGpu.requestAdapter(options) : null,
  };
  const opened = await openGpu(older);
  expect((await opened.device()).features.has('core-features-and-limits')).toBe(false);
  const workload = around(
    'work[me] = in[at]; barrier(CLK_LOCAL_MEM_FENCE); out[at] = work_group_reduce_add(work[7 - me]);',
  );
  expect((await runPlan(opened, planRun(workload))).buffers[1]).toEqual(simulate(workload).buffers[1].bytes);
  opened.close();
});
