/** C's objects: a stretch of memory, or a slot for each leaf. */
import type { Span } from '../../../base/diagnostic';
import { SIZE_OF } from '../../../base/scalar';
import type { Expression, Variable } from '../../../ir/ir';
import { allExpressions } from '../../../ir/walk';
import type { Type } from '../types';
import { load, loadVector, type Manner, store } from './access';
import { read } from './build';
import type { Context } from './context';
import type { Emitter } from './emitter';
import type { ExpressionReach } from './facts';
import { type Leaf, leavesOf, storedType } from './layout';
import { displacementOf, NULL_ROOT, type Pointer, plusBytes, plusIndex, pointerTo } from './pointer';
import { asPointer, asScalar, type LoweredValue, type Part } from './value';

/** An assignable pointer. It has a variable for its root only if that varies, and likewise for its offset. */
interface PointerSlot {
  readonly kind: 'pointer';
  readonly reach: ExpressionReach;
  readonly elementSize: number;
  readonly tag?: Variable;
  readonly offset?: Variable;
}

export type Slot =
  | { readonly kind: 'variable'; readonly variable: Variable }
  /** Never assigned, and so known by its value. */
  | { readonly kind: 'fixed'; readonly part: Part }
  | PointerSlot;

export type ObjectPlace =
  | { readonly kind: 'slots'; readonly slots: readonly Slot[] }
  /** `lanes` are a swizzle of the vector at `pointer`. */
  | {
      readonly kind: 'memory';
      readonly pointer: Pointer;
      readonly lanes?: readonly number[];
      readonly manner?: Omit<Manner, 'span'>;
      /** Where its reads are shown, if not where they are written. */
      readonly readAt?: Span;
    };

interface Assignment {
  readonly variable: Variable;
  readonly value: Expression;
}

export function fixedPlace(value: LoweredValue): ObjectPlace {
  return { kind: 'slots', slots: value.map((part) => ({ kind: 'fixed', part })) };
}

function readPointer({ reach, tag, offset }: PointerSlot, span: Span): Pointer {
  const first = pointerTo(reach.roots[0] ?? NULL_ROOT, span);
  const start =
    reach.roots.length > 1 ? { ...first, roots: [...reach.roots], tag: tag ? read(tag, span) : first.tag } : first;
  if (offset) return plusIndex(start, read(offset, span), reach.unit);
  // A unit with no variable was learnt in this pass, and need only be handed on.
  return plusBytes(start, reach.unit);
}

function readSlot(slot: Slot, span: Span): Part {
  if (slot.kind === 'fixed') return slot.part;
  return slot.kind === 'variable' ? read(slot.variable, span) : readPointer(slot, span);
}

function leavesAt(place: ObjectPlace & { kind: 'memory' }, type: Type, span: Span): readonly Leaf[] {
  const { lanes } = place;
  const leaves = leavesOf(type, span);
  if (!lanes) return leaves;
  const laneSize = SIZE_OF[storedType(leaves[0])];
  return leaves.map((leaf, at) => ({ ...leaf, offset: lanes[at] * laneSize }));
}

/** A vector, or a struct of like words that is aligned as one, is read in one access. */
function isWhole(type: Type, leaves: readonly Leaf[]): boolean {
  if (type.kind !== 'record') return type.kind === 'vector';
  const isAlike = leaves.every(
    (leaf) => leaf.type === leaves[0].type && SIZE_OF[storedType(leaf)] === 4 && !leaf.pointer,
  );
  return !type.isUnion && isAlike && leaves.length > 1 && type.alignment === 4 * leaves.length;
}

export function readPlace(context: Context, place: ObjectPlace, type: Type, span: Span): LoweredValue {
  if (place.kind === 'slots') return place.slots.map((slot) => readSlot(slot, span));
  const leaves = leavesAt(place, type, span);
  const manner = { ...place.manner, span: place.readAt ?? span };
  if (isWhole(type, leaves) && !place.lanes) return loadVector(context, place.pointer, leaves, manner, true);
  return load(context, place.pointer, leaves, manner);
}

export function variablesOf(slot: Slot): Variable[] {
  if (slot.kind === 'fixed') return [];
  return slot.kind === 'variable'
    ? [slot.variable]
    : [slot.tag, slot.offset].filter((variable) => variable !== undefined);
}

export function assignmentsTo(context: Context, slot: Slot, part: Part): Assignment[] {
  if (slot.kind === 'fixed') return [];
  if (slot.kind === 'variable') return [{ variable: slot.variable, value: asScalar(part) }];
  const pointer = asPointer(part);
  context.out.budget.spend(1, context.out.span);
  context.facts.widen(slot.reach, pointer, slot.elementSize);
  const assignments: Assignment[] = [];
  if (slot.offset) assignments.push({ variable: slot.offset, value: displacementOf(pointer, slot.reach.unit) });
  if (slot.tag) assignments.push({ variable: slot.tag, value: pointer.tag });
  return assignments;
}

/** As if all at once, so that `v = v.yx` swaps. */
function assignTogether(out: Emitter, assignments: readonly Assignment[]): void {
  const overwritten = new Set<Variable>();
  const safe = assignments.map(({ variable, value }) => {
    const late = allExpressions([value]).some((node) => node.kind === 'variable' && overwritten.has(node.variable));
    overwritten.add(variable);
    return { variable, value: late ? out.save(value) : value };
  });
  for (const { variable, value } of safe) out.emit({ kind: 'assign', variable, value });
}

export function writePlace(context: Context, place: ObjectPlace, type: Type, value: LoweredValue, span: Span): void {
  if (place.kind === 'memory')
    store(context, place.pointer, leavesAt(place, type, span), value, { ...place.manner, span });
  else
    assignTogether(
      context.out,
      place.slots.flatMap((slot, at) => assignmentsTo(context, slot, value[at])),
    );
}
