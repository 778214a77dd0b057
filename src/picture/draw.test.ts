import { describe, expect, test } from 'vitest';
import {
  BARRIER,
  cellsOf,
  drawBody,
  LOAD,
  labels,
  marked,
  STORE,
  SUM,
  TREE,
  valuesOf,
  whereIs,
} from '../testing/pictures';
import { cellAt } from './cells';
import { MARK } from './picture';

const statesOf = (picture, label, side) =>
  cellsOf(picture, label, 0, side)
    .map((id) => cellAt(picture, id).state)
    .join(' ');
const sourcesOf = (picture, label, column) =>
  cellAt(picture, cellsOf(picture, label)[column]).write.sources.map((id) => whereIs(picture, id));
const TAIL = `${LOAD} if (id < 4) { ${[4, 2, 1].map((s) => `tile[id] += tile[id + ${s}];`).join('\n')} } ${STORE}`;
const STRIDES = ['load', 'stride 4', 'stride 2', 'stride 1', 'store'];

describe('rows', () => {
  test.each([
    ['a barrier that closes the loop', SUM],
    [
      'a barrier that opens the loop',
      `tile[id] = in[at]; for (int s = 4; s; s >>= 1) { ${BARRIER} if (id < s) tile[id] += tile[id + s]; } ${STORE}`,
    ],
    [
      'a stride halved before the barrier',
      `${LOAD} int s = 4; while (s) { if (id < s) tile[id] += tile[id + s]; s /= 2; ${BARRIER} } ${STORE}`,
    ],
    [
      'unrolled strides',
      `${LOAD} ${[4, 2, 1].map((s) => `if (id < ${s}) tile[id] += tile[id + ${s}]; ${BARRIER}`).join('')} ${STORE}`,
    ],
    [
      'a read and a write with a barrier between',
      `${LOAD} for (int s = 4; s; s /= 2) { int v = 0; if (id < s) v = tile[id + s]; ${BARRIER} if (id < s) tile[id] += v; ${BARRIER} } ${STORE}`,
    ],
    [
      'a private running sum',
      `int sum = in[at]; tile[id] = sum; ${BARRIER} for (int s = 4; s; s /= 2) { if (id < s) tile[id] = sum = sum + tile[id + s]; ${BARRIER} } if (id == 0) out[0] = sum;`,
    ],
  ])('one tree gives one picture, with %s', (_, body) => {
    const picture = drawBody(body);
    expect(labels(picture)).toEqual(STRIDES);
    expect(STRIDES.map((label) => valuesOf(picture, label))).toEqual([
      '3 1 4 1 5 9 2 6',
      '8 10 6 7 5 9 2 6',
      '14 17 6 7 5 9 2 6',
      '31 17 6 7 5 9 2 6',
      '31',
    ]);
    expect(picture.rows.map(({ active }) => active)).toEqual([8, 4, 2, 1, 1]);
    expect(sourcesOf(picture, 'stride 2', 1)).toEqual(['tile[1] at stride 4', 'tile[3] at stride 4']);
    expect(sourcesOf(picture, 'store', 0)).toEqual(['tile[0] at stride 1']);
    expect(picture.rows.some(({ unordered }) => unordered)).toBe(false);
  });

  test('a result that is put over the input is drawn alone', () => {
    const picture = drawBody(SUM.replace('out[', 'in['), { groups: 2, group: 1 });
    expect(picture.rows[0].plainCopy).toBe(true);
    expect(cellsOf(picture, 'store').map((id) => whereIs(picture, id))).toEqual(['in[1] at store']);
  });

  test.each([1, 4, 'group'])('strides with no barrier get their rows at lockstep %s', (width) => {
    const picture = drawBody(TAIL, { lockstep: { width, reversed: false } });
    expect(labels(picture)).toEqual(STRIDES);
    expect(picture.rows.map(({ unordered }) => unordered)).toEqual([false, true, true, true, false]);
    expect(picture.rows.map(({ snapshot }) => snapshot)).toEqual([0, undefined, undefined, 1, 1]);
    expect(marked(picture, MARK.raced)).toContain('out[0] at store');
    expect(valuesOf(picture, 'store')).toBe(width === 1 ? '13' : '31');
  });

  test('a narrow lockstep shows the read that came too early, and the inputs lost to it', () => {
    const picture = drawBody(TAIL, { lockstep: { width: 1, reversed: false } });
    expect(sourcesOf(picture, 'stride 2', 0)).toEqual(['tile[0] at stride 4', 'tile[2] at load']);
    expect(picture.steps.barrier[2].sentence).toContain('Work-item 0 reads `tile[2]` before it is updated.');
    expect(marked(picture, MARK.lost).filter((cell) => cell.startsWith('in'))).toEqual(
      [3, 5, 6, 7].map((i) => `in[${i}] at load`),
    );
  });

  test('a read that beats the first write points at the cell that it wanted', () => {
    const picture = drawBody(`tile[id] = in[at]; ${TREE} ${STORE}`, { lockstep: { width: 4, reversed: false } });
    expect(sourcesOf(picture, 'stride 4', 0)).toEqual(['tile[0] at load', 'tile[4] at load']);
    expect(picture.steps.barrier[1].sentence).toContain('Work-item 0 reads `tile[4]` before it is written.');
  });

  test('a grid-stride loop shows its first passes, and all its inputs', () => {
    const body = `int mine = 0; for (int i = at; i < n; i += get_global_size(0)) mine += in[i]; tile[id] = mine; ${BARRIER} ${TREE} ${STORE}`;
    const picture = drawBody(body, { size: 2, length: 12 });
    expect(labels(picture)).toEqual(['pass 1', 'pass 2', 'pass 3', 'passes 4–6', 'load', 'stride 1', 'store']);
    expect(sourcesOf(picture, 'passes 4–6', 1)).toEqual([
      'mine at pass 3',
      ...[7, 9, 11].map((i) => `in[${i}] at passes 4–6`),
    ]);

    const long = drawBody(body, { size: 2, length: 20_000, values: [1] });
    expect(labels(long).slice(3)).toEqual(['passes 4–10000', 'load', 'stride 1', 'store']);
    expect([valuesOf(long, 'passes 4–10000'), valuesOf(long, 'store')]).toEqual(['10000 10000', '20000']);
    expect(long.omissions[0]).toMatch(/later passes/);
  });

  test('a long run of barriers keeps its first and last rows', () => {
    const picture = drawBody(`${LOAD} for (int k = 0; k < 100; k++) { tile[id] += 1; ${BARRIER} } ${STORE}`);
    expect(picture.rows).toHaveLength(32);
    expect(labels(picture).slice(15, 18)).toEqual(['k = 14', '71 steps', 'k = 86']);
    expect(valuesOf(picture, 'store')).toBe('103');
  });

  test('a tree in global memory shows the window of its group', () => {
    const body = 'for (int s = 2; s; s /= 2) { if (id < s) in[at] += in[at + s]; barrier(CLK_GLOBAL_MEM_FENCE); }';
    const picture = drawBody(body, { size: 4, groups: 3, group: 1 });
    expect(valuesOf(picture, 'stride 1')).toBe('22 15 2 6');
    expect(picture.watch.windows).toEqual([{ memory: 0, offset: 16, bytes: 16 }]);
  });

  test('atomics and collectives each fan in to one cell', () => {
    const atomic = drawBody(`if (id == 0) tile[0] = 0; ${BARRIER} atomic_add(tile, in[at]);`, { size: 3 });
    expect(sourcesOf(atomic, 'atomics', 0)).toEqual([
      'tile[0] at fill',
      ...[0, 1, 2].map((i) => `in[${i}] at atomics`),
    ]);
    const pooled = drawBody('int total = work_group_reduce_add(in[at]); if (id == 0) *out = total;', { size: 3 });
    expect(valuesOf(pooled, 'reduce')).toBe('8 8 8');
    expect(sourcesOf(pooled, 'reduce', 0)).toHaveLength(3);
  });

  test('a kernel that writes nothing still has a step', () => {
    const { steps } = drawBody('');
    expect(steps.barrier.map(({ sentence }) => sentence)).toEqual(['This group writes nothing to memory.']);
  });
});

describe('cells', () => {
  test('padding, and work-items past the end', () => {
    const sample = { size: 4, groups: 2, length: 6, group: 1 };
    expect(statesOf(drawBody('tile[id] = at < n ? in[at] : 0;', sample), 'load')).toBe('active active padding padding');
    expect(statesOf(drawBody('tile[id] = 0; if (at < n) tile[id] = in[at];', sample), 'load')).toBe(
      'active active padding padding',
    );
    expect(statesOf(drawBody('if (at < n) tile[id] = in[at];', sample), 'load')).toBe(
      'active active unwritten unwritten',
    );
    expect(statesOf(drawBody('if (at < n) out[at] = in[at];', sample), 'store')).toBe('active active absent absent');
    expect(statesOf(drawBody('out[at] = in[at];', sample), 'store', 'inputs')).toBe('input input outside outside');
  });

  test('a comparison that changes nothing keeps its cell, and loses nothing', () => {
    const picture = drawBody(
      `${LOAD} for (int s = 2; s; s /= 2) { if (id < s && tile[id + s] > tile[id]) tile[id] = tile[id + s]; ${BARRIER} } ${STORE}`,
      { size: 4 },
    );
    expect(statesOf(picture, 'stride 2')).toBe('active kept idle idle');
    expect(picture.steps.barrier[2].sentence).toBe(
      'Work-item 0 compares `tile[0]` with `tile[1]` (1) and keeps 4. The other 3 wait.',
    );
    expect(marked(picture, MARK.lost)).toEqual([]);
  });

  test('a value that is never read takes its inputs with it', () => {
    const picture = drawBody(SUM, { size: 12 });
    expect(marked(picture, MARK.neverRead)).toEqual(['tile[2] at stride 3']);
    expect(marked(picture, MARK.lost).slice(0, 4)).toEqual([2, 5, 8, 11].map((i) => `in[${i}] at load`));
  });

  test('an unknown value is marked in every row that it reaches', () => {
    const picture = drawBody(`if (id < 3) tile[id] = in[at]; ${BARRIER} ${TREE} ${STORE}`, { size: 4 });
    expect(marked(picture, MARK.unknown)).toEqual([
      'tile[1] at stride 2',
      'tile[0] at stride 1',
      'tile[1] at stride 1',
      'out[0] at store',
    ]);
  });

  test('each work-item has its own copy of a private array', () => {
    const picture = drawBody(`int own[4]; own[id] = in[at]; ${BARRIER} if (id < 2) own[id] += own[id + 2];`, {
      size: 4,
    });
    expect([0, 1, 2].map((copy) => valuesOf(picture, 'load', copy))).toEqual(['3 ? ? ?', '? 1 ? ?', '? ? 4 ?']);
    expect(picture.steps.barrier[1].sentence).toContain('But its own `own[2]` was never written.');
  });

  test('fields and tiles keep their names', () => {
    const picture = drawBody('__local int2 pairs[2][4]; pairs[id / 4][id % 4] = (int2)(in[at], at);');
    expect([0, 1].map((field) => whereIs(picture, cellsOf(picture, 'load', field)[6]))).toEqual([
      'pairs[1][2].x at load',
      'pairs[1][2].y at load',
    ]);
  });
});
