import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../base/diagnostic';
import { constantValue } from '../c/constants';
import { analyseSource } from '../c/front-end';
import { typeName } from '../c/types';
import { OPENCL_C } from './dialect';

const PARAMETERS = 'global float *in, constant int *table, local int *work, uint n';
const LOCALS = 'int i; uchar c; ulong l; float f; float4 v; int4 w;';

function inKernel(body, before = '') {
  return `${before} kernel void k(${PARAMETERS}) { ${LOCALS} ${body} }`;
}

function messages(source) {
  const { unit, diagnostics, refused } = analyseSource(OPENCL_C, source);
  return [...diagnostics, ...(unit ? refused : []).flatMap(({ errors }) => errors)].map(({ message }) => message);
}

function lastStatement(body, before) {
  const { unit, diagnostics } = analyseSource(OPENCL_C, inKernel(body, before));
  expect(diagnostics).toEqual([]);
  return unit.functions.at(-1).body.body.at(-1);
}

describe('types of expressions', () => {
  test.each([
    ['c + c', 'int'],
    ['i + n', 'uint'],
    ['n + 1L', 'long'],
    ['l * f', 'float'],
    ['c << l', 'int'],
    ['2147483648', 'long'],
    ['0x80000000', 'uint'],
    ['0.5', 'float'],
    ['(double)1, M_PI * 0.5f', 'double'],
    ['get_local_id(0)', 'uint'],
    ['v * 2', 'float4'],
    ['v < 0.0f', 'int4'],
    ['convert_uchar4(w) == (uchar)1', 'char4'],
    ['w ? v : 0.0f', 'float4'],
    ['v.s31', 'float2'],
    ['v.xyz.hi', 'float2'],
    ['(float8)(v, 1, v.xy, f).odd', 'float4'],
    ['in + 1', '__global float *'],
    ['&in[1] - in', 'int'],
    ['n ? in : 0', '__global float *'],
    ['((global float (*)[4])in)[1][3]', 'float'],
    ['max(f, 0.0)', 'float'],
    ['min(get_local_size(0), 64u)', 'uint'],
    ['min(get_local_size(0), l)', 'ulong'],
    ['pow(f, 2)', 'float'],
    ['min(i < 2, i)', 'int'],
    ['min(c, c)', 'uchar'],

    ['max(l, 1)', 'ulong'],
    ['clamp(v, 0, 1)', 'float4'],
    ['native_sqrt(i)', 'float'],
    ['abs(i)', 'uint'],
    ['select(f, f, i < 3)', 'float'],
    ['vload4(0, table)', 'int4'],
    ['atomic_add(work, n)', 'int'],
    ['work_group_reduce_add(c)', 'int'],
    ['shuffle(v, (uint2)(0, 3))', 'float2'],
  ])('%s is %s', (expression, type) =>
    expect(typeName(OPENCL_C, lastStatement(`(void)0, ${expression};`).expression.type)).toBe(type),
  );
});

describe('constants and layout', () => {
  test.each([
    ['', '010 + 0x10 + 0b10', 26],
    ['', '0x1.8p1f', 3],
    ['', "'\\n' + '\\xff'", 9],
    ['', '-1 < 1u', 0],
    ['', '(uchar)300 + (int)-2.7f', 42],
    ['', '1L << 40', 1n << 40n],
    ['', 'sizeof(float3) + sizeof(size_t) + sizeof(in) + sizeof(i < 1) + sizeof "ab"', 31],
    ['enum { A = 4, B, C = B * 2 };', 'C', 10],
    ['constant int N = 8; const int M = N / 2;', 'M', 4],
    ['constant short a[][2] = {1, 2, 3, [4] = {9}};', 'sizeof a', 20],
    ['typedef struct { char a; long b; short c; } S;', 'sizeof(S)', 24],
    ['struct __attribute__((packed)) S { char a; int b; };', 'sizeof(struct S)', 5],
    ['typedef struct { int a; } __attribute__((aligned(16))) S;', 'sizeof(S[2])', 32],
    ['union U { char a[5]; int b; };', 'sizeof(union U)', 8],
  ])('%s %s', (before, expression, value) =>
    expect(constantValue(lastStatement(`${expression};`, before).expression)).toBe(value),
  );
});

test.each([
  ['int a[4] = {1, 2}', '0=1 4=2'],
  ['int a[2][2] = {{1}, 2, 3}', '0=1 8=2 12=3'],
  ['S s = {.b[1] = 5, 6, .a = 7}', '8=5 12=6 0=7'],
  ['S s[] = {1, 2, 3, 4, 5}', '0=1 4=2 8=3 12=4 16=5'],
  ['S s = {.whole = 9}', '12=9'],
  ['char s[] = "ab"', '0=97 1=98 2=0'],
])('%s places its values', (declaration, expected) => {
  const record = 'typedef struct { int a; int b[2]; union { int whole; float part; }; } S;';
  const [{ initializer }] = lastStatement(`${declaration};`, record).declarators;
  expect(initializer.map(({ offset, value }) => `${offset}=${constantValue(value)}`).join(' ')).toBe(expected);
});

describe('errors', () => {
  test.each([
    ['i = get_locl_id(0);', '`get_locl_id` is not declared. Did you mean `get_local_id`?'],
    ['flaot x = 1; x++;', '`flaot` is not a known type. Did you mean `float`?'],
    ['i = SIZE; i = SIZE;', '`SIZE` is not declared. If the host passes it with `-D`, define it.'],
    ['for (int j = 0; j < 2; j++) {} i = j;', '`j` is not in scope here: the block that declares it has ended.'],
    ['i = 1\n i = 2;', 'Expected `;` after `1`.'],
    ['if (i > 1 { i = 2; } else { i = 3; }', 'Expected `)`, but found `{`.'],
    ['int i;', '`i` is already declared, on line 1.'],
    ['uint half = n / 2; i = half;', '`half` is a reserved word in OpenCL C, so it cannot be a name.'],
    ['int local = 1; i = local;', '`local` is a reserved word in OpenCL C, so it cannot be a name.'],
    ['f = 1f;', '`1f` is not a number: a float needs a point, as in `1.0f`.'],
    ['f = sqrtf(f);', 'OpenCL C has no `sqrtf`. Write `sqrt`.'],
    ['f = float(i);', 'A cast puts the type in parentheses, as in `(float)(…)`.'],
    ['f = in;', '`in` is `__global float *`, but `f` is `float`. Is an index or a `*` missing?'],
    ['v = w;', '`w` is `int4`, but `v` is `float4`. Use `convert_float4`.'],
    ['v = (float4)w;', '`int4` cannot be cast to `float4`. Use `convert_float4`.'],
    ['v = (float4)(1, 2, 3);', '`float4` has 4 lanes, but is given 3.'],
    ['w = w * 0.5f;', '`*` cannot combine `int4` and `float`.'],
    ['f %= 2;', '`%` cannot combine `float` and `int`. Use `fmod` for floats.'],
    ['f = v.xy.z;', '`float2` has no lane `z`. Its lanes are `x` to `y`.'],
    ['v.xx = 1;', '`v.xx` cannot be changed: it names a lane twice.'],
    ['table[0] = 1;', '`table[0]` cannot be changed: it is in `__constant` memory.'],
    ['const int k = 1; k++;', '`k` cannot be changed: it is `const`.'],
    ['f = in[f];', 'An index must be an integer, but this is `float`.'],
    ['if (w) return;', 'A condition must be a scalar, but this is `int4`. Use `any` or `all` to combine its lanes.'],
    ['f = abs(f);', '`abs` takes integers. Use `fabs` for `float`.'],
    ['barrier();', '`barrier` takes 1 argument, but is given 0.'],
    [
      'atomic_add(work[0], 1);',
      '`atomic_add` cannot take `(int, int)`. Its first argument is a pointer: is a `&` missing?',
    ],
    ['atomic_inc(&i);', '`atomic_inc` works on `__local` or `__global` memory, but this is `__private int *`.'],
    ['printf("%d %f", i);', '`printf` has no argument for `%f`.'],
    ['int a[2] = {1, 2, 3};', 'There are too many values for `int[2]`.'],
    [
      'if (n) { local int a[4]; a[0] = 1; }',
      "`a` is `__local`, so it must be declared in the kernel's outermost block.",
    ],
    ['i = min(i, n);', '`min(int, uint)` is ambiguous: its arguments must have one type.'],
    ['f = sqrt(i);', '`sqrt(int)` is ambiguous: it takes a `float` or a `double`, and no integer.'],
    [
      'int *p = work;',
      '`work` is `__local int *`, but `p` is `int *`. In OpenCL 1.2 a pointer with no address space is private: add `__local`.',
    ],
    [
      'atomic_add((global long *)in, 1);',
      '`atomic_add` cannot take `(__global long *, int)`. The 64-bit atomics are named `atom_*`.',
    ],
    ['while (n) i = ({ break; 1; });', 'A `break` out of `({ ... })` is not supported.'],
    ['i = ({ j; });', '`j` is not declared.'],
    ['i = i ?: 1;', "GNU's `a ?: b` is not supported. Write `a ? a : b`."],
    ['switch (i) { case 1 ... 5: break; }', "GNU's ranges of cases are not supported. Use an `if`."],
    ['in = malloc(4);', '`malloc` cannot be used: a kernel cannot allocate. Declare an array, or pass a buffer.'],
    ['break;', 'This `break` is not in a loop.'],
    ['switch (i) { case 1: case 1: break; }', 'This `switch` already has a `case 1`.'],
    [
      'return 1;',
      '`k` is `void`, so it cannot return a value. A kernel gives its results through a `__global` buffer.',
    ],
    ['again: i++; goto again;', '`goto` is not supported. Use `break`, `continue` or `return`.'],
    [
      'f = convert_half_rtz(f);',
      '`convert_half_rtz` cannot be used: a `half` is only rounded to the nearest here, and stored without padding.',
    ],
    [
      'enqueue_kernel(0);',
      '`enqueue_kernel` cannot be used: device-side enqueue is not supported. Add a second launch to the host.',
    ],
    ['n = (uint)in;', 'Casts between pointers and integers are not supported, as WebGPU has no addresses.'],
    [
      '__syncthreads();',
      '`__syncthreads()` is CUDA. In OpenCL, write `barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)`.',
    ],
    [
      'f = __shfl_down_sync(0, f, 1);',
      '`__shfl_down_sync` is CUDA. The nearest in OpenCL is `sub_group_shuffle_down`.',
    ],
    ['i = i – 1;', 'The character `–` is not OpenCL C. It is probably a typeset `-`.'],
    ['/* open', 'This comment is never closed with `*/`.'],
  ])('%s', (body, message) => expect(messages(inKernel(body))).toEqual([message]));

  test.each([
    ['int f(int x) { return f(x); }', '`f` calls itself, and OpenCL does not allow recursion. Use a loop.'],
    ['int g(); int f() { return g(); }', '`g` is declared on line 1, but never given a body.'],
    [
      'int f() { return g(); } int g() { return 1; }',
      '`g` is used before its declaration on line 1. Move it up, or add a prototype.',
    ],
    ['int f(int x); int f(float x) { return 1; }', '`f` is declared with other types on line 1.'],
    [
      'int total;',
      '`total` is outside any function, so it must be `__constant`. Data that changes belongs in a `__global` buffer.',
    ],
    [
      'kernel void a(float *p) { p[0] = 1; }',
      "`p` is a kernel's pointer, so it must be `__global`, `__local` or `__constant`.",
    ],
    [
      'kernel void a(read_only image2d_t p) {}',
      '`image2d_t` cannot be used: images are not supported. Pass the pixels in a `__global` buffer.',
    ],
    [
      'kernel void a(read_only pipe int p) {}',
      '`pipe` cannot be used: pipes are not supported. Pass the data in a `__global` buffer.',
    ],
    [
      'typedef struct { int count; } S; int f(S s) { return s.cuont; }',
      '`S` has no member `cuont`. Did you mean `count`?',
    ],
    ['typedef struct { int a; } S; int f(S *s) { return s.a; }', '`s` is `S *`, so its members are reached with `->`.'],
    ['struct S { int a : 3; };', 'OpenCL C has no bit-fields.'],
    ['void f() int a; }', "Expected `{` before the function's body."],
    ['kernel sum(int n) {}', 'A kernel needs `void` before its name.'],
    ['for (;;) {}', 'This `for` is outside any function. Put it in a `__kernel`.'],
    ['struct S { int a; }; void f(S s) {}', 'C needs `struct` before `S`, or a typedef.'],
    ['extern "C" void f() {}', '`extern "C"` is C++, and a kernel needs no such mark.'],
    ['void f(int &x) {}', 'A reference is C++. Pass a pointer.'],
    ['void f(int x) {} x += 1;', 'This `x` is outside any function. Is there a `}` too many, by line 1?'],
    ['void f() {}}', 'This `}` closes nothing.'],
  ])('%s', (before, message) => expect(messages(inKernel('', before))).toEqual([message]));

  test('come several at once, each on its line, with no echoes', () => {
    const source = `kernel void k(global T *in, global int *out) {
      T sum = in[0];
      int me = get_local_id(0)
      for (int s = N; s > 0; s /= 2) {
        if (me < stride) out[me] += sum;
        barier(CLK_LOCAL_MEM_FENCE);
      }
    }`;
    expect(analyseSource(OPENCL_C, source).diagnostics.map(({ span }) => span.line)).toEqual([1, 3, 4, 5, 6]);
  });

  test('inside a macro point at its use, with a note on its text', () => {
    const [{ span, notes }] = analyseSource(OPENCL_C, '#define STEP x++\nkernel void k() {\n STEP; }').diagnostics;
    expect([span.line, notes[0].message, notes[0].span.line]).toEqual([3, 'This comes from the macro `STEP`.', 1]);
  });

  test('a missing brace is noticed at the next function, and placed by the indentation', () => {
    const source = 'void f(int a) {\n  if (a) {\n    a++; // more\n  a--;\n}\nkernel void k() {\n}';
    const [error, ...others] = analyseSource(OPENCL_C, source).diagnostics;
    expect([error.span.line, others]).toEqual([6, []]);
    expect(applyEdits(source, error.suggestion.edits)).toBe(source.replace('more', 'more\n  }'));
  });
});

test.each([
  [
    'w = (0, 1);',
    'The comma operator throws this value away. A vector needs its type first, as in `(int4)(0, 1, 2, 3)`.',
  ],
  [
    '} kernel void other(const size_t count) {',
    "Newer compilers refuse a kernel's `size_t` argument, as the host's may be wider. Use `uint`.",
  ],
  ['const me = 0;', '`me` has no type, so it is an `int`.'],
  ['if (i = 0) return;', 'This condition assigns. To compare, write `==`.'],
  ['if (i == 0); i++;', 'This `;` is the whole body of the `if`, so what follows is outside it.'],
  ['printf("%d", f);', '`%d` cannot print `float`. It is converted here, but a real device prints nonsense.'],

  ['\n#if SIZE > 2\n#endif\n', '`SIZE` is not defined, so it counts as 0 here.'],
])('warns of %s', (body, message) => {
  expect(analyseSource(OPENCL_C, inKernel(body)).diagnostics).toMatchObject([{ severity: 'warning', message }]);
});

test.each([
  ['i = min(i + 1, n);', 'i = min((uint)(i + 1), n);'],
  ['f = clamp(f, 0, 1);', 'f = clamp(f, (float)0, (float)1);'],
  ['f = pown(2, i);', 'f = pown((float)2, i);'],
  ['const int *p = work;', '__local const int *p = work;'],
  ['v = *(float4 *)in;', 'v = *(__global float4 *)in;'],
  [
    '} int first(int a[]) { return a[0]; } void f(constant int *t) { first(t);',
    '} int first(__constant int a[]) { return a[0]; } void f(constant int *t) { first(t);',
  ],
])('the suggestion mends %s', (broken, mended) => {
  const [{ suggestion }] = analyseSource(OPENCL_C, inKernel(broken)).diagnostics;
  expect(applyEdits(inKernel(broken), suggestion.edits)).toBe(inKernel(mended));
  expect(messages(inKernel(mended))).toEqual([]);
});

test('an unqualified pointer may point anywhere in a source that uses OpenCL 2.0', () => {
  expect(messages(inKernel('int *p = work; i = work_group_reduce_add(*p);'))).toEqual([]);
});

describe("the user's functions", () => {
  test('hide built-ins', () => {
    expect(lastStatement('dot(1);', 'int dot(int x) { return x; }').expression.kind).toBe('call');
  });

  test('stand beside them when overloadable', () => {
    const own = '__attribute__((overloadable)) void atomic_add(global float *p, float x) {}';
    expect(lastStatement('atomic_add(in, f);', own).expression.kind).toBe('call');
    expect(lastStatement('atomic_add(work, i);', own).expression.kind).toBe('builtinCall');
  });
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['lone CR', (text) => text.replaceAll('\n', '\r')],
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  ['tabs', (text) => text.replaceAll(' ', '\t')],
  ['comments in any script', (text) => text.replace('note', 'сумма 合計 مجموع 🙂 \u2028 “q”')],
])('%s changes no line or column', (_, change) => {
  const source = '#define ONE \\\n 1 // note\nkernel void k() {\n /* a\n */ int x = ONE + y;\n}\n';
  expect(analyseSource(OPENCL_C, change(source)).diagnostics).toMatchObject([{ span: { line: 5, column: 19 } }]);
});
