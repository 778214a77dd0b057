/** The generators whose sequences people's expected outputs rest on. */

/** glibc's `rand`: each number is the sum of those 3 and 31 before it. */
export function* glibcRandom(seed: number): Generator<number, never> {
  const recent = new Uint32Array(34);
  recent[0] = seed || 1;
  for (let i = 1; i < 31; i++)
    recent[i] = (((16_807 * (recent[i - 1] | 0)) % 2_147_483_647) + 2_147_483_647) % 2_147_483_647;
  recent.copyWithin(31, 0, 3);
  for (let i = 34; ; i++) {
    recent[i % 34] = recent[(i - 31) % 34] + recent[(i - 3) % 34];
    if (i >= 344) yield recent[i % 34] >>> 1;
  }
}

/** `std::mt19937`. */
export function* mersenneTwister(seed: number): Generator<number, never> {
  const state = new Uint32Array(624);
  state[0] = seed;
  for (let i = 1; i < 624; i++) state[i] = Math.imul(1_812_433_253, state[i - 1] ^ (state[i - 1] >>> 30)) + i;
  for (let i = 0; ; i = (i + 1) % 624) {
    const joined = (state[i] & 0x8000_0000) | (state[(i + 1) % 624] & 0x7fff_ffff);
    state[i] = state[(i + 397) % 624] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908_b0df : 0);
    let x = state[i] ^ (state[i] >>> 11);
    x ^= (x << 7) & 0x9d2c_5680;
    x ^= (x << 15) & 0xefc6_0000;
    yield (x ^ (x >>> 18)) >>> 0;
  }
}
