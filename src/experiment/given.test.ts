import { expect, test } from 'vitest';
import { tryToBreak } from '../api';
import { formatVersionOf, withKernel } from './experiment';
import { readLink, writeLink } from './link';
import { prepare } from './prepare';

const hostOf = (experiment) => prepare(experiment).prepared.workload.host;
const matrix = { kind: 'values', values: [1, 2, 3, 4, 5, 6], shape: [2, 3] };
const heading = 'kernel void k(global const int *cells, global int *out, int height, int width)';
const rows = `${heading} {
  int row = get_global_id(0), sum = 0;
  if (row >= height) return;
  for (int column = 0; column < width; column++) sum += cells[row * width + column];
  out[row] = sum;
}`;
const columns = `${heading} {
  int column = get_global_id(0), sum = 0;
  if (column >= width) return;
  for (int row = 0; row < height; row++) sum += cells[row * width + column];
  out[column] = sum;
}`;

test.each([rows, columns])('a matrix gives a kernel its height and width (%#)', (source) => {
  const { buffers, launches } = hostOf({ source, input: matrix });
  expect(buffers.cells).toEqual({ type: 'int', length: 6, shape: [2, 3], values: matrix.values });
  expect(launches[0].args.slice(2)).toEqual([{ int: 2 }, { int: 3 }]);
});

test('the rest of a launch is guessed around the given values', () => {
  const given = { scalars: { width: 5 }, groups: [3], bytes: { out: 400 }, contents: { cells: { values: [7, 8] } } };
  const { buffers, launches } = hostOf({ source: rows, length: 50, groupSize: [4], given });
  expect(launches[0]).toMatchObject({ global: [12], args: [{}, {}, { int: 10 }, { int: 5 }] });
  expect(buffers).toMatchObject({ cells: { length: 50, values: [7, 8] }, out: { length: 100 } });
});

test('each kernel keeps its settings, also through a link that version 1 refuses', async () => {
  const first = { source: rows, kernel: 'a', length: 8, input: matrix, given: { scalars: { constructor: 2 } } };
  const second = withKernel(first, 'a', 'b');
  expect([second.length, formatVersionOf(second)]).toEqual([undefined, 1.1]);
  const { experiment } = await readLink(await writeLink({ experiment: second }));
  expect(withKernel(experiment, 'b', 'a')).toEqual(first);
});

test('a size in bytes that suits the given length does not break other lengths', async () => {
  const given = { scalars: { width: 1 }, bytes: { out: 8 } };
  const { failure, runs } = await tryToBreak({ source: rows, length: 2, given });
  expect([failure, runs > 5]).toEqual([undefined, true]);
});
