import { expect, test } from 'vitest';
import { BARRIER, drawBody, SUM, valuesOf } from '../testing/pictures';
import { withSnapshots } from './snapshots';

const bytesOf = (Type, values) => new Uint8Array(Type.from(values).buffer);
const snapshot = (tile, out) => [bytesOf(Int32Array, tile), bytesOf(Int32Array, [out])];
const sum = drawBody(SUM, { size: 2 });

test('a difference is named, and leaves the picture the simulator’s', () => {
  expect(withSnapshots(sum, [snapshot([3, 1], 0), snapshot([5, 1], 0), snapshot([5, 1], 5)])).toEqual({
    picture: sum,
    difference: 'At “stride 1”, `tile[0]` is 5 on the GPU and 4 in the simulator.',
  });
});

test('rows past the limit of snapshots keep the simulator’s values', () => {
  const long = drawBody(`for (int i = 0; i < 600; i++) { tile[id] = i; ${BARRIER} }`, { size: 2 });
  const taken = Array.from({ length: long.watch.most }, (_, i) => [bytesOf(Int32Array, [i, i])]);
  expect([taken.length, withSnapshots(long, taken).difference]).toEqual([512, undefined]);
});

test('a GPU that passed fewer barriers differs', () => {
  expect(withSnapshots(sum, [snapshot([3, 1], 0)]).difference).toMatch(/fewer barriers/);
});

test('rounding is allowed and drawn, and cells that were never written are not compared', () => {
  const thirds = drawBody('__local float part[2]; if (id == 0) part[0] = 1.0f / in[0];', { size: 2 });
  const { picture, difference } = withSnapshots(thirds, [[bytesOf(Float32Array, [0.3333333, 77])]]);
  expect([difference, picture.valuesFrom, valuesOf(picture, 'load')]).toEqual([undefined, 'gpu', '0.3333333 ?']);
  expect(withSnapshots(thirds, [[bytesOf(Float32Array, [0.34, 0])]]).difference).toMatch(/0\.34 on the GPU/);
});
