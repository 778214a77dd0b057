import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workloadOf } from '../api';
import { parseHost } from '../launch/schema';
import { CASES_FOLDER } from '../testing/case-files';
import { BARRIER, cellsOf, drawBody, LOAD, SUM, whereIs } from '../testing/pictures';
import { cellAt } from './cells';
import { drawPicture } from './draw';

async function drawCuda(name) {
  const read = (ending) => readFileSync(join(CASES_FOLDER, '../cuda-cases/clean', name + ending), 'utf8');
  const source = read('.cu');
  return drawPicture(await workloadOf({ source, host: parseHost(read('.host.json')) }), source, {
    launch: 0,
    group: 0,
  });
}

const phasesOf = ({ phases, rows }) =>
  phases.map(({ title, firstRow, lastRow }) => `${title}: ${rows[firstRow].label} to ${rows[lastRow].label}`);

test('a plain sum has no phases and no warps', () => {
  expect(drawBody(SUM, { size: 64 })).toMatchObject({ phases: [], warpSize: undefined });
});

test('a scan’s sweeps are headed', async () => {
  expect(phasesOf(await drawCuda('blelloch-scan-padded'))).toEqual([
    'Up-sweep: stride 1 to stride 64',
    'Down-sweep: stride 64 to stride 1',
  ]);
});

test('a scan that keeps every cell at work has no sweeps', () => {
  const body = `${LOAD} for (int s = 1; s < 8; s *= 2) { int v = id >= s ? tile[id - s] : 0; ${BARRIER} if (id >= s) tile[id] += v; ${BARRIER} } out[at] = tile[id];`;
  expect(phasesOf(drawBody(body))).toEqual(['Scan: stride 1 to stride 4']);
});

test('a histogram joins each input to its bin, and tells of the longest queue', () => {
  const body = `if (id < 4) tile[id] = 0; ${BARRIER} atomic_inc(tile + (in[at] & 3)); ${BARRIER} if (id < 4) out[id] = tile[id];`;
  const picture = drawBody(body);
  expect(picture.phases.map(({ title }) => title)).toEqual(['Clear', 'Count', 'Merge']);
  const { sources } = cellAt(picture, cellsOf(picture, 'atomics')[2]).write;
  expect(sources.map((id) => whereIs(picture, id)).sort()).toEqual([
    'in[6] at atomics',
    'in[7] at atomics',
    'tile[2] at fill',
  ]);
  expect(picture.steps.barrier[1].sentence).toMatch(/^4 work-items update `tile\[1\]` atomically/);
});

test.each([
  ['softmax-if-constexpr', ['maximum of logits[i]', 'sum of exp(logits[i] − maximum)', 'the softmax']],
  ['layer-norm-bfloat16', ['sum of x[i]', 'sum of (x[i] − mean)²', 'the layer norm']],
])('each fold of %s is a phase', async (name, details) => {
  expect((await drawCuda(name)).phases.map(({ detail }) => detail)).toEqual(details);
});

test('a shuffle is a row of registers, in which only the lanes that count are at work', async () => {
  const picture = await drawCuda('shuffle-block-sum-atomic');
  const cells = cellsOf(picture, 'stride 4').map((id) => cellAt(picture, id));
  expect([picture.warpSize, picture.rows[cells[0].strip.row].isShuffle]).toEqual([32, true]);
  expect(cells.slice(0, 64).flatMap(({ state, element }) => (state === 'active' ? [element] : []))).toEqual([
    0, 1, 2, 3, 32, 33, 34, 35,
  ]);
  expect(cells[33].write.sources.map((id) => cellAt(picture, id).element)).toEqual([33, 37]);
});
