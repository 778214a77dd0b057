/** What CUDA's headers declare in C++, as against its built-in functions. */
import { STANDARD_LIBRARY } from '../cpp/library';
import { cooperativeGroups } from './cooperative-groups';
import type { Device } from './device';
import { NARROW_TYPES } from './vector-types';

const PAIR_OPERATORS = NARROW_TYPES.flatMap(({ pair: { name } }) =>
  ['+', '-', '*', '/'].map(
    (sign) => `
__device__ ${name} operator${sign}(${name} a, ${name} b) { return {a.x ${sign} b.x, a.y ${sign} b.y}; }
__device__ ${name} &operator${sign}=(${name} &a, ${name} b) { a = a ${sign} b; return a; }`,
  ),
);

/** A type, and its `max`, `min` and `epsilon`. */
const NARROW_LIMITS = [
  ['half', 65504, 2 ** -14, 2 ** -10],
  ['nv_bfloat16', (2 - 2 ** -7) * 2 ** 127, 2 ** -126, 2 ** -7],
].map(
  ([type, max, min, epsilon]) => `
template <> struct numeric_limits<${type}> {
  static constexpr bool is_specialized = true, is_signed = true, is_integer = false, has_infinity = true;
  static constexpr ${type} lowest() { return -${max}; }
  static constexpr ${type} min() { return ${min}; }
  static constexpr ${type} max() { return ${max}; }
  static constexpr ${type} epsilon() { return ${epsilon}; }
  static constexpr ${type} infinity() { return INFINITY; }
};`,
);

export function libraryOf(device: Device): string {
  return `${STANDARD_LIBRARY}
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 all) : x(all.x), y(all.y), z(all.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
${PAIR_OPERATORS.join('')}
namespace std {${NARROW_LIMITS.join('')}}
namespace cuda {
  namespace std = ::std;
  template <class T = void> struct maximum { constexpr auto operator()(auto a, auto b) const { return a < b ? b : a; } };
  template <class T = void> struct minimum { constexpr auto operator()(auto a, auto b) const { return b < a ? b : a; } };
}
${cooperativeGroups(device)}`;
}
