// Floats of 16 bits. WGSL's own packing promises neither a rounding nor subnormals, so these work on the bits.

fn from_half(bits: u32) -> f32 {
  let size = bits & 0x7fffu;
  let normal = (size << 13u) + select(0x38000000u, 0x70000000u, size >= 0x7c00u);
  return from_bits(select(normal, bitcast<u32>(f32(size) * 0x1p-24f), size < 0x400u) | ((bits & 0x8000u) << 16u));
}

fn bits_of_half(x: f32) -> u32 {
  let size = bitcast<u32>(x) & 0x7fffffffu;
  let normal = min((size - 0x38000000u + 0xfffu + ((size >> 13u) & 1u)) >> 13u, 0x7c00u);
  let rounded = select(normal, u32(round(abs(x) * 0x1p24f)), size < 0x38800000u);
  return select(rounded | ((bitcast<u32>(x) >> 16u) & 0x8000u), 0x7fffu, f32_isnan(x));
}

fn to_half(x: f32) -> f32 { return from_half(bits_of_half(x)); }

fn from_bfloat16(bits: u32) -> f32 { return from_bits(bits << 16u); }

fn bits_of_bfloat16(x: f32) -> u32 {
  let bits = bitcast<u32>(x);
  return select((bits + 0x7fffu + ((bits >> 16u) & 1u)) >> 16u, 0x7fffu, f32_isnan(x));
}

fn to_bfloat16(x: f32) -> f32 { return from_bfloat16(bits_of_bfloat16(x)); }
