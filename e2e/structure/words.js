import { readdirSync } from 'node:fs';
import { runnerImport } from 'vite';

/** Words such as `local`, `float` and `log2` are also English, the IR's or WGSL's, and so give nothing away. */
const TELLING = /_|[A-Z]|^(?!exp|log|atan)[a-z]+\d+$/;

async function wordsOf(dialect) {
  const { module } = await runnerImport(`./src/languages/${dialect}/editor.ts`, { configFile: false });
  return Object.values(module).flatMap((editor) => editor.completions().map(({ name }) => name));
}

/** The words that give a dialect away, from among those that its `editor.ts` completes. */
export async function dialectWords() {
  const dialects = readdirSync('src/languages', { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'c')
    .map(({ name }) => name);
  return new Set((await Promise.all(dialects.map(wordsOf))).flat().filter((word) => TELLING.test(word)));
}
