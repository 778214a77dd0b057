import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readHostProgram } from './program';

const IDLE_DEVICE = { launch: () => ({ printed: '', wrote: new Map() }) };
const KERNEL = '__global__ void k(int *p, int n) {}\n';
const run = (body, before = '') => readHostProgram(`${KERNEL}${before}\nint main() { ${body} }`).run(IDLE_DEVICE);

describe('prints what g++ would', () => {
  test.each([
    ['printf("%d %d", rand(), rand());', '1804289383 846930886'],
    ['std::mt19937 g; std::cout << g();', '3499211612'],
    ['printf("%u %d %lld %.1f", -1 / 2u, -7 / 2, 1LL << 40, 1 ? 1 : 0.5);', '2147483647 -3 1099511627776 1.0'],
    ['float x = 16777216; x += 1; printf("%.0f|%*d|%-4s|", x, 3, 7, "a");', '16777216|  7|a   |'],
    ['std::cout << 1e6 << " " << std::fixed << std::setprecision(1) << std::setw(5) << 2.25f;', '1e+06   2.2'],
    ['int a[2][2] = {1, 2, 3}; printf("%d %d %zu", a[1][0], a[1][1], sizeof a);', '3 0 16'],
    ['std::vector<int> a{4, 5}, b(4, 5), c = a; c[0]++; printf("%zu %zu %d", a.size(), b.size(), a[0]);', '2 4 4'],
    ['struct P { char c; double d; } p = {1, 2}, q = p; q.d++; printf("%g %zu", p.d + q.d, sizeof(P));', '5 16'],
    ['int n = 0; auto add = [&](int by) { n += by; }; for (int i : {1, 2}) add(i); printf("%d", n);', '3'],
    ['switch (2) { case 1: puts("a"); case 2: puts("b"); default: puts("c"); }', 'b\nc\n'],
    ['half h = __float2half(0.1f); printf("%.5f", __half2float(h));', '0.09998'],
  ])('%s', (body, printed) => expect(run(body)).toMatchObject({ printed, gap: undefined, faults: [] }));
});

describe('ends', () => {
  test.each([
    ['for (;;) { static char a[1 << 20]; memset(a, 0, sizeof a); }', '', 'steps of host code'],
    ['f();', 'void f() { f(); }', 'levels of nesting'],
    ['for (;;) printf("%1000d", 1);', '', 'characters of printf output'],
    ['int *p; cudaMalloc(&p, 1ull << 40); k<<<1, 1>>>(p, 1);', '', 'too large'],
  ])('%s', (body, before, reason) => expect(run(body, before).obstacle.reason).toContain(reason));
});

describe('a launch is a fact only as far as it is certain', () => {
  test.each([
    ['int n = 8; if (ask()) n = 9;', undefined],
    ['int n = 8; if (ask()) return 1;', 8],
    ['int n = 8; scanf("%d", &n);', undefined],
    ['int n = 8; std::cin >> n;', undefined],
    ['int n = 0; while (more()) n++;', undefined],
    ['int n = 0; for (int i = 0; i < 1000; i++) n++;', undefined],
    ['int n = 8; FILE *f = fopen("/etc/hosts", "r"); double t = seconds();', 8],
  ])('%s', (lines, n) => {
    const [launch] = readHostProgram(`${KERNEL}int main() { ${lines} k<<<2, 64>>>(0, n); }`).readLaunches();
    expect([launch.global.value, launch.args[1]?.value.value]).toEqual([[128], n]);
  });
});

test('no damage to a program makes it throw', { timeout: 60_000 }, () => {
  const folder = 'e2e/pastes/cuda-course';
  const files = readdirSync(folder).filter((name) => name.endsWith('.cu'));
  const programs = files.map((name) => readFileSync(`${folder}/${name}`, 'utf8').match(/\w+|\s+|./g));
  let state = 1;
  const below = (bound) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
  for (let turn = 0; turn < 300; turn++) {
    const pieces = [...programs[turn % programs.length]];
    for (let cuts = 0; cuts < 4; cuts++) pieces.splice(below(pieces.length), below(4), pieces[below(pieces.length)]);
    const source = pieces.join('');
    expect(() => readHostProgram(source)?.readLaunches(), source).not.toThrow();
  }
});
