import { expect, test } from 'vitest';
import { parseNumbers } from './parse';

test.each([
  '3, -1, 4.5',
  '3,-1,4.5',
  '3;-1;4.5;',
  ' 3\t-1\t4.5 ',
  '\uFEFF3\r\n-1\r\n\r\n4.5\r\n',
  '3\r-1\r4.5',
  '[[3, -1], [4.5]]',
  '{ 3u, -1L, 4.5f, }',
  '"3","-1","4.5"',
  'value\n3\n-1\n4.5',
  'Run 2 of the sensor\n\ntemperature (°C)\n3\n−1\n45e-1',
  'Exported: 2024\n3 -1 4.5',
  'values: 3 -1 4.5',
  '```\n３ －１ ４．５\n```',
  '# 12 readings\n3 // first\n-1 /* 2nd */ 4.5',
  'const float data[3] = {\n  0x3, -1.f, +4.5\n};',
  'array([ 3. , -1. ,  4.5], dtype=float32)',
  'x = np.array([3, -1, 4.5])',
  'array([ 3. , -1. ,  4.5], shape=(3,), dtype=float32)',
  '[np.float32(3.0), np.int64(-1), np.float64(4.5)]',
  "tensor([ 3.0000, -1.0000,  4.5000], device='cuda:0', grad_fn=<AddBackward0>)",
])('reads %j', (text) => expect(parseNumbers(text).values).toEqual([3, -1, 4.5]));

test('keeps what JSON cannot hold', () => {
  expect(parseNumbers('inf -Infinity NaN ∞ 1e999 9007199254740993').values).toEqual([
    'inf',
    '-inf',
    'nan',
    'inf',
    'inf',
    '9007199254740993',
  ]);
});

test('takes commas as separators where they can be nothing else', () => {
  expect(parseNumbers('1,2,3\n4,5').values).toEqual([1, 2, 3, 4, 5]);
  expect(parseNumbers('100,200,300').values).toEqual([100, 200, 300]);
});

test.each([
  ['1,5; 2,5', 'Line 1: `1,5` is ambiguous'],
  ['height\n2\n1,75', 'Line 3: `1,75` is ambiguous'],
  ['1.234,5', 'Line 1: `1.234,5` is ambiguous'],
  ['1,234,567\n12', 'Line 1: `1,234,567` is ambiguous'],
  ['1\u00a0234', 'Line 1: `1\u00a0234` is not a number.'],
  ['1\n2\nthree', 'Line 3: `three` is not a number.'],
  ['l, 2, 3\n4', 'Line 1: `l` is not a number.'],
  ['12%\n5', 'Line 1: `12%` is not a number.'],
  ['a,b\n"1,234.5",2', 'Line 2: `1,234.5` is ambiguous'],
  ['1\n(2)', 'Line 2: `(2)` is ambiguous'],
  ['value\n#DIV/0!\n2', 'Line 2: `#DIV/0!` is not a number.'],
  ['value\nabout 1.5\n2', 'Line 2: `about` is not a number.'],
  ['array([0, 1, 2, ..., 7, 8, 9], shape=(10,))', 'Line 1: `...` stands for numbers that were not printed.'],
  ['[[1 2]\n ...\n [3 4]]', 'Line 2: `...` stands for'],
  ['x = 3\ny = 4', 'Line 1: `x = 3` sets one value, and more follows.'],
  ['x = 3\n1 2', 'Line 1: `x = 3` sets one value'],
  ['int x[8] = { 1, 2 };', 'declared with 8 cells, and 2 are listed'],
  ['int x[2][2] = { { 1 }, { 3, 4 } };', 'declared with 4 cells, and 3 are listed'],
  ['none', 'There are no numbers here.'],
])('refuses %j', (text, message) => expect(() => parseNumbers(text)).toThrow(message));

test.each([
  'int m[2][3] = {{1,2,3},{4,5,6}};',
  '[[1 2 3]\n [4 5 6]]',
  'array([[1, 2, 3],\n       [4, 5, 6]], shape=(2, 3))',
  'a\tb\tc\n1\t2\t3\n4\t5\t6\n',
])('%j is a matrix', (text) => expect(parseNumbers(text)).toEqual({ values: [1, 2, 3, 4, 5, 6], shape: [2, 3] }));

test.each([
  ['x = 3', [3]],
  ['{{1,2},{3}}', [1, 2, 3]],
  ['1 2\n3 4', [1, 2, 3, 4]],
])('%j has no shape', (text, values) => expect(parseNumbers(text)).toEqual({ values }));
