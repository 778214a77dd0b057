import { beforeEach, expect, test } from 'vitest';
import { notices } from './notices';
import { OPENING_EXAMPLE } from './opening';
import { adjust, applyFix, experiment, open, retraceSource, subject, typeSource, undoLaunchFix } from './work';

const source = '// Mine\nkernel void old(global int *out) {\n  out[0] = N;\n}\n';
const start = { source, defines: { N: '4' }, length: 8 };
const other = 'kernel void other() {}';

beforeEach(() => open({ experiment: start }));

test('typing keeps the launch', () => {
  typeSource(source.replace('N;', 'N + 1;'), { start: 55, end: 55 });
  expect(experiment.value).toMatchObject({ defines: { N: '4' }, length: 8 });
});

test.each([
  [{ title: 'Mine' }, true],
  [{ lockstep: { width: 4, reversed: false } }, true],
  [{ source }, false],
  [{ kernel: 'sum' }, false],
  [{ defines: { N: '1' } }, false],
  [{ length: undefined }, false],
  [{ groupSize: [8] }, false],
  [{ input: { kind: 'ones' } }, false],
])('after %j the guess is kept: %s', (settings, isKept) => {
  open({ experiment: OPENING_EXAMPLE });
  adjust(settings);
  expect(experiment.value.guess).toBe(isKept ? OPENING_EXAMPLE.guess : undefined);
});

test.each([0, 8])('a kernel pasted over the old one from offset %i inherits nothing, until that is undone', (from) => {
  const pasted = source.slice(0, from) + other;
  typeSource(pasted, { start: from, end: source.length });
  expect(experiment.value).toEqual({ source: pasted });
  retraceSource(source);
  expect(experiment.value).toEqual(start);
  retraceSource(pasted);
  expect(experiment.value).toEqual({ source: pasted });
});

test.each([false, true])(
  'another version of the same kernel keeps the launch (editor emptied first: %s)',
  (empties) => {
    const pasted = '/* This kernel is better. */ kernel void old( global int* out ) { out[0] = 2 * N; }';
    if (empties) typeSource('', { start: 0, end: source.length });
    typeSource(pasted, { start: 0, end: empties ? 0 : source.length });
    expect(experiment.value).toEqual({ ...start, source: pasted });
    expect(notices.value).toEqual([]);
  },
);

test('undoing a fix in the text takes back its change to the launch too', () => {
  applyFix({ experiment: { ...start, source: other, length: 16 } });
  expect(undoLaunchFix()).toBe(false);
  retraceSource(source);
  expect(experiment.value).toEqual(start);
});

test('a fix of the launch alone is undone once', () => {
  applyFix({ experiment: { ...start, length: 16 } });
  expect([undoLaunchFix(), undoLaunchFix()]).toEqual([true, false]);
  expect(experiment.value).toEqual(start);
});

test('opens any line ends as the editor would hold them', () => {
  open({ experiment: { source: '\uFEFFa\r\nb\rc' } });
  expect(experiment.value.source).toBe('a\nb\nc');
});

test('a lesson is linked by name until it is edited', () => {
  const lesson = { name: 'sequential' };
  open({ experiment: start, original: start, lesson });
  expect(subject.value).toEqual({ lesson });
  typeSource(`${source} `, { start: source.length, end: source.length });
  expect(subject.value).toEqual({ lesson, experiment: experiment.value });
});

test('undoing a fix keeps a length that was set after it', () => {
  applyFix({ experiment: { ...start, source: other } });
  adjust({ length: 100 });
  retraceSource(source);
  expect(experiment.value).toEqual({ ...start, length: 100 });
});

test('the user’s numbers are set aside while another input runs', () => {
  const input = { kind: 'values', values: [1, 2] };
  adjust({ input });
  applyFix({ experiment: { ...start, input: { kind: 'values', values: [-1], isFound: true } } });
  adjust({ input: { kind: 'ones' } });
  expect(experiment.value.setAside).toEqual({ values: [1, 2] });
  adjust({ input });
  expect(experiment.value).toEqual({ ...start, input });
});

test('the chosen kernel stays chosen through a renaming that leaves it no name on the way', () => {
  adjust({ kernel: 'old' });
  for (const name of ['o', '', 'n', 'new']) typeSource(source.replace('old', name), { start: 20, end: 21 });
  expect(experiment.value.kernel).toBe('new');
});
