import { readdirSync } from 'node:fs';
import { runnerImport } from 'vite';

/** Words such as `local`, `float` and `log2` are also English, the IR's or WGSL's, and so give nothing away. */
const TELLING = /_|[A-Z]|^(?!exp|log|atan)[a-z]+\d+$/;

async function onlyExportOf(path) {
  const { module } = await runnerImport(`./src/languages/${path}`, { configFile: false });
  return Object.values(module)[0];
}

/** A barrier's name may be plain English, and then tells only with its bracket. */
async function wordsOf(dialect) {
  const [editor, terms] = await Promise.all([`${dialect}/editor.ts`, `${dialect}/terms.ts`].map(onlyExportOf));
  const names = editor.completions().map(({ name }) => name);
  return [...names.filter((name) => TELLING.test(name)), `${terms.code.barrier}(`];
}

/** The words that give a dialect away, from among those that its editor completes. */
export async function dialectWords() {
  const dialects = readdirSync('src/languages', { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !['c', 'cpp'].includes(entry.name))
    .map(({ name }) => name);
  return new Set((await Promise.all(dialects.map(wordsOf))).flat());
}
