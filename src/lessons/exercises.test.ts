import { expect, test } from 'vitest';
import { exerciseNamed, variantOf } from './catalogue';
import { gradeAnswer } from './judge/judge';

function edited(name, from, to, language?) {
  const { source } = variantOf({ name, variant: 'solution', language }).experiment;
  expect(source.replace(from, to)).not.toBe(source);
  return gradeAnswer(exerciseNamed({ name }), source.replace(from, to));
}

test.each([
  ['shuffle-the-maximum', 'parts[lane] : INT_MIN', 'parts[lane] : 0', /maximum is 0/],
  ['shuffle-the-maximum', /sub_group_max\(mine\)/, 'sub_group_reduce_max(mine)', /calls `sub_group_reduce_max`/],
  ['draw-a-ticket', /mem_fence.*/g, '', /`partial\[\d\]` before/],
  ['draw-a-ticket', 'atomic_inc(finished)', 'get_group_id(0)', /`partial/],
  ['write-the-scan', /(stride\];)\s*barrier.*/, '$1', /`tile\[\d+\]` before/],
  [
    'write-the-scan',
    /for \([\s\S]*\n {2}\}/,
    'if (id == 0) for (uint k = 1; k < size; k++) tile[k] += tile[k - 1]; barrier(CLK_LOCAL_MEM_FENCE);',
    /one after another/,
  ],
  [
    'count-the-bins',
    /for \(uint b = id; b < BINS; b \+= size\)(\s*atomic)/,
    'uint b = id; if (b < BINS) $1',
    /reference/,
  ],
  ['count-the-bins', 'atomic_inc(&own[', 'atomic_inc(&bins[', /atomic operations/],
  ['row-maxima', '-INFINITY', '0', /is 0/],
  ['steady-softmax', '-INFINITY', '0', /NaN/],
  ['merge-the-moments', 'if (count == 0) return a;', '', /NaN/],
  ['merge-the-moments', 'b.count / count', '0.5f', /reference/],
])('%s is not solved if %s is `%s`', async (name, from, to, reason) => {
  expect(await edited(name, from, to)).toMatchObject({
    passed: false,
    reasons: expect.arrayContaining([expect.stringMatching(reason)]),
  });
});

test.each([
  ['shuffle-the-maximum', '__shfl_down_sync', '__shfl_xor_sync', 'cuda'],
  ['draw-a-ticket', 'atomicAdd(finished, 1)', 'atomicInc(finished, blocks)', 'cuda'],
  ['write-the-scan', 'id > 0 ? tile[id - 1] : 0', 'tile[id] - in[id]'],
  ['count-the-bins', 'atomic_add(&bins[b]', 'if (own[b] > 0) atomic_add(&bins[b]'],
  ['steady-softmax', ') / sum', ') * (1 / sum)'],
  ['merge-the-moments', 'a.mean + gap * share', 'b.mean - gap * a.count / count'],
])('%s is solved too if %s is `%s`', async (name, from, to, language) => {
  expect(await edited(name, from, to, language)).toMatchObject({ passed: true, reasons: [] });
});
