import { expect, test } from 'vitest';
import { compile } from './compile';
import { languageIdOf } from './tell';

test.each([
  ['cuda', '__global__ void f(int *a) {}'],
  ['cuda', '__device__ int twice(int x) { return 2 * x; }'],
  ['cuda', 'I ported this from __kernel code with get_local_id and get_group_id:\n__global__ void f(int *a) {}'],
  ['cuda', '// was: __kernel void f(__global int *a)\ntemplate <int N> __global__ void\nf(int *a) {}'],
  ['cuda', '#define __kernel __global__\n#define get_local_id(d) threadIdx.x\n__kernel void f() { __syncthreads(); }'],
  ['cuda', '#define MAKE(name) __global__ void name(int *a) {}\nMAKE(f)'],
  ['opencl', '/* as __global__ void f(int *a) in CUDA */ kernel void f(global int *a) {}'],
  ['opencl', '#define __syncthreads() barrier(0)\n#define __global__ __kernel\n__global__ void f(__global int *a) {}'],
  ['opencl', '__kernel void f(__global int *a) { a[threadIdx.x + blockIdx.x] = 1; __syncthreads(); }'],
  ['opencl', 'int twice(int x) { return 2 * x; }'],
])('%s: %j', (id, source) => expect(languageIdOf({ source })).toBe(id));

test('a language that is set wins over the text', () => {
  const source = '__global__ void f(int *a) { __shared__ int s[4]; s[threadIdx.x] = 1; __syncthreads(); *a = s[0]; }';
  expect(compile(source).program?.kernels[0].terms.group).toBe('block');
  expect(compile({ source, language: 'opencl' }).diagnostics[0].message).toContain('is CUDA');
});
