import { expect, test } from 'vitest';
import { forEachShare } from './shapes';

function inkOf(isBusy) {
  let ink = 0;
  forEachShare(
    { from: 0, to: 1024, x: 0, pitch: 0.5 },
    (column) => (isBusy(column) ? 'busy' : ''),
    (_name, _column, _left, width) => {
      ink += width;
    },
  );
  return ink;
}

test('cells narrower than a pixel ink their true share of the strip, and a lone one still shows', () => {
  expect([1, 2, 4, 8].map((stride) => inkOf((column) => column % stride === stride - 1))).toEqual([512, 256, 128, 64]);
  expect(inkOf((column) => column === 777)).toBe(1);
});
