import { expect, test } from 'vitest';
import { formatPrintf, parseFormat } from './printf';

const printed = (format, args) => formatPrintf(parseFormat(format), args);

test.each([
  ['%d|%5d|%-5d|%05d|%+d|% d', -42, '-42|  -42|-42  |-0042|-42|-42'],
  ['%+d|% d|%.4d|%08.4d', 7, '+7| 7|0007|    0007'],
  ['[%.0d]%#o %#x', 0, '[]0 0'],
  ['%u %x %#X %#o', -1, '4294967295 ffffffff 0XFFFFFFFF 037777777777'],
  ['%hhd %hhu %hd', 98_504, '-56 200 -32568'],
  ['%c|%3c|100%%', 65, 'A|  A|100%'],
])('prints an int with %s', (format, value, text) => {
  expect(printed(format, Array(6).fill({ type: 'int', value }))).toBe(text);
});

test.each([
  ['%f %e %g %a', 0.1, '0.100000 1.000000e-01 0.1 0x1.999999999999ap-4'],
  ['%.0f %.0e %#.0f %.0a', 2.5, '2 2e+00 2. 0x1p+1'],
  ['%.2f %.2g', 0.125, '0.12 0.12'],
  ['%g %#g %G', 999_999.5, '1e+06 1.00000e+06 1E+06'],
  ['%g %g', 100_000, '100000 100000'],
  ['%g', 0.00001, '1e-05'],
  ['%f %g %e %a', -0, '-0.000000 -0 -0.000000e+00 -0x0p+0'],
  ['%.0f', 1e23, '99999999999999991611392'],
  ['%010.2f|%-8.1f|%+.1f', 3.999, '0000004.00|4.0     |+4.0'],
  ['%05f|%F|%+e', Infinity, '  inf|INF|+inf'],
  ['%f', Number.NaN, 'nan'],
  ['%e', 5e-324, '4.940656e-324'],
])('prints a double with %s', (format, value, text) => {
  expect(printed(format, Array(4).fill({ type: 'double', value }))).toBe(text);
});

test('prints 64-bit integers in full', () => {
  const value = 2n ** 64n - 1n;
  expect(printed('%lu %ld', Array(2).fill({ type: 'ulong', value }))).toBe('18446744073709551615 -1');
});

test('joins the lanes of a vector with commas', () => {
  const lanes = [1, 2, 3, 4].map((value) => ({ type: 'float' as const, value }));
  expect(printed('(%4.1v4hlf)', lanes)).toBe('( 1.0, 2.0, 3.0, 4.0)');
});

test('leaves what it cannot print as it is written', () => {
  expect(printed('%d %q %*d 5%', [])).toBe('%d %q %*d 5%');
  expect(parseFormat('%q').map(({ kind }) => kind)).toEqual(['invalid']);
});

test('bounds a huge width and precision', () => {
  expect(printed('%999999999999.999999999999f', [{ type: 'float', value: 1 }]).length).toBeLessThan(2000);
});
