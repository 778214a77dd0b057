import { describe, expect, test } from 'vitest';
import { analyse } from '../report/analysis';
import { withFixes } from '../report/mend';

const HEAD = `__kernel void fold(__global const float *in, __global float *out, __local float *s, uint n) {
  uint me = get_local_id(0), at = get_global_id(0);`;
const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE);';
const LOAD = `s[me] = at < n ? in[at] : 0;\n  ${BARRIER}`;
const STORE = 'if (me == 0) out[get_group_id(0)] = s[0];';
const tree = (step = 's[me] += s[me + d];', above = 0) => `for (uint d = get_local_size(0) / 2; d > ${above}; d /= 2) {
    if (me < d) ${step}
    ${BARRIER}
  }`;
const kernel = (...parts) => `${[HEAD, ...parts].join('\n  ')}\n}\n`;

function fixOf(source, { group = 16, op = 'sum', results = 2, start = undefined, n = undefined, groups = 2 } = {}) {
  const args = [{ buffer: 'in' }, { buffer: 'out' }, { localBytes: 4 * group }, { uint: n ?? 2 * group - 3 }];
  const host = {
    buffers: {
      in: { type: 'float', length: 2 * group - 3, values: [3, 1, 4, 5, 9, 2, 6] },
      out: { type: 'float', length: results, values: start },
    },
    launches: [{ kernel: 'fold', global: [groups * group], local: [group], args }],
    check: op ? { op, input: 'in', output: 'out' } : undefined,
  };
  const { findings } = withFixes(analyse({ source, host })).report;
  expect(findings).toHaveLength(1);
  const { fix } = findings[0];
  if (fix) expect(analyse(fix.experiment).report).toMatchObject({ errors: [], findings: [] });
  return fix && { title: fix.title, source: fix.experiment.source };
}

describe('barriers', () => {
  test('a missing one goes after the load and its comment', () => {
    expect(fixOf(kernel('s[me] = at < n ? in[at] : 0; // load', tree(), STORE))).toEqual({
      title: 'Add a barrier',
      source: kernel(`s[me] = at < n ? in[at] : 0; // load\n  ${BARRIER}`, tree(), STORE),
    });
  });

  test("new lines take the user's tabs and line endings", () => {
    const restyle = (source) => source.replaceAll('  ', '\t').replaceAll('\n', '\r\n');
    const bare = 'for (uint d = get_local_size(0) / 2; d > 0; d /= 2)\n    if (me < d) s[me] += s[me + d];';
    expect(fixOf(restyle(kernel(LOAD, bare, STORE))).source).toBe(restyle(kernel(LOAD, tree(), STORE)));
  });

  test('a tail in a helper gets guards and barriers, and its call loses the guard', () => {
    const helper = (step) => `void tail(__local float *v, uint t) {\n${[4, 2, 1].map(step).join('')}}\n`;
    const racy =
      helper((d) => `  v[t] += v[t + ${d}];\n`) + kernel(LOAD, tree(undefined, 4), 'if (me < 4) tail(s, me);', STORE);
    const mended = helper((d) => `  if (t < ${d})\n    v[t] += v[t + ${d}];\n  ${BARRIER}\n`);
    expect(fixOf(racy).source).toBe(mended + kernel(LOAD, tree(undefined, 4), 'tail(s, me);', STORE));
  });

  test('a variable that crosses a barrier is declared outside the guards', () => {
    const step = `if (me < 8) {\n    const float x = s[me + 8];\n    ${BARRIER}\n    s[me] += x;\n  }\n  ${BARRIER}`;
    const rest = tree().replace('get_local_size(0) / 2', '4');
    const parted = `float x;\n  if (me < 8)\n    x = s[me + 8];\n  ${BARRIER}\n  if (me < 8)\n    s[me] += x;\n  ${BARRIER}`;
    expect(fixOf(kernel(LOAD, step, rest, STORE)).source).toBe(kernel(LOAD, parted, rest, STORE));
  });
});

test.each([
  ['Add `CLK_LOCAL_MEM_FENCE` to the barrier', kernel(LOAD, tree(), STORE).replaceAll('LOCAL_MEM', 'GLOBAL_MEM')],
  [
    'Remove the early `return`, and pad the load with 0',
    kernel('if (at >= n) return;', 's[me] = in[at];', BARRIER, tree(), STORE),
  ],
  [
    'Let all work-items take part, and pad the load with 0',
    kernel(`if (at < n) { s[me] = in[at]; ${BARRIER} }`, tree(), STORE),
  ],
  [
    'Keep the whole group in the loop',
    kernel(LOAD, tree().replace('d > 0', 'me < d').replace('if (me < d) ', ''), STORE),
  ],
  ['Give each group a cell of its own', kernel(LOAD, tree(), 'if (me == 0) out[0] = s[0];')],
  ['Let one work-item store it', kernel(LOAD, tree(), 'out[get_group_id(0)] = s[me];')],
  ['Change `<=` to `<`', kernel(LOAD.replace('at < n', 'at <= n'), tree(), STORE)],
  ['Round the stride up', kernel(LOAD, tree(), STORE), { group: 12 }],
  [
    'Round the stride up',
    kernel(LOAD, `uint d = 6; while (d) { if (me < d) s[me] += s[me + d]; ${BARRIER} d >>= 1; }`, STORE),
    { group: 12 },
  ],
  ['Add a barrier, and round the stride up', kernel(LOAD.replace(BARRIER, ''), tree(), STORE), { group: 12 }],
  ['Pad with INFINITY', kernel(LOAD, tree('s[me] = fmin(s[me], s[me + d]);'), STORE), { op: 'min' }],
  [
    'Pad the rest with -INFINITY',
    kernel('if (at < n) s[me] = in[at];', BARRIER, tree('if (s[me + d] > s[me]) s[me] = s[me + d];'), STORE),
    { op: '' },
  ],
])('%s (%#)', (title, source, options) => {
  expect(fixOf(source, options)?.title).toBe(title);
});

test.each([
  ['-INFINITY', '{ uint o = me + d; if (s[me] < s[o]) s[me] = s[o]; }'],
  ['-INFINITY', '{ if (s[me] > s[me + d]) {} else s[me] = s[me + d]; }'],
  ['INFINITY', 'if (!(s[me] < s[me + d])) s[me] = s[me + d];'],
])('with no check, the side that is kept decides the padding: %s for %s', (neutral, step) => {
  const source = kernel('if (at < n) s[me] = in[at];', BARRIER, tree(step), STORE);
  expect(fixOf(source, { op: '' }).title).toBe(`Pad the rest with ${neutral}`);
});

test('nothing is offered that would leave the result wrong', () => {
  expect(fixOf(kernel(LOAD.replace(BARRIER, ''), tree('s[me] -= s[me + d];'), STORE))).toBeUndefined();
});

const GATHER = 'for (uint i = at; i < n; i += 8)';
const WHOLE = kernel(LOAD, tree(), STORE);
const withSteps = (body) => `#define STEP(d) ${body}\n${kernel(LOAD, 'STEP(8); STEP(4); STEP(2); STEP(1);', STORE)}`;

test.each([
  ['Guard the step with `me < d`', WHOLE.replace('if (me < d) ', ''), 'if (me < d)\n      s[me] +='],
  ['Change `<=` to `<`', WHOLE.replace('me < d', 'me <= d'), WHOLE],
  ['Start the stride at half the group', WHOLE.replace('(0) / 2', '(0)'), WHOLE],
  ['Run the last stride too', kernel(LOAD, tree(undefined, 1), STORE), WHOLE],
  ['Use the local id, not the global id', WHOLE.replace('s[me] = at', 's[at] = at'), WHOLE],
  ['Use the local id, not the global id', WHOLE.replace('me == 0', 'at == 0'), WHOLE],
  ['Use the global id, not the local id', WHOLE.replace('in[at]', 'in[me]'), WHOLE],
  ['Use the global id, not the local id', WHOLE.replace('at < n', 'me < n'), WHOLE],
  ['Use the group id, not the global id', WHOLE.replace('out[get_group_id(0)]', 'out[at]'), WHOLE],
  [
    'Pad the load with 0',
    kernel('uint i = get_local_size(0) * get_group_id(0) + me;', 's[me] = *(in + i);', BARRIER, tree(), STORE).replace(
      ', at = get_global_id(0)',
      '',
    ),
    'i < n ? *(in + i)',
  ],
  [
    'Give each step a barrier, and keep its reads and writes apart',
    kernel(LOAD, 'if (me < 8) for (uint d = 8; d; d /= 2) { uint o = me + d; if (s[o] > s[me]) s[me] = s[o]; }', STORE),
    'if (me < d) {\n      uint o = me + d;\n      if (s[o]',
    { op: 'max' },
  ],
  [
    'Guard each step, and wait outside the guards',
    kernel(
      LOAD,
      tree(undefined, 2),
      `if (me < 2) { s[me] += s[me + 2]; ${BARRIER} s[me] += s[me + 1]; ${BARRIER} }`,
      STORE,
    ),
    `${BARRIER}\n  if (me < 1)\n    s[me] += s[me + 1];\n  ${BARRIER}\n  ${STORE}`,
  ],
  ['Change `>` to `<`', WHOLE.replace('me < d', 'me > d'), WHOLE],
  [
    'Change `<` to `>`',
    kernel(LOAD, tree('if (s[me + d] < s[me]) s[me] = s[me + d];'), STORE),
    's[me + d] > s[me]',
    { op: 'max' },
  ],
  ['Start the stride at half the group', WHOLE.replace('get_local_size(0) / 2', '4'), WHOLE],
  [
    'Step by `get_global_size(0)`',
    kernel('s[me] = 0;', 'while (at < n) { s[me] += in[at]; at += 16; }', BARRIER, tree(), STORE),
    'at += get_global_size(0);',
  ],
  [
    'Pad with INFINITY',
    `float pad(float x, bool ok) { if (!ok) return 0; return x; }\n${kernel('s[me] = pad(in[at % n], at < n);', BARRIER, tree('s[me] = fmin(s[me], s[me + d]);'), STORE)}`,
    'return INFINITY;',
    { op: 'min' },
  ],
  [
    'Give `a` 16 cells, and give `b` 16 cells',
    kernel('__local float a[8], b[8];', 'b[me] = a[me] = 1;'),
    'a[16], b[16];',
    { op: '' },
  ],
  [
    'Start `found` at 0',
    kernel('__local float found;', 'if (in[0] < 0) found = 1;', BARRIER, 'if (at == 0) *out = found;'),
    'if (me == 0)\n    found = 0.0f;',
    { op: '' },
  ],
  ['Give `out` a cell for each group', WHOLE, WHOLE, { results: 1 }],
  [
    'Give `out` a cell for each group',
    kernel(LOAD, tree('s[me] = fmax(s[me], s[me + d]);'), STORE),
    STORE,
    { results: 1, op: 'max' },
  ],
  ['Give `out` 32 cells', kernel('out[at] = me;'), 'out[at] = me;', { op: '' }],
  ['Pass 29 as `n`', WHOLE, WHOLE, { n: 32 }],
  ['Pass 29 as `n`', WHOLE, WHOLE, { n: 20 }],
  ['Pass 29 as `n`', kernel('float x = 0;', `${GATHER} x += in[i];`), GATHER, { n: 30, op: '' }],
  ['Launch 2 groups, and give `out` a cell for each group', WHOLE, WHOLE, { groups: 1, results: 1 }],
  ['Give `t` 4 rows', kernel('__local float t[2][4];', 't[me / 4][me % 4] = 1;'), 't[4][4];', { op: '' }],
  ['Use the global id, not the local id', WHOLE.replace('at = get_global_id', 'at = get_local_id'), WHOLE],
  [
    'Use the local id, not the global id',
    WHOLE.replace('me = get_local_id(0), ', '').replace(/\bme\b/g, 'at'),
    's[get_local_id(0)] = at < n ? in[at]',
  ],
  ['Let one work-item store it', kernel(LOAD, tree(), 'out[get_group_id(0)] = s[me];'), 'if (me == 0)', { op: '' }],
  [
    'Change `<=` to `<`',
    kernel(LOAD, tree('if (s[me + d] > s[me]) s[me] = s[me + d];'), STORE).replace('me < d', 'me <= d'),
    'me < d',
    { op: 'max' },
  ],
  [
    'Add a barrier to `STEP`',
    withSteps('do { \\\n  if (me < d) s[me] += s[me + d]; \\\n} while (0)'),
    `s[me + d]; \\\n  ${BARRIER} \\\n} while (0)`,
  ],
  [
    'Move the barrier out of the `if`',
    withSteps(`if (me < d) { s[me] += s[me + d]; ${BARRIER} }`),
    `if (me < d) { s[me] += s[me + d]; } ${BARRIER}\n`,
  ],
  [
    'Make the fence a barrier',
    withSteps('if (me < d) s[me] += s[me + d]; mem_fence(CLK_LOCAL_MEM_FENCE)'),
    `s[me + d]; ${BARRIER.slice(0, -1)}\n`,
  ],
  ['Pad the load with 0', kernel('s[me] = *(in + at);', BARRIER, tree(), STORE), 'at < n ? *(in + at) : 0.0f;'],
  [
    'Pad the load with 0',
    `float get(__global const float *p, uint i) { return p[i]; }\n${kernel('s[me] = get(in, at);', BARRIER, tree(), STORE)}`,
    'at < n ? get(in, at) : 0.0f;',
  ],
  [
    'Change `=` to `+=`',
    kernel('float x = 0;', `if (at < 8) ${GATHER} x = in[i];`, 's[me] = x;', BARRIER, tree(), STORE),
    'x += in[i]',
  ],
  [
    'Make `t` `__local`',
    kernel('float t[16] = {0};', LOAD, tree(), STORE).replaceAll('s[', 't['),
    '__local float t[16];',
  ],
  ['Make `d` private', kernel('__local uint d;', LOAD, tree().replace('uint d', 'd'), STORE), '\n  uint d;'],
  [
    'Start `lo` at INFINITY, and start `hi` at -INFINITY',
    kernel(
      'float lo, hi;',
      `${GATHER} { lo = fmin(lo, in[i]); hi = in[i] > hi ? in[i] : hi; }`,
      'if (at == 0) out[0] = lo + hi;',
    ),
    'float lo = INFINITY, hi = -INFINITY;',
    { op: '' },
  ],
  [
    'Update it atomically, with a compare-and-exchange loop',
    kernel('if (at < n) { if (in[at] > *out) *out = in[at]; }'),
    '{ atomic_max_float(out, in[at]); }',
    { op: 'max', start: [0] },
  ],
  [
    'Give each step a barrier, and keep its reads and writes apart',
    `#define STEP(d) s[me] += s[me + d]\n${kernel(LOAD, tree(undefined, 2), 'if (me < 2) { STEP(2); STEP(1); }', STORE)}`,
    `if (me < 1)\n    STEP(1);\n  ${BARRIER}`,
  ],
  [
    'Wait at one barrier, after the `if`',
    kernel(`if (at < n) { s[me] = in[at];${BARRIER} } else { s[me] = 0;${BARRIER} }`, tree(), STORE),
    `else { s[me] = 0; }\n  ${BARRIER}`,
  ],
  [
    'Replace the early `return` with an `else`',
    kernel('if (at >= n) { s[me] = 0;return; }', 's[me] = in[at];', BARRIER, tree(), STORE),
    `{ s[me] = 0; } else {\n    s[me] = in[at];\n  }\n  ${BARRIER}`,
  ],
  [
    'Keep the whole group in the loop',
    kernel(LOAD, `uint d = 8; while (me < d) { s[me] += s[me + d]; ${BARRIER} d /= 2; }`, STORE),
    `while (d > 0) {\n    if (me < d)\n      s[me] += s[me + d];\n    ${BARRIER}\n    d /= 2;`,
  ],
  [
    'Round the stride up',
    kernel(LOAD, `uint d = 12; while (d > 1) { d /= 2; if (d > me) s[me] += s[me + d]; ${BARRIER} }`, STORE),
    'uint left = d;\n  d = (d + 1) / 2; if (me + d < left)',
    { group: 12 },
  ],
  [
    'Wait for the copy',
    kernel('async_work_group_copy(s, in, 16, 0);', tree(), STORE),
    'event_t copied = async_work_group_copy(s, in, 16, 0);\n  wait_group_events(1, &copied);',
    { op: '' },
  ],
])('%s, in so many words (%#)', (title, source, mended, options) => {
  expect(fixOf(source, options)).toEqual({ title, source: expect.stringContaining(mended) });
});
