/** Holds `src/` to its layers, keeps the dialects behind the seam, and lets no two types share a name. */
import { readdirSync, readFileSync } from 'node:fs';
import { violationsIn } from './violations.js';
import { dialectWords } from './words.js';

const paths = readdirSync('src', { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /\.tsx?$/.test(path) && !/\.test\.|^testing\//.test(path));
const files = Object.fromEntries(paths.map((path) => [path, readFileSync(`src/${path}`, 'utf8')]));

for (const violation of violationsIn(files, await dialectWords())) {
  console.error(violation);
  process.exitCode = 1;
}
