import { expect, test } from 'vitest';
import { fromNarrowBits, toNarrowBits } from './narrow-float';

test.each([
  ['half', 0x3c00, 1],
  ['half', 0xc248, -3.140625],
  ['half', 0x7bff, 65504],
  ['half', 0x0001, 2 ** -24],
  ['half', 0xfc00, -Infinity],
  ['bfloat16', 0x4049, 3.140625],
  ['bfloat16', 0x0001, 2 ** -133],
  ['bfloat16', 0x8000, -0],
])('the %s with bits %i is %d', (narrow, bits, value) => {
  expect([fromNarrowBits(narrow, bits), toNarrowBits(narrow, value)]).toEqual([value, bits]);
});

test.each([
  ['half', 0x7bff],
  ['bfloat16', 0x7f7f],
])('every %s comes back, and a tie goes to the even neighbour', (narrow, largest) => {
  const wrong = Array.from({ length: largest }, (_, bits) => bits).filter((bits) => {
    const [low, high] = [fromNarrowBits(narrow, bits), fromNarrowBits(narrow, bits + 1)];
    return toNarrowBits(narrow, low) !== bits || toNarrowBits(narrow, (low + high) / 2) !== bits + (bits % 2);
  });
  expect(wrong).toEqual([]);
});

test('a half overflows from 65520 on', () => {
  expect([65519, 65520, 1e300].map((value) => toNarrowBits('half', value))).toEqual([0x7bff, 0x7c00, 0x7c00]);
});
