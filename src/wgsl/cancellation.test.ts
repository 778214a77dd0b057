import { expect, test } from 'vitest';
import { compile } from '../languages/compile';
import { cancellingSubtractions } from './cancellation';

test.each([
  ['sum += in[i] - in[0];', []],
  ['float d = in[i] - in[0]; sum += d * d - in[1];', []],
  ['float y = in[i] - lost, t = sum + y; lost = t - sum - y; sum = t;', ['in[i] - lost', 't - sum - y', 't - sum']],
  ['out[0] = sum + in[i]; float copy = -out[0]; lost = in[i] - copy;', ['in[i] - copy']],
])('in `%s` guards %j', (body, guarded) => {
  const source = `__kernel void k(__global float *in, __global float *out, int n) {
    float sum = 0, lost = 0;
    for (int i = 0; i < n; i++) { ${body} }
    out[1] = sum + lost;
  }`;
  const found = compile(source).program?.kernels.flatMap((kernel) => [...cancellingSubtractions(kernel)]);
  expect(found?.map(({ span }) => source.slice(span.start, span.end))).toEqual(guarded);
});
