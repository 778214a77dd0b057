/** Functions of integers. */
import { type IntegerType, isBigInt, isSigned, type NumberType, rangeOf, SIZE_OF } from '../../base/scalar';
import type { BuiltinEffect, Composer, LaneFunction } from './builtin';
import { clamp, MAX, MIN } from './common';
import {
  apply,
  constant,
  eachLane,
  fromLibrary,
  integerOfSize,
  type LaneComposition,
  lanewise,
  promoted,
  wgslCall,
  wgslPrefix,
} from './compose';
import { wrapping } from './operators';

function unsigned(type: NumberType): IntegerType {
  return integerOfSize(SIZE_OF[type], false);
}

function boundsOf<V>(c: Composer<V>, type: NumberType, heldIn: NumberType = type): [V, V] {
  const { min, max } = rangeOf(type as IntegerType);
  return [constant(c, heldIn, min), constant(c, heldIn, max)];
}

/** `narrow` writes the WGSL up to 32 bits; for 64 it is in `shaders/`. */
function integerFunction(
  name: string,
  compute: (type: IntegerType, x: bigint, y: bigint, z: bigint) => bigint,
  narrow: (type: NumberType, args: readonly string[]) => string | undefined,
): LaneFunction {
  return {
    name,
    evaluate: (type) => {
      const wrap = wrapping(type as IntegerType);
      return (x, y = 0, z = 0) => wrap(compute(type as IntegerType, BigInt(x), BigInt(y), BigInt(z)));
    },
    wgsl: (type, args) => (isBigInt(type) ? fromLibrary(name)(type, args) : narrow(type, args)),
  };
}

/** `count` takes the value's binary digits, with their leading zeros. */
function bitCount(name: string, native: string, count: (digits: string) => number): LaneFunction {
  const counter = integerFunction(
    name,
    (type, x) => {
      const bits = SIZE_OF[type] * 8;
      return BigInt(count(BigInt.asUintN(bits, x).toString(2).padStart(bits, '0')));
    },
    (type, [x]) =>
      SIZE_OF[type] === 4 ? `${native}(${x})` : `${wgslPrefix(type)}(bits_${name}(u32(${x}), ${SIZE_OF[type] * 8}u))`,
  );
  return { ...counter, wgsl: (type, args) => counter.wgsl(type === 'long' ? 'ulong' : type, args) };
}

const ABS: LaneFunction = {
  name: 'abs',
  evaluate: () => (x) => (x < 0 ? -x : x),
  wgsl: (type, args) => {
    if (!isSigned(type)) return wgslCall('', args);
    return fromLibrary('abs')(type, args);
  },
};

const MUL_HI = integerFunction(
  'mul_hi',
  (type, x, y) => (x * y) >> BigInt(SIZE_OF[type] * 8),
  (type, args) =>
    SIZE_OF[type] === 4
      ? fromLibrary('mul_hi')(type, args)
      : `(((${args[0]}) * (${args[1]})) >> ${SIZE_OF[type] * 8}u)`,
);

/** Narrower types reach it through 64 bits. */
const MAD_SAT = integerFunction(
  'mad_sat',
  (type, x, y, z) => {
    const { min, max } = rangeOf(type);
    const exact = x * y + z;
    return exact >= min && exact <= max ? exact : exact < 0n ? min : max;
  },
  () => undefined,
);

/** Computes in C's promoted type, and converts the result back. */
function promoting(compose: LaneComposition, resultOf = (type: NumberType): NumberType => type): BuiltinEffect {
  return eachLane((c, type, ...args) =>
    c.convert(compose(c, type, ...args.map((arg) => c.convert(arg, promoted(type)))), resultOf(type)),
  );
}

// Both clamp `y` to what `x` has room for, so that no step overflows.
const addSaturating: LaneComposition = (c, type, x, y) => {
  const wide = promoted(type);
  const [min, max] = boundsOf(c, type, wide);
  const zero = constant(c, wide, 0);
  const least = c.binary('-', min, apply(c, MIN, wide, x, zero));
  return c.binary('+', x, clamp(c, wide, y, least, c.binary('-', max, apply(c, MAX, wide, x, zero))));
};

const subtractSaturating: LaneComposition = (c, type, x, y) => {
  const wide = promoted(type);
  if (!isSigned(type)) return c.binary('-', x, apply(c, MIN, wide, x, y));
  const [min, max] = boundsOf(c, type, wide);
  const minusOne = constant(c, wide, -1);
  const least = c.binary('-', apply(c, MAX, wide, x, minusOne), max);
  return c.binary('-', x, clamp(c, wide, y, least, c.binary('-', apply(c, MIN, wide, x, minusOne), min)));
};

const rotate: LaneComposition = (c, type, x, by) => {
  const bits = SIZE_OF[type] * 8;
  const word = c.convert(c.convert(x, unsigned(type)), bits === 64 ? 'ulong' : 'uint');
  const left = c.binary('&', c.convert(by, 'uint'), c.constant('uint', bits - 1));
  const right = c.binary('-', c.constant('uint', bits), left);
  return c.convert(c.binary('|', c.binary('<<', word, left), c.binary('>>', word, right)), type);
};

function halfOfUnsharedBits<V>(c: Composer<V>, x: V, y: V): V {
  return c.binary('>>', c.binary('^', x, y), c.constant('uint', 1));
}

export const INTEGER = {
  abs: lanewise(ABS),
  absDiff: promoting((c, type, x, y) => {
    const [larger, smaller] = [MAX, MIN].map((pick) => apply(c, pick, promoted(type), x, y));
    const wide = unsigned(promoted(type));
    return c.binary('-', c.convert(larger, wide), c.convert(smaller, wide));
  }, unsigned),
  addSat: promoting(addSaturating),
  subSat: promoting(subtractSaturating),
  hadd: promoting((c, _, x, y) => c.binary('+', c.binary('&', x, y), halfOfUnsharedBits(c, x, y))),
  rhadd: promoting((c, _, x, y) => c.binary('-', c.binary('|', x, y), halfOfUnsharedBits(c, x, y))),
  clz: lanewise(bitCount('clz', 'countLeadingZeros', (digits) => `${digits}1`.indexOf('1'))),
  ctz: lanewise(bitCount('ctz', 'countTrailingZeros', (digits) => digits.length - 1 - digits.lastIndexOf('1'))),
  popcount: lanewise(bitCount('popcount', 'countOneBits', (digits) => digits.replaceAll('0', '').length)),
  mulHi: lanewise(MUL_HI),
  madHi: eachLane((c, type, x, y, z) => {
    const high = c.convert(apply(c, MUL_HI, type, x, y), promoted(type));
    return c.convert(c.binary('+', high, c.convert(z, promoted(type))), type);
  }),
  madSat: eachLane((c, type, ...args) => {
    const wide = integerOfSize(8, isSigned(type));
    const result = apply(c, MAD_SAT, wide, ...args.map((arg) => c.convert(arg, wide)));
    return c.convert(clamp(c, wide, result, ...boundsOf(c, type, wide)), type);
  }),
  rotate: eachLane(rotate),
  upsample: eachLane((c, type, high, low) => {
    const joined = integerOfSize(SIZE_OF[type] * 2, isSigned(type));
    const shifted = c.binary('<<', c.convert(high, promoted(joined)), c.constant('uint', SIZE_OF[type] * 8));
    return c.convert(c.binary('|', shifted, c.convert(low, promoted(joined))), joined);
  }),
  mul24: eachLane((c, _, x, y) => c.binary('*', x, y)),
  mad24: eachLane((c, _, x, y, z) => c.binary('+', c.binary('*', x, y), z)),
} satisfies Record<string, BuiltinEffect>;
