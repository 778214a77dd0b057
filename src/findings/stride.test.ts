import { expect, test } from 'vitest';
import { simulate } from '../simulator/simulate';
import { smallKernel } from '../testing/small-kernel';
import { nameStride, strideAt } from './stride';

function labelsOfStores(body, helpers) {
  const labels = [];
  const watcher = (machine) => ({
    statement({ kind }, { ids }) {
      if (kind !== 'store') return;
      const stride = strideAt(machine, ids[0]);
      labels.push(stride ? nameStride(stride) : 'none');
    },
  });
  simulate(smallKernel(body, { helpers }).workload, { watchers: [watcher] });
  return labels.join(', ');
}

test.each([
  ['for (int s = 4; s; s >>= 1) if (me < s) work[me] += work[me + s];', 'stride 4, stride 2, stride 1'],
  ['for (int s = 1; s < 8; s += s) work[me] += work[me ^ s];', 'stride 1, stride 2, stride 4'],
  ['int s = 8; while (s > 1) { s /= 2; if (me < s) work[me] += work[me + s]; }', 'stride 4, stride 2, stride 1'],
  ['int s = 2; do { if (me < s) work[me] += work[me + s]; } while (s /= 2);', 'stride 2, stride 1'],
  ['for (int r = 0; r < 2; r++) { int s = 2 << r; if (!me) work[me] += work[me + s]; }', 'stride 2, stride 4'],
  [
    'for (int c = 5; c > 1; ) { int h = (c + 1) / 2; if (!me) work[me] += work[me + h]; c = h; }',
    'stride 3, stride 2, stride 1',
  ],
  ['for (int c = 4; c > 1; c /= 2) if (!me) work[me] += work[me + c / 2];', 'c = 4, c = 2'],
  ['for (int i = 1; i < 3; i++) if (!me) work[0] += work[i];', 'i = 1, i = 2'],
  [
    'work[me] = 1; if (me < 2) { work[me] += work[me + 2]; work[me] += work[me + 1]; } out[0] = work[0];',
    'none, stride 2, stride 1, none',
  ],
  [
    'if (me < 4) { int a = work[me], b = work[me + 4]; work[me] = max(a, b); in[me] = in[a > b ? me : me + 4]; }',
    'stride 4, stride 4',
  ],
  ['if (!me) { fold(work, me, me + 4); fold(work, me, me + 2); }', 'stride 4, stride 2'],
  ['int first = work[0]; work[me] = first;', 'none'],
])('%s', (body, expected) => {
  expect(labelsOfStores(body, 'void fold(__local int *a, int to, int from) { a[to] += a[from]; }')).toBe(expected);
});
