import { drawnInputs } from '../../figure/annotations';
import { stripIndexOf } from '../../picture/cells';
import type { Picture } from '../../picture/picture';

const MOVES: ReadonlyMap<string, readonly [across: number, down: number]> = new Map([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]],
  ['Home', [Number.NEGATIVE_INFINITY, 0]],
  ['End', [Number.POSITIVE_INFINITY, 0]],
]);

/** Where a key takes the keyboard's cursor, no further than `lastRow`; undefined if the key is not for moving it. */
export function movedCursor(picture: Picture, cell: number, key: string, lastRow: number): number | undefined {
  const move = MOVES.get(key);
  if (!move) return undefined;
  const order = picture.rows.slice(0, lastRow + 1).flatMap((row) => [...drawnInputs(row), ...row.outputs]);
  const at = stripIndexOf(picture.strips, cell);
  const { firstCell, elements } = picture.strips[order[order.indexOf(at) + move[1]] ?? at];
  const column = cell - picture.strips[at].firstCell + move[0];
  return firstCell + Math.max(0, Math.min(elements.length - 1, column));
}
