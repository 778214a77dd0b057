import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseHost } from '../launch/schema';

export const CASES_FOLDER = join(import.meta.dirname, '../../e2e/cases');

/** Every case, or those of the given verdicts. */
export function loadCases(...verdicts: string[]) {
  return readdirSync(CASES_FOLDER, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.cl'))
    .sort()
    .map((file) => {
      const path = join(CASES_FOLDER, file);
      const read = (ending: string) => readFileSync(path.replace(/\.cl$/, ending), 'utf8');
      const [verdict, name] = file.replace(/\.cl$/, '').split(/[/\\]/);
      const [source, host] = [read('.cl'), parseHost(read('.host.json'))];
      return { verdict, name, path, source, host, expected: JSON.parse(read('.expected.json')) };
    })
    .filter(({ verdict }) => verdicts.length === 0 || verdicts.includes(verdict));
}
