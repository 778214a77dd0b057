import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../src/report/analysis';
import { withFixes } from '../../src/report/mend';
import { CASES_FOLDER, loadCases } from '../../src/testing/case-files';

test.each(['simulator', 'gpu'])(
  'the built command line passes every case on the %s',
  { timeout: 240_000 },
  (engine) => {
    const run = spawnSync(process.execPath, [join(CASES_FOLDER, 'check-cases.cjs'), '--engine', engine], {
      encoding: 'utf8',
    });
    expect(run.stdout).toBe(`cases: ${loadCases().length} passed, 0 failed\n`);
  },
);

describe('the faulty cases', () => {
  const faulty = loadCases('race', 'uninitialized', 'out-of-bounds', 'divergent-barrier', 'wrong-result').map(
    ({ name, source, host }) => ({ name, findings: withFixes(analyse({ source, host })).report.findings }),
  );

  test('get at most three findings, and most get one', () => {
    expect(faulty.filter(({ findings }) => findings.length > 3)).toEqual([]);
    expect(faulty.filter(({ findings }) => findings.length === 1).length).toBeGreaterThanOrEqual(0.75 * faulty.length);
  });

  test('come with a fix, but for those that no local edit mends', () => {
    expect(faulty.filter(({ findings }) => !findings[0].fix).map(({ name }) => name)).toEqual([
      'model-broadcast-from-neighbour',
      'model-copy-from-own-index',
      'model-array-member-of-struct',
      'model-vector-cast-after-header',
      'leibniz-one-launch',
      'argmin-repeated-minimum',
      'atomic-max-on-float-bits',
      'float-total-stops-growing',
      'vload4-odd-length',
    ]);
  });

  test('are clean once fixed, in any lockstep', () => {
    for (const { name, findings } of faulty) {
      const { fix } = findings[0];
      if (!fix) continue;
      const { errors, findings: left } = analyse({ ...fix.experiment, lockstep: { width: 4, reversed: true } }).report;
      expect({ name, errors, left }).toEqual({ name, errors: [], left: [] });
    }
  });
});
