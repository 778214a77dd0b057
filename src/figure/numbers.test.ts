import { expect, test } from 'vitest';
import { shortNumber } from './numbers';

test.each([
  [1234, 'int', 4, '1234'],
  [123456, 'int', 4, '123k'],
  [Math.fround(0.123456), 'float', 5, '0.123'],
  [Math.fround(0.000012345), 'float', 5, '1e-5'],
  [2147483647, 'int', 7, 'MAX'],
  [-3.4028234663852886e38, 'float', 5, '-MAX'],
  [2n ** 53n, 'ulong', 4, '9e15'],
  [Number.NEGATIVE_INFINITY, 'float', 1, '-∞'],
])('%s as %s in %i characters is %s', (value, type, most, text) => {
  expect(shortNumber(value, type, most)).toBe(text);
});
