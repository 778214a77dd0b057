import { join } from 'node:path';

const CASES = join(import.meta.dirname, '../cases');
export const KERNELS = join(import.meta.dirname, 'kernels');

/** An OpenCL kernel's file, and the last line that its exports must print. */
export const SAMPLES = [
  [join(KERNELS, 'awkward.cl'), 'PASSED'],
  [join(CASES, 'clean/three-passes-two-buffers.cl'), 'PASSED'],
  [join(CASES, 'clean/argmax-helper-barriers.cl'), 'PASSED'],
  [join(CASES, 'clean/range-padded-with-nan.cl'), 'NOT CHECKED'],
  [join(CASES, 'wrong-result/halving-group-of-100.cl'), 'FAILED'],
];

/** Each cell that the simulator wrote, from `run --json`, beside the one that an export printed for it. */
export function pairedCells(printed: string, buffers: Record<string, (number | string | null)[]>) {
  const plain = (cell: number | string) =>
    /^-?\d{16,}$/.test(String(cell)) ? String(cell) : Math.fround(Number(String(cell).replace(/inf$/, 'Infinity')));
  const pairs = [...printed.matchAll(/^(.*)\[\d+\] = (.*)$/gm)].flatMap(([, name, cells]) =>
    cells.split(' ').flatMap((cell, at) => (buffers[name][at] === null ? [] : [[cell, buffers[name][at]].map(plain)])),
  );
  if (pairs.length === 0) throw new Error(`No buffer was printed:\n${printed}`);
  return { exported: pairs.map(([cell]) => cell), simulated: pairs.map(([, cell]) => cell) };
}
