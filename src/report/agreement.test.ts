import { expect, test } from 'vitest';
import { runExperiment } from '../api';
import { compile } from '../languages/compile';
import { bind } from '../launch/bind';
import { simulate } from '../simulator/simulate';
import { testSession } from '../testing/node-gpu';
import { compareEngines } from '../verdict/agreement';
import { analyse } from './analysis';
import { withGpuRun } from './gpu-report';
import { withReference } from './reference';

function experiment(body, type = 'float', check = undefined) {
  const buffers = { in: { type, length: 64, values: [1] }, out: { type, length: 1 } };
  const launches = [{ kernel: 'k', global: [64], local: [64], args: [{ buffer: 'in' }, { buffer: 'out' }] }];
  return {
    source: `kernel void k(global ${type} *in, global ${type} *out) { ${body} }`,
    host: { buffers, launches, check },
  };
}

/** Compares the runs of two kernels as if the second were the GPU's run of the first. */
function compare(ours, theirs, type) {
  const [a, b] = [ours, theirs].map((body) => {
    const { source, host } = experiment(body, type);
    return bind(compile(source).program, host);
  });
  const { buffers, printed } = simulate(b);
  return compareEngines(a, simulate(a), { buffers: buffers.map(({ bytes }) => bytes), printed, snapshots: [] });
}

test.each([
  ['*out = NAN;', '*out = NAN;', 'float', 'same'],
  ['', '*out = 3;', 'float', 'same'],
  ['*out = 1;', '*out = 1.000001f;', 'float', 'rounding'],
  ['*out = 1;', '*out = INFINITY;', 'float', 'differs'],
  ['*out = 1000000;', '*out = 1000001;', 'int', 'differs'],
  ['atomic_xchg(out, atomic_inc(in));', 'atomic_inc(in); *out = 2;', 'int', 'order'],
  ['*out = atomic_inc(in);', '*out = 2;', 'int', 'differs'],
  ['printf("%f\\n", 1.0f);', 'printf("%f\\n", 1.000002f);', 'int', 'rounding'],
  ['printf("%d\\n", get_local_id(0));', 'printf("%d\\n", 63 - get_local_id(0));', 'int', 'same'],
])('%s against %s on %s: %s', (ours, theirs, type, agreement) => {
  expect(compare(ours, theirs, type).agreement).toBe(agreement);
});

/** 63 work-items in 3 groups, so that one of each is in the middle whichever way they go. `in` counts from 1. */
function ordered(body) {
  const buffers = {
    in: { type: 'int', length: 63, values: Array.from({ length: 63 }, (_, at) => at + 1) },
    out: { type: 'int', length: 66, values: [0] },
  };
  const launches = [{ kernel: 'k', global: [63], local: [21], args: [{ buffer: 'in' }, { buffer: 'out' }] }];
  const source = `kernel void k(global int *in, global int *out) { int me = get_global_id(0); ${body} }`;
  return { source, host: { buffers, launches } };
}

const TICKETS = 'out[3 + me] = atomic_inc(out); atomic_add(out + 1, in[me]);';
const COMPACTION = 'if (in[me] % 2) out[3 + atomic_inc(out)] = in[me];';
const WINNER = 'if (atomic_inc(out) == 0) out[3 + me] = 1;';
const LAST = 'if (atomic_inc(out) == 62) out[1] = 7;';

test.each([
  ['tickets that change hands', TICKETS, { 3: 31, 34: 0 }, 'order'],
  ['a wrong sum beside them', TICKETS, { 3: 31, 34: 0, 1: 5 }, 'differs'],
  ['a wrong count of tickets', TICKETS, { 0: 62 }, 'differs'],
  ['a ticket that is given twice', TICKETS, { 3: 1 }, 'differs'],
  ['a compaction in another order', COMPACTION, { 3: 3, 4: 1 }, 'order'],
  ['a compaction with a stranger in it', COMPACTION, { 3: 2 }, 'differs'],
  ['a winner that no simulated order has', WINNER, { 3: 0, 10: 1 }, 'order'],
  ['no winner', WINNER, { 3: 0 }, 'differs'],
  ['what the last one stores, whoever it is', LAST, { 1: 8 }, 'differs'],
])('order excuses only what depends on it: %s', (_, body, changes, agreement) => {
  const { source, host } = ordered(body);
  const workload = bind(compile(source).program, host);
  const simulation = simulate(workload);
  const out = Object.assign(new Int32Array(simulation.buffers[1].bytes.slice().buffer), changes);
  const buffers = [simulation.buffers[0].bytes, new Uint8Array(out.buffer)];
  expect(compareEngines(workload, simulation, { buffers, printed: '', snapshots: [] }).agreement).toBe(agreement);
});

test.each([TICKETS, COMPACTION, WINNER, LAST])('the GPU’s own order is no difference: %s', async (body) => {
  const { gpu } = await runExperiment(ordered(body), { gpu: await testSession() });
  expect(gpu.agreement).toMatch(/same|order/);
});

test('the buffers that are shown are the ones that are judged', () => {
  const body = 'if (get_local_id(0) == 0) *out = 64 * *in;';
  const withResult = (analysis, result) => {
    const buffers = [analysis.report.buffers[0].bytes, new Uint8Array(Float32Array.of(result).buffer)];
    return withGpuRun(analysis, { buffers, printed: '', snapshots: [] }, 'an adapter').report;
  };
  const checked = analyse(experiment(body, 'float', { op: 'sum', input: 'in', output: 'out' }));
  expect(withResult(checked, 60)).toMatchObject({
    check: { got: '60', outcome: 'wrong' },
    findings: [{ kind: 'wrong-result', title: 'On the GPU, the result is 60, but it should be 64.' }],
  });
  const referred = withReference(
    analyse({ ...experiment(body), reference: 'float r(float *in) { return 64 * *in; }' }),
  );
  expect(withResult(referred, 60).findings).toMatchObject([
    { title: 'On the GPU, `out[0]` is 60, but the reference has 64.' },
  ]);
  expect([checked, referred].flatMap((analysis) => withResult(analysis, 64.0001).findings)).toEqual([]);
});

test('a difference is named', () => {
  expect(compare('*out = 1;', '*out = 2;').difference).toBe('`out[0]` is 2 on the GPU and 1 in the simulator.');
});

test('a divergent barrier stays off the GPU', async () => {
  const report = await runExperiment(experiment('if (get_local_id(0) < 3) barrier(0);'), { gpu: await testSession() });
  expect(report).toMatchObject({
    engine: 'simulator',
    gpu: { ran: false, reason: expect.stringContaining('barrier') },
  });
});

test('a racy kernel with the right answer was lucky', async () => {
  const body = 'local int t; t = get_local_id(0); *out = 64;';
  const report = await runExperiment(experiment(body, 'int', { op: 'sum', input: 'in', output: 'out' }), {
    gpu: await testSession(),
  });
  expect(report).toMatchObject({ engine: 'gpu', findings: [{ kind: 'race' }], gpu: { lucky: true } });
});

test.each([
  ['an infinity', 'float least = -INFINITY; *out = *in > least ? 64 : 0;'],
  ['an infinity', '*out = 64 + 1 / exp(*in * 200);'],
  ['a NaN', '*out = sqrt(-*in) < 0 ? 0 : 64;'],
  ['a subnormal float', '*out = *in * 1e-30f * 1e-10f > 0 ? 64 : 0;'],
])('a GPU that differs over %s does not make the kernel wrong: %s', (kind, body) => {
  const check = { op: 'sum', input: 'in', output: 'out' };
  const analysis = analyse(experiment(`if (get_local_id(0) == 0) { ${body} }`, 'float', check));
  const withResult = (result, findings = [], lostFloats = []) => {
    const buffers = [analysis.report.buffers[0].bytes, new Uint8Array(Float32Array.of(result).buffer)];
    const found = { ...analysis, report: { ...analysis.report, findings } };
    return withGpuRun(found, { buffers, printed: '', snapshots: [], lostFloats }, 'an adapter').report;
  };
  expect(withResult(0)).toMatchObject({
    engine: 'simulator',
    findings: [],
    gpu: { ran: false, reason: expect.stringContaining(`meets ${kind}`) },
  });
  expect(withResult(64).gpu).toMatchObject({ ran: true, agreement: 'same' });
  // What a race did is worth seeing, unless the adapter is known to lose such floats.
  expect(withResult(0, [{ kind: 'race' }]).gpu.ran).toBe(true);
  expect(withResult(0, [{ kind: 'race' }], ['infinity', 'nan', 'subnormal']).gpu.ran).toBe(false);
});
