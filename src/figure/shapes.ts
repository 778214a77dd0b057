/** Outlines of cells and arrows, gathered into one path for each look, so that a thousand cells stay cheap. */
import { stripIndexOf } from '../picture/cells';
import { type CellState, MARK, type Picture, type Strip, type Write } from '../picture/picture';
import { type Box, centreOf, type FigureLayout } from './layout';

export type Look = CellState | 'unknown' | 'lost';

/** Path data by class. */
export type Paths = Map<string, string>;

const HEAT_LEVELS = 5;
/** Closer arrows than this would merge into a wash. */
const ARROW_SPACING = 7;

export function lookOf({ states, marks }: Strip, column: number): Look {
  const state = states[column];
  if (state === 'outside' || state === 'idle') return state;
  if (marks[column] & MARK.unknown) return 'unknown';
  return marks[column] & MARK.lost ? 'lost' : state;
}

function add(paths: Paths, name: string, outline: string): void {
  paths.set(name, (paths.get(name) ?? '') + outline);
}

function tenths(length: number): number {
  return Math.round(length * 10) / 10;
}

function rectangle(x: number, y: number, width: number, height: number, radius: number): string {
  const [w, h, r] = [width - 2 * radius, height - 2 * radius, radius].map(tenths);
  if (radius === 0) return `M${tenths(x)} ${tenths(y)}h${w}v${h}h${-w}z`;
  const corner = (dx: number, dy: number): string => `a${r} ${r} 0 0 1 ${dx * r} ${dy * r}`;
  return `M${tenths(x + r)} ${tenths(y)}h${w}${corner(1, 1)}v${h}${corner(-1, 1)}h${-w}${corner(-1, -1)}v${-h}${corner(1, -1)}z`;
}

type BoxFrame = Pick<Box, 'x' | 'y' | 'pitch' | 'height'>;

function marginOf({ pitch }: BoxFrame): number {
  return pitch < 5 ? 0 : Math.max(0.5, pitch * 0.05);
}

export function cellOutline(box: BoxFrame, column: number, count = 1): string {
  const margin = marginOf(box);
  const width = Math.max(1.5, count * box.pitch - 2 * margin);
  return rectangle(
    box.x + column * box.pitch + margin,
    box.y,
    width,
    box.height,
    box.pitch < 11 ? 0 : Math.min(6, width / 6, box.height / 5),
  );
}

export function raceFlag(box: BoxFrame, column: number): string {
  const size = tenths(Math.min(11, box.pitch * 0.3, box.height * 0.4));
  return `M${tenths(box.x + (column + 1) * box.pitch - marginOf(box))} ${tenths(box.y)}v${size}l${-size} ${-size}z`;
}

export function cellPaths(box: Box): Paths {
  if (!box.lettering) return heatPaths(box);
  const paths: Paths = new Map();
  const flags: Paths = new Map();
  for (let column = box.from; column < box.to; column++) {
    const marks = box.strip.marks[column];
    add(paths, `cell ${lookOf(box.strip, column)}`, cellOutline(box, column));
    if (marks & MARK.neverRead) add(flags, 'ring', cellOutline(box, column));
    if (marks & MARK.raced) add(flags, 'raced flag', raceFlag(box, column));
  }
  return new Map([...paths, ...flags]);
}

/** Calls `draw` for each run of columns that have one name. */
export function forEachRun(
  { from, to }: Pick<Box, 'from' | 'to'>,
  nameOf: (column: number) => string,
  draw: (name: string, column: number, count: number) => void,
): void {
  let [start, name] = [from, ''];
  for (let column = from; column <= to; column++) {
    const next = column < to ? nameOf(column) : '';
    if (next === name) continue;
    if (name) draw(name, start, column - start);
    [start, name] = [column, next];
  }
}

const NARROWEST_BUNDLE = 5;

/**
 * Columns too narrow to see are drawn in bundles. Each name gets its share of a bundle's width, so one busy cell in
 * four inks a quarter of the strip, and a lone one still gets a hairline. `column` is the first with that name.
 */
export function forEachShare(
  { from, to, x, pitch }: Pick<Box, 'from' | 'to' | 'x' | 'pitch'>,
  nameOf: (column: number) => string,
  draw: (name: string, column: number, left: number, width: number) => void,
): void {
  const size = 2 ** Math.max(0, Math.ceil(Math.log2(NARROWEST_BUNDLE / pitch)));
  for (let start = from - (from % size); start < to; start += size) {
    const shares = new Map<string, { column: number; count: number }>();
    for (let column = Math.max(from, start); column < Math.min(to, start + size); column++) {
      const name = nameOf(column);
      const { column: first = column, count = 0 } = shares.get(name) ?? {};
      shares.set(name, { column: first, count: count + 1 });
    }
    let left = x + Math.max(from, start) * pitch;
    for (const [name, { column, count }] of shares) {
      if (name) draw(name, column, left, Math.max(1, count * pitch));
      left += count * pitch;
    }
  }
}

export function bar(left: number, top: number, width: number, height: number): string {
  const [from, to] = [tenths(left), tenths(left + width)];
  return `M${from} ${tenths(top)}H${to}v${tenths(height)}H${from}z`;
}

/** Busy cells stand full height, darker for the strip's larger values. Idle ones lie low. */
function heatPaths(box: Box): Paths {
  const { strip, y, height } = box;
  const isHot = (column: number): boolean => ['active', 'kept', 'input'].includes(strip.states[column]);
  const numbers = strip.values.map(Number).filter((number, column) => isHot(column) && Number.isFinite(number));
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  // Later paths lie on top. Heat is translucent, and arrows that pass behind it must not darken it.
  const paths: Paths = new Map(['cell idle', 'cell absent', 'cell spare', 'cell'].map((name) => [name, '']));
  forEachShare(
    box,
    (column) => lookOf(strip, column),
    (look, column, left, width) => {
      const frame = ['idle', 'absent', 'spare'].includes(look)
        ? { ...box, y: y + height * 0.3, height: height * 0.4 }
        : box;
      const outline =
        box.pitch < NARROWEST_BUNDLE ? bar(left, frame.y, width, frame.height) : cellOutline(frame, column);
      if (look !== strip.states[column] || !isHot(column)) return add(paths, `cell ${look}`, outline);
      const share = Math.max(0, (Number(strip.values[column]) - low) / (high - low));
      const own = Number.isNaN(share) ? 2 : Math.min(HEAT_LEVELS - 1, Math.floor(share * HEAT_LEVELS));
      // A pale hairline would pass for an arrow.
      const level = width < 2 ? HEAT_LEVELS - 1 : own;
      add(paths, 'cell', outline);
      add(paths, `heat ${look} level-${level}`, outline);
    },
  );
  const doubtOf = (column: number): string => {
    const marks = strip.marks[column];
    return marks & MARK.raced || (marks & MARK.unknown && strip.states[column] === 'idle') ? 'raced' : '';
  };
  forEachRun(box, doubtOf, (name, column, count) =>
    add(paths, name, cellOutline({ ...box, y: y + height - 3, height: 3 }, column, count)),
  );
  return new Map([...paths].filter(([, outline]) => outline));
}

/** One end of an arrow. */
function endOf(
  picture: Picture,
  { boxes }: FigureLayout,
  cell: number,
): { box: Box; column: number; x: number } | undefined {
  const box = boxes[stripIndexOf(picture.strips, cell)];
  const column = cell - (box?.strip.firstCell ?? 0);
  return box && { box, column, x: tenths(centreOf(box, column)) };
}

/** The arrows into the given writes. Where cells are narrow, only as many as can be told apart. */
export function arrowPaths(picture: Picture, layout: FigureLayout, writes: readonly Write[]): Paths {
  const paths: Paths = new Map();
  const drawn = new Set<string>();
  for (const write of writes) {
    const to = endOf(picture, layout, write.cell);
    // The arrows into spare lanes would hide those that matter.
    if (!to || (writes.length > 1 && lookOf(to.box.strip, to.column) === 'spare')) continue;
    const isToShown = to.column >= to.box.from && to.column < to.box.to;
    [...write.sources, ...write.tested].forEach((source, index) => {
      const from = endOf(picture, layout, source);
      if (!from || (!isToShown && (from.column < from.box.from || from.column >= from.box.to))) return;
      const isUntimely = write.untimely.includes(source);
      if (from.box.top === to.box.top && !isUntimely) return;
      const look = lookOf(from.box.strip, from.column);
      const isFaulty = look === 'lost' || look === 'unknown' || look === 'unwritten' || look === 'outside';
      const tone = isUntimely ? ' untimely' : isFaulty ? ' faulty' : '';
      const slant = Math.round((from.x - to.x) / ARROW_SPACING);
      const place = `${tone} ${from.box.top} ${Math.floor(to.x / ARROW_SPACING)} ${slant}`;
      if (drawn.has(place)) return;
      drawn.add(place);
      const kinds = [
        index >= write.sources.length && 'tested',
        !(to.box.lettering && from.box.lettering) && 'fine',
        !isUntimely && to.box.strip.row - from.box.strip.row > 2 && 'far',
      ];
      const name = [`arrow${tone}`, ...kinds.filter(Boolean)].join(' ');
      add(paths, name, curve(from, to));
    });
  }
  return paths;
}

function curve(from: { box: Box; x: number }, to: { box: Box; x: number }): string {
  const isLevel = from.box.top === to.box.top;
  const descends = from.box.top < to.box.top;
  const start = tenths(descends || isLevel ? from.box.bottom : from.box.top);
  const end = tenths(descends ? to.box.top : to.box.bottom);
  const bend = isLevel ? 16 : Math.min(44, Math.abs(end - start) * 0.62) * (descends ? 1 : -1);
  return `M${from.x} ${start}C${from.x} ${tenths(start + bend)} ${to.x} ${tenths(isLevel ? end + bend : end - bend)} ${to.x} ${end}`;
}

/** The writes that a row made, and not those whose values it only carries on. */
export function writesOf(picture: Picture, row: number): Write[] {
  return picture.rows[row].outputs.flatMap((at) => {
    const { writes, firstCell } = picture.strips[at];
    return [...writes].flatMap((write, column) =>
      picture.writes[write]?.cell === firstCell + column ? [picture.writes[write]] : [],
    );
  });
}
