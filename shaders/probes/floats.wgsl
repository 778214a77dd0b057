// Whether infinities, NaN and subnormal floats behave as IEEE 754 says, in the forms that a reduction has them.

// Infinity, NaN, the largest float, the smallest and 1. Each of the next three words becomes 1 if its kind is kept.
@group(0) @binding(0) var<storage, read_write> words: array<u32>;

fn at(index: u32) -> f32 { return bitcast<f32>(words[index]); }

fn has_nan_bits(x: f32) -> bool { return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u; }

@compute @workgroup_size(1)
fn main() {
  let infinity = at(0);
  let nan = at(1);
  let largest = at(2);
  let smallest = at(3);
  let one = at(4);
  words[5] = u32(
    largest < infinity && -infinity < -largest && one / infinity == 0.0
      && bitcast<u32>(infinity + one) == words[0] && bitcast<u32>(largest * (one + one)) == words[0]
      && select(-infinity, one, -infinity < one) == one && exp(-infinity) == 0.0
  );
  words[6] = u32(
    !(nan < one) && !(nan >= one) && !(nan == one) && !(one > nan) && !(one <= nan)
      && has_nan_bits(nan + one) && has_nan_bits(nan * one) && has_nan_bits(infinity - infinity * one)
  );
  words[7] = u32(smallest > 0.0 && bitcast<u32>(smallest + smallest * one) == 2u);
}
