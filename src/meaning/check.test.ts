import { expect, test } from 'vitest';
import { examineKernel, type Setup } from '../testing/small-kernel';
import { judge } from './check';

/** Judges a kernel that writes nothing, so that `outValues` is its answer. */
function verdict(check: Setup['check'], type: Setup['type'], values, outValues) {
  const setup = { check, type, values, length: values.length, outValues, outLength: outValues.length };
  const found = examineKernel('', setup, { explain: false }).check;
  return found && `${found.outcome}: ${found.got} for ${found.exact}, off by ${found.error}`;
}

test.each([
  ['sum', 'int', [2e9, 2e9], [2e9, 2e9], 'exact: 4000000000 for 4000000000, off by 0'],
  ['sum', 'int', [100000, 1], [100000], 'wrong: 100000 for 100001, off by -1'],
  [
    'sum',
    'long',
    ['9007199254740993', 1],
    ['9007199254740993'],
    'wrong: 9007199254740993 for 9007199254740994, off by -1',
  ],
  ['sum', 'float', [100000, 1], [100000], 'rounding: 100000 for 100001, off by -1'],
  ['sum', 'float', [1000, 1], [1000], 'wrong: 1000 for 1001, off by -1'],
  ['sum', 'float', [1e6, 1, -1e6], [150], 'rounding: 150 for 1, off by 149'],
  ['sum', 'double', [1e100, 1, -1e100], [1], 'exact: 1 for 1, off by 0'],
  ['sum', 'float', ['inf', 1], ['inf'], 'exact: ∞ for ∞, off by 0'],
  ['sum', 'float', ['inf', 1], [1], 'wrong: 1 for ∞, off by undefined'],
  ['sum', 'float', ['inf', '-inf'], ['nan'], 'exact: NaN for NaN, off by 0'],
  ['sum', 'float', [1, 2], ['nan'], 'wrong: NaN for 3, off by undefined'],
  ['product', 'int', [65536, 65536], [0], 'wrong: 0 for 4294967296, off by -4294967296'],
  ['product', 'int', [-3, 0], [0], 'exact: 0 for 0, off by 0'],
  ['product', 'float', [200, 100], [20001], 'rounding: 20001 for 20000, off by 1'],
  ['product', 'float', [200, 100], [20003], 'wrong: 20003 for 20000, off by 3'],
  ['product', 'double', [2 ** 900, 2 ** 900, 2 ** -900, 2 ** -900], [1], 'exact: 1 for 1, off by 0'],
  ['min', 'float', ['nan', 2, 3], [2, 'nan'], 'exact: 2 for 2, off by 0'],
  ['min', 'float', ['nan'], [5], undefined],
  ['max', 'float', [1e6], [1e6 + 0.0625], 'wrong: 1000000.06 for 1000000, off by 0.0625'],
  ['max', 'float', [0], [-0], 'exact: 0 for 0, off by 0'],
  ['argmax', 'int', [5, 9, 9], [2, 0, -1], 'exact: 9 for 9, off by 0'],
  ['argmin', 'int', [5, 9, 9], [1], 'wrong: 9 for 5, off by 4'],
  ['argmin', 'int', [5], [-1], 'wrong: nothing for 5, off by undefined'],
])('%s of %s %j against %j', (check, type, values, outValues, expected) => {
  expect(verdict(check, type, values, outValues)).toBe(expected);
});

test('only written cells are folded', () => {
  const { check } = examineKernel('out[1] = 3;', { check: 'min', values: [3], outLength: 4 });
  expect(check?.outcome).toBe('exact');
});

test('a dot product multiplies two buffers, and `outputLength` leaves out the rest of the output', () => {
  const ints = (...values) => new Uint8Array(Int32Array.from(values).buffer);
  const buffers = [
    { name: 'a', type: 'int', length: 2, initial: ints(2, 3) },
    { name: 'b', type: 'int', length: 2, initial: ints(10, 100) },
  ];
  const check = { op: 'dot', input: 'a', other: 'b', output: 'a', outputLength: 1 };
  const after = [{ ...buffers[0], bytes: ints(320, 300), written: new Uint8Array(8).fill(1) }];
  expect(judge({ host: { check }, buffers, launches: [] }, after)).toMatchObject({ exact: '320', outcome: 'exact' });
});
