/** Finding, naming and describing the cells of a picture. */

import { capitalised } from '../base/capitalised';
import { formatScalar, type Scalar } from '../base/scalar';
import type { Terms } from '../base/terms';
import type { MarkedCell, Place } from '../findings/finding';
import { type Band, type CellState, MARK, type Picture, type Strip, type Write } from './picture';
import { stepAt } from './step-at';
import { count, listOf, runsOf } from './words';

export type Sheet = Pick<Picture, 'terms' | 'bands' | 'strips' | 'writes'>;

export interface Cell {
  readonly id: number;
  readonly terms: Terms;
  readonly strip: Strip;
  readonly column: number;
  readonly band: Band;
  readonly element: number;
  readonly value: Scalar;
  readonly state: CellState;
  readonly marks: number;
  /** What put its value there, in this row or an earlier one. */
  readonly write?: Write;
}

export function stripIndexOf(strips: readonly Strip[], id: number): number {
  let low = 0;
  let high = strips.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (strips[middle].firstCell <= id) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function cellAt(sheet: Sheet, id: number): Cell {
  const strip = sheet.strips[stripIndexOf(sheet.strips, id)];
  const column = id - strip.firstCell;
  return {
    id,
    terms: sheet.terms,
    strip,
    column,
    band: sheet.bands[strip.band],
    element: strip.elements[column],
    value: strip.values[column],
    state: strip.states[column],
    marks: strip.marks[column],
    write: sheet.writes[strip.writes[column]],
  };
}

export function elementName(band: Band, element: number): string {
  if (band.indexing === 'workItem' || (band.indexing === 'single' && element === 0)) return band.name + band.field;
  let indices = '';
  let rest = element;
  for (const size of element < 0 ? [] : band.inner.toReversed()) {
    indices = `[${rest % size}]${indices}`;
    rest = Math.floor(rest / size);
  }
  return `${band.name}[${rest}]${indices}${band.field}`;
}

/** In backticks, with its owner where that is not `reader`. */
export function cellName({ terms, band, element }: Cell, reader?: number): string {
  const owner = band.indexing === 'workItem' ? element : band.owner;
  const name = `\`${elementName(band, element)}\``;
  if (owner === undefined) return name;
  if (owner !== reader) return `${terms.workItem} ${owner}’s ${name}`;
  return band.owner === undefined ? name : `its own ${name}`;
}

/** Such as `in[0…7]` or `in[2, 5, 8]`, for each band among the cells. */
export function cellsName(cells: readonly Cell[]): string {
  const elements = new Map<Band, number[]>();
  for (const { band, element } of cells) {
    if (!elements.has(band)) elements.set(band, []);
    elements.get(band)?.push(element);
  }
  return listOf(
    [...elements].map(([band, all]) =>
      band.indexing === 'workItem'
        ? `\`${band.name}\` of ${workItemsName(cells[0].terms, all)}`
        : `\`${stretchName(band, all)}\``,
    ),
  );
}

function workItemsName(terms: Terms, workItems: readonly number[]): string {
  return `${terms.workItem}${new Set(workItems).size === 1 ? '' : 's'} ${runsOf(workItems, 6)}`;
}

export function stretchName(band: Band, elements: readonly number[], mostRuns = 6): string {
  const real = elements.filter((element) => !Number.isNaN(element));
  if (real.length === 1 || band.indexing === 'workItem') return elementName(band, real[0]);
  return `${band.name}[${runsOf(real, mostRuns)}]${band.field}`;
}

export function hasValue(state: CellState, marks: number): boolean {
  return state !== 'unwritten' && state !== 'outside' && state !== 'absent' && !(marks & MARK.unknown);
}

export function valueText({ state, marks, value, band }: Cell): string {
  return hasValue(state, marks) ? formatScalar(value, band.type) : '?';
}

const FEW = 3;

function sourcesText(sheet: Sheet, ids: readonly number[], reader: number): string {
  const cells = ids.map((id) => cellAt(sheet, id));
  if (cells.length > FEW) return cellsName(cells);
  return listOf(cells.map((cell) => `${cellName(cell, reader)} (${valueText(cell)})`));
}

function history(picture: Picture, cell: Cell, write: Write): string {
  const { terms } = picture;
  const home = cellAt(picture, write.cell);
  const who =
    write.writers > 1
      ? `${write.writers} ${terms.workItem}s, last by ${write.workItem},`
      : `${terms.workItem} ${write.workItem}`;
  const when = home.id === cell.id ? '' : ` at “${picture.rows[home.strip.row].label}”`;
  const tested = sourcesText(picture, write.tested, write.workItem);
  if (home.state === 'kept') return `Compared with ${tested} and kept by ${who} on line ${write.line}${when}.`;
  const from = write.sources.length > 0 ? `, from ${sourcesText(picture, write.sources, write.workItem)}` : '';
  return `${write.atomic ? 'Updated atomically' : 'Written'} by ${who} on line ${write.line}${when}${from}${tested && `, after looking at ${tested}`}.`;
}

const stateNotes = (terms: Terms): Partial<Record<CellState, string>> => ({
  input: `It was there before this ${terms.group} ran.`,
  padding: 'Padding: it comes from no input.',
  spare: 'No result needs this lane’s value.',
  unwritten: 'Nothing has written it.',
  outside: 'Out of bounds.',
});

const MARK_NOTES = [
  [MARK.unknown, 'Unknown: it depends on a value that was never written or lies out of bounds.'],
  [MARK.raced, 'A race decides it, so another run may differ.'],
  [MARK.neverRead, 'Never read.'],
  [MARK.lost, 'It does not reach the result.'],
] as const;

/** Who wrote the cell, from what, and on which line. */
export function describeCell(picture: Picture, id: number): { title: string; text: string } {
  const { terms } = picture;
  const cell = cellAt(picture, id);
  if (cell.state === 'absent')
    return { title: `${capitalised(terms.workItem)} ${cell.column}`, text: 'Idle: it writes nothing here.' };
  const notes = [
    cell.write && history(picture, cell, cell.write),
    stateNotes(terms)[cell.state],
    ...MARK_NOTES.map(([mark, note]) => cell.marks & mark && note),
  ];
  return { title: `${cellName(cell)} = ${valueText(cell)}`, text: notes.filter(Boolean).join(' ') };
}

/** The cell, and every cell whose value flowed into it or, `withRivals`, lost a comparison on the way. */
export function flowInto(sheet: Sheet, id: number, withRivals = true): Set<number> {
  const flow = new Set([id]);
  for (const reached of flow) {
    const { write } = cellAt(sheet, reached);
    if (!write) continue;
    for (const earlier of write.cell === reached
      ? [...write.sources, ...(withRivals ? write.tested : [])]
      : [write.cell])
      flow.add(earlier);
  }
  return flow;
}

export function describeFlow(picture: Picture, id: number, flow: ReadonlySet<number>): string {
  const cell = cellAt(picture, id);
  const target = cellName(cell);
  const starts = [...flow]
    .map((reached) => cellAt(picture, reached))
    .filter(({ id: at, write }) => at !== id && (!write || (write.cell === at && write.sources.length === 0)));
  const given = starts.filter(({ state }) => state === 'input');
  const inputs = given.length > 0 ? given : starts;
  const taken = flowInto(picture, id, false);
  // An index holds no input: comparing them only picks it.
  const isChosen = given.length > 0 && !given.some((input) => taken.has(input.id));
  const tell = (total: number, noun: string, names: string): string =>
    `${count(total, noun)} ${isChosen ? 'decide' : 'flow'}${total === 1 ? 's' : ''} ${isChosen ? '' : 'into '}${target}: ${names}`;
  const known = cell.write?.inputs;
  if (known) return `${tell(known.count, 'input', `\`${known.name}\``)}.`;
  if (inputs.length === 0) return `No other cell${picture.isWhole ? '' : ' that is drawn'} flows into ${target}.`;
  const total = new Set(inputs.map(({ strip, element }) => `${strip.band} ${element}`)).size;
  const told = tell(total, given.length > 0 ? 'input' : 'value', cellsName(inputs));
  return picture.isWhole ? `${told}.` : `At least ${told}. The picture leaves out part of the run.`;
}

/** The cells that a finding points at, with their notes. Each is marked in the row that gave it its value. */
export function cellsOfPlace(picture: Picture, place: Place): Map<number, string> {
  const notes = new Map<number, string>();
  if (place.launch !== picture.launch || place.group !== picture.group) return notes;
  const row = stepAt(picture, 'barrier', place.moment);
  const nearestFirst = [
    ...picture.strips.filter((strip) => strip.row <= row).reverse(),
    ...picture.strips.filter((strip) => strip.row > row),
  ];
  for (const marked of place.cells) {
    const strip = nearestFirst.find((candidate) => columnOf(picture, candidate, marked) >= 0);
    if (!strip) continue;
    const cell = cellAt(picture, strip.firstCell + columnOf(picture, strip, marked));
    const id = cell.write?.cell ?? cell.id;
    notes.set(id, notes.get(id) || (marked.note ?? ''));
  }
  return notes;
}

function columnOf(sheet: Sheet, strip: Strip, { memory, offset, workItem }: MarkedCell): number {
  const band = sheet.bands[strip.band];
  if (!band.memories.includes(memory) || (band.owner !== undefined && band.owner !== workItem)) return -1;
  if (band.indexing === 'workItem') return offset === band.offset ? strip.elements.indexOf(workItem ?? -1) : -1;
  return strip.elements.indexOf((offset - band.offset) / band.stride);
}
