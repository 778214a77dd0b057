/** Sorts files that come together into the one to run and those that it may include. */
import type { Headers } from '../base/defines';

export interface NamedText {
  readonly name: string;
  readonly text: string;
}

export function isHeaderName(name: string): boolean {
  return /\.(?:h|hh|hpp|hxx|cuh|clh|inc|inl)$/i.test(name);
}

/** The one to run is one that no other includes, and that has a kernel if any has. There must be at least one file. */
export function sortFiles(files: readonly NamedText[], kernelMark: RegExp): { main: NamedText; headers?: Headers } {
  const included = files.flatMap(({ text }) =>
    Array.from(text.matchAll(/#[ \t]*include[ \t]*["<](?:[^"<>\n]*\/)?([^"<>/\n]+)/g), ([, name]) => name),
  );
  const rank = ({ name, text }: NamedText): number =>
    4 * Number(included.includes(name)) + 2 * Number(isHeaderName(name)) + Number(!kernelMark.test(text));
  const [main, ...others] = files.toSorted((a, b) => rank(a) - rank(b));
  const headers = others.filter(({ name }) => included.includes(name) || isHeaderName(name));
  return {
    main,
    headers: headers.length > 0 ? Object.fromEntries(headers.map(({ name, text }) => [name, text])) : undefined,
  };
}
