import { UserError } from './diagnostic';

/** How each looks once it has been read as UTF-8: a byte-order mark that is none, or zeros between the letters. */
const SIGNS = [
  ['UTF-32', /^(?:\uFFFD\uFFFD\0\0|\0\0\uFFFD\uFFFD|\0{0,3}[^\0]\0\0\0[^\0])/],
  ['UTF-16', /^(?:\uFFFD\uFFFD[^\0]*\0|\0?(?:[^\0]\0){2})/],
] as const;

/** Gives back text that was read as UTF-8, and throws if it plainly was not. `name` starts the error's sentence. */
export function checkedEncoding(text: string, name = 'It'): string {
  const [encoding] = SIGNS.find(([, sign]) => sign.test(text)) ?? [];
  if (encoding) throw new UserError(`${name} is ${encoding} text, and Stridewise reads UTF-8. Save it as UTF-8.`);
  return text;
}
