/** Ways to say briefly what a built-in does. */
import {
  type IntegerType,
  isBigInt,
  isFloat,
  isSigned,
  type NumberType,
  type Scalar,
  type ScalarType,
  SIZE_OF,
} from '../../base/scalar';
import type { BuiltinEffect, Composer, Composition, LaneFunction } from './builtin';

export function lanewise(laneFunction: LaneFunction): BuiltinEffect {
  return { kind: 'lanewise', function: laneFunction };
}

export function composed(compose: Composition): BuiltinEffect {
  return { kind: 'composed', compose };
}

export type LaneComposition = <V>(composer: Composer<V>, type: NumberType, ...args: V[]) => V;

/** Composes each lane alike, with scalar arguments repeated. */
export function acrossLanes(compose: LaneComposition): Composition {
  return (composer, args, type) =>
    Array.from({ length: Math.max(...args.map((lanes) => lanes.length)) }, (_, lane) =>
      compose(composer, type, ...args.map((lanes) => lanes[lane] ?? lanes[0])),
    );
}

export function eachLane(compose: LaneComposition): BuiltinEffect {
  return composed(acrossLanes(compose));
}

/** Applies a function whose result has the type of its arguments. */
export function apply<V>(composer: Composer<V>, laneFunction: LaneFunction, type: NumberType, ...args: V[]): V {
  return composer.apply(laneFunction, type, type, args);
}

export function constant<V>(composer: Composer<V>, type: ScalarType, value: Scalar): V {
  if (isBigInt(type)) return composer.constant(type, BigInt(value));
  return composer.constant(type, type === 'float' ? Math.fround(Number(value)) : Number(value));
}

const SIGNED: Record<number, IntegerType> = { 1: 'char', 2: 'short', 4: 'int', 8: 'long' };

export function integerOfSize(bytes: number, signed: boolean): IntegerType {
  return signed ? SIGNED[bytes] : (`u${SIGNED[bytes]}` as IntegerType);
}

/** The type in which C computes with this one. */
export function promoted(type: NumberType): NumberType {
  return SIZE_OF[type] < 4 ? 'int' : type;
}

/** How the functions in `shaders/` name a type: `i32`, `u64`, `f64`. */
export function wgslPrefix(type: NumberType): string {
  return (isFloat(type) ? 'f' : isSigned(type) ? 'i' : 'u') + (SIZE_OF[type] === 8 ? 64 : 32);
}

export function wgslCall(name: string, args: readonly string[]): string {
  return `${name}(${args.join(', ')})`;
}

/** Calls the function in `shaders/` that bears the type's prefix, such as `f32_fmin`. */
export function fromLibrary(name: string): LaneFunction['wgsl'] {
  return (type, args) => wgslCall(`${wgslPrefix(type)}_${name}`, args);
}

interface FloatShader {
  /** WGSL's own function, where it gives C's answer for every float. */
  readonly native?: string;
  /** Whether `shaders/` has it for doubles. */
  readonly double?: boolean;
}

/** Computed by long series, or exactly in big integers. */
const SLOW = /^(?:erfc?|[lt]gamma|rem\w+|ldexp|frexp|logb|nextafter)$/;

/** A float's result is the double's, rounded. */
export function floatFunction(
  name: string,
  compute: (x: number, y: number, z: number) => number,
  { native, double }: FloatShader = {},
): LaneFunction {
  const rounded = (x: number, y: number, z: number): number => Math.fround(compute(x, y, z));
  return {
    name,
    isSlow: () => SLOW.test(name),
    evaluate: (type) => (type === 'float' ? rounded : compute) as ReturnType<LaneFunction['evaluate']>,
    wgsl: (type, args) => {
      if (type === 'double' && !double) return undefined;
      return type === 'float' && native ? wgslCall(native, args) : fromLibrary(name)(type, args);
    },
  };
}
