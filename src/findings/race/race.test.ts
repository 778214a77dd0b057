import { describe, expect, test } from 'vitest';
import { told } from '../../testing/small-kernel';

describe('finds and tells', () => {
  test('a missing first barrier', () => {
    const body = `
      work[me] = in[at];
      if (me == 0) out[0] = work[1];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [3 2] Work-item 0 may read \`work[1]\` before work-item 1 has written it.
      Work-item 1 writes it on line 2, and work-item 0 reads it on line 3. With no barrier between them, they race."
    `);
  });

  test('a tree with no barriers at all is one finding', () => {
    const body = `
      work[me] = in[at];
      for (int s = size / 2; s > 0; s /= 2)
        if (me < s) work[me] += work[me + s];
      if (me == 0) out[0] = work[0];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [4 2] Work-item 0 may read \`work[4]\` before work-item 4 has written it.
      Work-item 4 writes it on line 2, and work-item 0 reads it on line 4 at stride 4. With no barrier between them, they race."
    `);
  });

  test('a warp tail through a volatile pointer is one finding', () => {
    const body = `
      work[me] = in[at]; SYNC;
      volatile __local int *v = work;
      if (me < 32) {
        v[me] += v[me + 32];
        v[me] += v[me + 16];
        v[me] += v[me + 8];
      }`;
    expect(told(body, { size: 64 })).toMatchInlineSnapshot(`
      "race [6 5 7] The last strides race: no barrier lies between them.
      Work-item 16 writes \`work[16]\` on line 5 at stride 32, and work-item 0 reads it on line 6 at stride 16. That works only while 32 work-items run in lockstep, which OpenCL does not promise. \`volatile\` does not help: it makes no work-item wait."
    `);
  });

  test('a tail written as a loop', () => {
    const body = `
      work[me] = in[at]; SYNC;
      for (int s = size / 2; s > 0; s /= 2) {
        if (me < s) work[me] += work[me + s];
        if (s > 32) SYNC;
      }`;
    expect(told(body, { size: 128 })).toMatchInlineSnapshot(`
      "race [4] The last strides race: no barrier lies between them.
      Work-item 16 writes \`work[16]\` on line 4 at stride 32, and work-item 0 reads it on line 4 at stride 16. That works only while 32 work-items run in lockstep, which OpenCL does not promise."
    `);
  });

  test('a missing first barrier and a warp tail are two findings', () => {
    const body = `
      work[me] = in[at];
      if (me < 64) work[me] += work[me + 64];
      SYNC;
      if (me < 32) work[me] += work[me + 32];
      if (me < 16) work[me] += work[me + 16];
      if (me < 8) work[me] += work[me + 8];`;
    expect(told(body, { size: 128 })).toMatchInlineSnapshot(`
      "race [3 2] Work-item 0 may read \`work[64]\` before work-item 64 has written it.
      Work-item 64 writes it on line 2, and work-item 0 reads it on line 3 at stride 64. With no barrier between them, they race.

      race [6 5 7] The last strides race: no barrier lies between them.
      Work-item 16 writes \`work[16]\` on line 5 at stride 32, and work-item 0 reads it on line 6 at stride 16. That works only while 32 work-items run in lockstep, which OpenCL does not promise."
    `);
  });

  test('unguarded strides with barriers between them are one finding', () => {
    const body = `
      work[me] = in[at]; SYNC;
      if (me < 4) work[me] += work[me + 2];
      SYNC;
      if (me < 4) work[me] += work[me + 1];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [3 5] Work-item 2 may overwrite \`work[2]\` before work-item 0 has read it.
      Work-item 0 reads it and work-item 2 writes it, both on line 3 at stride 2. They race inside one statement, so a barrier after it comes too late. Either work-item 2 should sit this stride out, or all must read and wait at a barrier before any writes."
    `);
  });

  test('a guard that lets one work-item too many in', () => {
    const body = `
      work[me] = in[at]; SYNC;
      if (me <= 2) work[me] += work[me + 2];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [3] Work-item 2 may overwrite \`work[2]\` before work-item 0 has read it.
      Work-item 0 reads it and work-item 2 writes it, both on line 3 at stride 2. They race inside one statement, so a barrier after it comes too late. Either work-item 2 should sit this stride out, or all must read and wait at a barrier before any writes."
    `);
  });

  test('a counter, although every work-item writes the same sum', () => {
    const body = `
      if (me == 0) work[0] = 0;
      SYNC;
      work[0]++;`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [4] Several work-items update \`work[0]\` at once, so updates can be lost.
      Work-item 7 reads it and work-item 0 writes it, both on line 4. They race: each can read the old value before the other has written its new one. Use an atomic, or give each work-item a cell and combine those in a tree."
    `);
  });

  test('a running maximum', () => {
    const body = `
      if (in[at] > out[0])
        out[0] = in[at];`;
    expect(told(body, { outValues: [0] })).toMatchInlineSnapshot(`
      "race [3 2] Several work-items update \`out[0]\` at once, so updates can be lost.
      Work-item 7 reads it on line 2, and work-item 0 writes it on line 3. They race: each can read the old value before the other has written its new one. Use an atomic, or give each work-item a cell and combine those in a tree."
    `);
  });

  test('groups that add to one total', () => {
    const body = `
      if (me == 0) *out += in[at];`;
    expect(told(body, { groups: 2, outValues: [0] })).toMatchInlineSnapshot(`
      "race [2] Several groups update \`out[0]\` at once, so updates can be lost.
      Group 1 reads it and group 0 writes it, both on line 2. They race: each can read the old value before the other has written its new one. Groups run in any order, and no barrier can order one against another: use an atomic, or give each group a cell and combine those in a second launch."
    `);
  });

  test('groups that store to one cell', () => {
    const body = `
      if (me == 0) out[0] = in[at];`;
    expect(told(body, { groups: 2 })).toMatchInlineSnapshot(`
      "race [2] Group 0 and group 1 write different values to \`out[0]\`.
      \`out[0]\` on line 2 is the same cell for both, so they race and either value may remain. Give each group a cell of its own, and combine those in a second launch."
    `);
  });

  test('a tree across groups in global memory', () => {
    const body = `
      for (int s = n / 2; s > 0; s /= 2) {
        if (at < s) in[at] += in[at + s];
        barrier(CLK_GLOBAL_MEM_FENCE);
      }`;
    expect(told(body, { groups: 4 })).toMatchInlineSnapshot(`
      "race [3] Groups read each other's \`in\`, which no barrier can order.
      Group 0 reads \`in[8]\` on line 3 at stride 8, and group 1 writes it on line 3 at stride 16. They race: groups run in any order, and a barrier works only within a group. End the kernel there, and do the rest in a second launch."
    `);
  });

  test('a read of what a later group writes is the race, and no unwritten value', () => {
    const body = `
      if (me == 0) out[get_group_id(0)] = in[at];
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      if (at == 0) out[0] += out[1];`;
    expect(told(body, { groups: 2 })).toMatchInlineSnapshot(`
      "race [4 2 4] Groups read each other's \`out\`, which no barrier can order.
      Group 1 writes \`out[1]\` on line 2, and group 0 reads it on line 4 at stride 1. They race: groups run in any order, and the \`mem_fence\` on line 3 makes no group wait for another. End the kernel there, and do the rest in a second launch."
    `);
  });

  test('the global flag on local memory', () => {
    const body = `
      work[me] = in[at];
      barrier(CLK_GLOBAL_MEM_FENCE);
      if (me == 0) out[0] = work[1];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [4 2] Work-item 0 may read \`work[1]\` before work-item 1 has written it.
      Work-item 1 writes it on line 2, and work-item 0 reads it on line 4. A barrier orders only the memory that its flags name, and the one on line 3 lacks \`CLK_LOCAL_MEM_FENCE\`."
    `);
  });

  test('a sub-group barrier between sub-groups', () => {
    const body = `
      work[me] = in[at];
      sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      if (me == 0) out[0] = work[32];`;
    expect(told(body, { size: 64 })).toMatchInlineSnapshot(`
      "race [4 2] Work-item 0 may read \`work[32]\` before work-item 32 has written it.
      Work-item 32 writes it on line 2, and work-item 0 reads it on line 4. With no barrier between them, they race. The \`sub_group_barrier\` on line 3 works only within a sub-group of 32."
    `);
  });

  test('a reader in another sub-group that later readers hide', () => {
    const body = `
      work[me] = 0; SYNC;
      int x = work[0];
      sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      if (me == 63) work[0] = x + 1;`;
    expect(told(body, { size: 64 })).toMatchInlineSnapshot(`
      "race [5 3] Work-item 63 may overwrite \`work[0]\` before work-item 0 has read it.
      Work-item 0 reads it on line 3, and work-item 63 writes it on line 5. With no barrier between them, they race. The \`sub_group_barrier\` on line 4 works only within a sub-group of 32."
    `);
  });

  test('a collective in place of a barrier', () => {
    const body = `
      work[me] = in[at];
      int sum = work_group_reduce_add(me);
      if (me == 0) out[0] = work[1] + sum;`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [4 2] Work-item 0 may read \`work[1]\` before work-item 1 has written it.
      Work-item 1 writes it on line 2, and work-item 0 reads it on line 4. With no barrier between them, they race. The \`work_group_reduce_add\` on line 3 exchanges values, and orders no memory."
    `);
  });

  test('a copy that nobody waits for', () => {
    const body = `
      async_work_group_copy(work, in, size, 0);
      SYNC;
      if (me == 0) out[0] = work[0];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [4 2] Work-item 0 may read \`work[0]\` before the async copy has written it.
      The async copy writes it on line 2, and work-item 0 reads it on line 4. The copy may still be under way until \`wait_group_events\`; a barrier does not wait for it."
    `);
  });

  test('a copy of cells that are still being written', () => {
    const body = `
      work[me] = in[at];
      event_t done = async_work_group_copy(out, work, size, 0);
      wait_group_events(1, &done);`;
    expect(told(body, { outLength: 8 })).toMatchInlineSnapshot(`
      "race [3 2] The async copy may read \`work[0]\` before work-item 0 has written it.
      Work-item 0 writes it on line 2, and the async copy reads it on line 3. With no barrier between them, they race."
    `);
  });

  test('a plain read beside atomics', () => {
    const body = `
      if (me == 0) work[0] = 0;
      SYNC;
      atomic_add(work, in[at]);
      if (me == 0) out[0] = work[0];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [5 4] Work-item 0 may read \`work[0]\` before work-item 7 has updated it.
      Work-item 7 atomically updates it on line 4, and work-item 0 reads it on line 5. With no barrier between them, they race."
    `);
  });

  test('clearing a cell beside atomics', () => {
    const body = `
      if (me == 7) work[0] = 0;
      atomic_add(work, in[at]);`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [3 2] Work-item 0 may update \`work[0]\` before work-item 7 has written it.
      Work-item 7 writes it on line 2, and work-item 0 atomically updates it on line 3. With no barrier between them, they race."
    `);
  });

  test('a byte inside a word that another work-item reads', () => {
    const body = `
      work[me] = 0; SYNC;
      if (me == 1) ((__local uchar *)work)[2] = 1;
      if (me == 0) out[0] = work[0];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [4 3] Work-item 0 may read \`work[0]\` before work-item 1 has written it.
      Work-item 1 writes it on line 3, and work-item 0 reads it on line 4. With no barrier between them, they race."
    `);
  });

  test('a read beside writes that agree', () => {
    const body = `
      work[0] = 5;
      if (me == 7) out[0] = work[0];`;
    expect(told(body)).toMatchInlineSnapshot(`
      "race [3 2] Work-item 7 may read \`work[0]\` before work-item 0 has written it.
      Work-item 0 writes it on line 2, and work-item 7 reads it on line 3. With no barrier between them, they race."
    `);
  });

  test('a wrong result is folded in', () => {
    const body = `
      work[me] = in[at];
      if (me == 0) out[0] = work[1];`;
    expect(told(body, { check: 'sum' })).toMatchInlineSnapshot(`
      "race [3 2 3] Work-item 0 may read \`work[1]\` before work-item 1 has written it.
      Work-item 1 writes it on line 2, and work-item 0 reads it on line 3. With no barrier between them, they race."
    `);
  });
});

describe('has nothing against', () => {
  test.each([
    ['neighbouring bytes', '((__local uchar *)work)[me] = me; SYNC; if (me == 0) out[0] = work[1];', {}],
    ['one value from every work-item of every group', 'out[0] = 7; out[0] = 7;', { groups: 3 }],
    ['one value, in two types', 'if (me == 0) work[0] = 0x01010101; if (me == 1) ((__local uchar *)work)[1] = 1;', {}],
    ['NaN from every work-item', 'out[0] = NAN;', { type: 'float', groups: 2 }],
    [
      'a sub-group barrier within a sub-group',
      'work[me] = in[at]; sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[at] = work[me ^ 1];',
      { size: 64, outLength: 64 },
    ],
    ['atomics of different kinds', 'atomic_add(out, 1); atomic_max(out, 3);', { groups: 2, outValues: [0] }],
    [
      'local memory used again by the next group',
      'work[me] = in[at]; SYNC; out[at] = work[size - 1 - me];',
      { groups: 3, outLength: 24 },
    ],
    [
      'a global barrier within a group',
      'in[at] += 1; barrier(CLK_GLOBAL_MEM_FENCE); out[at] = in[at ^ 1];',
      { groups: 2, outLength: 16 },
    ],
    [
      'a copy out after a barrier',
      'work[me] = in[at]; SYNC; event_t done = async_work_group_copy(out, work, size, 0); wait_group_events(1, &done); work[me] = 0;',
      { outLength: 8 },
    ],
  ])('%s', (_, body, setup) => {
    expect(told(body, setup)).toBe('');
    expect(told(body, setup, { lockstep: { width: 1, reversed: true } })).toBe('');
  });
});
