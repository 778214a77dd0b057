/** Which strips are drawn, named and numbered. */
import { stretchName } from '../picture/cells';
import type { Picture, Row, Strip } from '../picture/picture';

/** `below` numbers work-items, and not elements. */
export type Ruler = 'above' | 'below';

export function drawnInputs(row: Row): readonly number[] {
  return row.plainCopy ? [] : row.inputs;
}

/** Indices go over the first strip of an array, and with every piece of a buffer. */
export function rulersOf({ rows, strips, bands }: Picture): Map<number, Ruler> {
  const rulers = new Map<number, Ruler>();
  const numbered = new Set<string>();
  const key = ({ elements }: Strip): string => `${elements[0]} ${elements.length}`;
  rows.forEach((row) => {
    const inputs = drawnInputs(row);
    if (inputs.length > 0 && strips[inputs[0]].elements.length > 1) rulers.set(inputs[0], 'above');
    const [first, last] = [row.outputs[0], row.outputs[row.outputs.length - 1]];
    if (first === undefined) return;
    const { band, elements } = strips[first];
    const isNumbered = numbered.has(key(strips[first])) || inputs.some((at) => strips[at].band === band);
    if (strips[last].byWorkItem && strips[last].elements.length > 1) rulers.set(last, 'below');
    else if (!isNumbered && elements.length > (bands[band].space === 'global' ? 2 : 1)) rulers.set(first, 'above');
    numbered.add(key(strips[first]));
  });
  return rulers;
}

/** Whether column `i` is work-item `i`'s, so that the boundaries of sub-groups fall on it. */
export function hasWarps({ warpSize, groupSize, bands }: Picture, { band, elements, byWorkItem }: Strip): boolean {
  const isOwned = byWorkItem || bands[band].indexing === 'workItem' || bands[band].space === 'local';
  return warpSize !== undefined && isOwned && elements.length === groupSize;
}

/** The most work-items that queue for one cell in the row. */
export function contentionOf({ rows, strips, writes }: Picture, row: number): number {
  return rows[row].outputs
    .map((at) => strips[at])
    .flatMap(({ writes: own, firstCell }) =>
      [...own].filter((index, column) => writes[index]?.cell === firstCell + column),
    )
    .reduce((most, index) => (writes[index].atomic ? Math.max(most, writes[index].writers) : most), 0);
}

/** The array that the heading names: the one most often written, and a local one if there is any. */
export function mainBandOf({ rows, strips, bands }: Picture): number | undefined {
  const written = rows.flatMap(({ outputs }) => outputs.map((at) => strips[at].band));
  const local = written.filter((band) => bands[band].space === 'local');
  const tally = (band: number): number => written.filter((other) => other === band).length;
  return [...new Set(local.length > 0 ? local : written)].sort((a, b) => tally(b) - tally(a))[0];
}

/** A strip is named unless it is the one array that the heading names. */
export function captionsOf(picture: Picture, isNarrow: boolean, isRoomy: boolean): Map<number, string> {
  const { rows, strips, bands } = picture;
  const main = mainBandOf(picture);
  const outputs = rows.flatMap((row) => row.outputs);
  const lasting = new Set(outputs.map((at) => strips[at].band).filter((band) => bands[band].space !== 'global'));
  const captions = new Map<number, string>();
  strips.forEach(({ band: index, elements, byWorkItem }, at) => {
    const band = bands[index];
    const isBuffer = band.space === 'global';
    const isCramped = isNarrow && elements.length > 4;
    if (
      index === main &&
      band.owner === undefined &&
      elements.length > 1 &&
      (isBuffer ? !byWorkItem : lasting.size === 1)
    )
      return;
    const whole = band.name + band.field;
    const name = isCramped
      ? (/\.\w+$/.exec(whole)?.[0] ?? whole)
      : isBuffer && (elements.length <= 4 || isRoomy)
        ? stretchName(band, elements, 1)
        : whole;
    const caption =
      band.owner === undefined ? name : isNarrow ? `#${band.owner}` : `${picture.terms.workItem} ${band.owner}`;
    captions.set(at, shortened(caption, isCramped ? 6 : 20));
  });
  return captions;
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
