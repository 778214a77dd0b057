/** CUDA's vectors are plain structs: they have no operators and no swizzles, and one of three lanes is not padded. */
import type { NarrowFloat } from '../../base/narrow-float';
import { NUMBER_TYPES, type NumberType } from '../../base/scalar';
import { numberType, type RecordType, scalarType, sizeOf, type Type } from '../c/types';

export const LANE_NAMES = ['x', 'y', 'z', 'w'];
const WIDEST_ALIGNMENT = 16;

export function vectorOf(name: string, lane: Type, width: number): RecordType {
  const size = sizeOf(lane);
  return {
    kind: 'record',
    isUnion: false,
    name,
    complete: true,
    fields: LANE_NAMES.slice(0, width).map((field, at) => ({ name: field, type: lane, offset: at * size })),
    size: size * width,
    alignment: width === 3 ? size : Math.min(size * width, WIDEST_ALIGNMENT),
  };
}

const STEMS: readonly (readonly [string, NumberType])[] = [
  ...NUMBER_TYPES.map((scalar) => [scalar, scalar] as const),
  ['longlong', 'long'],
  ['ulonglong', 'ulong'],
];

export const VECTOR_TYPES: readonly { readonly type: RecordType; readonly scalar: NumberType }[] = STEMS.flatMap(
  ([stem, scalar]) =>
    [1, 2, 3, 4].map((width) => ({ type: vectorOf(stem + width, scalarType(scalar), width), scalar })),
);

function narrowType(
  narrow: NarrowFloat,
  ...names: string[]
): { narrow: NarrowFloat; names: string[]; pair: RecordType } {
  return { narrow, names, pair: vectorOf(`${names[0]}2`, numberType('float', 1, narrow), 2) };
}

/** Each name is also that of a pair, with a 2 after it. */
export const NARROW_TYPES = [
  narrowType('half', 'half', '__half', '__nv_half', '_Float16'),
  narrowType('bfloat16', 'nv_bfloat16', '__nv_bfloat16', '__hip_bfloat16', 'hip_bfloat16'),
];
