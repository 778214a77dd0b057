import { expect, test } from 'vitest';
import { examine } from '../../findings/examine';
import { simulate } from '../../simulator/simulate';
import { workloadOf } from '../../testing/both-engines';
import { CPP_CASES } from '../../testing/cpp-cases';

test.each(CPP_CASES.map(({ line, source, value }) => [line, source, value] as const))('%s', (_, source, value) => {
  const workload = workloadOf(source, {
    buffers: { in: { type: 'int', length: 8, values: [3, 1, 4, 1, 5, 9, 2, 6] }, out: { type: 'int', length: 2 } },
    launches: [{ kernel: 'k', global: [1], local: [1], args: [{ buffer: 'in' }, { buffer: 'out' }] }],
  });
  expect(examine(workload, source).findings).toEqual([]);
  const { bytes } = simulate(workload).buffers[1];
  expect(new Int32Array(bytes.buffer, bytes.byteOffset)[0]).toBe(value);
});
