import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stagesOf } from '../../src/api';

function casesIn(...verdicts: string[]) {
  const folders = ['cases', 'cuda-cases'].flatMap((kind) => verdicts.map((verdict) => join(kind, verdict)));
  return folders.flatMap((folder) =>
    readdirSync(join(import.meta.dirname, '..', folder)).flatMap((file) =>
      /\.c[lu]$/.test(file) ? [join(folder, file)] : [],
    ),
  );
}

async function verdictOn(file: string) {
  const read = (name: string) => readFileSync(join(import.meta.dirname, '..', name), 'utf8');
  const { defines } = JSON.parse(read(file.replace(/\.c[lu]$/, '.host.json')));
  for await (const { report } of stagesOf({ source: read(file), defines })) if (report.verdict) return report;
  throw new Error('It got no verdict.');
}

test.each(casesIn('clean'))('%s has no finding without its host file', async (file) => {
  expect((await verdictOn(file)).findings.map(({ title }) => title)).toEqual([]);
});

/** Its argument chooses the barrier's flags, and only its host file passes the wrong ones. */
const CONDITIONAL = join('cases', 'race', 'model-barrier-flags-chosen-global.cl');

test.each(casesIn('race', 'divergent-barrier'))('%s is not explained away by another launch', async (file) => {
  const { findings, conditions } = await verdictOn(file);
  if (file === CONDITIONAL) expect(conditions.map(({ kind }) => kind)).toContain('input');
  else expect(findings.map(({ kind }) => kind)).toContain(file.split('/')[1]);
});
