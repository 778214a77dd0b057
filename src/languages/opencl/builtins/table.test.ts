import { expect, test } from 'vitest';
import { runPlan } from '../../../gpu/run';
import { bind } from '../../../launch/bind';
import { simulate } from '../../../simulator/simulate';
import { testSession } from '../../../testing/node-gpu';
import { planRun } from '../../../wgsl/plan';
import { compile } from '../../compile';
import { BUILTINS, findBuiltin } from './table';

test('no two rows share a name', () => {
  expect(new Set(BUILTINS.map(({ name }) => name)).size).toBe(BUILTINS.length);
});

test.each(['convert_float_sat', 'convert_int5', 'as_int_rte', 'constructor'])('%s is no built-in', (name) => {
  expect(findBuiltin(name)).toBeUndefined();
});

/** What work-item 33 of a group of 8 × 5 gets. `i` and `x` hold its linear id, so that nothing folds. */
const ANSWERS: Record<string, [expression: string, answer: number][]> = {
  'work-item': [
    ['get_work_dim() + get_global_offset(0)', 2],
    ['get_global_linear_id()', 33],
    ['get_num_sub_groups() * 10 + get_sub_group_id()', 21],
    ['get_sub_group_size() * 10 + get_sub_group_local_id()', 81],
  ],
  collective: [
    ['work_group_reduce_add(i)', 780],
    ['work_group_scan_exclusive_max(x)', 32],
    ['work_group_all(i) * 10 + work_group_any(-i)', 1],
    ['work_group_broadcast(i, 3, 2)', 19],
    ['sub_group_scan_inclusive_add((long)i)', 65],
    ['sub_group_shuffle_xor(i, 2)', 35],
    ['sub_group_shuffle_down(i, 6)', 39],
    ['sub_group_shuffle_down(i, 7)', 33],
    ['sub_group_shuffle_up((int2)(i, -i), 1).y', -32],
    ['intel_sub_group_shuffle_down(i, -i, 33)', -34],
  ],
  integer: [
    ['abs((char)(-95 - i))', 128],
    ['add_sat((uchar)i, (uchar)250)', 255],
    ['sub_sat((short)-32760, (short)i)', -32_768],
    ['mad_sat((char)i, (char)4, (char)-10)', 122],
    ['rhadd(i, -40) * 10 + hadd(i, -40)', -34],
    ['rotate((uchar)i, (uchar)3)', 9],
    ['clz((short)i) * 10 + popcount((long)i)', 102],
    ['mul_hi((ulong)i << 40, 1UL << 25)', 66],
    ['upsample((char)-1, (uchar)i)', -223],
  ],
  maths: [
    ['pow(-1.0f, x) * pow(2.0f, x - 13)', -1_048_576],
    ['log2(x - 1)', 5],
    ['exp(-INFINITY * x)', 0],
    ['round(x - 0.5f) + rint(x - 0.5f)', 65],
    ['fmin(NAN, x) + fmax(x, NAN)', 66],
    ['fmod(-x, 5.0f) * 10 + remainder(x, 5.0f)', -32],
    ['frexp(x, &n) * 64', 33],
    ['(fract(-x / 4, &y), y)', -9],
    ['tgamma(x - 27)', 120],
    ['fma((double)x / 330.0, 10.0, -1.0) * 0x1p54', 1],
  ],
  relational: [
    ['isnan(x * NAN) + isinf((float2)(x, x * INFINITY)).y * 10', -9],
    ['any(i) * 10 + all((int2)(i) > 0)', 1],
    ['select(0, 5, i) + select((int2)(0), (int2)(7), (int2)(i)).x', 5],
    ['bitselect(x, -1.0f, -0.0f)', -33],
  ],
  geometric: [
    ['dot((float4)(x), (float4)(1, 2, 3, 4))', 330],
    ['cross((float3)(x, 0, 0), (float3)(0, 2, 0)).z', 66],
    ['round(length((float2)(x, 44) * 0x1p100f) * 0x1p-100f)', 55],
    ['round(normalize((float2)(x, -INFINITY)).y)', -1],
  ],
  conversion: [
    ['convert_uchar_sat(-i) + convert_char_sat_rte(x * 9)', 127],
    ['convert_int4_rtn((float4)(-x / 2)).w', -17],
    ['convert_float_rtp(16777184 + i)', 16_777_218],
    ['convert_float_rtz(INT_MAX - 33 + i)', 2 ** 31 - 128],
    ['as_uchar4(x).w', 0x42],
  ],
};

test.each(Object.entries(ANSWERS))('%s functions give OpenCL’s answers on both engines', async (_, answers) => {
  const { program, diagnostics } = compile(`
    __kernel void answer(__global float *out) {
      int i = get_local_linear_id(), n;
      float x = i, y;
      ${answers.map(([expression], row) => `out[i * ${answers.length} + ${row}] = ${expression};`).join('\n')}
    }`);
  if (!program) expect.fail(diagnostics[0].message);
  const workload = bind(program, {
    buffers: { out: { type: 'float', length: 40 * answers.length } },
    launches: [{ kernel: 'answer', global: [8, 5], local: [8, 5], args: [{ buffer: 'out' }] }],
  });
  const onGpu = await runPlan(await testSession(), planRun(workload));
  for (const bytes of [simulate(workload).buffers[0].bytes, onGpu.buffers[0]]) {
    const out = new Float32Array(bytes.slice().buffer).subarray(33 * answers.length);
    expect(answers.map(([expression], row) => [expression, out[row]])).toEqual(answers);
  }
});
