import { expect, test } from 'vitest';
import { binaryOperation, conversion, reinterpretation, unaryOperation } from './operators';

test.each([
  ['+', 'int', 2 ** 31 - 1, 1, -(2 ** 31)],
  ['-', 'uint', 0, 1, 2 ** 32 - 1],
  ['*', 'uint', 2 ** 32 - 1, 2 ** 32 - 1, 1],
  ['/', 'int', -7, 2, -3],
  ['%', 'int', -7, 2, -1],
  ['/', 'int', 5, 0, 5],
  ['%', 'long', 5n, 0n, 0n],
  ['<<', 'int', 1, 33, 2],
  ['>>', 'long', -8n, 65, -4n],
  ['+', 'float', 2 ** 24, 1, 2 ** 24],
  ['!=', 'float', Number.NaN, Number.NaN, 1],
] as const)('%s on %s: %s and %s give %s', (operator, type, left, right, result) => {
  expect(binaryOperation(operator, type)(left, right)).toBe(result);
});

test.each([
  ['int', 'char', 200, -56],
  ['int', 'ulong', -1, 2n ** 64n - 1n],
  ['ulong', 'short', 2n ** 60n + 65_535n, -1],
  ['float', 'int', -0.5, 0],
  ['float', 'int', 3e9, 2 ** 31 - 1],
  ['double', 'long', Number.NaN, 0n],
  ['float', 'bool', Number.NaN, 1],
  // Through a double this would be a tie, and round down.
  ['long', 'float', 2n ** 60n + 2n ** 36n + 1n, 2 ** 60 + 2 ** 37],
  ['long', 'float', -(2n ** 60n + 2n ** 36n + 1n), -(2 ** 60 + 2 ** 37)],
] as const)('casts %s to %s: %s gives %s', (from, to, value, result) => {
  expect(conversion(from, to)(value)).toBe(result);
});

test('negation wraps an integer and signs a zero', () => {
  expect([unaryOperation('-', 'uint')(1), unaryOperation('-', 'float')(0)]).toEqual([2 ** 32 - 1, -0]);
});

test('reinterprets bits', () => {
  expect(reinterpretation('float', 'uint')(1)).toBe(0x3f800000);
});
