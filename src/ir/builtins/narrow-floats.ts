/** Between a `float` and the `ushort` that holds a 16-bit float's bits. */
import { fromNarrowBits, type NarrowFloat, toNarrowBits } from '../../base/narrow-float';
import type { LaneFunction } from './builtin';
import { wgslCall } from './compose';

type NarrowFunctions = Readonly<Record<'widen' | 'bits' | 'round', LaneFunction>>;

function functionsOf(narrow: NarrowFloat): NarrowFunctions {
  const named = (name: string, compute: (x: number) => number): LaneFunction => ({
    name,
    evaluate: () => (x) => compute(Number(x)),
    wgsl: (_, args) => wgslCall(name, args),
  });
  return {
    widen: {
      ...named(`from_${narrow}`, (bits) => fromNarrowBits(narrow, bits)),
      widens: narrow,
    },
    bits: named(`bits_of_${narrow}`, (x) => toNarrowBits(narrow, x)),
    round: { ...named(`to_${narrow}`, (x) => fromNarrowBits(narrow, toNarrowBits(narrow, x))), rounds: true },
  };
}

export const NARROW: Readonly<Record<NarrowFloat, NarrowFunctions>> = {
  half: functionsOf('half'),
  bfloat16: functionsOf('bfloat16'),
};
