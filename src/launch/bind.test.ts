import { expect, test } from 'vitest';
import { compile } from '../languages/compile';
import { bind } from './bind';

const { program } = compile('kernel void k(global int *data, local int *tile, uint n) {}');
const launch = { kernel: 'k', global: [8], local: [4], args: [{ buffer: 'data' }, { localBytes: 16 }, { uint: 7 }] };
const data = { type: 'int', length: 5, values: [1, -2] };
const host = { buffers: { data }, launches: [launch] };
const withLaunch = (change) => ({ ...host, launches: [{ ...launch, ...change }] });

test('values repeat to the length, and the range is split into groups', () => {
  const { buffers, launches } = bind(program, host);
  expect([...new Int32Array(buffers[0].initial.buffer)]).toEqual([1, -2, 1, -2, 1]);
  expect(launches[0]).toMatchObject({ dimensions: 1, localSize: [4, 1, 1], groupCount: [2, 1, 1] });
  expect([...launches[0].values.values()]).toEqual([7]);
});

test.each([
  [withLaunch({ kernel: 'sum' }), '`launches[0].kernel`: there is no kernel named `sum`. The source has `k`.'],
  [withLaunch({ global: [7] }), '`launches[0].global`: 7 is not a multiple of the group size 4. Round it up to 8'],
  [withLaunch({ args: [] }), '`launches[0].args`: `k` takes 3 arguments, not 0.'],
  [withLaunch({ args: launch.args.with(0, { buffer: 'constructor' }) }), 'there is no buffer named `constructor`.'],
  [
    withLaunch({ args: launch.args.with(1, { buffer: 'data' }) }),
    '`launches[0].args[1]`: `tile` is a `__local` pointer',
  ],
  [
    withLaunch({ args: launch.args.with(2, { uint: -1 }) }),
    '`launches[0].args[2].uint`: the type `uint` cannot hold -1.',
  ],
  [
    { ...host, buffers: { data: { ...data, values: [1, 0.5] } } },
    '`buffers.data.values[1]`: the type `int` cannot hold 0.5.',
  ],
  [{ ...host, check: { op: 'sum', input: 'data', output: 'out' } }, '`check.output`: there is no buffer named `out`.'],
  [{ ...host, buffers: { data: { ...data, length: 2 ** 30 } } }, 'the limit of 67,108,864 bytes in all buffers'],
  [withLaunch({ global: [2 ** 30] }), 'the limit of 16,777,216 work-items in a launch'],
  [withLaunch({ global: [8192], local: [8192] }), 'the limit of 4,096 work-items in a group'],
  [{ ...host, launches: Array(257).fill(launch) }, 'the limit of 256 launches'],
])('a bad host is refused by field or limit: %#', (bad, message) => {
  expect(() => bind(program, bad)).toThrow(message);
});
