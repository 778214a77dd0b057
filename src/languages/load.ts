/** OpenCL comes with the page. CUDA is downloaded when a source first needs it. */
import type { Language, LanguageId, SourceText } from './language';
import { languageIdOf } from './tell';

let cuda: Language | undefined;

/** After this, `compile` and `languageOf` can be called for the source. */
export async function loadLanguage(text: SourceText): Promise<void> {
  if (languageIdOf(text) !== 'cuda') return;
  const { CUDA, loadHostCode } = await import('./cuda/language');
  await loadHostCode(text.source);
  cuda = CUDA;
}

export function downloaded(id: Exclude<LanguageId, 'opencl'>): Language {
  if (!cuda) throw new Error(`The language ${id} is used before it is loaded.`);
  return cuda;
}
