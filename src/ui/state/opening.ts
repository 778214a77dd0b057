import type { Experiment } from '../../experiment/experiment';
import source from './opening.cl?raw';

export const OPENING_EXAMPLE: Experiment = {
  source,
  title: 'A sum, stride by stride',
  length: 16,
  groupSize: [16],
  input: { kind: 'digits' },
  // With it, the first picture need not wait for the code that guesses.
  guess: {
    buffers: {
      in: { type: 'int', length: 16, values: [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3] },
      out: { type: 'int', length: 1 },
    },
    launches: [
      { kernel: 'sum', global: [16], local: [16], args: [{ buffer: 'in' }, { buffer: 'out' }, { localBytes: 64 }] },
    ],
    check: { op: 'sum', input: 'in', output: 'out' },
  },
};
