// Whether sub-groups are runs of consecutive invocations that come together again after a branch or loop.
enable subgroups;
diagnostic(off, subgroup_uniformity);

@group(0) @binding(0) var<storage, read_write> words: array<atomic<u32>>;

@compute @workgroup_size($shape)
fn main(@builtin(local_invocation_index) item: u32, @builtin(subgroup_invocation_id) lane: u32) {
  let width = atomicLoad(&words[1]);
  let is_run = subgroupMin(item) == item - item % width && lane == item % width;
  for (var turn = 0u; turn < item % 3u; turn++) {
    if (item % 2u == 0u) { atomicAdd(&words[2], 1u); }
  }
  let together = subgroupAdd(1u);
  if (is_run && together == width) { atomicAdd(&words[0], 1u); }
}
