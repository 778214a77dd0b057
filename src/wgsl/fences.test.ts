import { expect, test } from 'vitest';
import { workloadOf } from '../testing/both-engines';
import { experimentOf } from '../testing/cuda-kernel';
import { writeShader } from './shader';

test.each([
  ['__syncthreads(); out[t] = 1;', 0],
  ['__syncthreads(); out[t] = 1; __syncthreads(); out[t ^ 1]++;', 1],
  ['int old = out[t ^ 1]; __syncthreads(); out[t] = old;', 1],
  ['for (int i = 0; i < 2; i++) { __syncthreads(); out[t ^ i]++; }', 1],
])('a barrier orders global memory only once an output has been touched: %s', (body, count) => {
  const { source, host } = experimentOf(body);
  const { code } = writeShader(workloadOf(source, host).launches[0]);
  expect(code.split('storageBarrier').length - 1).toBe(count);
});
