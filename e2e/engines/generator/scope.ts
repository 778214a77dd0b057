import { INTEGER_TYPES, type IntegerType, SIZE_OF } from '../../../src/base/scalar';

/** A seeded source of choices. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x2c1b3c6d);
  }

  below(count: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % count;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(options: readonly T[]): T {
    return options[this.below(options.length)];
  }

  /** Runs one of the makers that apply. */
  any<T>(...makers: (false | undefined | (() => T))[]): T {
    return this.pick(makers.filter((maker) => typeof maker === 'function'))();
  }
}

export const FEATURES = ['long', 'float', 'double', 'vectors', 'structs', 'pointers', 'barriers', 'atomics'] as const;
export type Feature = (typeof FEATURES)[number];

export interface Typed {
  readonly text: string;
  readonly type: IntegerType;
}

export type Space = '__private' | '__local' | '__global';

/** Every array has eight `uint`s of one work-item's own, and every pointer is at one of the first four. */
export type Named = { readonly name: string } & (
  | { readonly kind: 'integer'; readonly type: IntegerType; readonly readOnly?: true }
  /** The same in the whole group, and never assigned. */
  | { readonly kind: 'uniform' }
  | { readonly kind: 'float' | 'double' | 'struct' | 'union' }
  | { readonly kind: 'vector'; readonly type: IntegerType; readonly width: number }
  | { readonly kind: 'array' | 'pointer'; readonly space: Space }
);

export interface Helper {
  readonly name: string;
  readonly returns: IntegerType;
  readonly takes: IntegerType;
  /** Whether every work-item of the group must call it. */
  readonly meets: boolean;
}

export interface Scope {
  readonly dice: Dice;
  readonly features: ReadonlySet<Feature>;
  readonly names: Named[];
  readonly helpers: readonly Helper[];
  readonly fresh: (prefix: string) => string;
  /** Whether the whole group gets here together, so that a barrier is legal. */
  readonly together: boolean;
  /** The jumps that would be legal here. */
  readonly jumps: readonly string[];
  readonly depth: number;
}

export function named<Kind extends Named['kind']>(scope: Scope, ...kinds: Kind[]): (Named & { kind: Kind })[] {
  return scope.names.filter((each): each is Named & { kind: Kind } => kinds.includes(each.kind as Kind));
}

/** A maker for `Dice.any` that applies if something of the kind is in scope. */
export function withOne<Kind extends Named['kind'], T>(
  scope: Scope,
  kind: Kind | Kind[],
  make: (one: Named & { kind: Kind }) => T,
) {
  const found = named(scope, ...([kind].flat() as Kind[]));
  return found.length > 0 && (() => make(scope.dice.pick(found)));
}

export function someType({ dice, features }: Scope): IntegerType {
  return dice.pick(INTEGER_TYPES.filter((type) => SIZE_OF[type] < 8 || features.has('long')));
}

export function unsigned(type: IntegerType): IntegerType {
  return (type.startsWith('u') ? type : `u${type}`) as IntegerType;
}
