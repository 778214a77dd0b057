/** Chooses among a built-in's signatures. Where no choice is best for every argument, the arithmetic conversions decide. */

import { isFloat, isSigned, NUMBER_TYPES, type NumberType, type ScalarType, SIZE_OF } from '../../../base/scalar';
import { integerOfSize } from '../../../ir/builtins/compose';
import type { Builtin } from '../builtin';
import type { Dialect } from '../dialect';
import type { CExpression } from '../tree';
import { BOOL, INT, isArithmetic, numberType, sameType, type Type, VOID } from '../types';
import { isInteger, isNull, spacesOverlap } from './conversions';

export interface Overload {
  /** The scalar of `T`. */
  readonly scalar: NumberType;
  readonly result: Type;
  readonly parameters: readonly Type[];
}

const COST = { promotion: 1, widening: 2, splat: 30, narrowing: 100, truncation: 1000 };

/** Reads the letters that builtin.ts explains. */
function typeFor(dialect: Dialect, word: string, scalar: NumberType, width: number): Type {
  const size = SIZE_OF[scalar];
  switch (word) {
    case 'T':
      return numberType(scalar, width);
    case 'U':
      return numberType(integerOfSize(size, false), width);
    case 'I':
      return numberType(integerOfSize(size, true), width);
    case 'W':
      return numberType(integerOfSize(2 * size, isSigned(scalar)), width);
    case 'N':
      return numberType('int', width);
    case 'B':
      return width === 1 ? INT : numberType(integerOfSize(size, true), width);
    case 'bool':
      return BOOL;
    default:
      return /^S\d*$/.test(word)
        ? numberType(scalar, Number(word.slice(1) || 1))
        : (dialect.vocabulary.types.get(word) ?? VOID);
  }
}

function declaredType(dialect: Dialect, declaration: string, scalar: NumberType, width: number): Type {
  const target = typeFor(
    dialect,
    declaration
      .replace(/\b(?:const|volatile|__\w+) /g, '')
      .trim()
      .split(/\W/)[0],
    scalar,
    width,
  );
  if (!declaration.includes('*')) return target;
  return { kind: 'pointer', target, space: 'generic', readOnly: /\bconst\b/.test(declaration) };
}

const overloadsByBuiltin = new WeakMap<Builtin, readonly Overload[]>();

export function overloadsOf(dialect: Dialect, builtin: Builtin): readonly Overload[] {
  const known = overloadsByBuiltin.get(builtin);
  if (known) return known;
  const overloads = builtin.signatures.flatMap((signature) => {
    const [head, ...declarations] = signature.split(/[(,)]/).filter((part) => part !== '' && part !== 'void');
    return builtin.types.flatMap((scalar) =>
      builtin.widths.map((width) => ({
        scalar,
        result: declaredType(dialect, head, scalar, width),
        parameters: declarations.map((declaration) => declaredType(dialect, declaration, scalar, width)),
      })),
    );
  });
  overloadsByBuiltin.set(builtin, overloads);
  return overloads;
}

function scalarCost(from: ScalarType, to: ScalarType): number {
  if (from === to) return 0;
  if (to === 'int' && SIZE_OF[from] < 4) return COST.promotion;
  if (isFloat(from) && !isFloat(to)) return COST.truncation;
  const distance = NUMBER_TYPES.indexOf(to as NumberType) - NUMBER_TYPES.indexOf(from as NumberType);
  return distance > 0 ? COST.widening + distance : COST.narrowing - distance;
}

function argumentCost(argument: CExpression, to: Type): number {
  const from = argument.type;
  if (from.kind === 'scalar' && isArithmetic(to)) {
    const reformat = from.narrow === to.narrow ? 0 : to.narrow ? COST.narrowing : COST.promotion;
    return scalarCost(from.scalar, to.scalar) + reformat + (to.kind === 'vector' ? COST.splat : 0);
  }
  if (from.kind === 'vector' && from.narrow && sameType(numberType('float', from.width), to)) return COST.promotion;
  if (to.kind !== 'pointer') return sameType(from, to) ? 0 : Infinity;
  if (from.kind !== 'pointer') return isNull(argument) ? COST.widening : Infinity;
  const fits = sameType(from.target, to.target) || to.target.kind === 'void';
  return fits && spacesOverlap(from, to) && (to.readOnly || !from.readOnly) ? 0 : Infinity;
}

/** 0 for an exact match, and `Infinity` for none. The arguments have decayed. */
export function callCost(args: readonly CExpression[], parameters: readonly Type[]): number {
  if (args.length !== parameters.length) return Infinity;
  return args.reduce((sum, argument, at) => sum + argumentCost(argument, parameters[at]), 0);
}

/** The first of the cheapest candidates, if any fits. */
export function cheapest<Candidate>(
  candidates: readonly Candidate[],
  costOf: (candidate: Candidate) => number,
): Candidate | undefined {
  let best: Candidate | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const cost = costOf(candidate);
    if (cost < least) [best, least] = [candidate, cost];
    if (least === 0) break;
  }
  return best;
}

export function chooseOverload(dialect: Dialect, builtin: Builtin, args: readonly CExpression[]): Overload | undefined {
  // Floats alone cannot say which of several integer types is meant, as in `abs(1.5f)`.
  const onlyFloats = args.every(({ type }) => isArithmetic(type) && isFloat(type.scalar));
  const open = onlyFloats && builtin.types.length > 1;
  const only = args.every(({ type }) => isInteger(type)) ? builtin.forIntegers : undefined;
  return cheapest(overloadsOf(dialect, builtin), ({ scalar, parameters }) =>
    (open && !isFloat(scalar)) || (only && scalar !== only) ? Infinity : callCost(args, parameters),
  );
}
