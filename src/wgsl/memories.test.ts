import { expect, test } from 'vitest';
import { runPlan } from '../gpu/run';
import { around, expectAgreement, workloadOf } from '../testing/both-engines';
import { testSession } from '../testing/node-gpu';
import { planRun } from './plan';
import { writeShader } from './shader';

const helpers = `
  #define WAIT barrier(CLK_LOCAL_MEM_FENCE)
  typedef struct { float value; int index; } Best;
  typedef struct __attribute__((packed)) { char tag; long weight; short rest; } Packed;
  __constant short SMALL[] = {-1, 2, -3, 4};
  __constant float LIMITS[] = {-INFINITY, 1.5f};
  __constant uchar LONG_TABLE[2000] = {1, 2, 3};
`;

test.each([
  [
    'structs keep their names',
    'best[me].index = at;',
    '__local Best best[8]; best[me].value = in[at]; best[me].index = at; WAIT; out[at] = best[7 - me].index + best[1].value;',
  ],
  [
    'narrow local cells take a word each',
    'array<i32, 8>',
    '__local char c[8]; c[me] = in[at] * 50; WAIT; out[at] = c[7 - me];',
  ],
  ['bools', 'array<bool, 8>', '__local bool b[8]; b[me] = in[at] > 2; WAIT; out[at] = b[7 - me];'],
  [
    '64-bit cells',
    'array<vec2u, 8>',
    '__local long l[8]; l[me] = (long)in[at] << 30; WAIT; out[at] = l[7 - me] >> 31;',
  ],
  ['neighbours write the bytes of one word', 'atomicAnd', '((__global char *)out)[at] = in[at];'],
  [
    'an aligned short lies within a word',
    'extractBits(in[byte_at / 4u]',
    'out[at] = ((__global const short *)in)[at + 3];',
  ],
  [
    'a packed struct straddles words',
    'read_unaligned_p(',
    '__local Packed p[8]; p[me].tag = me; p[me].weight = -3000000000L * at; p[me].rest = -at; WAIT; out[at] = p[7 - me].weight / 1000 + p[me].rest + p[1].tag;',
  ],
  [
    'a private union',
    'var<private> u',
    'union { ulong all; uchar bytes[8]; } u; u.all = at; u.bytes[me] = 7; u.all += u.all << 9; out[at] = u.all % 1000003;',
  ],
  [
    'one cell seen as two types',
    'bitcast<f32>(work[',
    'work[me] = 0x40000000 + (at << 20); WAIT; out[at] = ((__local float *)work)[7 - me] * 8;',
  ],
  [
    'signed atomics on mixed words',
    'atomic_min_int_work',
    'if (!me) ((__local uint *)work)[0] = 0; WAIT; atomic_min(work, in[at]); WAIT; out[at] = work[0];',
  ],
  [
    'a strong compare-and-exchange',
    'compare_exchange_won',
    '__local int won; if (!me) won = 0; WAIT; if (atomic_cmpxchg(&won, 0, 1) == 0) atomic_inc(out); WAIT;',
  ],
  [
    'constant tables',
    'const SMALL = array<i32, 4>(-1, 2, -3, 4);',
    'out[at] = SMALL[me & 3] + (LIMITS[me & 1] < 0) + LONG_TABLE[me] + SMALL[2];',
  ],
  [
    'an aligned vector is one load',
    'in: array<vec4i>',
    'int4 v = ((__global const int4 *)in)[at]; out[at] = v.x - v.w;',
  ],
  [
    'so is a vload that is provably aligned',
    'in_by_4',
    'int i = at * 8 + 4; int8 v = vload8(0, in + i); out[at] = v.s0 - v.s7 + in[1];',
  ],
  ['any other vload reads scalars', 'in[at + 3]', 'int4 v = vload4(0, in + at); out[at] = v.x - v.w;'],
])('%s', async (_, written, body) => {
  const workload = around(body, { helpers });
  expect(writeShader(workload.launches[0]).code).toContain(written);
  await expectAgreement(workload);
});

test('a snapshot can start and end inside a word of a buffer', async () => {
  const source =
    '__kernel void k(__global uchar *b) { b[get_global_id(0)] += 10; barrier(CLK_GLOBAL_MEM_FENCE); b[get_global_id(0)] *= 2; }';
  const workload = workloadOf(source, {
    buffers: { b: { type: 'uchar', length: 9, values: [0, 1, 2, 3, 4, 5, 6, 7, 8] } },
    launches: [{ kernel: 'k', global: [9], local: [3], args: [{ buffer: 'b' }] }],
  });
  const take = async (most: number) => {
    const plan = planRun(workload, { launch: 0, group: 1, windows: [{ memory: 0, offset: 3, bytes: 3 }], most });
    return (await runPlan(await testSession(), plan)).snapshots.map(([window]) => [...window]);
  };
  expect(await take(9)).toEqual([
    [13, 14, 15],
    [26, 28, 30],
  ]);
  expect(await take(1)).toEqual([[13, 14, 15]]);
});
