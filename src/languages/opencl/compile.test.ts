import { describe, expect, test } from 'vitest';
import { violationsIn } from '../../ir/validate';
import { accessesOf, allStatements } from '../../ir/walk';
import { loadCases } from '../../testing/case-files';
import { compile } from '../compile';

function kernelOf(source) {
  const { program, diagnostics } = compile(source);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return program.kernels[0];
}

const inKernel = (body, before = '') =>
  kernelOf(`${before}\n__kernel void k(__global int *out, __global int *other, __local int *work, int n) { ${body} }`);
const kindsIn = (kernel) => allStatements(kernel.body).map(({ kind }) => kind);
const addressesIn = (kernel) =>
  allStatements(kernel.body)
    .flatMap(accessesOf)
    .map(({ address }) => address);

test.each(loadCases().filter(({ verdict }) => verdict !== 'rejected'))(
  '$name keeps the contract',
  ({ source, host }) => {
    expect(compile(source, host.defines).program.kernels.flatMap(violationsIn)).toEqual([]);
  },
);

test('the validator sees a shared node and a variable out of scope', () => {
  const kernel = inKernel('int x = n; out[0] = x;');
  const [declare, store] = kernel.body;
  expect(violationsIn({ ...kernel, body: [declare, store, { ...store }] }).join()).toContain('one place');
  expect(violationsIn({ ...kernel, body: [store, declare] }).join()).toContain('x is in scope');
});

describe('the IR reads like the source', () => {
  test('a tree reduction needs no temporary', () => {
    const kernel = inKernel(`
      const int me = get_local_id(0);
      for (int reach = n / 2; reach > 0 && n; reach >>= 1) if (me < reach) work[me] += work[me + reach];`);
    expect(kernel.variables.map(({ name }) => name)).toEqual(['n', 'me', 'reach']);
    expect(kindsIn(kernel)).toEqual(['declare', 'declare', 'loop', 'if', 'store', 'assign']);
    expect(addressesIn(kernel)[1]).toMatchObject({ terms: [{ index: { operator: '+' }, stride: 4 }], offset: 0 });
  });

  test('constant conditions and macro wrappers vanish', () => {
    expect(kindsIn(inKernel('do { if (64 >= 128) out[0] = 1; else out[1] = 2; } while (0);'))).toEqual(['store']);
  });

  test('a helper of one expression is that expression', () => {
    expect(kindsIn(inKernel('out[0] = twice(n);', 'int twice(int x) { return x + x; }'))).toEqual(['store']);
  });

  test('an early return becomes an else', () => {
    const kernel = inKernel('out[0] = size(n);', 'int size(int x) { if (x < 0) return -x; return x; }');
    expect(kindsIn(kernel)).toEqual(['declare', 'block', 'declare', 'if', 'assign', 'assign', 'store']);
  });

  test('a walking pointer counts elements', () => {
    expect(addressesIn(inKernel('for (__global int *p = out; p < out + n; p += 2) *p = 1;'))).toMatchObject([
      { memory: { name: 'out' }, terms: [{ index: { variable: { name: 'p.offset' } }, stride: 4 }] },
    ]);
  });

  test('a vector is loaded whole, straight into its variable, and one lane alone', () => {
    const kernel = inKernel('int4 v = vload4(n, out); out[0] = v.x + ((__global int4 *)other)[n].z;');
    expect(kernel.body[0].targets.map(({ name }) => name)).toEqual(['v.x', 'v.y', 'v.z', 'v.w']);
    expect(addressesIn(kernel).filter(({ memory }) => memory.name === 'other')).toMatchObject([{ offset: 8 }]);
  });
});

describe('faults survive lowering', () => {
  test.each([
    'out[n];',
    '(void)out[n];',
    'work[0] = ((int2)(1, out[n])).x;',
    'work[0] = (out[n], 1);',
    'first(1, out[n]);',
  ])('%s still reads', (statement) => {
    const kernel = inKernel(statement, 'int first(int a, int b) { return a; }');
    expect(addressesIn(kernel).map(({ memory }) => memory.name)).toContain('out');
  });

  test('a variable that is its own initialiser starts unwritten', () => {
    expect(inKernel('int sum = sum + n;').body).toMatchObject([{ kind: 'declare' }, { kind: 'assign' }]);
  });

  test('a null pointer has no bytes', () => {
    expect(addressesIn(inKernel('__global int *p = 0; *p = 1;'))).toMatchObject([{ memory: { shape: [0] } }]);
  });

  test("a struct's padding is not copied", () => {
    const kernel = inKernel('__global S *s = (__global S *)out; s[0] = s[1];', 'typedef struct { char c; int i; } S;');
    expect(addressesIn(kernel).map(({ type, offset }) => `${type} ${offset}`)).toEqual([
      'char 8',
      'int 12',
      'char 0',
      'int 4',
    ]);
  });

  test.each([
    ['CLK_LOCAL_MEM_FENCE', true, false],
    ['CLK_GLOBAL_MEM_FENCE', false, true],
    ['0', false, false],
    ['n', true, true],
  ])('barrier(%s) in a helper', (flags, local, global) => {
    const kernel = inKernel(`meet(${flags});`, 'void meet(cl_mem_fence_flags flags) { barrier(flags); }');
    expect(allStatements(kernel.body).at(-1)).toMatchObject({ kind: 'barrier', local, global });
  });
});

describe('limits', () => {
  const helpers = (count, body) =>
    `int f0(int x) { return x; }\n${Array.from({ length: count }, (_, i) => `int f${i + 1}(int x) { ${body(`f${i}`)} }`).join('\n')}
    __kernel void k(__global int *out) { out[0] = f${count}(1); }`;
  const pointers = Array.from({ length: 500 }, (_, i) => `p${i}`);

  test.each([
    ['statements after inlining', helpers(60, (inner) => `return ${inner}(x) + ${inner}(x);`)],
    ['levels of nesting', helpers(300, (inner) => `return ${inner}(x);`)],
    ['in one struct', 'typedef struct { int a[1000000]; } S; __kernel void k(__global S *s) { s[0] = s[1]; }'],
    [
      'statements after inlining',
      `__kernel void k(__global int *a, __global int *b) { __global int ${pointers.map((p) => `*${p} = a`)};
       for (;;) { ${pointers.map((p, i) => `${p} = ${pointers[i + 1] ?? 'b'};`).join('')} } }`,
    ],
  ])('%s', (limit, source) => {
    const { program, diagnostics } = compile(source);
    expect(program).toBeUndefined();
    expect(diagnostics.at(-1)).toMatchObject({ message: expect.stringContaining(limit), subject: { kind: 'limit' } });
  });
});
