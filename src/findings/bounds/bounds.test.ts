import { describe, expect, test } from 'vitest';
import { examineKernel, told, tree } from '../../testing/small-kernel';

describe('finds and tells', () => {
  test('a range rounded up', () => {
    const body = `
      out[at] = in[at];`;
    expect(told(body, { groups: 2, length: 13, outLength: 13 })).toMatchInlineSnapshot(`
      "out-of-bounds [2] Work-item 5 of group 1 reads \`in[13]\`, but \`in\` has 13 elements.
      \`in[at]\` on line 2 goes past the end 3 times, as far as \`in[15]\`. The same goes for \`out\`. The launch has 16 work-items, and nothing stops the last 3."
    `);
  });

  test('a guard that is off by one', () => {
    const body = `
      if (at <= n) work[me] = in[at];`;
    expect(told(body, { length: 7 })).toMatchInlineSnapshot(`
      "out-of-bounds [2] Work-item 7 reads \`in[7]\`, but \`in\` has 7 elements.
      \`in[at]\` on line 2 goes past the end. \`at <= n\` on line 2 does not keep this index below 7."
    `);
  });

  test('a read that is not used', () => {
    const body = `
      in[at + 1];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "out-of-bounds [2] Work-item 7 reads \`in[8]\`, but \`in\` has 8 elements.
      \`in[at + 1]\` on line 2 goes past the end. Nothing keeps this index below 8."
    `);
  });

  test('an index below zero', () => {
    const body = `
      work[me] = in[at - 1];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "out-of-bounds [2] Work-item 0 reads \`in[-1]\`, before the start of \`in\`.
      The index in \`in[at - 1]\` on line 2 goes below zero."
    `);
  });

  test('an unsigned index below zero', () => {
    const body = `
      work[me] = in[get_global_id(0) - 1];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "out-of-bounds [2] Work-item 0 reads \`in[-1]\`, before the start of \`in\`.
      The index in \`in[get_global_id(0) - 1]\` on line 2 goes below zero, and being unsigned wraps round to a huge number."
    `);
  });

  test('a vector that starts inside', () => {
    const body = `
      int4 v = vload4(me, in);`;
    expect(told(body, { length: 30 })).toMatchInlineSnapshot(`
      "out-of-bounds [2] Work-item 7 reads \`in[30]\`, but \`in\` has 30 elements.
      \`vload4(me, in)\` on line 2 goes past the end. Nothing keeps this index below 30."
    `);
  });

  test('a null pointer', () => {
    const body = `
      __global int *p = 0;
      if (me > 0) p = in;
      work[me] = *p;`;
    expect(told(body)).toMatchInlineSnapshot(`
      "out-of-bounds [4] Work-item 0 reads through a pointer that points at nothing.
      The pointer in \`*p\` on line 4 is null, or was never set."
    `);
  });

  test('a private array', () => {
    const body = `
      int few[4] = { 0 };
      work[me] = few[me];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "out-of-bounds [3] Work-item 4 reads \`few[4]\`, but \`few\` has 4 elements.
      \`few[me]\` on line 3 goes past the end 4 times, as far as \`few[7]\`."
    `);
  });

  test('a constant table', () => {
    const body = `
      work[me] = TABLE[me];`;
    expect(told(body, { helpers: '__constant int TABLE[] = { 1, 2, 3 };' })).toMatchInlineSnapshot(`
      "out-of-bounds [2] Work-item 3 reads \`TABLE[3]\`, but \`TABLE\` has 3 elements.
      \`TABLE[me]\` on line 2 goes past the end 5 times, as far as \`TABLE[7]\`."
    `);
  });

  test('the global id in local memory, with the cells that it leaves unwritten', () => {
    const body = `
      work[at] = in[at]; SYNC;
      if (me == 0) out[get_group_id(0)] = work[1];`;
    expect(told(body, { groups: 2 })).toMatchInlineSnapshot(`
      "out-of-bounds [2 3] Work-item 0 of group 1 writes \`work[8]\`, but \`work\` has 8 elements.
      \`work[at]\` on line 2 goes past the end 8 times, as far as \`work[15]\`. That index is the global id, but each group has its own local memory: use the local id."
    `);
  });

  test('a tile', () => {
    const body = `
      __local int tile[2][3];
      tile[me / 3][me % 3] = 1;`;
    expect(told(body)).toMatchInlineSnapshot(`
      "out-of-bounds [3] Work-item 6 writes \`tile[2][0]\`, but \`tile\` is 2 × 3.
      \`tile[me / 3][me % 3]\` on line 3 goes past the end twice, as far as \`tile[2][1]\`. The group has 8 work-items, more than the array was sized for."
    `);
  });

  test('too few cells for the groups', () => {
    const body = `
      if (me == 0) out[get_group_id(0)] = 1;`;
    expect(told(body, { groups: 4, outLength: 2 })).toMatchInlineSnapshot(`
      "out-of-bounds [2] Work-item 0 of group 2 writes \`out[2]\`, but \`out\` has 2 elements.
      \`out[get_group_id(0)]\` on line 2 goes past the end twice, as far as \`out[3]\`. There are 4 groups, and each needs a cell."
    `);
  });

  test('a tree without its guard, and a short output, are two findings', () => {
    const body = `
      work[me] = 1; SYNC;
      int x = work[me + 4];
      if (me == 0) out[1] = x;`;
    expect(told(body)).toMatchInlineSnapshot(`
      "out-of-bounds [3] Work-item 4 reads \`work[8]\`, but \`work\` has 8 elements.
      \`work[me + 4]\` on line 3 goes past the end 4 times, as far as \`work[11]\`.

      out-of-bounds [4] Work-item 0 writes \`out[1]\`, but \`out\` has 1 element.
      \`out[1]\` on line 4 goes past the end. Nothing keeps this index below 1."
    `);
  });
});

describe('has nothing against', () => {
  test.each([
    [
      'a read that a condition keeps inside',
      'work[me] = at < n ? in[at] : 0; if (at < n && in[at] > 0) work[me] = 1;',
      { length: 5 },
    ],
    ['a pointer one past the end', 'for (__global int *p = in; p != in + n; p++) work[me] = *p;', {}],
  ])('%s', (_, body, setup) => {
    expect(told(body, setup)).toBe('');
    expect(told(body, setup, { lockstep: { width: 1, reversed: true } })).toBe('');
  });
});

test('a subscript that leaves its row, and not its array, is advice', () => {
  const walk = (cell) =>
    examineKernel(
      `__local int t[2][4]; t[me / 4][me % 4] = 1; SYNC; if (me == 0) for (int i = 0; i < 5; i++) *out = ${cell};`,
    );
  expect(walk('t[0][i]')).toMatchObject({
    findings: [],
    advice: [{ message: '`t[0][i]` asks for cell 4 of a row of 4, and gets `t[1][0]`, in another row.' }],
  });
  expect(walk('((__local int *)t)[i]').advice).toEqual([]);
});

test('a step with no guard is one finding, which is also out of bounds', () => {
  const { findings } = examineKernel(`work[me] = in[at]; ${tree().replace('if (me < s) ', '')}`);
  expect(findings).toMatchObject([{ kind: 'race', related: [{ kind: 'out-of-bounds' }] }]);
});

describe('inside the memory', () => {
  const helpers =
    'typedef struct { int a[2]; int b; } S; typedef struct { S s[2]; int c[2]; } Nest; typedef struct { int n; int rest[1]; } Open; ' +
    'typedef struct __attribute__((packed)) { char c; int x; int y[2]; } Packed; int third(__global int *p) { return p[2]; }';

  test.each([
    ['((__global S *)in)->a[2]', true],
    ['((__global S *)in)[1].a[me - 1]', true],
    ['((__global Nest *)in)->s[me & 2].a[0]', true],
    ['third(((__global S *)in)->a)', true],
    ['((__global S *)in)[me & 1].a[me & 1]', false],
    ['((__global S *)((__global S *)in)->a)->b', false],
    ['((__global Open *)in)->rest[me]', false],
    ['((__global int4 *)(in + 1))->y', true],
    ['(*(__global int2 *)(in + me)).x', true],
    ['*(__global int *)((__global char *)in + 2)', true],
    ['(((__global int2 *)(in + 1))[at] = 0).x', true],
    ['(*(__global int2 *)(in + 2 * me)).y', false],
    ['vload4(0, in + me).x', false],
    ['((__global Packed *)in)[me & 1].x + ((__global Packed *)in)->y[me & 1]', false],
  ])('%s', (value, isFault) => {
    const text = told(`out[me] = ${value};`, { helpers, length: 32, outLength: 8 });
    expect(text.split(' ')[0]).toBe(isFault ? 'out-of-bounds' : '');
  });

  test('an array in a struct', () => {
    expect(told('S mine = { { 0, 0 }, 0 }; mine.a[me / 3]++; out[0] = 0;', { helpers })).toMatchInlineSnapshot(`
      "out-of-bounds [1] Work-item 6 reads \`mine.a[2]\`, but \`mine.a\` has 2 elements.
      \`mine.a[me / 3]\` on line 1 leaves its array and lands on \`mine.b\`. An index must stay inside its own array, even where more of the struct lies beside it."
    `);
  });

  test('a misaligned vector', () => {
    expect(told('int4 four = *(__global int4 *)(in + 1);')).toMatchInlineSnapshot(`
      "out-of-bounds [1] Work-item 0 reads a misaligned \`int4\`, at byte 4 of \`in\`.
      \`*(__global int4 *)(in + 1)\` on line 1 must start at a multiple of 16 bytes. Elsewhere a device may stop the kernel, or use other bytes. Start at such a multiple, or take the parts one by one."
    `);
  });
});
