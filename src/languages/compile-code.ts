import type { Defines } from '../base/defines';
import type { Compilation, SourceText } from './language';
import { downloaded } from './load';
import { OPENCL_FRONT_END } from './opencl/front-end';
import { languageIdOf } from './tell';

/** Enough for a search for fixes, which keeps coming back to the source that it began with. */
const MOST_KEPT = 64;
const MOST_CHARACTERS_KEPT = 500_000;

/** The least recently used comes first. */
const kept = new Map<string, Compilation>();

/** Compiles plain code once for each set of defines, however many stages and trial runs ask. `loadLanguage` comes first. */
export function compileCode(
  { source, language, headers }: SourceText,
  defines: Defines,
  kernels: readonly string[],
): Compilation {
  const id = languageIdOf({ source, language });
  const key = id + JSON.stringify([Object.entries(defines), headers, id === 'opencl' || kernels]) + source;
  const compilation =
    kept.get(key) ?? (id === 'opencl' ? OPENCL_FRONT_END : downloaded(id)).compile(source, defines, headers, kernels);
  kept.delete(key);
  let characters = [...kept.keys()].reduce((sum, { length }) => sum + length, key.length);
  for (const oldest of kept.keys()) {
    if (kept.size < MOST_KEPT && characters <= MOST_CHARACTERS_KEPT) break;
    kept.delete(oldest);
    characters -= oldest.length;
  }
  kept.set(key, compilation);
  return compilation;
}

/** Whether all of it compiles, with nothing refused or left out. */
export function isFlawless({ program, diagnostics }: Compilation): boolean {
  return !!program && !program.refused?.length && !diagnostics.some(({ subject }) => subject?.kind === 'left-out');
}
