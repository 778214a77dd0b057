import { describe, expect, test } from 'vitest';
import { pipelineFor } from '../gpu/pipelines';
import { runPlan } from '../gpu/run';
import { around, expectAgreement, workloadOf } from '../testing/both-engines';
import { loadCases } from '../testing/case-files';
import { testSession } from '../testing/node-gpu';
import { planRun } from './plan';
import { GpuRefusal } from './refusal';
import { writeShader } from './shader';

const codeOf = (...args: Parameters<typeof around>) => writeShader(around(...args).launches[0]).code;

describe('sequential addressing', () => {
  const [{ source, host }] = loadCases('clean').filter(({ name }) => name === 'step3-sequential');
  const { code, lines } = writeShader(workloadOf(source, host).launches[0]);

  test('reads as a person would write it', () => {
    expect(code).toMatchInlineSnapshot(`
      "struct Arguments { count: u32 }

      @group(0) @binding(0) var<storage, read> values: array<f32>;
      @group(0) @binding(1) var<storage, read_write> sums: array<f32>;
      var<workgroup> work: array<f32, 256>;
      @group(0) @binding(2) var<uniform> args: Arguments;

      @compute @workgroup_size(256)
      fn sum_sequential(
        @builtin(local_invocation_id) local_id: vec3u,
        @builtin(global_invocation_id) global_id: vec3u,
        @builtin(workgroup_id) group_id: vec3u,
      ) {
        let me = local_id.x;
        let at = global_id.x;
        if (at < args.count) {
          work[me] = values[at];
        } else {
          work[me] = 0.0;
        }
        workgroupBarrier();
        for (var reach = 128u; reach > 0u; reach >>= 1u) {
          if (me < reach) {
            work[me] += work[me + reach];
          }
          workgroupBarrier();
        }
        if (me == 0u) {
          sums[group_id.x] = work[0];
        }
      }
      "
    `);
    expect(code.split('\n').length).toBeLessThanOrEqual(2 * source.split('\n').length);
  });

  test('knows the line that each of its own comes from', () => {
    const sourceOf = (text: string) => {
      const line = lines[code.split('\n').findIndex((each) => each.includes(text))];
      return line && source.split('\n')[line - 1].trim();
    };
    expect(sourceOf('+= work')).toBe('work[me] += work[me + reach];');
    expect(sourceOf('for (')).toMatch(/^for \(size_t reach/);
    expect(sourceOf('struct')).toBeUndefined();
  });
});

test('launches that differ only in a scalar or their number of groups share a shader', () => {
  const launch = (n: number) => ({ kernel: 'k', global: [n * 4], local: [4], args: [{ buffer: 'out' }, { int: n }] });
  const { dispatches } = planRun(
    workloadOf('__kernel void k(__global int *out, int n) { out[get_global_id(0)] = n + get_num_groups(0); }', {
      buffers: { out: { type: 'int', length: 8 } },
      launches: [launch(1), launch(2)],
    }),
  );
  expect(dispatches[0].code).toBe(dispatches[1].code);
});

describe('names', () => {
  test("the user's are kept, and ours make way", () => {
    const code = codeOf(
      'int args = n, local_id = me; for (int i = 0; i < n; i++) args++; for (int i = 0; i < n; i++) out[at] += args + local_id;',
    );
    expect(code).toContain('var args = arguments.n;');
    expect(code).toContain('@builtin(local_invocation_id) local_invocation_id');
    expect(code.match(/var i = 0/g)).toHaveLength(2);
  });

  test('any name compiles', async () => {
    const names = ['_', '__proto__', 'constructor', 'f32', 'select', 'atomicAdd', 'loop', 'shared', 'vec2u', 'test'];
    const body = names
      .map((name, i) => `int ${name} = in[at + ${i}]; out[at] += ${name} > 2 ? ${name} : 1;`)
      .join('\n');
    await expectAgreement(around(`__local char byte_at[2048]; byte_at[me] = at; ${body} out[at] += byte_at[me];`));
  });

  test('a format stays out of the shader', async () => {
    const workload = around(String.raw`printf("*/ }\n fn %d %ld %c\n", at, -5000000000L * at, (char)('a' + me));`);
    expect(writeShader(workload.launches[0]).code).not.toContain('fn %d');
    await expectAgreement(workload);
  });
});

describe('control flow', () => {
  test.each([
    ['a return from nested loops', 'out[at] = find(in, at);'],
    [
      'continue through a switch',
      'for (int i = 0, j = 9; i < j; i++, j--) { switch (in[at + i]) { case 1: continue; case 5: if (me) break; out[at]--; } out[at] += j; }',
    ],
    [
      'loads that ?: must not make, in a condition',
      'int i = at; while (i < 20 && (i & 1 ? in[i] : in[i + 1]) > 0) i++; out[at] = i;',
    ],
    ['a jump that a constant decides', 'for (;;) { out[at]++; if (get_local_size(0) == 8) break; out[at] = 0; }'],
    [
      'constants that WGSL would reject',
      'int zero = 0, far = 99; if (n < 0) out[at] = work[far] + in[-1] + work[-2] + n / zero;',
    ],
    [
      'a very long chain of else',
      `${Array.from({ length: 80 }, (_, i) => `if (at * 5 == ${i}) out[at] = ${i}; else`).join(' ')};`,
    ],
    ['a very long expression', `out[at] = ${Array.from({ length: 200 }, (_, i) => `(me ^ ${i})`).join(' | 1 - ')};`],
  ])('%s', async (_, body) => {
    const helpers = `int find(__global const int *in, int at) {
      for (int i = 0; i < 3; i++) { for (int j = 0; j < 3; j++) if (in[at + i * j] == 5) return i * 10 + j; at++; }
      return -1;
    }`;
    await expectAgreement(around(body, { helpers }));
  });

  test('nesting runs as deep as WGSL allows, and is refused beyond', async () => {
    const nested = (depth: number) => around(`${'if (in[at] > 0) { out[at]++; '.repeat(depth)}${'}'.repeat(depth)}`);
    await expectAgreement(nested(58));
    expect(() => planRun(nested(70))).toThrow(
      new GpuRefusal("Line 3 is nested more deeply than WebGPU's shaders allow."),
    );
  });
});

describe('collectives', () => {
  const body = (scope: string) => `
    const float x = in[at] / 8.0f + 1e6f * (me % 3);
    out[at] = as_int(${scope}_reduce_add(x)) ^ as_int(${scope}_scan_exclusive_add(x)) ^ as_int(${scope}_scan_exclusive_min(x));
    out[at] ^= (int)(${scope}_scan_inclusive_max((long)in[at] << 33) >> 32) + ${scope}_broadcast(at, 0) + ${scope}_any(me == 40);`;

  test.each([
    ['work_group', 1],
    ['work_group', 45],
    ['sub_group', 45],
  ])('%s functions in a group of %i round as the simulator does', async (scope, group) => {
    await expectAgreement(around(body(scope), { group }));
  });

  test('native sub-groups need no barrier, and compile', async () => {
    const sum = 'if (get_sub_group_id() == 0) out[at] = sub_group_reduce_add(in[at]) + sub_group_broadcast(at, 1);';
    const native = (text: string) => writeShader(around(text, { group: 64 }).launches[0], { nativeSubGroups: true });
    expect(native(sum).code).toContain('subgroupAdd(in[at])');
    expect(native(sum).code).not.toContain('Barrier');
    const device = await (await testSession()).device();
    await expect(pipelineFor(device, native(`${sum} ${body('work_group')}`).dispatch)).resolves.toBeDefined();
  });
});

test('more groups than one dimension of a dispatch holds', async () => {
  const source = `__kernel void k(__global uint *out) {
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] += get_group_id(0) * 2 + get_group_id(1) + get_num_groups(0);
  }`;
  const width = 65_537;
  const plan = planRun(
    workloadOf(source, {
      buffers: { out: { type: 'uint', length: width * 4, values: [0] } },
      launches: [{ kernel: 'k', global: [width * 2, 2], local: [2, 1], args: [{ buffer: 'out' }] }],
    }),
  );
  const out = new Uint32Array((await runPlan(await testSession(), plan)).buffers[0].buffer);
  expect(out.findIndex((value, i) => value !== ((i % (width * 2)) & ~1) + Math.floor(i / width / 2) + width)).toBe(-1);
});

test('what only the simulator has is refused by name', () => {
  expect(() => planRun(around('out[at] = sin((double)at);'))).toThrow(
    new GpuRefusal('WebGPU has no `sin` for `double`, which line 3 uses.'),
  );
});

test('adding a negative number does not undo the rounding of a sum', () =>
  expectAgreement(around('out[at] = ((in[at] / 8.0f + 12582912.0f) + -12582912.0f) * 8;')));

test('a shader that is short, but vast once its calls are inlined, is kept from the driver', () => {
  const sums = (count) => around(`double sum = 0; ${'sum += me;'.repeat(count)} out[at] = sum;`);
  expect(planRun(sums(100)).dispatches).toHaveLength(1);
  expect(() => planRun(sums(500))).toThrow('The shader of `test` passes the limit of 150,000 words after inlining');
});
