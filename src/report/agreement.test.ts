import { expect, test } from 'vitest';
import { compile } from '../languages/compile';
import { bind } from '../launch/bind';
import { simulate } from '../simulator/simulate';
import { testSession } from '../testing/node-gpu';
import { compareEngines } from './agreement';
import { runExperiment } from './run';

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
  ['*out = atomic_inc(in);', '*out = 2;', 'int', 'order'],
  ['printf("%f\\n", 1.0f);', 'printf("%f\\n", 1.000002f);', 'int', 'rounding'],
  ['printf("%d\\n", get_local_id(0));', 'printf("%d\\n", 63 - get_local_id(0));', 'int', 'same'],
])('%s against %s on %s: %s', (ours, theirs, type, agreement) => {
  expect(compare(ours, theirs, type).agreement).toBe(agreement);
});

test('a difference is named', () => {
  expect(compare('*out = 1;', '*out = 2;').difference).toBe('`out[0]` is 2 on the GPU and 1 in the simulator.');
});

test('a divergent barrier stays off the GPU', async () => {
  const report = await runExperiment(experiment('if (get_local_id(0) < 3) barrier(0);'), await testSession());
  expect(report).toMatchObject({
    engine: 'simulator',
    gpu: { ran: false, reason: expect.stringContaining('barrier') },
  });
});

test('a racy kernel with the right answer was lucky', async () => {
  const body = 'local int t; t = get_local_id(0); *out = 64;';
  const report = await runExperiment(
    experiment(body, 'int', { op: 'sum', input: 'in', output: 'out' }),
    await testSession(),
  );
  expect(report).toMatchObject({ engine: 'gpu', findings: [{ kind: 'race' }], gpu: { lucky: true } });
});
