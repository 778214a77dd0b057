import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { readLink } from '../../src/experiment/link';
import { prepare } from '../../src/experiment/prepare';
import { experimentSchema } from '../../src/experiment/schema';
import { parseHost } from '../../src/launch/schema';
import { variantOf } from '../../src/lessons/catalogue';
import { analyse } from '../../src/report/analysis';
import { stridewise } from '../cli/command-line';
import { dataOf, FIXTURES, recorded } from './recorded';

// These files were written by version 1. Never change them: every later version must open them.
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
  expect(analyse(experiment.experiment).report.check.exact).toBe('472');
  expect(lesson).toEqual({ lesson: { name: 'missing-barrier', variant: 'fixed' }, view: { step: 2 } });
});

test.each(recorded('links.json'))('the link of $what keeps all that it stored', async ({ address }) => {
  const { experiment, compare } = await readLink(address.slice(address.indexOf('#')));
  expect({ experiment, compare: compare?.experiment }).toEqual(dataOf(address));
});

test('the experiments of drafts keep all that they stored', () => {
  const experiments = Object.values(recorded('drafts.json')).map((text) => JSON.parse(text).experiment);
  expect(experiments.map((experiment) => v.parse(experimentSchema, experiment))).toEqual(experiments);
});

test('every lesson and variant opens by its name, on the launch that its links point into', async () => {
  for (const { address, groups, groupSize } of recorded('lessons.json')) {
    const { experiment } = variantOf((await readLink(address)).lesson);
    const [{ global, local }] = prepare(experiment).prepared.workload.host.launches;
    expect([address, local.join('×'), global.reduce((count, size, axis) => (count * size) / local[axis], 1)]).toEqual([
      address,
      groupSize,
      groups,
    ]);
  }
});

test('the report keeps the fields and values of version 1', () => {
  const isWording = (key) => ['message', 'title', 'source'].includes(key);
  const promised = JSON.parse(read('report-v1.json'), (key, value) => (isWording(key) ? expect.any(String) : value));
  expect(JSON.parse(stridewise(['run', '--json', 'kernel-v1.cl'], FIXTURES).stdout)).toMatchObject(promised);
});
