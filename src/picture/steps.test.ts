import { expect, test } from 'vitest';
import { BARRIER, drawBody, LOAD, SUM } from '../testing/pictures';
import { stepAt } from './step-at';

test('a step has its lines, its hints and one sentence', () => {
  expect(drawBody(SUM, { size: 12 }).steps.barrier[3]).toMatchObject({
    label: 'stride 1',
    sentence: 'Work-item 0 adds `tile[1]` to `tile[0]`: 9 + 17 = 26. The other 11 wait.',
    lines: [4, 5, 6],
    hints: [
      { line: 4, text: '1 of 12' },
      { line: 3, text: 's = 1' },
    ],
  });
});

test.each([
  [LOAD, 'Work-item 0 copies `in[0]` to `tile[0]`: 3. The other 7 do likewise.'],
  [
    'if (id < 3) out[at] = in[at] * 2;',
    'Work-item 0 works out `out[0]` from `in[0]`: 3 × 2 = 6. Another 2 do likewise; 5 are idle.',
  ],
  [
    `${LOAD} if (id < 1) tile[0] = max(tile[0], tile[2]); ${BARRIER}`,
    'Work-item 0 keeps the larger of `tile[0]` and `tile[2]`: max(3, 4) = 4. The other 7 wait.',
  ],
  [
    'tile[id] = at < 6 ? in[at] : 0;',
    'Work-item 0 copies `in[0]` to `tile[0]`: 3. The other 7 do likewise. 2 cells are padded with 0.',
  ],
  ['out[0] = n;', '8 work-items all write the same value to `out[0]`: 8.'],
  ['in[0] += id;', '8 work-items all write `in[0]`, and only one value stays: here work-item 7’s 10.'],
  ['atomic_add(in, 1);', '8 work-items update `in[0]` atomically, one after another, and leave 11 in it.'],
])('%s', (body, sentence) => {
  expect(drawBody(body).steps.barrier.at(-1).sentence).toBe(sentence);
});

test('by statement, a row is written only once its store has run', () => {
  const steps = drawBody(SUM, { size: 2 }).steps.statement.filter(({ row }) => row === 1);
  expect(steps.map(({ sentence, written }) => [sentence, written])).toEqual([
    [expect.stringContaining('Each gets 1.'), false],
    ['`s > 0` holds for all 2 work-items.', false],
    ['`id < s` holds for work-item 0, and not for the other 1.', false],
    ['Work-item 0 runs `tile[id] += tile[id + s]`. It gets 3 + 1 = 4.', true],
    ['All 2 work-items wait at the barrier, until everyone is there.', true],
  ]);
});

test('a moment leads to the same row at either granularity', () => {
  const picture = drawBody(SUM);
  picture.steps.statement.forEach(({ moment, row }, index) => {
    expect([stepAt(picture, 'statement', moment), stepAt(picture, 'barrier', moment)]).toEqual([index, row]);
  });
});
