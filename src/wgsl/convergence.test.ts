import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { around, expectAgreement, simulateWatched } from '../testing/both-engines';
import { writeShader } from './shader';

/** Passes values round the group, so that a missing or misplaced barrier changes them. */
const HELPERS = `
  #define WAIT barrier(CLK_LOCAL_MEM_FENCE)
  int rotate_in(__local int *work, int x) {
    work[get_local_id(0)] = x; WAIT;
    x = work[(get_local_id(0) + 1) % get_local_size(0)]; WAIT;
    return x;
  }
  #define TURN x = rotate_in(work, x) + 1
  #define GROUP (at / (int)get_local_size(0))
`;

const kernel = (body: string, group = 8) => around(`int x = in[at]; ${body} out[at] = x;`, { helpers: HELPERS, group });
const votesIn = (body: string) => writeShader(kernel(body).launches[0]).code.match(/= anyone\(/g)?.length ?? 0;

describe('legal barriers that WGSL cannot prove', () => {
  test.each([
    ['a branch on the local id that all take', 0, 'if (me < 8) { TURN; } else { TURN; TURN; }'],
    ['a whole group that returns', 0, 'if (GROUP) return; for (int s = 4; s > 0; s >>= 1) { TURN; }'],
    ['a divergent continue', 0, 'for (int i = 0; i < n; i++) { TURN; if (me < i) continue; x *= 2; }'],
    ['a divergent return in the last pass', 0, 'for (int i = 0; i < 3; i++) { TURN; if (i == 2 && me) return; }'],
    ['a counter that held an id before', 0, 'int i; for (i = me; i < n; i++) x++; for (i = n; i; i /= 2) { TURN; }'],
    ['a bound from a read-only buffer', 0, 'for (int i = 0; i < in[get_group_id(0)]; i++) { TURN; }'],
    ['a bound from a group reduction', 0, 'for (int i = work_group_reduce_max(x); i > 0; i -= 4) { TURN; }'],
    ['a bound that a plain loop finds', 0, 'int p = 1; while (p < n) p *= 2; for (; p; p /= 2) { TURN; }'],
    ['a divergent branch around a barrier never reached', 0, 'if (me & 1) { x++; if (n > 9) { TURN; } x *= 3; }'],
    ['a barrier to the right of &&', 0, 'if (me < 99 && rotate_in(work, x) > 2) x = 0;'],
    ['a switch on a hidden constant', 0, 'switch (GROUP) { case 0: TURN; case 1: TURN; break; default: x = 0; }'],
    ['a loop from the local id', 1, 'for (int i = me; i < 24; i += 8) { TURN; }'],
    ['a bound in local memory', 1, 'if (!me) work[0] = n; WAIT; int k = work[0]; WAIT; while (k--) { TURN; }'],
    [
      'a return that protects a loop',
      1,
      'int d = n - 5; if (d + at * 0 == 0) return; for (int i = 0; i < 9; i += d) { TURN; }',
    ],
    ['a hidden break from an endless loop', 1, 'for (int i = me;; i += 8) { TURN; if (i >= 16) break; }'],
    ['do, with continue', 1, 'int i = me; do { i += 8; TURN; if (x & 1) continue; x += 2; } while (i < 24);'],
  ])('%s takes %i votes', async (_, votes, body) => {
    expect(votesIn(body)).toBe(votes);
    await expectAgreement(kernel(body));
  });

  test('sub-groups that go their own ways', async () => {
    const body = `
      for (uint i = 0; i <= get_sub_group_id(); i++) x = sub_group_scan_inclusive_add(x) % 100;
      if (get_sub_group_id() == 1) x += sub_group_reduce_max(x);
      else { work[me] = x; sub_group_barrier(CLK_LOCAL_MEM_FENCE); x = work[me ^ 1]; }
      if (get_sub_group_id() == 0) return;
      x += sub_group_broadcast(x, 3);`;
    await expectAgreement(kernel(body, 72));
  });

  test('a long chain of copies from an id', async () => {
    const names = Array.from({ length: 20 }, (_, k) => `v${k}`);
    const copies = names.map((name, k) => `${name} = ${names[k + 1] ?? 'me + 1'};`).join(' ');
    const declared = `int ${names.map((name) => `${name} = 0`)};`;
    await expectAgreement(kernel(`${declared} while (!v0) { ${copies} TURN; } x += vload4(0, in + v1).y;`));
    await expectAgreement(kernel(`${declared} while (!v0) { ${copies} } while (v0 < 16) { v0 += 16; TURN; }`));
  });

  test('deeply nested loops settle', () => {
    const loops = Array.from(
      { length: 24 },
      (_, k) => `for (int i${k} = me; i${k} < 8; i${k} += 8) { if (me > 8) break;`,
    );
    expect(votesIn(`${loops.join('')} TURN; ${'}'.repeat(24)}`)).toBe(24);
  });
});

/** Control flow of every shape, over conditions that are uniform, secretly uniform, or not uniform at all. */
function controlFlow(depth: number, inLoop: boolean): fc.Arbitrary<string> {
  const condition = fc.constantFrom(
    'u & 1',
    'u < n',
    'u % 3',
    'h & 1',
    'h % 3',
    'GROUP',
    'in[u & 7] > 2',
    'x & 1',
    'me < 3',
  );
  const jump = fc.constantFrom(...(inLoop ? ['break;', 'continue;'] : []), '{ out[at] = x + u + h; return; }');
  const simple = fc.oneof(
    fc.constantFrom(
      'TURN;',
      'TURN;',
      'u += 1;',
      'h += u;',
      'x = x * 3 % 101 + u;',
      'u = n;',
      'u = h & 7;',
      'x += in[h & 7];',
    ),
    fc.tuple(condition, jump).map(([test, leave]) => `if (${test}) ${leave}`),
  );
  if (depth === 0) return simple;
  const [inner, looped] = [inLoop, true].map((flag) => controlFlow(depth - 1, flag));
  const i = `i${depth}`;
  const statement = fc.oneof(
    simple,
    fc.tuple(condition, inner, inner).map(([test, a, b]) => `if (${test}) { ${a} } else { ${b} }`),
    fc
      .tuple(fc.constantFrom('0', 'u & 1', 'h & 1', 'me & 1'), looped)
      .map(([start, body]) => `for (int ${i} = ${start}; ${i} < 3; ${i}++) { ${body} u += ${i}; }`),
    looped.map((body) => `{ int ${i} = 0; do { ${body} } while (++${i} < 2); }`),
    fc
      .tuple(fc.constantFrom('u', 'h', 'me'), inner, inner)
      .map(([by, a, b]) => `switch (${by} & 3) { case 0: { ${a} } case 1: { ${b} } break; default: x++; }`),
  );
  return fc.array(statement, { minLength: 1, maxLength: 3 }).map((statements) => statements.join('\n'));
}

test('random control flow with legal barriers', async () => {
  const agrees = fc.asyncProperty(controlFlow(2, false), async (body) => {
    const workload = kernel(`int u = n, h = GROUP; ${body} TURN; x += u * 1000 + h * 100000;`);
    fc.pre(!simulateWatched(workload).diverged);
    await expectAgreement(workload);
  });
  await fc.assert(agrees, { seed: 1, numRuns: 8 });
});
