import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runExperiment } from '../../src/api';
import { parseHost } from '../../src/launch/schema';
import { analyse } from '../../src/report/analysis';
import { CASES_FOLDER } from '../../src/testing/case-files';

const folder = import.meta.dirname;
const kernels = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.cu'));

test.each(['simulator', 'gpu'])(
  'the built command line passes every case on the %s',
  { timeout: 120_000 },
  (engine) => {
    const run = spawnSync(process.execPath, [join(CASES_FOLDER, 'check-cases.cjs'), '--engine', engine, folder], {
      encoding: 'utf8',
    });
    expect(run.stdout).toBe(`cases: ${kernels.length} passed, 0 failed\n`);
  },
);

test.each(kernels.filter((file) => !/^(?:clean|rejected)/.test(file)))(
  '%s is told and mended in CUDA',
  async (file) => {
    const read = (ending: string) => readFileSync(join(folder, file.replace(/\.cu$/, ending)), 'utf8');
    const { findings } = await runExperiment({ source: read('.cu'), host: parseHost(read('.host.json')) });
    expect(findings).not.toEqual([]);
    for (const { title, explanation, related, fix } of findings) {
      const prose = [title, explanation, ...related.map(({ message }) => message), fix?.title]
        .join(' ')
        .replace(/`.*?`/g, '');
      expect(prose).not.toMatch(/work-item|\bgroup|\blocal\b|OpenCL/i);
    }
    const { fix } = findings[0];
    if (fix)
      expect(analyse({ ...fix.experiment, lockstep: { width: 4, reversed: true } }).report).toMatchObject({
        errors: [],
        findings: [],
      });
  },
);
