import type { Bound } from '../format';

export interface BoundSizes {
  /** Of the longest buffer. */
  readonly length: number;
  readonly groupSize: number;
  readonly groups: number;
}

const FACTOR = /^(?:(\d+)|(length|groupSize|groups)|log2\((length|groupSize|groups)\))$/;

/** NaN if it is no bound. Quotients and logarithms are rounded up. */
export function limitAt(bound: Bound, sizes: BoundSizes): number {
  const factorOf = (text: string): number => {
    const [, digits, plain, logged] = FACTOR.exec(text) ?? [];
    const size = sizes[(plain ?? logged) as keyof BoundSizes];
    return digits ? Number(digits) : logged ? Math.ceil(Math.log2(size)) : size;
  };
  const productOf = (term: string): number =>
    `*${term}`
      .split(/(?=[*/])/)
      .reduce(
        (value, part) => Math.ceil(part[0] === '*' ? value * factorOf(part.slice(1)) : value / factorOf(part.slice(1))),
        1,
      );
  return String(bound)
    .replace(/\s*([+*/()])\s*/g, '$1')
    .trim()
    .split('+')
    .reduce((sum, term) => sum + productOf(term), 0);
}
