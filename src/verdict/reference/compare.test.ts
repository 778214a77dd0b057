import { describe, expect, test } from 'vitest';
import { runExperiment } from '../../api';
import { prepare } from '../../experiment/prepare';
import { compareWithReference } from './compare';

const DIGITS = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5];

/** Four groups of 8 over 29 inputs. `tree` folds `t`, and each group stores `t[0]`. */
function experimentOf(body, { type = 'float', values = DIGITS, out = {}, n = 29, ...host } = {}) {
  const source = `#define TREE(join) for (int s = 4; s > 0; s /= 2) { barrier(3); if (me < s) { T a = t[me], b = t[me + s]; t[me] = join; } } barrier(3);
kernel void k(global const T *in, global T *out, int n) {
  local T t[8]; int me = get_local_id(0), at = get_global_id(0), g = get_group_id(0);
${body}
}`;
  const buffers = { in: { type, length: n, values }, out: { type, length: 29, ...out } };
  const launches = [{ kernel: 'k', global: [32], local: [8], args: [{ buffer: 'in' }, { buffer: 'out' }, { int: n }] }];
  return { source, host: { defines: { T: type }, buffers, launches, ...host } };
}

function compare(body, reference, { options, ...settings } = {}) {
  const experiment = experimentOf(body, settings);
  const { prepared, diagnostics } = prepare(experiment);
  expect(diagnostics).toEqual([]);
  return compareWithReference(prepared.workload, experiment.source, reference, options);
}

const ref = (body) => `void ref(const T *in, T *out, int n) { ${body} }`;
const each = (value) => ref(`for (int i = 0; i < n; i++) out[i] = ${value};`);
const map = (value) => `if (at < n) out[at] = ${value};`;
const partials = (padding, join, term = 'in[at]') =>
  `t[me] = at < n ? ${term} : ${padding};\nTREE(${join})\nif (me == 0) out[g] = t[0];`;
const alone = (body) => `if (at == 0) { ${body} }`;
const LOOP = 'for (int i = 0; i < n; i++)';
const SUM = ref(`T s = 0; ${LOOP} s += in[i]; *out = s;`);
const MAX = ref(`T m = in[0]; ${LOOP} if (in[i] > m) m = in[i]; *out = m;`);
const VARIANCE = ref(`double m = 0, q = 0; ${LOOP} m += in[i]; m /= n; ${LOOP} q += pow(in[i] - m, 2); *out = q / n;`);
const ONE_PASS = alone(
  `float s = 0, q = 0; ${LOOP} { s += in[i]; q += in[i] * in[i]; } *out = q / n - s / n * (s / n);`,
);
const KAHAN = (term) =>
  alone(`float s = 0, c = 0; ${LOOP} { float y = ${term} - c, u = s + y; c = u - s - y; s = u; } *out = s;`);
const ATOMIC_SUM = `if (at < n) { volatile global uint *cell = (global uint *)out; uint seen, old = 0;
  do { seen = old; old = atomic_cmpxchg(cell, seen, as_uint(as_float(seen) + in[n - 1 - at])); } while (old != seen); }`;

test.each([
  ['partial sums beside a total', partials(0, 'a + b'), SUM],
  ['partial sums of doubles', partials(0, 'a + b'), SUM, { type: 'double' }],
  [
    'partial sums beside a returned total',
    partials(0, 'a + b'),
    `T sum(T *in, int n) { T s = 0; while (n--) s += *in++; return s; }`,
  ],
  ['partial maxima', partials('-INFINITY', 'fmax(a, b)'), MAX],
  ['partial sums of squares', partials(0, 'a + b', 'in[at] * in[at]'), ref(`${LOOP} out[0] += in[i] * in[i];`)],
  ['a collective', 'T s = work_group_reduce_add(at < n ? in[at] : 0); if (me == 0) out[g] = s;', SUM],
  ['a sum by atomics into a cleared cell', ATOMIC_SUM, SUM, { out: { values: [0] } }],
  ['partial sums by atomics', 'if (at < n) atomic_add(out + g, in[at]);', SUM, { type: 'int', out: { values: [0] } }],
  ['a compensated sum', KAHAN('in[i]'), SUM],
  ['a variance that cancels', ONE_PASS, VARIANCE],
  ['a rounded constant', map('in[at] * (1.0f / 3) - 1'), each('in[i] / 3.0 - 1')],
  ['rounding at a step', map('floor(in[at] * 0.1f * 10)'), each('floor(in[i] / 10.0 * 10)')],
  ['a NaN of the reference', map('in[at] > 0 ? log(in[at]) : 0'), each('logf(in[i])')],
  [
    'an overflow of the reference',
    map('(long)in[at] * 5000000 / 5000000'),
    each('in[i] * 5000000 / 5000000'),
    { type: 'int' },
  ],
  [
    'the sizes that a kernel gets from its launch',
    partials(0, 'a + b'),
    'void r(T *in, T *out, int in_length, int group_size) { for (int i = 0; i < in_length; i++) out[i / group_size] += in[i]; }',
  ],
  [
    'the spellings of C',
    map('(int)abs(in[at]) + 3'),
    `#include <math.h>
     #include <stdint.h>
     static const int64_t STEP[] = {INT32_MIN, 9};
     static inline int32_t shift(int local) { return abs(local) - 1 < 0 ? 3 : labs(local) + (int)sqrtf(STEP[1]); }
     void r(int32_t *restrict out, __global const int32_t in[], size_t n) {
       memset(out, 0, n * sizeof *out); assert(n > 0);
       for (size_t i = 0; i < n; ++i) out[i] += shift(in[i]) + (int)(sqrt(n) * 0 + fabsf(0));
     }`,
    { type: 'int' },
  ],
])('no false alarm: %s', (_, body, reference, settings) => {
  const outcome = compare(body, reference, settings);
  expect(outcome).toMatchObject({ errors: [], unjudged: [] });
  expect(outcome.finding?.title).toBeUndefined();
  expect(outcome.inputsTried).toBeGreaterThanOrEqual(7);
});

test.each([
  [
    partials(0, 'fmax(a, b)'),
    MAX,
    /^The maximum of the 4 partial results in `out` is 0, but .* negative inputs: `in` = -/,
  ],
  [
    partials(0, 'a + b').replace('at < n', 'at < n - 1'),
    SUM,
    /^The sum of the 4 partial results in `out` is 111, but the reference has 113\./,
  ],
  [map('in[at]'), each('fabsf(in[i])'), /both signs/],
  [map('in[at] * 1.0001f'), each('in[i]'), /^`out\[0\]` is 3\.0003, but the reference has 3\. .*29 of 29 cells differ/],
  [KAHAN('in[i] * 1.0001f'), SUM, /^`out\[0\]` is 113\.01/],
  [
    map('exp(in[at]) / exp(in[at])'),
    each('1 + 0 * in[i]'),
    /is NaN, but the reference has 1\. That is with (rising|large)/,
  ],
  ['if (at < n - 1) out[at] = in[at];', each('in[i]'), /^Nothing is stored in `out\[28\]`.*Line 4 stores other cells/],
  [
    alone(`int b = 0; ${LOOP} if (in[i] >= in[b]) b = i; *out = b;`),
    ref(`int b = 0; ${LOOP} if (in[i] > in[b]) b = i; *out = b;`),
    /`out\[0\]` is 27, but the reference has 5/,
  ],
])('a difference is found: %s', (body, reference, message) => {
  const { finding } = compare(body, reference);
  expect(`${finding?.title} ${finding?.explanation}`).toMatch(message);
});

test('a finding points at the store, follows the value back, and gives a host on which it shows', () => {
  const body = 'if (at >= n) return;\nT x = in[at];\nT size = x;\nout[at] = size;';
  const { finding, differingCell } = compare(body, each('fabsf(in[i])'));
  const index = differingCell.offset / 4;
  expect(finding).toMatchObject({
    kind: 'wrong-result',
    span: { line: 7 },
    place: { group: index >> 3, workItems: [index & 7] },
  });
  expect(finding.related.map(({ span }) => span.line)).toEqual([6, 5]);
  const input = Math.fround(differingCell.host.buffers.in.values[index]);
  expect(differingCell).toMatchObject({ buffer: 'out', isOwnInput: false, got: input, expected: -input });
});

test.each([
  [partials(0, 'a + b'), ref(`T s = 0; ${LOOP} s += in[i]; *out = s / n;`), 0, 'look like partial results'],
  [map('in[at]'), ref('*out = *in;'), 10, 'Little or nothing of `out`'],
])('what the reference does not cover is neither wrong nor judged: %s', (body, reference, inputsTried, advice) => {
  const outcome = compare(body, reference);
  expect(outcome).toMatchObject({
    inputsTried,
    unjudged: ['out'],
    advice: [{ message: expect.stringContaining(advice) }],
  });
  expect(outcome.finding).toBeUndefined();
});

test('a large gap that rounding explains is advice', () => {
  const { finding, advice } = compare(ONE_PASS, VARIANCE, { values: [10000.1, 10000.2, 10000.4] });
  expect([finding, advice]).toMatchObject([undefined, [{ message: expect.stringContaining("kernel's rounding") }]]);
});

test('a buffer that steers an index is not varied', () => {
  const outcome = compare(map('in[in[at]]'), each('in[in[i]]'), { type: 'int' });
  expect([outcome.errors, outcome.finding, outcome.inputsTried]).toEqual([[], undefined, 1]);
});

test('a tolerance replaces the allowance, and an option stands in for the host’s', () => {
  const differs = (settings) => compare(map('in[at] * 1.0001f'), each('in[i]'), settings).finding !== undefined;
  expect(
    [{ tolerance: 1e-3 }, { tolerance: 1e-5 }, { tolerance: 1e-3, options: { tolerance: 0 } }].map(differs),
  ).toEqual([false, true, true]);
});

test.each([
  ['\nvoid r(T *out) { *out = x; }', 2, '`x`'],
  [
    'void r(T *out,\n int count) { *out = count; }',
    2,
    'The kernel has no parameter `count`: it has `in`, `out` and `n`.',
  ],
  ['void r(T *out,\n int *in) { *out = *in; }', 2, "`in` points at `int`, but the kernel's `in` holds `float`."],
  ['void r(T *out,\n int *n) { *out = *n; }', 2, '`n` is a pointer here'],
  ['void r(T *out,\n T in) { *out = in; }', 2, '`in` is a value here'],
  ['void r(T *out) {\n out[get_global_id(0)] = 1; }', 2, 'belongs in a kernel'],
  ['void r(T *out) {\n *out = work_group_all(1); }', 2, 'belongs in a kernel'],
  ['void r(T *out, T *in, int n) {\n *out = in[n]; }', 2, 'The reference itself goes wrong'],
  ['void r(T *out) {\n T s;\n *out = s; }', 2, 'The reference itself goes wrong'],
  ['void r(T *out, T *in) {\n *in = *out; }', 2, 'holds nothing before the first launch'],
  ['\nT r(T *out) { return 1; }', 2, 'no other output'],
  ['\nvoid r(T *out) {}', 2, 'stores nothing'],
  ['// nothing', 1, 'there is none here'],
  ['void r(T *out) {\n for (;;) *out = 1; }', 2, 'may never end'],
])('%j is an error on its own line', (reference, line, message) => {
  expect(compare(map('in[at]'), reference)).toMatchObject({
    errors: [{ span: { line }, message: expect.stringContaining(message) }],
    inputsTried: 0,
  });
});

describe('in a report', () => {
  const expecting = (expected, more) => ({ ...experimentOf(map('in[at] / 3'), { out: { expected } }), ...more });

  test('a CUDA kernel takes the same plain C', async () => {
    const source =
      '__global__ void k(const float *in, float *out, int n) { int i = threadIdx.x; if (i < n) out[i] = in[i] < 0 ? -in[i] : in[i]; }';
    const reference = (value) => `#include <math.h>
      static float same(float x) { return fmaxf(x, -INFINITY) + exp(0) - abs(-1) + labs(0); }
      void r(const float *in, float *out, int32_t n) { memset(out, 0, n * 4); for (size_t i = 0; i < n; i++) out[i] += ${value}; }`;
    const [right, wrong, foreign] = await Promise.all(
      ['fabsf(same(in[i]))', 'in[i]', 'threadIdx.x'].map((value) =>
        runExperiment({ source, reference: reference(value) }),
      ),
    );
    expect(right).toMatchObject({ findings: [], reference: { errors: [], inputsTried: 10 } });
    expect(wrong.findings).toMatchObject([{ kind: 'wrong-result' }]);
    expect(foreign.reference.errors).toMatchObject([{ span: { line: 3 } }]);
  });

  test('expected values are compared, but not at another size', async () => {
    expect((await runExperiment(expecting([1, 0.333333, null, 0.333333]))).findings).toEqual([]);
    const { findings } = await runExperiment(expecting([1, 0.34]));
    expect(findings).toMatchObject([{ title: '`out[1]` is 0.33333334, but the host file has 0.34.', fix: undefined }]);
    expect(await runExperiment(expecting([1, 0.34], { length: 20 }))).toMatchObject({
      findings: [],
      advice: [{ message: expect.stringContaining('not compared') }],
    });
    expect((await runExperiment(expecting(Array(30).fill(1)))).errors[0].message).toContain('buffers.out.expected');
  });

  test('a difference that a fault explains is told under it, and a fix must meet the reference', async () => {
    const body = 'T s; if (at < n) out[at] = s + in[at] - 1;';
    const { findings } = await runExperiment({ ...experimentOf(body), reference: each('in[i]') });
    expect(findings).toMatchObject([{ kind: 'uninitialized', fix: undefined }]);
    const reference = each('in[i] - 1');
    expect((await runExperiment({ ...experimentOf(body), reference })).findings).toMatchObject([
      { fix: { experiment: { reference } } },
    ]);
    expect(findings[0].related.at(-1).message).toBe('As a result, `out[0]` is 2, but the reference has 3.');
  });
});
