import { describe, expect, test } from 'vitest';
import { told, tree } from '../../testing/small-kernel';

describe('finds and tells', () => {
  test('a barrier for work-item 0 alone', () => {
    const body = `
      if (me == 0)
        for (int i = 0; i < 2; i++)
          SYNC;`;
    expect(told(body)).toMatchInlineSnapshot(`
      "divergent-barrier [4 2] Only work-item 0 reaches the barrier on line 4.
      Work-items 1 to 7 go the other way at \`me == 0\` on line 2. Every work-item of a group must reach the same barrier, or the kernel may hang or give any result. Keep the work inside the \`if\`, and wait outside it."
    `);
  });

  test('a barrier in each arm', () => {
    const body = `
      if (me < 4) {
        work[me] = 1; SYNC; out[me] = work[me + 4];
      } else {
        work[me] = 2; SYNC;
      }`;
    expect(told(body, { outLength: 4 })).toMatchInlineSnapshot(`
      "divergent-barrier [3 2 5 5] Only 4 of 8 work-items reach the barrier on line 3.
      Work-items 4 to 7 go the other way at \`me < 4\` on line 2. Every work-item of a group must reach the same barrier, or the kernel may hang or give any result. Keep the work inside the \`if\`, and wait outside it."
    `);
  });

  test('an early return, with the cells that it leaves unwritten', () => {
    const body = `
      if (at >= n) return;
      work[me] = in[at];${tree()}`;
    expect(told(body, { length: 6, check: 'sum' })).toMatchInlineSnapshot(`
      "divergent-barrier [4 2 7 6] Only 6 of 8 work-items reach the barrier on line 4.
      Work-items 6 and 7 return on line 2, because of \`at >= n\`. Every work-item of a group must reach the same barrier, or the kernel may hang or give any result. Let those work-items stay, and guard their work instead."
    `);
  });

  test('a break', () => {
    const body = `
      for (int s = 4; s > 0; s /= 2) {
        if (me >= s) break;
        SYNC;
      }`;
    expect(told(body)).toMatchInlineSnapshot(`
      "divergent-barrier [4 3] Only 4 of 8 work-items reach the barrier on line 4 at stride 4.
      Work-items 4 to 7 skip it at \`break\` on line 3, because of \`me >= s\`. Every work-item of a group must reach the same barrier, or the kernel may hang or give any result. Let those work-items stay, and guard their work instead."
    `);
  });

  test('a continue', () => {
    const body = `
      for (int s = 4; s > 0; s /= 2) {
        if (me >= s) continue;
        SYNC;
      }`;
    expect(told(body)).toMatchInlineSnapshot(`
      "divergent-barrier [4 3] Only 4 of 8 work-items reach the barrier on line 4 at stride 4.
      Work-items 4 to 7 skip it at \`continue\` on line 3, because of \`me >= s\`. Every work-item of a group must reach the same barrier, or the kernel may hang or give any result. Let those work-items stay, and guard their work instead."
    `);
  });

  test('a loop whose test holds the work-item', () => {
    const body = `
      for (int s = 4; me < s; s /= 2)
        SYNC;`;
    expect(told(body)).toMatchInlineSnapshot(`
      "divergent-barrier [3 2] Only 4 of 8 work-items reach the barrier on line 3 at stride 4.
      Work-items 4 to 7 leave the loop on line 2 sooner than the others, at \`me < s\`. Every work-item of a group must reach the same barrier, or the kernel may hang or give any result. Give all work-items the same number of passes, and guard the work inside."
    `);
  });

  test('a return from a helper', () => {
    const body = `
      wait_unless(me > 5);`;
    expect(
      told(body, { helpers: 'void wait_unless(bool skip) { if (skip) return; barrier(CLK_LOCAL_MEM_FENCE); }' }),
    ).toMatchInlineSnapshot(`
      "divergent-barrier [1] Only 6 of 8 work-items reach the barrier on line 1.
      Work-items 6 and 7 skip it at \`return\` on line 1, because of \`skip\`. Every work-item of a group must reach the same barrier, or the kernel may hang or give any result. Let those work-items stay, and guard their work instead."
    `);
  });

  test('a switch', () => {
    const body = `
      switch (me & 1) {
        case 0: SYNC; break;
        default: break;
      }`;
    expect(told(body)).toMatchInlineSnapshot(`
      "divergent-barrier [3 2] Only 4 of 8 work-items reach the barrier on line 3.
      Work-items 1, 3, 5 and 7 go the other way at \`me & 1\` on line 2. Every work-item of a group must reach the same barrier, or the kernel may hang or give any result. Keep the work inside the \`if\`, and wait outside it."
    `);
  });

  test('guarded strides, each with its barrier inside, are one finding', () => {
    const body = `
      if (me < 4) { SYNC; }
      if (me < 2) { SYNC; }`;
    expect(told(body)).toMatchInlineSnapshot(`
      "divergent-barrier [2 3] Only 4 of 8 work-items reach the barrier on line 2.
      Work-items 4 to 7 go the other way at \`me < 4\` on line 2. Every work-item of a group must reach the same barrier, or the kernel may hang or give any result. Keep the work inside the \`if\`, and wait outside it."
    `);
  });

  test('a collective', () => {
    const body = `
      if (at < n) out[0] = work_group_reduce_add(in[at]);`;
    expect(told(body, { length: 5 })).toMatchInlineSnapshot(`
      "divergent-barrier [2] Only 5 of 8 work-items reach the \`work_group_reduce_add\` on line 2.
      Work-items 5 to 7 go the other way at \`at < n\` on line 2. Every work-item of a group must reach the same \`work_group_reduce_add\`, or the kernel may hang or give any result. Keep the work inside the \`if\`, and wait outside it."
    `);
  });

  test('part of a sub-group', () => {
    const body = `
      if (me < 40) work[me] = sub_group_reduce_add(1);`;
    expect(told(body, { size: 64 })).toMatchInlineSnapshot(`
      "divergent-barrier [2] Only 8 of 32 work-items reach the \`sub_group_reduce_add\` on line 2.
      Work-items 40 to 63 go the other way at \`me < 40\` on line 2. Every work-item of a sub-group must reach the same \`sub_group_reduce_add\`, or the kernel may hang or give any result. Keep the work inside the \`if\`, and wait outside it."
    `);
  });
});

describe('has nothing against', () => {
  test.each([
    ['whole groups that differ', 'if (get_group_id(0) == 1) return; SYNC;', { groups: 2 }],
    ['one whole sub-group', 'if (me < 32) work[me] = sub_group_reduce_add(1);', { size: 64 }],
    ['a short last sub-group', 'if (me >= 32) sub_group_barrier(CLK_LOCAL_MEM_FENCE);', { size: 40 }],
    ['a shuffle among those present', 'if (me < 4) work[me] = sub_group_shuffle(me, me ^ 1);', {}],
    ['a return after the last barrier', 'SYNC; if (me > 0) return; out[0] = 1;', {}],
  ])('%s', (_, body, setup) => {
    expect(told(body, setup)).toBe('');
    expect(told(body, setup, { lockstep: { width: 1, reversed: true } })).toBe('');
  });
});

test('a race in a group that skips the divergent barrier altogether follows from it', () => {
  const body = 'work[me] = me; if (at > 12) SYNC; out[at] = work[0];';
  expect(told(body, { groups: 2, outLength: 16 }).match(/^[a-z-]+(?= \[)/gm)).toEqual(['divergent-barrier']);
});

test.each([
  ['work_group_broadcast(at, n - 1)', ''],
  ['work_group_broadcast(at, get_sub_group_id())', 'divergent-barrier'],
  ['sub_group_broadcast(at, get_sub_group_id())', ''],
  ['sub_group_broadcast(at, me & 1)', 'divergent-barrier'],
  ['sub_group_shuffle(at, me & 1)', ''],
])('the id in %s', (call, kind) => {
  expect(told(`in[at] = ${call};`, { size: 64 }).split(' ')[0]).toBe(kind);
});
