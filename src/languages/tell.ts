/** Tells a source's language from its text. It is part of the first download. */
import { CUDA_GRAMMAR } from './cuda/grammar';
import type { Grammar, LanguageId, SourceText } from './language';
import { OPENCL_GRAMMAR } from './opencl/grammar';

export const GRAMMARS: Readonly<Record<LanguageId, Grammar>> = { opencl: OPENCL_GRAMMAR, cuda: CUDA_GRAMMAR };

/** Comments and directives may speak of either language: a portable kernel defines one's words as the other's. */
const ASIDE = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|^[ \t]*#[ \t]*(?!include)(?:.*\\\r?\n)*.*/gm;
const DEFINED = /^[ \t]*#[ \t]*define[ \t]+(\w+)/gm;

/** Undefined if nothing in the text says. */
function toldLanguage(source: string): LanguageId | undefined {
  const code = source.replace(ASIDE, ' ');
  const defined = new Set(Array.from(source.matchAll(DEFINED), ([, name]) => name));
  const count = (text: string, sign: RegExp): number =>
    (text.match(sign) ?? []).filter((found) => !defined.has(found.split(/\s/)[0])).length;
  // A kernel that is made by a macro shows only in the directive.
  for (const text of [code, source.replace(ASIDE, (aside) => (aside.includes('define') ? aside : ' '))]) {
    for (const sign of ['heading', 'word'] as const) {
      const lead = count(text, GRAMMARS.cuda.signs[sign]) - count(text, GRAMMARS.opencl.signs[sign]);
      if (lead !== 0) return lead > 0 ? 'cuda' : 'opencl';
    }
  }
  return undefined;
}

let last: { source: string; id: LanguageId } | undefined;

export function languageIdOf({ source, language }: SourceText): LanguageId {
  if (language) return language;
  if (last?.source !== source) last = { source, id: toldLanguage(source) ?? 'opencl' };
  return last.id;
}

export function grammarOf(text: SourceText): Grammar {
  return GRAMMARS[languageIdOf(text)];
}

/** A file's extension sets the language only where its text does not tell. */
export function sourceOfFile(name: string, source: string): SourceText {
  const hinted = Object.values(GRAMMARS).find(({ extensions }) => extensions.some((end) => name.endsWith(end)));
  return !hinted || toldLanguage(source) || hinted.id === languageIdOf({ source })
    ? { source }
    : { source, language: hinted.id };
}
