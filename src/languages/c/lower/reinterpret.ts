import { type ScalarType, SIZE_OF } from '../../../base/scalar';
import type { Expression } from '../../../ir/ir';
import { binary, binaryWith, bitcast, constant, convert } from './build';
import type { Emitter } from './emitter';
import { UNSIGNED_OF_SIZE } from './layout';

/** `as_type`: the same bytes, little-endian, as `width` lanes of `to`. A 3-vector's fourth lane reads as zero. */
export function reinterpret(out: Emitter, lanes: readonly Expression[], to: ScalarType, width: number): Expression[] {
  const [{ type: from, span }] = lanes;
  const [fromSize, toSize] = [SIZE_OF[from], SIZE_OF[to]];
  const padded = lanes.length === 3 ? [...lanes, constant(from, 0, span)] : lanes;
  if (fromSize === toSize) return padded.slice(0, width).map((lane) => bitcast(lane, to));
  const wide = Math.max(fromSize, toSize) === 8 ? 'ulong' : 'uint';
  const bits = padded.map((lane) => convert(bitcast(lane, UNSIGNED_OF_SIZE[fromSize]), wide));
  const fromBits = (value: Expression): Expression => bitcast(convert(value, UNSIGNED_OF_SIZE[toSize]), to);
  if (fromSize > toSize) {
    const split = (whole: Expression): Expression[] =>
      Array.from({ length: fromSize / toSize }, (_, at) => fromBits(binaryWith('>>', whole, at * toSize * 8)));
    return bits.flatMap((whole) => split(out.share(whole, 'bits'))).slice(0, width);
  }
  const each = toSize / fromSize;
  return Array.from({ length: width }, (_, lane) => {
    const pieces = bits
      .slice(lane * each, (lane + 1) * each)
      .map((piece, at) => binaryWith('<<', piece, at * fromSize * 8));
    return fromBits(pieces.reduce((low, high) => binary('|', low, high)));
  });
}
