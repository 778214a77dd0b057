import { expect, test, vi } from 'vitest';
import { runExperiment, tryToBreak } from './api';
import { OPENCL_FRONT_END } from './languages/opencl/front-end';
import { preview } from './preview';
import { GUARDED_SUM, reduction } from './testing/shorthand';

test('a source is compiled once for each set of defines, through every stage', async () => {
  const compile = vi.spyOn(OPENCL_FRONT_END, 'compile');
  const racy = 'local float own[N]; own[LID] = GID < n ? in[GID] : 0; if (LID == 0) out[GROUP] = own[0] + own[N - 1];';
  const experiment = { source: reduction(racy), defines: { N: '8' } };
  await preview(experiment, { launch: 0, group: 0 });
  const { findings } = await runExperiment(experiment);
  await tryToBreak(experiment);
  const compiled = compile.mock.calls.map((call) => JSON.stringify(call));
  expect(findings[0].kind).toBe('race');
  expect(compiled.length).toBeGreaterThan(1);
  expect(compiled).toEqual([...new Set(compiled)]);
});

test('a guess that the experiment carries is played, and still counts as a guess', async () => {
  const source = reduction(GUARDED_SUM);
  const { host: guess } = await runExperiment({ source, length: 21, groupSize: [8] });
  const report = await runExperiment({ source, guess });
  expect(report.host).toEqual(guess);
  expect(report.host).not.toEqual((await runExperiment({ source })).host);
  expect(report.sizing).toMatchObject({ inferred: true, length: { value: 21 }, groupSize: { value: [8] } });
});
