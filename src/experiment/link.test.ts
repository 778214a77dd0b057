import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { loadCases } from '../testing/case-files';
import { GUARDED_SUM, reduction } from '../testing/shorthand';
import { readLink, writeLink } from './link';
import { prepare } from './prepare';

const [{ source, host }] = loadCases('clean');
const linkTo = (json) => `#v=1&data=${deflateSync(json).toString('base64url')}`;

test('restores all that was shared', async () => {
  const link = {
    experiment: {
      source: `${source}// 合計 🙂\r\n`,
      title: '<b>&#',
      host,
      defines: Object.fromEntries([['__proto__', '1']]),
      length: 99,
      groupSize: [8, 4],
      input: { kind: 'values', values: [1.5, 'nan'] },
      lockstep: { width: 8, reversed: true },
    },
    lesson: { name: 'sequential', variant: 'fixed' },
    view: { launch: 1, group: 2, by: 'statement', step: 0 },
    compare: { experiment: { source: 'other', input: { kind: 'random', seed: 7 } } },
  };
  const fragment = await writeLink(link);
  expect(fragment).toMatch(/^#[\w=&-]+$/);
  expect(await readLink(fragment)).toEqual(link);
});

const DOT =
  'kernel void k(global int *out, global int *a, global int *b) { atomic_add(out, a[get_global_id(0)] * b[get_global_id(0)]); }';

test.each([
  { source: reduction(GUARDED_SUM), length: 400_000, groupSize: [256], input: { kind: 'ramp' } },
  { source: reduction(GUARDED_SUM), input: { kind: 'values', values: [1.5, 'inf', 2] } },
  { source: DOT, length: 2048, input: { kind: 'random', seed: 3 } },
  { source: DOT },
])('a guess comes back whole from a link that is still short: $input', async (asked) => {
  const experiment = { ...asked, guess: prepare(asked).prepared.workload.host };
  const fragment = await writeLink({ experiment, compare: { experiment } });
  expect(fragment).toMatch(/^#v=1&data=.{1,999}$/);
  expect(await readLink(fragment)).toEqual({ experiment, view: {}, compare: { experiment } });
});

test('a guess that is huge, or that would pass the limit, is left out', async () => {
  const huge = { ...host, buffers: { a: { type: 'int', length: 20_000, values: Array(20_000).fill(7) } } };
  const brimful = { source: 'x'.repeat(2_097_100) };
  for (const [experiment, guess] of [
    [{ source }, huge],
    [brimful, host],
  ])
    expect((await readLink(await writeLink({ experiment: { ...experiment, guess } }))).experiment).toEqual(experiment);
});

test('a guess whose input would not fit in memory is refused', async () => {
  const guess = { ...host, buffers: { a: { type: 'float', length: 2 ** 31 } } };
  const experiment = { source, input: { kind: 'ramp' }, guess, filled: ['a'] };
  await expect(readLink(linkTo(JSON.stringify({ experiment })))).rejects.toThrow('bytes in all buffers');
});

test('a link with a reference or expected values has a version that 1.0 refuses', async () => {
  const expecting = { ...host, buffers: { a: { type: 'int', length: 2, expected: [null, 1] } }, tolerance: 0.5 };
  for (const experiment of [
    { source, reference: 'void r() {}', tolerance: 0 },
    { source, host: expecting },
  ]) {
    const fragment = await writeLink({ lesson: { name: 'sequential' }, compare: { experiment } });
    expect(fragment).toMatch(/^#v=1\.1&/);
    expect((await readLink(fragment)).compare).toEqual({ experiment });
  }
});

test('an unedited lesson goes by its name', async () => {
  expect(await writeLink({ lesson: { name: 'sequential' }, view: { launch: 0, by: 'barrier' } })).toBe(
    '#lesson=sequential',
  );
  expect(await readLink('#lesson=kahan&variant=fixed&step=2&compare=atomics&embed')).toEqual({
    lesson: { name: 'kahan', variant: 'fixed' },
    view: { step: 2 },
    compare: { lesson: { name: 'atomics' } },
  });
});

test('the opening example is under 1,000 characters after an edit', async () => {
  const opening = readFileSync(new URL('../ui/state/opening.cl', import.meta.url), 'utf8');
  const link = { experiment: { source: `${opening}// edited\n`, length: 16, groupSize: [16] }, view: { step: 3 } };
  expect(`https://example.org/stridewise/${await writeLink(link)}`.length).toBeLessThan(1000);
});

test('other fragments hold no link', async () => {
  for (const fragment of ['', '#', '#section-2']) expect(await readLink(fragment)).toBeUndefined();
});

test('a link that lost any of its end says so', async () => {
  const fragment = await writeLink({ experiment: { source: 'kernel void k() {}' }, view: { step: 2 } });
  for (let end = '#v'.length; end < fragment.length; end++)
    await expect(readLink(fragment.slice(0, end))).rejects.toThrow('This link is cut off');
});

test('only a link in CUDA has version 2, and a language that was set comes back', async () => {
  const set = { source: 'void f() {}', language: 'cuda' } as const;
  expect(await writeLink({ experiment: { source: '__global__ void k() {}' } })).toMatch(/^#v=2&/);
  expect(await writeLink({ experiment: { source: 'kernel void k() {}' }, compare: { experiment: set } })).toMatch(
    /^#v=2&/,
  );
  expect(await writeLink({ experiment: { source: 'kernel void k() {}' } })).toMatch(/^#v=1&/);
  expect((await readLink(await writeLink({ experiment: set })))?.experiment).toEqual(set);
});

test('a link from a newer version says so, whatever it holds', async () => {
  await expect(readLink('#v=3&data=anything')).rejects.toThrow('made by a newer version');
});

test('a link with a bad field names it', async () => {
  await expect(readLink(linkTo('{"experiment":{"source":"","length":-1}}'))).rejects.toThrow('`experiment.length`');
});

test('a bomb is refused by the limit, and so is writing one', async () => {
  await expect(readLink(linkTo(Buffer.alloc(50e6, ' ')))).rejects.toThrow('bytes in a link');
  await expect(writeLink({ experiment: { source: ' '.repeat(3e6) } })).rejects.toThrow('bytes in a link');
});
