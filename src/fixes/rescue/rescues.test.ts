import { describe, expect, test } from 'vitest';
import { compile } from '../../languages/compile';
import { rescuesFor } from './rescues';

const errorsOf = ({ source, defines }) =>
  compile(source, defines).diagnostics.filter(({ severity }) => severity === 'error');
const offered = (source) => rescuesFor({ source }, errorsOf({ source })).map(({ title }) => title);

/** Presses the first offer until the paste compiles. */
function rescue(source) {
  let experiment = { source };
  const pressed = [];
  for (let errors = errorsOf(experiment); errors.length > 0; errors = errorsOf(experiment)) {
    const [fix] = rescuesFor(experiment, errors);
    expect(fix, errors[0].message).toBeDefined();
    expect(pressed.push(fix.title)).toBeLessThan(6);
    experiment = fix.experiment;
  }
  return { ...experiment, pressed };
}

const kernel = (body, type = 'float') =>
  `__kernel void total(__global ${type} *data) {\n    uint me = get_local_id(0);\n    ${body}\n}\n`;

describe('missing defines', () => {
  test.each([
    ['__local float work[WIDTH];', { WIDTH: '16' }],
    ['__local float work[2 * SIDE]; if (me < 32) work[me] = 0;', { SIDE: '64' }],
    ['if (get_global_id(0) < LIMIT) data[me] = 0;', { LIMIT: '61' }],
    ['for (int k = 0; k < ITEMS_PER_THREAD; k++) data[k] = 0;', { ITEMS_PER_THREAD: '4' }],
    ['data[me % WARP_SIZE] = 0;', { WARP_SIZE: '32' }],
    ['data[me] = fmax(data[me], IDENTITY);', { IDENTITY: '-INFINITY' }],
    ['REAL x = data[me];', { REAL: 'float' }],
    ['T x = me; data[x] = 0;', { T: 'int' }],
    ['V x = 0; data[0] = x.w;', { V: 'float4' }],
    ['data[0] = (ACC)0;', { ACC: 'float' }],
    ['data[me] = COMBINE(data[me], 1.0f);', { 'COMBINE(a, b)': '((a) + (b))' }],
    ['FOLD_MIN(data[me], 1.0f);', { 'FOLD_MIN(a, b)': '((a) = min(a, b))' }],
    ['data[me] = data[0] OP data[1];', { OP: '+' }],
    [
      'LOCAL_MEM float work[8]; LOCAL_BARRIER;',
      { LOCAL_MEM: '__local', LOCAL_BARRIER: 'barrier(CLK_LOCAL_MEM_FENCE)' },
    ],
    ['GLOBAL const REAL *p = data;', { GLOBAL: '__global', REAL: 'float' }],
    ['UNROLL for (int k = 0; k < 4; k++) data[k] = 0;', { UNROLL: '' }],
    ['__global float *RESTRICT p = data;', { RESTRICT: 'restrict' }],
    ['\n#ifndef GROUP\n#error Pass GROUP\n#endif\n__local float work[GROUP];', { GROUP: '16' }],
  ])('%s', (body, defines) => expect(rescue(kernel(body)).defines).toEqual(defines));

  test('all at once, including those that others hide', () => {
    const { pressed } = rescue(kernel('__local T work[blockSize]; if (isPow2 || me < N) work[me] = data[me];', 'T'));
    expect(pressed).toEqual(['Define `T=float`, `blockSize=16`, `isPow2=0` and `N=61`']);
  });

  test('an operator comes with its rivals', () => {
    expect(offered(kernel('data[0] = OP(data[0], data[1]);'))).toEqual([
      'Define `OP(a, b)` as `((a) + (b))`',
      'Define `OP(a, b)` as `max(a, b)`',
      'Define `OP(a, b)` as `min(a, b)`',
    ]);
  });

  test.each(['{{ item_count }}', '{{item_count}}', '{item_count}', '$item_count', '%(item_count)d'])(
    'the placeholder %s',
    (placeholder) => {
      const body = (name) => kernel(`if (me < ${name}) data[${name} - 1] = 0;`);
      expect(rescue(body(placeholder))).toEqual({
        source: body('ITEM_COUNT'),
        defines: { ITEM_COUNT: '61' },
        pressed: [`Give \`${placeholder}\` the value \`61\`, the length`],
      });
    },
  );

  test('each `%d` gets a value of its own, and a remainder none', () => {
    const { source, defines } = rescue(kernel('int d = 2; __local int w[%d]; if (me %d < %d) w[me] = 0;'));
    expect(source).toBe(kernel('int d = 2; __local int w[ARGUMENT]; if (me %d < ARGUMENT_2) w[me] = 0;'));
    expect(defines).toEqual({ ARGUMENT: '16', ARGUMENT_2: '61' });
  });

  test('placeholders for a type and for part of one', () => {
    const { source, defines } = rescue(kernel('float{{ lanes }} v = data[0];', '{{ dtype }}'));
    expect([source, defines]).toEqual([kernel('float4 v = data[0];', 'DTYPE'), { DTYPE: 'float' }]);
  });
});

describe('wrappings', () => {
  const plain = kernel('// one line\n    printf("%u\\n", me);');
  const lines = plain.trimEnd().split('\n');
  const escaped = plain.replaceAll('\\', '\\\\');
  test.each([
    [
      'its Markdown fence',
      `It's wrong:\n\n\`\`\`c\n${plain}\`\`\`\n\nHost:\n\`\`\`\nint main() { clFinish(q); }\n\`\`\``,
    ],
    ['its raw string', `const char *source = R"CL(\n${plain})CL";`],
    ['its raw string', `let source = r#"\n${plain}"#;`],
    ['its triple-quoted string', `program = cl.Program(context, """\n${escaped.replace(/^/gm, '  ')}""").build()`],
    ['its triple-quoted string', `source = f'''${escaped.replace(/[{}]/g, '$&$&')}'''`],
    ['its triple-quoted string', `source = '''${escaped.replace(/[{}]/g, '$&$&')}'''.format()`],
    ['its backticks', `const source = \`${escaped}\`;`],
    [
      'its string literals',
      `const char *name = "total";\nconst char *source =\n${lines.map((line) => JSON.stringify(`${line}   \n`)).join(' \\\n')};`,
    ],
    ['its string literals', `String source =\n${lines.map((line) => JSON.stringify(line)).join(' +\n')};`],
    ['its quoting macro', `const char *source = STRINGIFY(\n${plain});`],
  ])('%s', (name, source) =>
    expect(rescue(source)).toEqual({ source: plain, pressed: [`Take the kernel out of ${name}`] }),
  );

  test("the inside of one of Python's format strings", () => {
    const body = kernel('if (me % 2 == 0) { data[me] = 0; }');
    expect(rescue(body.replace(/[{}]/g, '$&$&').replace('2', '{step}')).source).toBe(body.replace('2', 'STEP'));
    expect(rescue(body.replace('%', '%%')).source).toBe(body);
  });

  test('line numbers', () => {
    expect(rescue(`${lines.map((line, at) => `${at + 1} ${line}\n`).join('')}`).source).toBe(plain);
  });

  test('typography, except in comments', () => {
    const { source, pressed } = rescue(kernel('for (int k\u00A0= me – 1; k ≥ 0; k–) printf(“%c”, ‘x’); // “so” – far'));
    expect(source).toBe(kernel('for (int k = me - 1; k >= 0; k--) printf("%c", \'x\'); // “so” – far'));
    expect(pressed).toHaveLength(1);
  });
});

describe("the compiler's suggestions", () => {
  test('a brace and a placeholder are offered together', () => {
    expect(offered(kernel('if (me < {{ n }}) {\n        data[me] = 0;\n    barrier(CLK_LOCAL_MEM_FENCE);'))).toEqual([
      'Give `{{ n }}` the value `61`, the length',
      'Close the `{` of line 3 after line 4',
    ]);
  });

  test("CUDA's names go in one press", () => {
    const { source } = rescue(kernel('__shared__ int w[8]; w[threadIdx.x] = blockIdx.x * blockDim.y;'));
    expect(source).toBe(kernel('__local int w[8]; w[get_local_id(0)] = get_group_id(0) * get_local_size(1);'));
  });

  test.each([
    ['uint half = me / 2; data[half] = 0;', 'uint half_ = me / 2; data[half_] = 0;'],
    ['data[me] = 0\n    me++;', 'data[me] = 0;\n    me++;'],
    ['barrier(CLK_LOCAL_MEM_FENSE);', 'barrier(CLK_LOCAL_MEM_FENCE);'],
  ])('%s', (broken, mended) => expect(rescue(kernel(broken)).source).toBe(kernel(mended)));
});

describe('a lone helper', () => {
  test('gets its values and indices loaded, and the group that its constants need', () => {
    const helper = `void best(local float *score, local uint *where) {
  uint me = get_local_id(0);
  for (uint s = get_local_size(0) / 2; s > 8; s /= 2) {
    if (me < s && score[me + s] > score[me]) { score[me] = score[me + s]; where[me] = where[me + s]; }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}`;
    expect(rescue(helper).source.slice(helper.length)).toMatchInlineSnapshot(`
      "

      __attribute__((reqd_work_group_size(32, 1, 1)))
      __kernel void run_best(__global const float *values, __global float *results, __global uint *indices)
      {
          __local float score[32];
          __local uint where[32];
          const uint me = get_local_id(0);
          const uint position = get_global_id(0);

          score[me] = values[position];
          where[me] = position;
          barrier(CLK_LOCAL_MEM_FENCE);

          best(score, where);

          barrier(CLK_LOCAL_MEM_FENCE);
          if (me == 0) {
              results[get_group_id(0)] = score[0];
              indices[get_group_id(0)] = where[0];
          }
      }
      "
    `);
  });

  test.each([
    [
      'void tail(volatile local int *s, int tid) { s[tid] += s[tid + 32]; s[tid] += s[tid + 16]; }',
      'if (me < 32) tail(s, me);',
    ],
    [
      'float all(float x, local float *t) { return work_group_reduce_add(x); }',
      'const float result = all(values[position], t);',
    ],
    ['int add(int a, int b) { return a + b; }', 'add(values[position], values2[position]);'],
    ['float sum(global const float *in, int n) { return in[n - 1]; }', 'sum(in, n);'],
    ['void clear(global int *out) { out[0] = 0; }', '__kernel void clear('],
  ])('%s', (helper, line) => expect(rescue(helper).source).toContain(line));
});

test('nothing is offered where nothing would help', () => {
  expect(offered(kernel('goto end;'))).toEqual([]);
  expect(offered(kernel('data[0] = reduce_all(data[me]);'))).toEqual([]);
});
