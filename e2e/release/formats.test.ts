import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readLink } from '../../src/experiment/link';
import { parseHost } from '../../src/launch/schema';
import { analyse } from '../../src/report/analysis';
import { stridewise } from '../cli/command-line';

// These files were written by version 1. Never change them: every later version must open them.
const FIXTURES = join(import.meta.dirname, 'fixtures');
const read = (name) => readFileSync(join(FIXTURES, name), 'utf8');

test('a version 1 host file', () => {
  const text = read('kernel-v1.host.json');
  expect(parseHost(text)).toEqual(JSON.parse(text));
});

test('version 1 links', async () => {
  const [experiment, lesson] = await Promise.all(read('links-v1.txt').trim().split('\n').map(readLink));
  expect(experiment).toEqual({
    experiment: {
      source: read('kernel-v1.cl'),
      title: 'A link from version 1',
      host: JSON.parse(read('kernel-v1.host.json')),
      length: 10,
      groupSize: [8],
      input: { kind: 'random', seed: 5 },
      lockstep: { width: 4, reversed: true },
    },
    view: { group: 1, by: 'statement', step: 3 },
    compare: { lesson: { name: 'sequential' } },
  });
  expect(analyse(experiment.experiment).report.verdict.exact).toBe('472');
  expect(lesson).toEqual({ lesson: { name: 'missing-barrier', variant: 'fixed' }, view: { step: 2 } });
});

test('the report keeps the fields and values of version 1', () => {
  const isWording = (key) => ['message', 'title', 'source'].includes(key);
  const promised = JSON.parse(read('report-v1.json'), (key, value) => (isWording(key) ? expect.any(String) : value));
  expect(JSON.parse(stridewise(['run', '--json', 'kernel-v1.cl'], FIXTURES).stdout)).toMatchObject(promised);
});
