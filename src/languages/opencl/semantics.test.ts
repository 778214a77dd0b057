import { describe, expect, test } from 'vitest';
import { violationsIn } from '../../ir/validate';
import { bind } from '../../launch/bind';
import { simulate } from '../../simulator/simulate';
import { compile } from '../compile';

const PRELUDE = `
  #define PUT(x) (out[cursor++] = (x))
  typedef struct { int a; int b; } Pair;
  typedef struct { __global int *at; int step; } Walker;
  typedef struct { int cells[3]; } Row;
  typedef union { float f; uint u; uchar bytes[4]; } Word;
  __constant int primes[2][3] = { { 2, 3, 5 }, { 7 } };
  __constant Pair origin = { .b = 4 };
  __constant int *__constant rows[] = { primes[1], primes[0] + 1 };
  int bump(int *x) { return ++*x; }
  int twice(int x) { return x + x; }
  int overwrite(__global int *cell) { *cell = 100; return 1; }
  Pair flip(Pair p) { return (Pair){ p.b, p.a }; }
  Row row(int first) { Row r = { { first, first + 1 } }; return r; }
  __global int *larger(__global int *p, __global int *q) { if (*p > *q) return p; return q; }
  void swap(__global int **p, __global int **q) { __global int *t = *p; *p = *q; *q = t; }
  int find(__global int *p, int x) { for (int i = 0; i < 8; i++) if (p[i] == x) return i; return -1; }
  int describe(int x) {
    int n = 0;
    switch (x) { int late; case 0: n += 1; default: late = 10; n += late; case 1: case 2: n += 100; break; case 3: return 7; }
    return n;
  }`;

/** One work-item, with `a` holding 1 to 8, `b` 10 to 80, and `one` and `zero` hidden from constant folding. */
function run(body, { local = 1, second = 'b' } = {}) {
  const { program, diagnostics } = compile(`${PRELUDE}
    __kernel void k(__global int *out, __global int *a, __global int *b, int one, int zero) { int cursor = 0; ${body} }`);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(program.kernels.flatMap(violationsIn)).toEqual([]);
  const values = [1, 2, 3, 4, 5, 6, 7, 8];
  const buffers = {
    out: { type: 'int', length: 16 },
    a: { type: 'int', length: 8, values },
    b: { type: 'int', length: 8, values: values.map((value) => value * 10) },
  };
  const args = [{ buffer: 'out' }, { buffer: 'a' }, { buffer: second }, { int: 1 }, { int: 0 }];
  const result = simulate(
    bind(program, { buffers, launches: [{ kernel: 'k', global: [local], local: [local], args }] }),
  );
  const [{ bytes, written }] = result.buffers;
  return { out: [...new Int32Array(bytes.slice().buffer)].filter((_, at) => written[at * 4]), printed: result.printed };
}

const CASES = {
  'blocks as values': [
    ['int i = 0; PUT(({ int x = a[i++]; x *= 5; x; }) + ({ int x = 2; x; })); PUT(i);', [7, 1]],
    ['int x = 1; zero && ({ x = 5; 1; }); PUT(x); while (({ x++; x < 4; })) ({ if (one) PUT(x); });', [1, 2, 3]],
    ['PUT(({ int s = 0; for (int i = 0;; i++) { if (i == 3) break; s += a[i]; } bump(&s); }));', [7]],
  ],
  atomics: [
    [
      '__global long *p = (__global long *)a; PUT(atom_add(p, 0xffffffffL) >> 32); atom_max(p, 5); PUT(a[0]); PUT(a[1]);',
      [2, 0, 3],
    ],
    [
      '__global atomic_int *p = a; int seen = 5; for (int i = 0; i < 2; i++) { int won = atomic_compare_exchange_strong(p, &seen, 9); PUT(won); PUT(seen); } PUT(a[0]);',
      [0, 1, 1, 1, 9],
    ],
    [
      '__global atomic_float *p = (__global atomic_float *)a; atomic_init(p, 1.5f); float seen = atomic_load(p); atomic_compare_exchange_weak(p, &seen, seen * 4); PUT(atomic_exchange(p, 0.0f));',
      [6],
    ],
  ],
  effects: [
    ['int i = 0; a[i++] += 5; PUT(i); PUT(a[0]); PUT(a[1]++); PUT(--a[1]);', [1, 6, 2, 2]],
    ['int x = 1; PUT(x + bump(&x) * 10); PUT(a[0] + overwrite(a));', [21, 2]],
    ['int x = 0; zero && x++; one || x++; PUT(x); PUT(one && ++x); PUT(x);', [0, 1, 1]],
    [
      'int x = 0, y = 0; PUT(one ? x++ + 5 : y++); PUT(x); PUT(y); zero ? (void)x++ : (void)y--; PUT(y);',
      [5, 1, 0, -1],
    ],
    ['int x = 3; PUT(twice(x++)); PUT(x); PUT((x = 7, x * 2));', [6, 4, 14]],
    ['uchar c = 250; int x = c += 10; PUT(x); bool t = one; t += 1; PUT(t); a[0] = a[1] = 9; PUT(a[0]);', [4, 1, 9]],
    ['int x = 7; x *= 0.5f; PUT(x); a[a[0]] += a[2]; PUT(a[1]);', [3, 5]],
  ],
  control: [
    [
      'for (int x = 0; x < 5; x++) PUT(describe(x)); PUT(describe(0)); PUT(describe(9));',
      [111, 100, 100, 7, 110, 111, 110],
    ],
    [
      'for (int i = 0; i < 4; i++) { switch (i) { default: PUT(9); break; case 1: continue; case 2: PUT(2); } PUT(0); }',
      [9, 0, 2, 0, 9, 0],
    ],
    ['int i = 0; do { if (i == 1) continue; PUT(i); } while (++i < 3);', [0, 2]],
    [
      'do { if (one) continue; PUT(1); } while (0); do { PUT(2); if (one) { if (one) break; } PUT(3); } while (0);',
      [2],
    ],
    [
      'int i = 0; while (bump(&i) < 4) { if (i == 2) continue; PUT(i); } PUT(find(a, 3)); PUT(find(a, 0));',
      [1, 3, 2, -1],
    ],
    ['PUT(get_local_size(one + 2)); PUT(get_global_id(7)); PUT(get_num_groups(zero));', [1, 0, 1]],
  ],
  pointers: [
    [
      '__global int *p = a, *q = b + 1; for (int i = 0; i < 3; i++) { PUT(*p); __global int *t = p; p = q; q = t + 1; }',
      [1, 20, 2],
    ],
    ['__global int *p = a + 2, *q = b; swap(&p, &q); PUT(p[1]); PUT(q[-1]); *q = 0; PUT(a[2]);', [20, 2, 0]],
    ['__global int *both[2] = { a, b + 4 }; PUT(both[one][1]); PUT(*both[zero]++); PUT(*both[0]);', [60, 1, 2]],
    ['Walker w = { a, 2 }; w.at += w.step; Walker v = w; v.at = b; PUT(*w.at); PUT(v.at[v.step]);', [3, 30]],
    [
      '*larger(a, b) += 1; PUT(b[0]); PUT(larger(a + 3, a) - a); PUT(atomic_add(one ? b : a, 2)); PUT(b[0]);',
      [11, 3, 11, 13],
    ],
    [
      '__global int *p = 0; PUT(!p); if (one) p = a; PUT(p != 0); PUT(p == a); PUT(p == b); PUT(p && *p);',
      [1, 1, 1, 0, 1],
    ],
    [
      'int i = 1; __global int *p = a + i; i = 5; PUT(*p); PUT(p[get_local_id(0) - 1]); PUT(*(p - (uint)one));',
      [2, 1, 1],
    ],
    ['__global uchar *p = (__global uchar *)a; p += 5; *p = 1; PUT(a[1]); PUT((__global int *)(p + 3) - a);', [258, 2]],
    ['int x = 1, y = 2; int *p = zero ? &x : &y; *p += 5; PUT(x); PUT(y);', [1, 7]],
    ['__global int (*grid)[4] = (__global int (*)[4])a; grid++; PUT(grid[0][one]); PUT(a[(long)one]);', [6, 2]],
  ],
  aggregates: [
    ['Pair p = { 1, 2 }; p = flip(p); PUT(p.a); p = (Pair){ p.b, p.a }; PUT(p.b); PUT(flip(p).a);', [2, 2, 2]],
    ['__global Pair *p = (__global Pair *)a; p[0] = (Pair){ p[0].b, p[0].a }; PUT(a[0]); PUT(a[1]);', [2, 1]],
    ['Row r = row(4), s = r; r.cells[one] = 0; PUT(s.cells[1]); PUT(s.cells[2]); PUT(row(7).cells[one]);', [5, 0, 8]],
    ['Word w = { 1.0f }, v = w; PUT(v.u >> 23); PUT(v.bytes[3]); Word z = { .bytes = { 3 } }; PUT(z.u);', [127, 63, 3]],
    ['for (int i = 0; i < 2; i++) { int h[40] = { [3] = 5 }; PUT(h[3] + h[39]); h[39] = 1; }', [5, 5]],
    ['PUT(primes[zero][2]); PUT(primes[one][1]); PUT(origin.b); PUT(rows[one][1]); PUT("abc"[one]);', [5, 0, 4, 5, 98]],
  ],
  vectors: [
    ['int4 v = vload4(0, a); v = v.wzyx; v.xy = v.yx; v.hi.x++; PUT(v.x); PUT(v.y); PUT(v.z);', [3, 4, 3]],
    ['__global int4 *p = (__global int4 *)a; p[1].wx = p[1].xw; PUT(a[4]); PUT(a[7]); PUT(p[0][one + 1]);', [8, 5, 3]],
    ['int4 v = (int4)(1, 2, 3, 4); v[one] = 9; PUT(v.y); PUT((v + 1)[one]); PUT(v.wz[one]);', [9, 10, 3]],
    [
      'uchar2 c = (uchar2)(200, one); c += c; PUT(c.x); PUT((c << (uchar)9).y); PUT((c > (uchar)2).x); PUT((!c).x);',
      [144, 4, -1, 0],
    ],
    [
      'int2 m = (int2)(-one, one); int2 r = m ? (int2)(1) : (int2)(2); PUT(r.x); PUT(r.y); PUT((m && m).y);',
      [1, 2, -1],
    ],
    [
      'PUT(as_int((uchar4)(one, 2, 0, 0))); PUT(as_char4(-one * 256).y); PUT(as_int2((long)one << 33).y);',
      [513, -1, 2],
    ],
    ['vstore3(shuffle(vload4(0, b), (uint4)(3, 6, one, 0)).xyz, 1, a); PUT(a[3]); PUT(a[4]); PUT(a[6]);', [40, 30, 7]],
  ],
  conversions: [
    [
      'PUT((uint)one < 0x100000000ul); PUT(-one < 1u); PUT((long)(uint)-one > 0); PUT((int)(char)(one + 127));',
      [1, 0, 1, -128],
    ],
    [
      'PUT((bool)(char)(one * 256)); PUT((int)(float)(16777216 + one)); PUT((ulong)(short)-one >> 63);',
      [0, 16777216, 1],
    ],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases)('%s', (body, expected) => expect(run(body).out).toEqual(expected));
});

test('an async copy strides on its global side', () => {
  const body = `
    __local int tile[4];
    event_t done = async_work_group_strided_copy(tile, a, 4, 2, 0);
    wait_group_events(1, &done);
    done = async_work_group_strided_copy(out, tile, 4, 3, 0);
    wait_group_events(1, &done);`;
  expect(run(body, { local: 3 }).out).toEqual([1, 3, 5, 7]);
});

test('two arguments are equal if the host gives them one buffer', () => {
  const body = '__global int *p = one ? b : 0; PUT(a == b); PUT(a + 1 == b); PUT(p != a); PUT(p == 0);';
  expect(run(body).out).toEqual([0, 0, 1, 0]);
  expect(run(body, { second: 'a' }).out).toEqual([1, 0, 0, 0]);
});

test('printf takes strings into its format, and vectors as lanes', () => {
  expect(run('printf("%5s|%v2d|%d%%\\n", "9%d", vload2(0, a), one);').printed).toBe('  9%d|1,2|1%\n');
});

test('printf chooses among strings as it runs', () => {
  const body = `
    __constant char name[8] = "sum";
    for (int i = 0; i < 2; i++) printf("%s %s %d %s\\n", i ? "odd" : "even", name + 1, a[i], i ? name : __func__);`;
  expect(run(body).printed).toBe('even um 1 k\nodd um 2 sum\n');
});
