/** Finds the object that an expression names. */

import { isBigInt } from '../../../base/scalar';
import { homeOf, wholeOf } from '../check/objects';
import type * as tree from '../tree';
import { alignmentOf, sizeOf, type Type, typeName } from '../types';
import { constant, convert, pick } from './build';
import type { Context } from './context';
import { initialiseMemory, placeOfVariable, privateMemory, stringMemory } from './declarations';
import { lowerPointer, lowerScalar, lowerValue } from './expressions';
import { fitsVariables, leavesOf } from './layout';
import { lowWordOf } from './low-word';
import { fixedPlace, type ObjectPlace, readPlace, type Slot, writePlace } from './place';
import { alignmentAt, type Pointer, plusBytes, plusIndex } from './pointer';
import { asPointer, asScalar, discardValue, followedBy, type LoweredValue } from './value';

export function targetSize(type: Type): number {
  return sizeOf(type.kind === 'pointer' ? type.target : type);
}

/** `pointer + index`, in elements of `stride` bytes. */
export function lowerOffset(
  context: Context,
  base: tree.CExpression,
  index: tree.CExpression,
  stride: number,
): Pointer {
  const start = lowerPointer(context, base);
  const [[pointer], count] = followedBy(context.out, [start], () => lowerScalar(context, index));
  const isWideSum = context.dialect.isWide && isBigInt(count.type) && count.kind === 'binary';
  return plusIndex(asPointer(pointer), isWideSum ? convert(lowWordOf(count), 'int') : count, stride);
}

function inMemory(pointer: Pointer): ObjectPlace {
  return { kind: 'memory', pointer };
}

/** A value that is no object, such as a call's result, gets a place that can only be read. */
export function placeOf(context: Context, node: tree.CExpression): ObjectPlace {
  const place = locate(context, node);
  if (place.kind !== 'memory') return place;
  return { ...place, manner: { ...place.manner, volatile: homeOf(node)?.isVolatile, inRow: isInRow(node) } };
}

/** What a pointer points at must be aligned. An array's own elements are, unless a struct packs them on purpose. */
function pointedAt(context: Context, node: tree.CExpressionOf<'index' | 'dereference'>, pointer: Pointer): ObjectPlace {
  if (node.pointer.kind === 'decay') return inMemory(pointer);
  const alignment = alignmentAt(pointer, alignmentOf(node.type), typeName(context.dialect, node.type));
  return { kind: 'memory', pointer, manner: { alignment } };
}

/** A pointer to an array's first element. One into a struct must stay in that member. */
export function decayOf(context: Context, array: tree.CExpression): Pointer {
  const pointer = addressOf(context, array);
  const { type, span } = array;
  if (array.kind !== 'member' || type.kind !== 'array' || isOpenEnded(array)) return pointer;
  const { terms, offset, members = [] } = pointer;
  const member = { span, terms: terms.length, offset, length: type.length, elementSize: sizeOf(type.element) };
  return { ...pointer, members: [...members, member] };
}

/** A last member of one element is C's old way to say "as many as follow". */
function isOpenEnded({ record, field, type }: tree.CExpressionOf<'member'>): boolean {
  return (
    type.kind === 'array' && type.length === 1 && record.type.kind === 'record' && record.type.fields.at(-1) === field
  );
}

function isInRow(node: tree.CExpression): boolean {
  const whole = wholeOf(node);
  return whole.kind === 'index' && whole.pointer.kind === 'decay' && whole.pointer.operand.kind === 'index';
}

function locate(context: Context, node: tree.CExpression): ObjectPlace {
  switch (node.kind) {
    case 'variable':
      return placeOfVariable(context, node.variable);
    case 'string':
      return inMemory(stringMemory(context, node));
    case 'index':
      return pointedAt(context, node, lowerOffset(context, node.pointer, node.index, sizeOf(node.type)));
    case 'dereference':
      return pointedAt(context, node, lowerPointer(context, node.pointer));
    case 'member':
      return placeOfMember(context, node);
    case 'swizzle':
      return placeOfSwizzle(context, node);
    case 'lane':
      return placeOfLane(context, node);
    case 'compoundLiteral': {
      const pointer = privateMemory(context, node, 'literal', node.type, node.span);
      initialiseMemory(context, pointer, node.type, node.initializer, node.span);
      return inMemory(pointer);
    }
    default: {
      const value = lowerValue(context, node);
      return fitsVariables(node.type) ? fixedPlace(value) : inMemory(copyToMemory(context, node, value));
    }
  }
}

function copyToMemory(context: Context, node: tree.CExpression, value: LoweredValue): Pointer {
  const pointer = privateMemory(context, node, 'value', node.type, node.span);
  writePlace(context, inMemory(pointer), node.type, value, node.span);
  return pointer;
}

export function addressOf(context: Context, node: tree.CExpression): Pointer {
  const place = placeOf(context, node);
  if (place.kind === 'memory' && !place.lanes) return place.pointer;
  return copyToMemory(context, node, readPlace(context, place, node.type, node.span));
}

/** The parts of a value that are left behind must still do their reads. */
function keepSlots(context: Context, all: readonly Slot[], kept: readonly Slot[]): ObjectPlace {
  const dropped = all.flatMap((slot) => (slot.kind === 'fixed' && !kept.includes(slot) ? [slot.part] : []));
  discardValue(context.out, dropped);
  return { kind: 'slots', slots: kept };
}

function placeOfMember(context: Context, { record, field, span }: tree.CExpressionOf<'member'>): ObjectPlace {
  const whole = placeOf(context, record);
  if (whole.kind === 'memory') return { ...whole, pointer: plusBytes(whole.pointer, field.offset) };
  const end = field.offset + sizeOf(field.type);
  const leaves = leavesOf(record.type, span);
  const slots = whole.slots.filter((_, at) => leaves[at].offset >= field.offset && leaves[at].offset < end);
  return keepSlots(context, whole.slots, slots);
}

function placeOfSwizzle(context: Context, { vector, lanes, type, span }: tree.CExpressionOf<'swizzle'>): ObjectPlace {
  const whole = placeOf(context, vector);
  const [lane] = leavesOf(type, span);
  if (whole.kind === 'slots') {
    const fourthOfThree: Slot = { kind: 'fixed', part: constant(lane.type, 0, span) };
    return keepSlots(
      context,
      whole.slots,
      lanes.map((at) => whole.slots[at] ?? fourthOfThree),
    );
  }
  const absolute = lanes.map((at) => whole.lanes?.[at] ?? at);
  if (absolute.length > 1) return { ...whole, lanes: absolute };
  return { ...whole, lanes: undefined, pointer: plusBytes(whole.pointer, absolute[0] * sizeOf(type)) };
}

function placeOfLane(context: Context, { vector, index, type, span }: tree.CExpressionOf<'lane'>): ObjectPlace {
  const { out } = context;
  const position = [convert(lowerScalar(context, index), 'int')];
  const [[kept], whole] = followedBy(out, position, () => placeOf(context, vector));
  const lane = asScalar(kept);
  if (whole.kind === 'slots') {
    const options = readPlace(context, whole, vector.type, span).map((part) => out.loadNow(asScalar(part)));
    return fixedPlace([pick(out.share(lane, 'lane'), options)]);
  }
  const swizzled = whole.lanes?.map((at) => constant('int', at, span));
  return inMemory(plusIndex(whole.pointer, swizzled ? pick(out.share(lane, 'lane'), swizzled) : lane, sizeOf(type)));
}
