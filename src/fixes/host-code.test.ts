import { expect, test } from 'vitest';
import { runExperiment } from '../api';
import { reduction } from '../testing/shorthand';

const SUM = `t[LID] = GID < n ? in[GID] : 0; SYNC;
  for (int s = SIZE / 2; s > 0; s /= 2) { if (LID < s) t[LID] += t[LID + s]; SYNC; } STORE`;

const paste = ({ count = 48, local = 16, global = 'count', bytes = 'local * sizeof(float)' }) => `${reduction(SUM)}
const int count = ${count};
size_t local = ${local}, global = ${global};
cl_kernel kernel = clCreateKernel(program, "k", &err);
clSetKernelArg(kernel, 2, ${bytes}, NULL);
clSetKernelArg(kernel, 3, sizeof(int), &count);
clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
`;

test.each([
  ['bytes given as a count', { bytes: 'local' }, {}],
  ['too few bytes', { bytes: '24' }, { bytes: '64' }],
  ['a group that the tree cannot halve', { local: 12 }, {}],
  ['a range that stops short', { global: '32' }, { global: '48' }],
])('%s is mended in the host code', async (_, wrong, right) => {
  const [{ fix }] = (await runExperiment({ source: paste(wrong) })).findings;
  expect(fix.experiment).toEqual({ source: paste(right) });
});

test('where no other group divides the range, the kernel is mended', async () => {
  const [{ fix }] = (await runExperiment({ source: paste({ count: 36, local: 12 }) })).findings;
  expect(fix.title).toBe('Round the stride up');
});
