import { TYPOGRAPHY } from '../base/typography';

/** Comments and strings are matched so that they can be left as they are. */
const PROSE = /(\/\/[^\r\n\u0085\u2028\u2029]*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\r\n“”]|\\.)*")/;

const ENTITIES: Readonly<Record<string, string>> = { lt: '<', gt: '>', amp: '&', quot: '"', nbsp: ' ' };

/** Undoes what a slide, a PDF or a web page did to C's characters. */
export function plainCharacters(source: string): string {
  const plain = (code: string): string =>
    TYPOGRAPHY.reduce(
      (text, [pattern, replacement]) => text.replace(pattern, replacement),
      // Autocorrection joins the two signs of `i--` into one dash.
      code.replace(/(?<=[\w\]])[–—](?=\s*[;)])|(?<=[;(]\s{0,4})—(?=\w)/g, '--'),
    ).replace(/&(lt|gt|amp|quot|nbsp);/g, (_, name: string) => ENTITIES[name]);
  return source
    .split(PROSE)
    .map((part, at) => (at % 2 === 0 ? plain(part) : part))
    .join('');
}
