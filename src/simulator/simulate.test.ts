import { describe, expect, test } from 'vitest';
import { UserError } from '../base/diagnostic';
import { compile } from '../languages/compile';
import { bind } from '../launch/bind';
import { loadCases } from '../testing/case-files';
import { LOCKSTEP_WIDTHS } from './lockstep';
import { simulate } from './simulate';

function run(body, { group = 64, ...options } = {}) {
  const { program } = compile(`kernel void k(global int *out) {\n  int me = get_local_id(0);\n  ${body}\n}`);
  const host = {
    buffers: { out: { type: 'int', length: group, values: [0] } },
    launches: [{ kernel: 'k', global: [group], local: [group], args: [{ buffer: 'out' }] }],
  };
  return [...new Int32Array(simulate(bind(program, host), options).buffers[0].bytes.buffer)];
}

function failure(body, options) {
  try {
    return run(body, options);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return `${error.diagnostic.span.line}: ${error.message}`;
  }
}

describe('lockstep', () => {
  const tail = `local int t[64]; t[me] = 1; barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 32) for (int s = 32; s > 0; s /= 2) t[me] += t[me + s];
    if (me == 0) out[0] = t[0];`;

  test('a warp tail is right at 32 and wrong at 8', () => {
    expect(run(tail, { lockstep: { width: 32, reversed: false } })[0]).toBe(64);
    expect(run(tail, { lockstep: { width: 8, reversed: false } })[0]).toBe(32);
  });

  test('the order decides who wins a cell, and who is first at an atomic', () => {
    const reversed = { lockstep: { width: 'group', reversed: true }, group: 4 };
    expect(run('out[0] = me;', { group: 4 })[0]).toBe(3);
    expect(run('out[0] = me + 10;', reversed)[0]).toBe(10);
    expect(run('local int n; n = 0; out[me] = atomic_inc(&n);', reversed)).toEqual([3, 2, 1, 0]);
  });

  test('no width or order changes what a clean case gives', () => {
    for (const { name, source, host } of loadCases('clean')) {
      if (name === 'kahan-sum') continue; // It has no barrier, and is long.
      const workload = bind(compile(source, host.defines).program, host);
      const result = (lockstep) =>
        simulate(workload, { lockstep }).buffers.map(({ bytes }) => Buffer.from(bytes).toString('hex'));
      const expected = result();
      for (const width of [1, 8]) expect(result({ width, reversed: width === 8 }), name).toEqual(expected);
    }
  });

  test.each(LOCKSTEP_WIDTHS)('a divergent barrier meets the same work-items at width %s', (width) => {
    const met = [];
    const watcher = (machine) => ({ meet: (_, { count }) => met.push([machine.statement.span.line, count]) });
    const body = `for (int i = 0; i < 2; i++) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (me < 5) barrier(CLK_LOCAL_MEM_FENCE); }`;
    run(body, { lockstep: { width, reversed: false }, watchers: [watcher] });
    expect(met.join(' ')).toBe('4,64 5,5 4,64 5,5');
  });
});

describe('outside a memory', () => {
  test('a read gives 0 and a write is dropped', () => {
    expect(run('out[me + 2] = out[me - 9] + 1;', { group: 4 })).toEqual([0, 0, 1, 1]);
  });

  test('an unsigned index may step back from an advanced pointer', () => {
    expect(run('uint back = me - 1; (out + 1)[back] = 7;', { group: 2 })).toEqual([7, 7]);
  });

  test('a huge index does not wrap round to a cell', () => {
    expect(run('out[0x40000000u + me] = 1;', { group: 2 })).toEqual([0, 0]);
  });
});

describe('limits', () => {
  test('an endless loop is named by its line, and not the finite loop inside it', () => {
    expect(failure('while (me >= 0)\n for (int i = 0; i < 9; i++) out[me]++;')).toMatch(
      /^3: This passes the limit of 60,000,000 steps in one group\. This loop may never end/,
    );
  });

  test('so is a spin lock', () => {
    expect(failure('while (atomic_cmpxchg(out, 0, 1) != 0) {}\n out[0] = 0;', { stepLimit: 1e6 })).toMatch(
      /^3: .* steps/,
    );
  });

  test('one work-item may work its way through more data than the steps would allow', () => {
    const source = `kernel void k(global const int *in, global int *out) {
      int sum = 0;
      for (int i = 0; i < 500000; i++) sum += in[i];
      *out = sum;
    }`;
    const { buffers } = simulate(
      bind(compile(source).program, {
        buffers: { in: { type: 'int', length: 500_000, values: [1, 2] }, out: { type: 'int', length: 1 } },
        launches: [{ kernel: 'k', global: [1], local: [1], args: [{ buffer: 'in' }, { buffer: 'out' }] }],
      }),
    );
    expect(new Int32Array(buffers[1].bytes.buffer)[0]).toBe(750_000);
  });

  test('printf output and memory are bounded', () => {
    expect(failure('for (;;) printf("%999d", me);')).toMatch(/^3: .* characters of printf output/);
    expect(failure('int big[1000000]; out[me] = big[me];')).toMatch(/^3: .* bytes of private memory/);
    expect(failure('local int big[1000000]; out[me] = big[me];')).toMatch(/^3: .* bytes of local memory/);
  });
});
