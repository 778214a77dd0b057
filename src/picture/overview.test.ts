import { expect, test } from 'vitest';
import { BARRIER, drawBody, drawHost, STORE, TREE } from '../testing/pictures';

const BODY = `int mine = 0; for (int i = at; i < n; i += get_global_size(0)) mine += in[i];
  tile[id] = mine; ${BARRIER} ${TREE} ${STORE}`;

test('a group that strides through the input is given its own cells, and not all that lie between', () => {
  const { overview } = drawBody(BODY, { size: 4, groups: 2, length: 16 });
  expect(overview.shares[0].map(({ reads }) => reads[0].name)).toEqual(['in[0…3, 8…11]', 'in[4…7, 12…15]']);
});

test('a large run is followed through its second launch to the answer', () => {
  const source = `__kernel void k(__global int *in, __global int *out, __local int *tile, int n) {
    int id = get_local_id(0), at = get_global_id(0); ${BODY} }`;
  const launch = (from, to, n, groups) => ({
    kernel: 'k',
    global: [256 * groups],
    local: [256],
    args: [{ buffer: from }, { buffer: to }, { localBytes: 1024 }, { int: n }],
  });
  const { overview } = drawHost(source, {
    buffers: {
      in: { type: 'int', length: 32_768, values: [1] },
      part: { type: 'int', length: 128 },
      out: { type: 'int', length: 1 },
    },
    launches: [launch('in', 'part', 32_768, 128), launch('part', 'out', 128, 1)],
  });
  expect(overview.inputs.map(({ name }) => name)).toEqual(['in']);
  expect(overview.shares[1][0].reads[0].name).toBe('part[0…127]');
  expect(overview.shares[1][0].feeders).toHaveLength(overview.shares[0].length);
  expect(overview.answers).toEqual([{ buffer: 'out', count: 1, name: 'out[0]', values: ['32768'] }]);
});

test.each([
  ['an index by row and column', 'm[get_global_id(0) * width + c]', undefined, 6],
  ['the host’s shape', 'm[c]', [3, 8], 8],
  ['no sign of rows', 'm[get_group_id(0) * get_local_size(0) + c]', undefined, undefined],
])('a buffer’s rows follow %s', (_, cell, shape, width) => {
  const source = `__kernel void k(__global int *m, __global int *out, int width) {
    int sum = 0; for (int c = 0; c < width; c++) sum += ${cell}; out[get_global_id(0)] = sum; }`;
  const { overview } = drawHost(source, {
    buffers: { m: { type: 'int', length: 24, shape, values: [1] }, out: { type: 'int', length: 4 } },
    launches: [{ kernel: 'k', global: [4], local: [4], args: [{ buffer: 'm' }, { buffer: 'out' }, { int: 6 }] }],
  });
  expect([...overview.widths.values()]).toEqual([width, undefined]);
});
