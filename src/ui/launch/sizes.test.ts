import { expect, test } from 'vitest';
import { formatExtent, parseCount, parseExtent } from './sizes';

test('reads counts as people write them', () => {
  expect([' 12 ', '1,024', '2^10'].map(parseCount)).toEqual([12, 1024, 1024]);
});

test.each(['', '0', '-4', '1.5', '1,5', 'n', '2^99'])('refuses the count "%s"', (text) => {
  expect(() => parseCount(text)).toThrow('whole number');
});

test('reads extents of one to three dimensions, its own among them', () => {
  expect(['64', '16x8', '4, 4, 2', formatExtent([8, 2])].map(parseExtent)).toEqual([[64], [16, 8], [4, 4, 2], [8, 2]]);
});

test('reads an extent as it reads a count', () => {
  expect(['1,024', '2^8', '2,048x2', '16,16'].map(parseExtent)).toEqual([[1024], [256], [2048, 2], [16, 16]]);
});

test.each(['', '16x', '0x4', '1 2 3 4', '2.5'])('refuses the extent "%s"', (text) => {
  expect(() => parseExtent(text)).toThrow('one to three');
});
