import { UserError } from '../../base/diagnostic';

export function parseCount(text: string): number {
  const power = /^\s*2\s*\^\s*(\d+)\s*$/.exec(text);
  const count = power
    ? 2 ** Number(power[1])
    : /^\s*\d+(,\d{3})*\s*$/.test(text)
      ? Number(text.replaceAll(',', ''))
      : 0;
  if (count < 1 || !Number.isSafeInteger(count))
    throw new UserError('Enter a whole number from 1 up, such as `100` or `2^10`.');
  return count;
}

export function parseExtent(text: string): number[] {
  const sizes = text
    .trim()
    // A comma before just three digits groups thousands, as it does in a count.
    .replace(/(?<=\d),(?=\d{3}(?!\d))/g, '')
    .split(/\s*[x×*,]\s*|\s+/i)
    .map((size) => (/^2\^\d+$/.test(size) ? 2 ** Number(size.slice(2)) : Number(size)));
  if (sizes.length > 3 || !sizes.every((size) => Number.isSafeInteger(size) && size >= 1)) {
    throw new UserError('Enter one to three whole numbers, such as `64` or `16x16`.');
  }
  return sizes;
}

export function formatExtent(sizes: readonly number[]): string {
  return sizes.join('×');
}
