import { expect, test } from 'vitest';
import { smallKernel } from '../testing/small-kernel';
import { gpuCaveat } from './caveat';

test.each([
  ['in[at] = 1;\nif (atomic_fetch_add(out, 1) == 7) in[0] = 2;', 'on line 2.'],
  ['in[at] = 1;\nmem_fence(CLK_GLOBAL_MEM_FENCE);\nif (atomic_inc(out) == 7) in[0] = 2;', 'on line 2.'],
  ['work[me] = 1; SYNC; atomic_fetch_add(out, work[0]);', undefined],
  ['work[atomic_inc(out)] = 1;', undefined],
])('%s', (body, lines) => {
  expect(gpuCaveat(smallKernel(body).workload)?.match(/on line.*?\./)[0]).toBe(lines);
});
