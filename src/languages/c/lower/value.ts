import type { Span } from '../../../base/diagnostic';
import type { Expression } from '../../../ir/ir';
import { constant } from './build';
import type { Emitter } from './emitter';
import type { Leaf } from './layout';
import { NULL_ROOT, type Pointer, pointerTo } from './pointer';

export type Part = Expression | Pointer;

/** One part for each leaf of its type. It is not evaluated until a statement that uses it runs. */
export type LoweredValue = readonly Part[];

export function asScalar(part: Part): Expression {
  if (part.kind === 'pointer') throw new Error('Expected a scalar, and found a pointer');
  return part;
}

export function asPointer(part: Part): Pointer {
  if (part.kind !== 'pointer') throw new Error('Expected a pointer, and found a scalar');
  return part;
}

export function zeroFor(leaf: Leaf, span: Span): Part {
  return leaf.pointer ? pointerTo(NULL_ROOT, span) : constant(leaf.type, 0, span);
}

export function mapPointer(pointer: Pointer, rewrite: (scalar: Expression) => Expression): Pointer {
  const tag = rewrite(pointer.tag);
  return { ...pointer, tag, terms: pointer.terms.map(({ index, stride }) => ({ index: rewrite(index), stride })) };
}

/** Rewrites every scalar, those inside pointers too. */
export function mapValue(value: LoweredValue, rewrite: (scalar: Expression) => Expression): Part[] {
  return value.map((part) => (part.kind === 'pointer' ? mapPointer(part, rewrite) : rewrite(part)));
}

export function sharePointer(out: Emitter, pointer: Pointer): Pointer {
  return mapPointer(pointer, (scalar) => out.shareIndex(scalar));
}

export function discardValue(out: Emitter, value: LoweredValue): void {
  for (const part of value) {
    if (part.kind !== 'pointer') out.discard(part);
    else for (const scalar of [part.tag, ...part.terms.map((term) => term.index)]) out.discard(scalar);
  }
}

/** The value as it was at `time`: what later statements change is saved now, so those must not be appended yet. */
export function valueAsAt(out: Emitter, time: number, value: LoweredValue): LoweredValue {
  return mapValue(value, (scalar) => (out.changedSince(time, scalar) ? out.save(scalar) : scalar));
}

/** Lowers something that comes after `value` in the order of evaluation, and keeps its effects from changing `value`. */
export function followedBy<Result>(out: Emitter, value: LoweredValue, lower: () => Result): [LoweredValue, Result] {
  const { time } = out;
  const [effects, result] = out.capture(lower);
  const kept = valueAsAt(out, time, value);
  out.append(effects);
  return [kept, result];
}

/** The value of each that is a constant. */
export function constantsAmong(values: readonly LoweredValue[]): (number | undefined)[] {
  return values.map(([part]) => (part?.kind === 'constant' ? Number(part.value) : undefined));
}
