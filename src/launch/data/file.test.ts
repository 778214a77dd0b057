import { expect, test } from 'vitest';
import { readNumbersFile } from './file';

const MATRIX = { values: [1, 2.5, 3, -4, 5, 6], shape: [2, 3] };
const csv = (text) => readNumbersFile('m.csv', new TextEncoder().encode(text).buffer);

test.each([
  '1,2.5,3\n-4,5,6',
  '\uFEFFa,b,c\r\n1,2.5,3\r\n\r\n-4,5,6\r\n,,\r\n',
  'Readings\n\na;b;c\n1;2,5;3\n-4;5;6\n',
  '"1","2.5","3",\n"-4","5","6",\n',
  ',a,b,c\n0,1,2.5,3\n1,-4,5,6\n',
  ',0,1,2\n0,1,2.5,3\n1,-4,5,6\n',
  '# from savetxt\n1e0 2.5e0 3e0\n-4e0 5e0 6e0\n',
])('reads the table %j', (text) => expect(csv(text)).toEqual(MATRIX));

test.each([
  ['1,2\n3', 'Line 2 has 1 cells, and line 1 has 2.'],
  ['1,,2\n3,4,5', 'Line 1 has an empty cell.'],
  ['a;b\n1,234;2', 'Line 2: `1,234` is ambiguous.'],
  ['height\n1,5\n2,5', 'Line 2: `1,5` is ambiguous'],
  ['1,2\nTotal,3', 'Line 2: `Total` is not a number.'],
  ['a,b\n', 'no row of numbers'],
])('refuses the table %j', (text, message) => expect(() => csv(text)).toThrow(message));

function npy(descr, shape, data, isByColumn = false) {
  const header = `{'descr': '${descr}', 'fortran_order': ${isByColumn ? 'True' : 'False'}, 'shape': (${shape}), }\n`;
  const start = Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, 'latin1');
  return readNumbersFile('m.npy', Uint8Array.from([...start, ...new Uint8Array(data.buffer)]).buffer);
}

test('reads a .npy file in either order, and of either byte order', () => {
  expect(npy('<f4', '2, 3', Float32Array.of(1, 2.5, 3, -4, 5, 6))).toEqual(MATRIX);
  expect(npy('<f8', '2, 3', Float64Array.of(1, -4, 2.5, 5, 3, 6), true)).toEqual(MATRIX);
  expect(npy('>i2', '2,', Uint8Array.of(1, 0, 255, 254))).toEqual({ values: [256, -2] });
  expect(npy('<f2', '2,', Uint16Array.of(0x3e00, 0x7c00))).toEqual({ values: [1.5, 'inf'] });
  expect(npy('<u8', '', BigUint64Array.of(2n ** 63n))).toEqual({ values: ['9223372036854775808'] });
});

test('names what is wrong with a .npy file', () => {
  expect(() => npy('<c8', '1,', Float32Array.of(1, 2))).toThrow('Its type is `c8`');
  expect(() => npy('<f4', '9999999999,', Float32Array.of(1))).toThrow('cut off');
  expect(() => readNumbersFile('m.npy', new ArrayBuffer(40))).toThrow('does not start as');
});
