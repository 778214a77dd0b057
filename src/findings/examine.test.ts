import { describe, expect, test } from 'vitest';
import { compile } from '../languages/compile';
import { bind } from '../launch/bind';
import { loadCases } from '../testing/case-files';
import { examineKernel, smallKernel, told, tree } from '../testing/small-kernel';
import { barrierNeeds } from './barrier-needs';
import { examine } from './examine';

test.each(loadCases('race', 'uninitialized', 'out-of-bounds', 'divergent-barrier'))(
  '$verdict/$name gets one finding, the same at any width and order',
  ({ source, host, verdict }) => {
    const workload = bind(compile(source, host.defines).program, host);
    const findingsAt = (lockstep) =>
      examine(workload, source, { lockstep }).findings.map(({ kind, title, explanation, place }) => ({
        kind,
        title,
        explanation,
        place,
      }));
    const findings = findingsAt(undefined);
    expect(findings).toMatchObject([{ kind: verdict, place: expect.anything() }]);
    expect(findingsAt({ width: 4, reversed: true })).toEqual(findings);
  },
);

test('independent causes appear together, in the order of the code', () => {
  const body = `
    int spare;
    work[me] = in[at + 1] + spare;
    if (me == 0) out[0] = work[1];
    if (me == 0) SYNC;`;
  expect(examineKernel(body).findings.map(({ kind }) => kind)).toEqual([
    'uninitialized',
    'out-of-bounds',
    'race',
    'divergent-barrier',
  ]);
});

test('a warp tail is right at width 32 and wrong at 8, and a race at both', () => {
  const steps = [32, 16, 8, 4, 2, 1].map((stride) => `work[me] += work[me + ${stride}];`).join('\n');
  const body = `work[me] = in[at]; SYNC;\nif (me < 32) {\n${steps}\n}\nif (me == 0) out[0] = work[0];`;
  const [wide, narrow] = [32, 8].map((width) =>
    examineKernel(body, { size: 64, check: 'sum' }, { lockstep: { width, reversed: false } }),
  );
  expect([wide.check.outcome, narrow.check.outcome]).toEqual(['exact', 'wrong']);
  expect([...wide.findings, ...narrow.findings].map(({ cause }) => cause.pattern)).toEqual(['warp-tail', 'warp-tail']);
  expect(narrow.findings[0].related.at(-1).message).toMatchInlineSnapshot(
    `"As a result, the sum is 592, but the inputs add up to 2080. \`work[16]\` is written on line 8 at stride 1, but it is never read after that, so input 48 is lost. In all, inputs 24 to 31 and 40 to 63 are lost."`,
  );
});

test('two arguments that are one buffer race', () => {
  const { source, workload } = smallKernel('out[at] = in[at ^ 1];');
  const [launch] = workload.host.launches;
  const host = { ...workload.host, launches: [{ ...launch, args: launch.args.with(1, { buffer: 'in' }) }] };
  const aliased = bind({ kernels: [workload.launches[0].kernel] }, host);
  expect(examine(aliased, source).findings.map(({ title }) => title)).toMatchInlineSnapshot(`
    [
      "Work-item 0 may overwrite \`out[0]\` before work-item 1 has read it.",
    ]
  `);
});

test('a race is found, and its groups named, long after its first access', () => {
  const body = `
    if (at == 0) out[0] = 1;
    for (int i = 0; i < 20000; i++) work[0] = i;
    if (at == 1) out[0] = 2;`;
  expect(told(body, { size: 1, groups: 2 })).toMatchInlineSnapshot(`
    "race [4 2] Group 0 and group 1 write different values to \`out[0]\`.
    Group 0 writes it on line 2, and group 1 writes it on line 4. They race: groups run in any order, and a barrier works only within a group. End the kernel there, and do the rest in a second launch."
  `);
});

test('a lost input is marked where it lies', () => {
  const [{ place }] = examineKernel(`work[me] = in[at];${tree()}`, { size: 12, check: 'sum' }).findings;
  expect(place).toMatchObject({ launch: 0, group: 0, cells: [{ offset: 8, note: 'never read' }] });
});

test('without `explain`, a wrong result is found and not traced', () => {
  const { findings } = examineKernel(`work[me] = in[at];${tree()}`, { size: 12, check: 'sum' }, { explain: false });
  expect(findings.map(({ cause }) => cause.reason)).toEqual(['unexplained']);
});

test('an endless loop names the fault behind it', () => {
  const body = '\nint step;\nfor (int i = 0; i < n; i += step) work[me] = 1;';
  expect(() => examineKernel(body, {}, { stepLimit: 10_000 })).toThrow(
    /never end.* Before that, line 2 went wrong: `step` is read on line 3/,
  );
});

describe('advice', () => {
  const adviceOn = (body, setup) =>
    examineKernel(body, setup).advice.map(({ span, message }) => `${span.line}: ${message}`);
  const floatAdd = (after) => `
    volatile __global uint *bits = (volatile __global uint *)out;
    uint seen;
    do seen = *bits;
    while (atomic_cmpxchg(bits, seen, as_uint(as_float(seen) + in[at])) != seen);${after}`;
  const floats = { type: 'float', groups: 2, outValues: [0], check: 'sum' };

  test('the read that seeds a compare-and-exchange is no finding', () => {
    expect(told(floatAdd(''), floats)).toBe('');
    expect(adviceOn(floatAdd(''), floats)).toMatchInlineSnapshot(`
      [
        "4: This plain read races with the atomics of other work-items, but harmlessly: it only seeds a compare-and-exchange, which tries again if the value is stale.",
      ]
    `);
  });

  test('any other read of that cell is', () => {
    expect(told(floatAdd('\nwork[me] = out[0];'), floats)).toMatch(/^race/);
  });

  test('`min` is undefined for infinities', () => {
    expect(adviceOn('\nwork[me] = min(in[at], INFINITY);', { type: 'float' })).toMatchInlineSnapshot(`
      [
        "2: \`min\` is given an infinity here, and OpenCL leaves it undefined for infinities and NaN. \`fmin\` is defined for both.",
      ]
    `);
  });

  test.each(['fmin(in[at], INFINITY)', 'min(in[at], 1.0f)', 'me > 99 ? min(in[at], INFINITY) : 0'])(
    '%s gets none',
    (value) => {
      expect(adviceOn(`work[me] = ${value};`, { type: 'float' })).toEqual([]);
    },
  );
});

test('each barrier is told what would race without it', () => {
  const { source, workload } = smallKernel(`
    work[me] = in[at];${tree()}
    SYNC;
    if (n < 0) SYNC;`);
  expect(
    barrierNeeds(workload, source).map(({ span, needed, message }) => `${span.line} ${needed}: ${message}`),
  ).toMatchInlineSnapshot(`
    [
      "3 true: Needed. Without this barrier there is a race: work-item 4 writes \`work[4]\` on line 2, and work-item 0 reads it on line 5 at stride 4.",
      "6 true: Needed. Without this barrier there is a race: work-item 2 writes \`work[2]\` on line 5 at stride 4, and work-item 0 reads it on line 5 at stride 2.",
      "9 false: Nothing would race without this barrier in this launch, as long as the others stay. Another size or input may need it.",
      "10 false: No work-item reaches this barrier in this launch.",
    ]
  `);
});

test('a race that is there anyway does not make a barrier needed', () => {
  const { source, workload } = smallKernel('work[me] = 1; out[0] = work[0]; SYNC; work[me];');
  expect(barrierNeeds(workload, source)).toMatchObject([{ needed: false }]);
});

test.each([
  ['if (at > n) return; out[0] = in[at];', { length: 7, values: [1] }, '`at > n` on line 1 lets index 7 through.'],
  ['if (me == 0) out[at] = 1;', { groups: 2 }, '`out` has a cell for each group: use the group id.'],
  [`work[me] = 1; ${tree().replace('size / 2', 'size')}`, {}, 'A stride of 8 spans the whole array'],
  ['*out = 0; atomic_add(out, in[at]);', { groups: 2 }, 'Set the cell from the host'],
  ['__local int i; for (i = 0; i < 2; i++) SYNC;', {}, 'the whole group shares one loop counter'],
  [
    'int c, t = 0; for (int i = 0; i < 2; i++) { t += c; c = i; } work[me] = t;',
    {},
    '`c` is read on line 1 before it has a value.',
  ],
  ['__local int4 v[8]; v[me].x = 1; work[me] = v[me].y;', {}, 'leaves out `v[0].y`'],
  ['__local int seen; if (in[at] < 0) seen = 1; SYNC; work[me] = seen;', {}, 'no work-item of this group gets there'],
])('%s names its cause', (body, setup, phrase) => {
  expect(told(body, setup)).toContain(phrase);
});
