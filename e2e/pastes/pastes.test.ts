import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stagesOf } from '../../src/api';
import { parseHost } from '../../src/launch/schema';

const folder = import.meta.dirname;
const stems = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .flatMap((file) => (file.endsWith('.want.json') ? [file.replace('.want.json', '')] : []))
  .sort();

/** The search for fixes is left out unless it is wanted. */
async function reportOn(experiment, wantsFixes = false) {
  const reports = [];
  for await (const { report } of stagesOf(experiment)) {
    reports.push(report);
    if (report.verdict && !wantsFixes) break;
  }
  expect(reports.at(-1).errors).toEqual([]);
  return reports.at(-1);
}

const titlesOf = ({ findings }) => findings.map(({ title }) => title);

test.each(stems)('%s', async (stem) => {
  const read = (ending) =>
    existsSync(join(folder, stem + ending)) ? readFileSync(join(folder, stem + ending), 'utf8') : undefined;
  const want = JSON.parse(read('.want.json'));
  const pasted = { source: read('.cl') ?? read('.cu') ?? read('.txt'), reference: read('.reference.c') };
  const report = await reportOn(pasted, want.fix);
  expect(report.kernels.map(({ name }) => name.split('<')[0])).toEqual(expect.arrayContaining(want.kernels ?? []));

  if (want.verdict !== 'wrong') {
    expect(titlesOf(report)).toEqual([]);
    if (want.verdict === 'right') expect(report.verdict).toBe('right');
    expect(report.conditions.map(({ kind }) => kind)).toEqual(expect.arrayContaining(want.needs ?? []));
    if (want.prints !== undefined) expect(report.printed).toBe(want.prints);
    for (const { message, breach } of report.conditions.filter(({ kind }) => kind !== 'input'))
      expect((await reportOn(breach)).verdict, message).toBe('wrong');
    return;
  }

  const finding = report.findings.find(
    (each) =>
      [each, ...each.related].some(({ kind }) => want.kinds.includes(kind)) &&
      [each, ...each.related].some(({ span }) => want.lines.includes(span.line)),
  );
  expect(finding, titlesOf(report).join()).toBeDefined();
  if (!want.fix) return;
  expect(finding.fix).toBeDefined();
  const mended = finding.fix.experiment;
  expect(titlesOf(await reportOn(mended))).toEqual([]);
  if (read('.truth.json') && !want.faultInHost && !mended.host)
    expect(titlesOf(await reportOn({ ...mended, host: parseHost(read('.truth.json')) }))).toEqual([]);
});
