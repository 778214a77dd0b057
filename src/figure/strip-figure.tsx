import type { JSX } from 'preact';
import { elementName, hasValue } from '../picture/cells';
import { MARK, type Picture, type Strip } from '../picture/picture';
import { hasWarps } from './annotations';
import { type Box, centreOf, type FigureLayout } from './layout';
import { shortNumber } from './numbers';
import { cellPaths, lookOf, type Paths } from './shapes';

interface StripProps {
  readonly picture: Picture;
  readonly layout: FigureLayout;
  readonly box: Box;
  /** The id of the pattern for padding. */
  readonly hatch: string;
}

export function PathSet({ paths }: { paths: Paths }): JSX.Element {
  return (
    <>
      {[...paths].map(([name, outline]) => (
        <path key={name} class={name} d={outline} />
      ))}
    </>
  );
}

export function StripFigure({ picture, layout, box, hatch }: StripProps): JSX.Element {
  const band = picture.bands[box.strip.band];
  const paths = cellPaths(box);
  const padding = paths.get('cell padding');
  return (
    <g class={box.lettering ? 'strip' : 'strip heat-strip'} data-strip={band.name + band.field} data-owner={band.owner}>
      <PathSet paths={paths} />
      {padding && <path class="hatched" d={padding} fill={`url(#${hatch})`} />}
      {box.lettering ? (
        <Numbers picture={picture} box={box} />
      ) : (
        <Callout picture={picture} layout={layout} box={box} />
      )}
      {hasWarps(picture, box.strip) && <Warps picture={picture} box={box} />}
      {box.lettering && <Queues picture={picture} box={box} />}
      {box.ruler && <Ruler picture={picture} layout={layout} box={box} />}
      {box.caption && (
        <text class="code" x={box.x + box.to * box.pitch + 5} y={box.y + box.height / 2} dy="0.35em">
          {box.caption}
        </text>
      )}
    </g>
  );
}

export function cellText(
  picture: Picture,
  { band, values, states, marks }: Strip,
  column: number,
  most: number,
): string {
  if (hasValue(states[column], marks[column])) return shortNumber(values[column], picture.bands[band].type, most);
  if (states[column] === 'absent') return most >= 4 ? 'idle' : '–';
  if (states[column] === 'outside') return '×';
  return states[column] === 'unwritten' ? '' : '?';
}

function Numbers({ picture, box }: Pick<StripProps, 'picture' | 'box'>): JSX.Element {
  const { strip, lettering: { size, most, least } = { size: 0, most: 0, least: 0 } } = box;
  const band = picture.bands[strip.band];
  const columns = Array.from({ length: box.to - box.from }, (_, i) => box.from + i);
  return (
    <g class="numbers" font-size={size}>
      {columns.map((column) => {
        const text = cellText(picture, strip, column, most);
        const state = strip.states[column];
        const smaller = Math.max(least, state === 'absent' ? Math.min(size, 11) : (size * most) / text.length);
        return (
          <text
            key={column}
            class={lookOf(strip, column)}
            x={centreOf(box, column)}
            y={box.y + box.height / 2}
            dy="0.36em"
            font-size={smaller < size ? smaller : undefined}
            data-cell={state === 'absent' ? undefined : elementName(band, strip.elements[column])}
            data-state={state}
            data-marks={marksText(strip.marks[column])}
          >
            {text}
          </text>
        );
      })}
    </g>
  );
}

function marksText(marks: number): string | undefined {
  if (marks === 0) return undefined;
  return Object.entries(MARK)
    .flatMap(([name, mark]) => (marks & mark ? [name] : []))
    .join(' ');
}

function Warps({ picture: { warpSize = 1, terms }, box }: Pick<StripProps, 'picture' | 'box'>): JSX.Element {
  const warps = [...Array(Math.ceil(box.to / warpSize)).keys()].slice(Math.floor(box.from / warpSize));
  const startOf = (warp: number): number => box.x + Math.max(box.from, warp * warpSize) * box.pitch;
  const isRoomy = warpSize * box.pitch > (terms.subGroup.length + 3) * 6.4;
  const top = box.namesWarps && isRoomy ? box.top + 2 : box.y - 4;
  return (
    <g class="warps">
      <path
        d={warps
          .slice(1)
          .map((warp) => `M${startOf(warp)} ${top}V${box.y + box.height + 4}`)
          .join('')}
      />
      {box.namesWarps &&
        warps.map((warp, index) => (
          <text key={warp} x={startOf(warp) + 4} y={box.top + 12}>
            {isRoomy ? `${terms.subGroup} ${warp}` : index === 0 && `${terms.subGroup}s of ${warpSize}`}
          </text>
        ))}
    </g>
  );
}

/** Under each bin, how many work-items queued for it. */
function Queues({ picture, box }: Pick<StripProps, 'picture' | 'box'>): JSX.Element {
  const { writes, firstCell } = box.strip;
  const queues = [...writes.subarray(box.from, box.to)].flatMap((index, at) => {
    const write = picture.writes[index];
    const isQueue = write?.cell === firstCell + box.from + at && write.atomic && write.writers > 1;
    return isQueue && box.y + box.height >= box.bottom - 1 ? [{ column: box.from + at, length: write.writers }] : [];
  });
  return (
    <>
      {queues.map(({ column, length }) => (
        <text key={column} class="queue" x={centreOf(box, column) + 3} y={box.bottom + 12}>
          ×{length}
        </text>
      ))}
    </>
  );
}

const MOST_CALLED_OUT = 8;

/** The last strides of a heat strip are a few pixels wide, so their values are spelled out over the idle cells. */
function Callout({ picture, layout, box }: Omit<StripProps, 'hatch'>): JSX.Element | null {
  const { strip } = box;
  const busy: number[] = [];
  for (let column = box.from; column < box.to; column++)
    if (strip.states[column] === 'active' || strip.states[column] === 'kept') busy.push(column);
  const textOf = (column: number): string => cellText(picture, strip, column, 7);
  const isAlike = (column: number): boolean =>
    Object.is(strip.values[column], strip.values[busy[0]]) && strip.marks[column] === strip.marks[busy[0]];
  const isOneValue = busy.length > MOST_CALLED_OUT && busy.every(isAlike);
  if (busy.length === 0 || (busy.length > MOST_CALLED_OUT && !isOneValue)) return null;
  if (isOneValue) {
    const end = box.x + ((busy.at(-1) ?? 0) + 1) * box.pitch;
    const isInside = end + 90 > layout.right;
    return (
      <g class="callouts">
        <text
          class={isInside ? 'flipped' : undefined}
          x={end + (isInside ? -8 : 6)}
          y={box.y + box.height / 2}
          dy="0.36em"
        >
          {textOf(busy[0])} in each
        </text>
      </g>
    );
  }
  const after = (column: number): number => box.x + (column + 1) * box.pitch + 6;
  const isClustered = busy.at(-1) === busy[0] + busy.length - 1;
  if (!isClustered && box.bottom - box.top > box.height + 1) return null;
  const groups = isClustered ? [busy] : busy.map((column) => [column]);
  return (
    <g class="callouts">
      {groups.map((columns, index) => {
        const text = columns.map(textOf).join(', ');
        const x = after(columns[columns.length - 1]);
        const limit = index + 1 < groups.length ? after(groups[index + 1][0] - 1) : layout.right;
        const isFlipped = x + text.length * 7 > limit;
        if (isFlipped && (groups.length > 1 || after(columns[0] - 1) - 12 - text.length * 7 < layout.left)) return null;
        return (
          <text
            key={x}
            class={isFlipped ? 'flipped' : undefined}
            x={isFlipped ? after(columns[0] - 1) - 12 : x}
            y={box.y + box.height / 2}
            dy="0.36em"
          >
            {text}
          </text>
        );
      })}
    </g>
  );
}

function Ruler({ picture, layout, box }: Omit<StripProps, 'hatch'>): JSX.Element {
  const { strip, ruler, pitch } = box;
  const numberOf = (column: number): number => (ruler === 'below' ? column : strip.elements[column]);
  const digits = String(numberOf(strip.elements.length - 1)).length;
  const room = digits * 6.4 + (box.lettering ? 3 : 18);
  const least = 2 ** Math.max(0, Math.ceil(Math.log2(room / pitch)));
  const { tileWidth } = picture.bands[strip.band];
  const isGapped = numberOf(strip.elements.length - 1) - numberOf(0) >= strip.elements.length;
  const every =
    least > 1 && !isGapped && tileWidth && ruler !== 'below' ? Math.ceil(least / tileWidth) * tileWidth : least;
  const y = ruler === 'below' ? box.y + box.height + 13 : box.y - 6;
  const isCentred = box.lettering !== undefined;
  const columns: number[] = [];
  for (let column = Math.ceil(box.from / every) * every; column < box.to; column += every) columns.push(column);
  return (
    <g class={isCentred ? 'ruler centred' : 'ruler'}>
      {ruler === 'below' && (
        <text
          class={layout.isNarrow ? 'flipped' : 'after'}
          x={layout.isNarrow ? layout.left - 2 : box.x + box.to * pitch + 5}
          y={y}
        >
          {picture.terms.workItem}
        </text>
      )}
      {columns.map((column) => (
        <text key={column} x={isCentred ? centreOf(box, column) : box.x + (column + 0.06) * pitch} y={y}>
          {numberOf(column)}
        </text>
      ))}
    </g>
  );
}
