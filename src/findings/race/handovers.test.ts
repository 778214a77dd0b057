import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { allStatements } from '../../ir/walk';
import { examineKernel, smallKernel, told } from '../../testing/small-kernel';
import { examine } from '../examine';

const helpers = `
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE
#define ADD(cell, order, scope) atomic_fetch_add_explicit(cell, 1, memory_order_##order, memory_scope_##scope)
#define SWAP(cell, x, order, scope) atomic_exchange_explicit(cell, x, memory_order_##order, memory_scope_##scope)
#define SET(cell, x, order, scope) atomic_store_explicit(cell, x, memory_order_##order, memory_scope_##scope)
#define GET(cell, order, scope) atomic_load_explicit(cell, memory_order_##order, memory_scope_##scope)
#define FENCE(flags, order, scope) atomic_work_item_fence(flags, memory_order_##order, memory_scope_##scope)
#define g get_group_id(0)
`;
const SETUP = { groups: 4, outLength: 8, outValues: [0] };
const WIDTHS = [undefined, { width: 1, reversed: false }];

function kindsOf(body, setup = {}, widths = WIDTHS) {
  const kinds = widths.map((lockstep) =>
    examineKernel(body, { ...SETUP, helpers, ...setup }, { lockstep })
      .findings.map(({ kind }) => kind)
      .join(),
  );
  return [...new Set(kinds)].join(' or ');
}

const ticket = (take, before = '', after = '', from = 'in') =>
  `if (me == 0) { in[g] = -1; ${before}; if (${take} == 3) { ${after}; out[1] = ${from}[0] + ${from}[1] + ${from}[2]; } }`;
const teamTicket = (before, after) => `
  in[at] = -at; ${before};
  if (me == 0) work[0] = ADD(out, acq_rel, device) == 3;
  ${after};
  if (work[0]) in[me] += in[me + 8] + in[me + 16];`;
const lock = (take, give) => `if (me == 0) { while (${take}) {} out[1] += in[at]; ${give}; }`;
const chain = (give, take) => `if (me == 0) { if (g > 0) { while (${take} != g) {} in[g] += in[g - 1]; } ${give}; }`;
const VOLATILE = '((volatile __global int *)in)';

describe('between groups', () => {
  test.each([
    ['a ticket with release and acquire', ticket('ADD(out, acq_rel, device)')],
    ['a ticket with the default order', ticket('atomic_fetch_add(out, 1)')],
    ['a ticket between fences', ticket('atomic_inc(out)', 'mem_fence(GLOBAL)', 'mem_fence(GLOBAL)')],
    ['one-way fences', ticket('atomic_inc(out)', 'write_mem_fence(GLOBAL)', 'read_mem_fence(GLOBAL)')],
    ['a release and a later fence', ticket('ADD(out, release, device)', '', 'FENCE(GLOBAL, acquire, device)')],
    ['a fence and volatile reads', ticket('atomic_inc(out)', 'mem_fence(GLOBAL)', '', VOLATILE)],
    ['a counter that the last resets', ticket('atomic_inc(out)', 'mem_fence(GLOBAL)', 'mem_fence(GLOBAL); *out = 0')],
    ['a ticket for a whole group', teamTicket('barrier(GLOBAL)', 'barrier(LOCAL | GLOBAL)')],
    [
      'barriers with the scope of the device',
      teamTicket(
        'work_group_barrier(GLOBAL, memory_scope_device)',
        'work_group_barrier(LOCAL | GLOBAL, memory_scope_device)',
      ).replace('acq_rel', 'relaxed'),
    ],
    ['a ticket for each work-item', 'in[at] = -1; if (atomic_fetch_add(out, 1) == 31) out[1] = in[3] + in[30];'],
    ['a lock', lock('SWAP(out, 1, acquire, device)', 'SET(out, 0, release, device)')],
    [
      'a lock by compare-and-exchange',
      'int free = 0; if (me == 0) { while (!atomic_compare_exchange_weak(out, &free, 1)) free = 0; out[1]++; atomic_store(out, 0); }',
    ],
    [
      'a lock that each work-item tries in turn',
      'for (bool done = false; !done; ) if (!atomic_exchange(out, 1)) { out[1] += at; atomic_store(out, 0); done = true; }',
    ],
    ['a chain of flags', chain('SET(out, g + 1, release, device)', 'GET(out, acquire, device)')],
    ['atomic loads beside plain reads', 'if (atomic_load(out) + out[0] > 0) in[at] = 0;'],
    [
      'an awaited copy',
      `work[me] = me; SYNC; event_t e = async_work_group_copy(in + 8 * g, work, 8, 0); wait_group_events(1, &e);
       if (me == 0 && atomic_fetch_add(out, 1) == 3) out[1] = in[5];`,
    ],
  ])('%s is clean', (_, body) => expect(kindsOf(body)).toBe(''));

  test.each([
    ['a relaxed ticket', ticket('ADD(out, relaxed, device)')],
    ['a release alone', ticket('ADD(out, release, device)')],
    ['an acquire alone', ticket('ADD(out, acquire, device)')],
    ['volatile reads alone', ticket('atomic_inc(out)', '', '', VOLATILE)],
    ['fences for local memory', ticket('atomic_inc(out)', 'mem_fence(LOCAL)', 'mem_fence(LOCAL)')],
    [
      'fences for one group',
      ticket('atomic_inc(out)', 'FENCE(GLOBAL, release, work_group)', 'FENCE(GLOBAL, acquire, work_group)'),
    ],
    ['a fence too early', `mem_fence(GLOBAL); ${ticket('atomic_inc(out)', '', 'mem_fence(GLOBAL)')}`],
    [
      'a ticket taken before the write',
      'if (me == 0) { int t = atomic_fetch_add(out, 1); in[g] = -1; if (t == 3) out[1] = in[2]; }',
    ],
    ['a ticket that is not the last', ticket('atomic_fetch_add(out, 1) + 2')],
    [
      'a ticket that nobody looks at',
      'if (me == 0) { in[g] = -1; atomic_fetch_add(out, 1); if (g == 3) out[1] = in[0]; }',
    ],
    ['no barrier before the release', teamTicket('', 'barrier(LOCAL | GLOBAL)')],
    ['a local barrier after the acquire', teamTicket('barrier(GLOBAL)', 'barrier(LOCAL)')],
    ['a lock given back relaxed', lock('SWAP(out, 1, acquire, device)', 'SET(out, 0, relaxed, device)')],
    ['a lock for each group', lock('SWAP(out + 4 + g, 1, acquire, device)', 'SET(out + 4 + g, 0, release, device)')],
    [
      'a store that ends the release sequence',
      `if (at == 0) { in[0] = -1; SET(out, 1, release, device); }
       if (at == 8) SET(out, 2, relaxed, device);
       if (at == 16 && GET(out, acquire, device) == 2) out[1] = in[0];`,
    ],
    ['a total with the scope of a group', 'ADD(out, relaxed, work_group);'],
    ['a narrow atomic beside a wide one', 'if (at == 0) ADD(out, relaxed, work_group); if (at == 8) atomic_inc(out);'],
    ['an atomic load beside a plain write', 'if (at == 0) *out = 1; if (at == 8) in[0] = atomic_load(out);'],
  ])('%s races', (_, body) => expect(kindsOf(body)).toBe('race'));

  test('a chain through many groups is followed to its start', () => {
    const body =
      'if (me == 0) { in[g] = 1; if (atomic_fetch_add(out, 1) == n - 1) for (int i = 0; i < n; i++) out[1] += in[i]; }';
    expect(kindsOf(body, { size: 1, groups: 20_000 }, [undefined])).toBe('');
  });
});

describe('within a group', () => {
  const flag = (scope) => `
    __local atomic_int ready; if (me == 0) atomic_init(&ready, 0); SYNC;
    if (me == 0) { work[0] = 5; SET(&ready, 1, release, ${scope}); }
    if (me == 40 && GET(&ready, acquire, ${scope})) in[at] = work[0];`;

  test.each([
    ['work_group', ''],
    ['sub_group', 'race'],
  ])('a flag with the scope %s', (scope, kinds) => expect(kindsOf(flag(scope), { size: 64 })).toBe(kinds));

  test.each([
    ['n > 0 ? LOCAL : GLOBAL', ''],
    ['n < 0 ? LOCAL : GLOBAL', 'race'],
    ['me ? LOCAL : LOCAL | GLOBAL', 'divergent-barrier'],
  ])('barrier(%s)', (flags, kinds) => {
    expect(kindsOf(`work[me] = me; barrier(${flags}); in[at] = work[me ^ 1];`)).toBe(kinds);
  });

  /** No OpenCL function takes a mask, so each sub-group barrier's flags are made its mask. */
  function withMasks(body) {
    const { workload, source } = smallKernel(body, { size: 64 });
    for (const statement of allStatements(workload.launches[0].kernel.body))
      if (statement.kind === 'barrier') Object.assign(statement, { mask: statement.flags, flags: undefined });
    return examine(workload, source)
      .findings.map(({ kind }) => kind)
      .join();
  }

  test.each([
    ['in one mask', 'if (me < 4) sub_group_barrier(0 * n + 15); if (me == 3) *out = work[0];', ''],
    ['in two masks', 'sub_group_barrier(me & 16 ? 0xffff0000 : 0xffff); if (me == 16) *out = work[0];', 'race'],
    [
      'joined through a third',
      'if (me < 2) sub_group_barrier(n - 61); if (me == 1 || me == 2) sub_group_barrier(n - 58); if (me == 2) *out = work[0];',
      '',
    ],
    ['named and absent', 'if (me < 3) sub_group_barrier(n - 49);', 'divergent-barrier'],
  ])('lanes %s', (_, body, kinds) => expect(withMasks(`work[me] = me; ${body}`)).toBe(kinds));
});

describe('async copies', () => {
  const copy = (to, event = 0) => `async_work_group_copy(${to}, in, 4, ${event})`;
  test.each([
    [
      'one event for two',
      `event_t e = ${copy('work')}; ${copy('work + 4', 'e')}; wait_group_events(1, &e); out[g] = work[7];`,
      '',
    ],
    [
      'an array of events',
      `event_t e[2] = { ${copy('work')}, ${copy('work + 4')} }; wait_group_events(2, e); out[g] = work[7];`,
      '',
    ],
    [
      'too few of them',
      `event_t e[2] = { ${copy('work')}, ${copy('work + 4')} }; wait_group_events(1, e); out[g] = work[7];`,
      'race',
    ],
    ...['i & 1', '~i & 1'].map((half, wrong) => [
      `two halves in turn, reading half ${half}`,
      `event_t now = ${copy('work')};
       for (int i = 0; i < 3; i++) {
         event_t next = ${copy('work + 4 * (~i & 1)')};
         wait_group_events(1, &now);
         if (me == 0) out[g] = work[4 * (${half})];
         SYNC;
         now = next;
       }
       wait_group_events(1, &now);`,
      wrong ? 'race' : '',
    ]),
    [
      'a count that varies',
      'event_t e = async_work_group_copy(work, in, me, 0); wait_group_events(1, &e);',
      'divergent-barrier',
    ],
    [
      'one that one work-item makes',
      `event_t e = 0; if (me == 0) e = ${copy('work')}; wait_group_events(1, &e);`,
      'divergent-barrier',
    ],
  ])('%s', (_, body, kinds) => expect(kindsOf(body)).toBe(kinds));
});

test('a kernel races exactly when no chain of releases and acquires leads from its write to its read', () => {
  const step = fc.record({
    lane: fc.constantFrom(0, 1),
    flag: fc.constantFrom(0, 1),
    kind: fc.constantFrom('ADD', 'ADD', 'GET', 'SET', 'barrier'),
    order: fc.constantFrom('relaxed', 'acquire', 'release', 'acq_rel', 'acq_rel', 'acq_rel'),
  });
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.array(fc.array(step, { minLength: 1, maxLength: 4 }), { minLength: 2, maxLength: 3 }), (groups) => {
      const carries = [false, false];
      let knows = [];
      const code = groups.map((steps, group) => {
        knows = [group === 0, false];
        const lines = steps.map(({ lane, flag, kind, order }) => {
          if (kind === 'barrier') {
            knows.fill(knows.includes(true));
            return 'barrier(GLOBAL);';
          }
          if (kind !== 'SET' && order.startsWith('acq')) knows[lane] ||= carries[flag];
          if (kind === 'SET') carries[flag] = false;
          if (kind !== 'GET' && /^rel(?!axed)|_rel/.test(order)) carries[flag] ||= knows[lane];
          const call = `${kind}(out + ${flag}, ${kind === 'SET' ? '1, ' : ''}${order}, device)`;
          return `if (me == ${lane}) ${kind === 'SET' ? '' : 'seen += '}${call};`;
        });
        return `if (g == ${group}) { ${lines.join(' ')} }`;
      });
      const body = `int seen = 0; if (at == 0) in[0] = -1; ${code.join('\n')}
        if (at == ${8 * (groups.length - 1)} && seen >= 0) out[2] = in[0];`;
      outcomes.add(knows[0]);
      expect(kindsOf(body, {}, [undefined])).toBe(knows[0] ? '' : 'race');
    }),
    { seed: 7, numRuns: 150 },
  );
  expect(outcomes.size).toBe(2);
});

describe('words', () => {
  test('fences that name the wrong memory', () => {
    const body = `
      if (me == 0) {
        in[get_group_id(0)] = -1;
        mem_fence(CLK_LOCAL_MEM_FENCE);
        if (atomic_inc(out) == 3)
          out[1] = in[0];
      }`;
    expect(told(body, SETUP)).toMatchInlineSnapshot(`
      "race [6 3] Group 3 may read \`in[0]\` before group 0 has written it.
      Group 0 writes it on line 3, and group 3 reads it on line 6. They race, in spite of the atomic on line 5. The \`mem_fence\` on line 4 lacks \`CLK_GLOBAL_MEM_FENCE\`. An atomic orders other memory only from a release to an acquire, and this lacks a release and an acquire. Use \`memory_order_acq_rel\`, or put \`mem_fence(CLK_GLOBAL_MEM_FENCE)\` before and after the atomic."
    `);
  });

  test('a total with the scope of a group', () => {
    const body = 'atomic_fetch_add_explicit(out, 1, memory_order_relaxed, memory_scope_work_group);';
    expect(told(body, SETUP)).toMatchInlineSnapshot(`
      "race [1] Several groups share \`out[0]\`, through an atomic whose scope is too narrow for that.
      Group 0 atomically updates it and group 1 atomically updates it, both on line 1. The \`atomic_fetch_add_explicit\` on line 1 has the scope of one group, and promises nothing outside it. It needs \`memory_scope_device\`."
    `);
  });

  test('a copy that is never waited for', () => {
    expect(told('work[me] = 1; SYNC; async_work_group_copy(in, work, 8, 0);')).toMatchInlineSnapshot(`
      "race [1] The async copy to \`in\` is never waited for.
      The group ends while the copy from line 1 may still be under way, and its local memory ends with it. Keep the copy's event, and give it to \`wait_group_events\` before the kernel ends."
    `);
  });
});
