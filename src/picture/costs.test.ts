import { expect, test } from 'vitest';
import { BARRIER, drawBody, LOAD, STORE, SUM } from '../testing/pictures';

const rising = (stride) => `${LOAD} for (int s = 1; s < get_local_size(0); s *= 2) { ${stride} ${BARRIER} } ${STORE}`;
const INTERLEAVED = rising('if (id % (2 * s) == 0) tile[id] += tile[id + s];');
const STRIDED = rising('int i = 2 * s * id; if (i < get_local_size(0)) tile[i] += tile[i + s];');
const perStride = (body, cost) =>
  drawBody(body, { size: 128 })
    .rows.slice(1, -1)
    .map(({ costs }) => costs[cost]);

test('a modulo splits every warp that has work, and packing the workers splits at most one', () => {
  expect(perStride(INTERLEAVED, 'divergentWarps')).toEqual([4, 4, 4, 4, 4, 2, 1]);
  expect(perStride(STRIDED, 'divergentWarps')).toEqual([0, 0, 1, 1, 1, 1, 1]);
  expect(perStride(STRIDED, 'active')).toEqual([64, 32, 16, 8, 4, 2, 1]);
});

test('a strided index conflicts on each of its three accesses, and sequential addressing never does', () => {
  expect(perStride(STRIDED, 'bankConflicts')).toEqual([6, 9, 9, 9, 9, 3, 0]);
  expect(perStride(SUM, 'bankConflicts')).toEqual([0, 0, 0, 0, 0, 0, 0]);
});

test.each([
  ['a broadcast', `${LOAD} out[at] = tile[0];`, 0],
  ['neighbouring vectors', '__local int4 wide[32]; wide[id] = (int4)(id);', 0],
  ['a column of a square tile', '__local int square[32][32]; square[id][0] = id;', 31],
  ['a column of a padded tile', '__local int square[32][33]; square[id][0] = id;', 0],
])('bank conflicts of %s', (_, body, conflicts) => {
  expect(drawBody(body, { size: 32 }).costs.bankConflicts).toBe(conflicts);
});

test.each([
  ['in[at]', 1],
  ['in[at + 1]', 2],
  ['in[at * 32]', 32],
  ['vload4(at, in).w', 4],
])('one warp reads %s in %i transactions', (read, transactions) => {
  expect(drawBody(`tile[id] = ${read};`, { size: 32, length: 1024 }).costs.transactions).toBe(transactions);
});

test('costs do not depend on the lockstep width', () => {
  const costsAt = (width) => drawBody(STRIDED, { size: 64, lockstep: { width, reversed: true } }).costs;
  expect(costsAt(4)).toEqual(costsAt('group'));
});

const HILLIS_STEELE = `${LOAD} for (int s = 1; s < 16; s *= 2) {
  int left = id >= s ? tile[id - s] : 0; ${BARRIER} if (id >= s) tile[id] += left; ${BARRIER} } out[at] = tile[id];`;

test.each([
  ['a tree', SUM, 15, 4],
  ['a loop', 'if (id == 0) { int sum = 0; for (int i = 0; i < n; i++) sum += in[i]; out[0] = sum; }', 15, 15],
  ['a scan by doubling', HILLIS_STEELE, 49, 4],
  ['a built-in fold', 'out[at] = work_group_reduce_add(in[at]);', 15, 4],
  ['a built-in scan', 'out[at] = work_group_scan_inclusive_add(in[at]);', 15, 4],
  ['atomics on one cell', 'atomic_add(out, in[at]);', 16, 16],
  ['a copy with arithmetic on its index', 'out[at] = in[(at + 1) % n];', 0, 0],
])('work and depth of %s over 16 inputs', (_, body, additions, depth) => {
  expect(drawBody(body, { size: 16 }).costs).toMatchObject({ additions, depth });
});

test.each([
  ['one cell', 'atomic_inc(out);', 8, 0],
  ['a cell each', 'atomic_inc(&out[at]);', 1, 0],
  ['one cell in two rows', `atomic_inc(out); ${BARRIER} atomic_inc(out);`, 16, 0],
  ['bins', 'atomic_inc(&out[in[at] % 2]);', 5, 0],
  [
    'private bins',
    `${LOAD} atomic_inc(&tile[in[at] % 2]); ${BARRIER} if (id < 2) atomic_add(&out[id], tile[id]);`,
    1,
    5,
  ],
])('the queues of atomics on %s', (_, body, globalQueue, localQueue) => {
  expect(drawBody(body).costs).toMatchObject({ globalQueue, localQueue });
});
