import { compile } from '../languages/compile';
import { bind } from '../launch/bind';
import type { Host } from '../launch/host';
import { cellAt, elementName, valueText } from '../picture/cells';
import { drawPicture } from '../picture/draw';
import type { Picture } from '../picture/picture';
import type { DrawOptions } from '../picture/sketch';

const DIGITS = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3];

export interface Sample extends Partial<DrawOptions> {
  readonly size?: number;
  readonly groups?: number;
  readonly length?: number;
  readonly values?: readonly number[];
}

export function drawHost(source: string, host: Host, options: Partial<DrawOptions> = {}): Picture {
  const { program, diagnostics } = compile(source, host.defines);
  if (!program) throw new Error(diagnostics[0].message);
  return drawPicture(bind(program, host), source, { launch: 0, group: 0, ...options });
}

/** Draws a kernel's body, which starts on line 2 and has `in`, `out`, `tile`, `n`, `id` and `at`. */
export function drawBody(body: string, sample: Sample = {}): Picture {
  const { size = 8, groups = 1, length = size * groups, values = DIGITS, ...options } = sample;
  const source = `__kernel void k(__global int *in, __global int *out, __local int *tile, int n) { \
    int id = get_local_id(0), at = get_global_id(0);\n${body}\n}`;
  const args = [{ buffer: 'in' }, { buffer: 'out' }, { localBytes: 4 * size }, { int: length }];
  const host: Host = {
    buffers: { in: { type: 'int', length, values }, out: { type: 'int', length } },
    launches: [{ kernel: 'k', global: [size * groups], local: [size], args }],
  };
  return drawHost(source, host, options);
}

export const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE);';
export const LOAD = `tile[id] = in[at]; ${BARRIER}`;
export const STORE = 'if (id == 0) out[get_group_id(0)] = tile[0];';
export const TREE = `for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
  if (id < s)
    tile[id] += tile[id + s];
  ${BARRIER}
}`;
export const SUM = `${LOAD}\n${TREE}\n${STORE}`;

export function labels({ rows }: Picture): string[] {
  return rows.map(({ label }) => label);
}

/** The ids of the cells in one of a row's strips. */
export function cellsOf(picture: Picture, label: string, strip = 0, side: 'inputs' | 'outputs' = 'outputs'): number[] {
  const { firstCell, elements } = picture.strips[picture.rows[labels(picture).indexOf(label)][side][strip]];
  return elements.map((_, column) => firstCell + column);
}

export function valuesOf(picture: Picture, label: string, strip = 0): string {
  return cellsOf(picture, label, strip)
    .map((id) => valueText(cellAt(picture, id)))
    .join(' ');
}

/** Such as "tile[2] at stride 3". */
export function whereIs(picture: Picture, id: number): string {
  const { band, element, strip } = cellAt(picture, id);
  return `${elementName(band, element)} at ${picture.rows[strip.row].label}`;
}

export function marked(picture: Picture, mark: number): string[] {
  return picture.strips.flatMap(({ marks, firstCell }) =>
    [...marks].flatMap((own, column) => (own & mark ? [whereIs(picture, firstCell + column)] : [])),
  );
}
