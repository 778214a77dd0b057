import type { JSX } from 'preact';
import { bar, cellOutline, forEachShare, type Paths } from '../../figure/shapes';
import { PathSet } from '../../figure/strip-figure';
import type { InputBuffer } from '../../picture/picture';
import { count } from '../../picture/words';

/** Where an input is drawn: as one line of cells, or as a matrix. */
export interface InputGrid {
  readonly input: InputBuffer;
  readonly x: number;
  readonly y: number;
  readonly columns: number;
  /** Those that are drawn. */
  readonly rows: number;
  readonly pitch: number;
  readonly line: number;
}

const MOST_ROWS = 40;
const MATRIX_HEIGHT = 170;

export function gridOf(
  input: InputBuffer,
  width: number | undefined,
  y: number,
  [left, room]: readonly number[],
): InputGrid {
  const columns = width ?? input.length;
  const rows = Math.min(MOST_ROWS, input.length / columns);
  const pitch = Math.min(48, room / columns);
  return {
    input,
    x: left + (room - columns * pitch) / 2,
    y,
    columns,
    rows,
    pitch,
    line: Math.min(30, MATRIX_HEIGHT / rows),
  };
}

/** `chosen` has a bit for each share whose cells stand out. */
export function InputFigure({ grid, chosen, left }: { grid: InputGrid; chosen: number; left: number }): JSX.Element {
  const { input, x, y, columns, rows, pitch, line } = grid;
  const { name, length, readers, values } = input;
  const height = line - Math.min(3, line * 0.2);
  const lookAt = (cell: number): string => (readers[cell] & chosen ? 'chosen' : readers[cell] ? 'active' : 'idle');
  const paths: Paths = new Map(['cell idle', 'cell active', 'cell chosen'].map((look) => [look, '']));
  for (let row = 0; row < rows; row++)
    forEachShare(
      { from: 0, to: columns, x, pitch },
      (column) => `cell ${lookAt(row * columns + column)}`,
      (look, column, from, width) => {
        const top = y + row * line;
        const outline = pitch < 5 ? bar(from, top, width, height) : cellOutline({ x, y: top, pitch, height }, column);
        paths.set(look, paths.get(look) + outline);
      },
    );
  const size = Math.min(
    13,
    line * 0.6,
    (pitch - 4) / (0.62 * Math.max(1, ...(values ?? []).map((text) => text.length))),
  );
  const allRows = length / columns;
  const shape =
    allRows > 1
      ? `, ${count(allRows, 'row')} of ${columns}${allRows > rows ? `; the first ${rows} are drawn` : ''}`
      : '';
  return (
    <g data-input={name} data-rows={rows}>
      <text x={left} y={y - 9}>
        <tspan class="name small">{name}</tspan>
        <tspan class="detail" dx="8">
          {count(length, 'input')}
          {shape}
        </tspan>
      </text>
      <PathSet paths={paths} />
      <g class="numbers" font-size={size}>
        {size >= 8 &&
          values?.slice(0, rows * columns).map((text, cell) => (
            <text
              key={cell}
              class={lookAt(cell)}
              x={x + ((cell % columns) + 0.5) * pitch}
              y={y + Math.floor(cell / columns) * line + height / 2}
              dy="0.36em"
            >
              {text}
            </text>
          ))}
      </g>
    </g>
  );
}
