import { expect, test } from 'vitest';
import { runExperiment } from '../../api';
import { experimentOf, findingsOf, gives } from '../../testing/cuda-kernel';
import { compile } from '../compile';

const before = 'namespace cg = cooperative_groups; struct Pair { float value; int place; };';
const tile = (size) => `auto tile = cg::tiled_partition<${size}>(cg::this_thread_block());`;
const triangle = (count) => (count * (count + 1)) / 2;

test.each([
  [
    `${tile(8)} out[t] = cg::reduce(tile, t, cg::greater<int>()) + 100 * tile.meta_group_rank() + 1000 * tile.meta_group_size();`,
    (t) => (t | 7) + 100 * (t >> 3) + 8000,
  ],
  [
    `${tile(16)} out[t] = cg::inclusive_scan(tile, t % 16) + 1000 * cg::exclusive_scan(tile, 2);`,
    (t) => triangle(t % 16) + 2000 * (t % 16),
  ],
  [
    `${tile(32)} out[t] = cg::reduce(tile, Pair{t % 7 * 1.0f, t}, [](Pair a, Pair b) { return a.place > b.place ? a : b; }).value;`,
    (t) => (t < 32 ? 3 : 0),
  ],
  [
    `${tile(4)} out[t] = tile.ballot(t % 2) + 100 * tile.any(t == 5) + 1000 * tile.shfl(t, 1);`,
    (t) => 10 + (t >> 2 === 1 ? 100 : 0) + 1000 * ((t & ~3) + 1),
  ],
  [
    `${tile(32)} auto quad = cg::tiled_partition<4>(tile); __shared__ int s[64]; s[t] = t; quad.sync(); out[t] = s[t ^ 3] + 100 * quad.meta_group_rank();`,
    (t, lane) => (t ^ 3) + 100 * (lane >> 2),
  ],
  [
    'if (t % 4 == 1) { auto g = cg::coalesced_threads(); out[t] = cg::reduce(g, 3, cg::plus<int>()) + 100 * g.thread_rank() + 1000 * g.shfl(lane, 2); }',
    (t, lane) => (t % 4 === 1 ? 9024 + 100 * (lane >> 2) : 0),
  ],
  [
    'half2 pair = __floats2half2_rn(t, 1); pair += pair * pair; out[t] = __shfl_xor_sync(~0u, pair, 1).y + dim3(t).x * dim3(blockDim).y;',
    (t) => 2 + t,
  ],
])('%s', (body, wanted) => gives(body, wanted, { before }));

test('a tile orders only its own threads, and the finding is on the user’s line', () => {
  const [{ kind, span }] = findingsOf(`${tile(8)} __shared__ int s[64]; s[t] = t; tile.sync();\nout[t] = s[t ^ 8];`, {
    before,
  });
  expect([kind, span.line]).toEqual(['race', 5]);
});

test.each(['cg::this_thread_block().sync()', 'cg::sync(tile)', 'out[t] = cg::reduce(tile, t, cg::plus<int>())'])(
  '%s in a branch is found where it is called',
  (call) => {
    const [{ kind, span }] = findingsOf(`${tile(32)}\nif (t < 5) ${call};\n__syncthreads();`, { before });
    expect([kind, span.line]).toEqual(['divergent-barrier', 5]);
  },
);

test.each([
  ['cg::this_grid().sync();', "A grid's `sync` cannot be used"],
  [tile(64), 'must divide a warp'],
])('%s is refused on its line', (body, message) => {
  expect(compile(experimentOf(body, { before }).source).diagnostics[0]).toMatchObject({
    span: { line: 4 },
    message: expect.stringContaining(message),
  });
});

test('ranks do not make a guessed launch one of three dimensions', async () => {
  const source = `${before} __global__ void sum(const int *x, int *out, int n) {
    ${tile(32)} auto grid = cg::this_grid(); int v = 0;
    for (int i = grid.thread_rank(); i < n; i += grid.size()) v += x[i];
    v = cg::reduce(tile, v, cg::plus<int>());
    if (tile.thread_rank() == 0) atomicAdd(&out[cg::this_thread_block().group_index().x], v);
  }`;
  const { host, verdict } = await runExperiment({ source });
  expect([host.launches[0].local.length, verdict]).toEqual([1, 'right']);
});
