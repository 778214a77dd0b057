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

export function libraryOf(device: Device): string {
  return `${STANDARD_LIBRARY}
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 all) : x(all.x), y(all.y), z(all.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
${PAIR_OPERATORS.join('')}
namespace cuda {
  namespace std = ::std;
  template <class T = void> struct maximum { constexpr auto operator()(auto a, auto b) const { return a < b ? b : a; } };
  template <class T = void> struct minimum { constexpr auto operator()(auto a, auto b) const { return b < a ? b : a; } };
}
${cooperativeGroups(device)}`;
}
