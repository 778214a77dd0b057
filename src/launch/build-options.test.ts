import { expect, test } from 'vitest';
import { formatDefines, parseDefines } from './build-options';

test.each([
  ['-DT=float -D N=64 -DFAST', { T: 'float', N: '64', FAST: '1' }],
  ['T=float\nN=', { T: 'float', N: '' }],
  ['"-D N=64 -cl-fast-relaxed-math -I include -Werror"', { N: '64' }],
  [`-DT="unsigned int" -D'OP(a, b)=a + b'`, { T: 'unsigned int', 'OP(a, b)': 'a + b' }],
  ['', {}],
])('reads %j', (text, defines) => expect(parseDefines(text)).toEqual(defines));

test('refuses what is no define', () => {
  expect(() => parseDefines('-D4=x')).toThrow('`4=x` is not a define');
  expect(() => parseDefines('-DT="unsigned int')).toThrow('never closed');
});

test('reads back what it wrote', () => {
  const defines = Object.fromEntries([
    ['__proto__', '1'],
    ['SAY', `"it's" done`],
    ['OP(a, b)', '(a) + (b)'],
  ]);
  expect(Object.entries(parseDefines(formatDefines(defines)))).toEqual(Object.entries(defines));
});
