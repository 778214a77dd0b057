import { expect, test } from 'vitest';
import { LIMITS } from '../../base/limits';
import { compile } from '../compile';

const kernel = (body) => `kernel void k(global int *p, int x) {\n${body}\n}`;
const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1, at)).join('\n');

test.each([
  ['a huge source', 'sourceSize', kernel(' '.repeat(300_000))],
  ['parentheses', 'nesting', kernel(`x = ${'('.repeat(50_000)}x${')'.repeat(50_000)};`)],
  ['blocks', 'nesting', kernel(`${'{'.repeat(50_000)}${'}'.repeat(50_000)}`)],
  ['unclosed blocks', 'nesting', kernel('{'.repeat(50_000))],
  ['prefix operators', 'nesting', kernel(`x = ${'~'.repeat(50_000)}x;`)],
  ['casts', 'nesting', kernel(`x = ${'(int)'.repeat(20_000)}x;`)],
  ['assignments', 'nesting', kernel(`${'x = '.repeat(20_000)}1;`)],
  ['conditionals', 'nesting', kernel(`x = ${'x ? 1 : '.repeat(20_000)}1;`)],
  ['else-ifs', 'nesting', kernel(`${'if (x) x++; else '.repeat(10_000)};`)],
  ['initialisers', 'nesting', kernel(`int y = ${'{'.repeat(9000)}1${'}'.repeat(9000)};`)],
  ['pointers', 'nesting', kernel(`int ${'*'.repeat(50_000)}y;`)],
  ['typedefs', 'nesting', `typedef int T0;${numbered(5000, (n, m) => `typedef struct { T${m} a; } T${n};`)}`],
  ['calls', 'nesting', `void f0() {}${numbered(5000, (n, m) => `void f${n}() { f${m}(); }`)}${kernel('f5000();')}`],
  ['an #if', 'nesting', `#if ${'('.repeat(50_000)}\n#endif`],
  ['macro arguments', 'nesting', `#define F(a) a\n${'F('.repeat(20_000)}${')'.repeat(20_000)}`],
  ['a long sum', 'expressionDepth', kernel(`x = ${'x + '.repeat(50_000)}x;`)],
  ['sums in sums', 'expressionDepth', kernel(`x = ${'('.repeat(50)}x${`${' + x'.repeat(400)})`.repeat(50)};`)],
  ['doubling macros', 'macroExpansion', `#define A0 x\n${numbered(60, (n, m) => `#define A${n} A${m} A${m}`)}\nA60`],
  ['macros that vanish', 'macroExpansion', `#define A0\n${numbered(60, (n, m) => `#define A${n} A${m} A${m}`)}\nA60`],
  ['doubling arguments', 'macroExpansion', `#define D(a) a a\n${'D('.repeat(60)}x${')'.repeat(60)}`],
  ['doubling pastes', 'macroExpansion', `#define C(a) a ## a\n#define D(a) C(a)\n${'D('.repeat(60)}x${')'.repeat(60)}`],
  ['a repeated string', 'macroExpansion', `#define S "${'x'.repeat(100_000)}"\n${'S '.repeat(50_000)}`],
  ['an array', 'typeBytes', kernel('int a[65536][65536];')],
  [
    'many tables',
    'constantBytes',
    `${numbered(9, (n) => `constant int t${n}[250000] = {1};`)}${kernel(numbered(9, (n) => `x += t${n}[x];`))}`,
  ],
  ['choices of strings', 'inlining', kernel(`printf("${'%s'.repeat(40)}"${', x ? "a" : "b"'.repeat(40)});`)],
  ['a designator', 'typeBytes', kernel('int a[] = {[2000000000] = 1};')],
])('%s: %s', (_, limit, source) => {
  const error = compile(source).diagnostics.find(({ subject }) => subject?.kind === 'limit');
  expect(error.message).toContain(`${LIMITS[limit].most.toLocaleString('en')} ${LIMITS[limit].of}`);
});

test.each([
  ['a sum of 400 terms', kernel(`p[0] = ${'x + '.repeat(399)}x;`)],
  ['150 else-ifs', kernel(`${numbered(150, (n) => `if (x == ${n}) p[0] = ${n}; else`)};`)],
  ['a table of 20,000 numbers', `constant int t[] = {${'1, '.repeat(20_000)}};${kernel('p[0] = t[x];')}`],
])('%s is within the limits', (_, source) => expect(compile(source).diagnostics).toEqual([]));
