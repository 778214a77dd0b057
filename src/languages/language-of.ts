import type { Language, SourceText } from './language';
import { downloaded } from './load';
import { OPENCL } from './opencl/language';
import { languageIdOf } from './tell';

/** The whole of a source's language. The first download must not import this; it has `compile-code.ts`. */
export function languageOf(text: SourceText): Language {
  const id = languageIdOf(text);
  return id === 'opencl' ? OPENCL : downloaded(id);
}
