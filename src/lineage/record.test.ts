import { expect, test } from 'vitest';
import { compile } from '../languages/compile';
import { bind } from '../launch/bind';
import { simulate } from '../simulator/simulate';
import { recordLineage } from './record';

/** The origin of `out[0]`, after four work-items have run the body on the inputs 5, 7, 2 and 9. */
function resultOf(body) {
  const { program } = compile(`kernel void k(global int *in, global int *out) { int me = get_local_id(0); ${body} }`);
  const buffers = {
    in: { type: 'int', length: 4, values: [5, 7, 2, 9] },
    out: { type: 'int', length: 1, values: [0] },
  };
  const launches = [{ kernel: 'k', global: [4], local: [4], args: [{ buffer: 'in' }, { buffer: 'out' }] }];
  const lineage = recordLineage();
  simulate(bind(program, { buffers, launches }), { watchers: [lineage.watcher] });
  return lineage.originAt(1, 0);
}

const leavesOf = (origin) =>
  origin.kind === 'written' ? origin.operands.flatMap(leavesOf) : [origin.value ?? origin.kind];

test.each([
  ['a sum through a variable', 'int a = in[0]; out[0] = a + in[1] + a;', [5, 7, 5]],
  ['the arm that was taken', 'out[0] = in[0] > in[1] ? in[0] : in[1];', [7]],
  ['a vector load', 'int4 v = vload4(0, in); out[0] = v.y + v.w;', [7, 9]],
  ['atomics of one statement', 'atomic_add(out, in[me]);', [0, 5, 7, 2, 9]],
  ['a reduction', 'out[0] = work_group_reduce_add(in[me]);', [5, 7, 2, 9]],
  ['a scan', 'int s = work_group_scan_exclusive_add(in[me]); if (me == 2) out[0] = s;', [5, 7]],
  ['a broadcast', 'out[0] = work_group_broadcast(in[me], 2);', [2]],
  ['unknown values', 'int unset; out[0] = unset + in[4];', ['unwritten', 'outside']],
])('follows %s', (_, body, leaves) => {
  expect(leavesOf(resultOf(body))).toEqual(leaves);
});

test('keeps what a guard tested apart from what flowed', () => {
  const origin = resultOf('if (in[1] > in[2]) out[0] = in[3];');
  expect(origin.tested.map(({ value }) => value)).toEqual([7, 2]);
  expect(leavesOf(origin)).toEqual([9]);
});

test('keeps it when the choice goes through a temporary', () => {
  const origin = resultOf('int2 a = in[0], b = in[1]; int i = 0; out[0] = a.x < b.x ? (i++, a.x) : b.x;');
  expect(origin.tested.map(({ value }) => value)).toEqual([5, 7]);
});
