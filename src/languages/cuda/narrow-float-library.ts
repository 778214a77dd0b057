/** The operators and limits that CUDA's headers give its 16-bit floats. */

/** A type, and its `lowest`, `min` and `epsilon`. */
const NARROW_LIMITS = [
  ['half', -65504, 2 ** -14, 2 ** -10],
  ['nv_bfloat16', -(2 - 2 ** -7) * 2 ** 127, 2 ** -126, 2 ** -7],
] as const;

export const NARROW_FLOAT_LIBRARY = `
${NARROW_LIMITS.map(
  ([type, lowest, min, epsilon]) => `
  ${[...'+-*/']
    .map(
      (sign) => `
  ${type}2 operator${sign}(${type}2 a, ${type}2 b) { return {a.x ${sign} b.x, a.y ${sign} b.y}; }
  void operator${sign}=(${type}2 &a, ${type}2 b) { a = a ${sign} b; }`,
    )
    .join('')}
  template <> struct std::numeric_limits<${type}> {
    static constexpr bool is_specialized = true, is_signed = true, is_integer = false, has_infinity = true;
    static constexpr ${type} lowest() { return ${lowest}; }
    static constexpr ${type} min() { return ${min}; }
    static constexpr ${type} max() { return ${-lowest}; }
    static constexpr ${type} epsilon() { return ${epsilon}; }
    static constexpr ${type} infinity() { return INFINITY; }
  };`,
).join('')}`;
