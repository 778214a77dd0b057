import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { readLink } from '../../src/experiment/link';
import { folderWith, PROJECT, stridewise } from './command-line';

const SOLUTION_FILE = join(PROJECT, 'src/lessons/one-total/solution.cl');
const RIGHT = readFileSync(SOLUTION_FILE, 'utf8');
const ONE_GROUP = RIGHT.replace('atomic_add(total, tile[0])', 'total[0] = tile[0]');
const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('each answer stands alone, whatever is in it or beside it', () => {
  const easy = {
    buffers: { in: { type: 'int', length: 8, values: [1] }, total: { type: 'int', length: 1, values: [0] } },
    launches: [
      {
        kernel: 'sum',
        global: [8],
        local: [8],
        args: [{ buffer: 'in' }, { buffer: 'total' }, { localBytes: 32 }, { uint: 8 }],
      },
    ],
  };
  const folder = folderWith({
    'a-endless.cl': RIGHT.replace('stride > 0', 'stride >= 0'),
    'b-broken.cl': RIGHT.replace('tile[0]);', 'tile[0])'),
    'c-own-host.cl': ONE_GROUP,
    'c-own-host.host.json': JSON.stringify(easy),
    'd-include.cl': '#include "right.h"',
    'right.h': RIGHT,
    'e-empty.cl': '',
    'one-total': 'A file that has the name of the exercise.',
  });
  symlinkSync(SOLUTION_FILE, join(folder, 'f-link.cl'));
  mkdirSync(join(folder, 'g'));
  writeFileSync(join(folder, 'g/right.cl'), `\uFEFF${RIGHT.replaceAll('\n', '\r\n')}`);
  const { status, stdout } = stridewise(['grade', 'one-total', '.', 'missing.cl', '--json'], folder);
  const failed = (file, reason) => ({
    file,
    passed: false,
    reasons: expect.arrayContaining([expect.stringMatching(reason)]),
  });
  expect(lines(stdout)).toEqual([
    failed('a-endless.cl', /does not finish/),
    failed('b-broken.cl', /does not compile\. Line 16/),
    failed('c-own-host.cl', /4 groups/),
    failed('d-include.cl', /does not compile/),
    failed('e-empty.cl', /does not compile/),
    failed('f-link.cl', /only a plain file/),
    { file: 'g/right.cl', passed: true, reasons: [] },
    failed('missing.cl', /no such file/),
  ]);
  expect(status).toBe(1);
});

test('a gradebook runs no name as a formula, and links to each failure', async () => {
  const folder = folderWith({ '=1+1\n.cl': ONE_GROUP, 'b, "c".cl': RIGHT });
  const options = ['--csv', '--base', 'https://example.org/s/', '--gradescope', 'results.json', '--points', '5'];
  const { stdout } = stridewise(['grade', 'one-total', '.', ...options], folder);
  const [wrong, right] = Papa.parse(stdout.trim(), { header: true }).data;
  expect(wrong).toMatchObject({
    file: "'=1+1\n.cl",
    passed: 'false',
    link: expect.stringMatching('^https://example.org/s/#'),
  });
  expect(await readLink(new URL(wrong.link).hash)).toMatchObject({
    lesson: { name: 'one-total' },
    experiment: { source: ONE_GROUP },
  });
  expect(right).toEqual({ file: 'b, "c".cl', passed: 'true', reasons: '', link: '' });
  const results = () => JSON.parse(readFileSync(join(folder, 'results.json'), 'utf8'));
  expect(results()).toMatchObject({ score: 0, tests: [{ status: 'failed' }, { status: 'passed' }] });

  const alone = stridewise(['grade', 'one-total', 'b, "c".cl', ...options.slice(3)], folder);
  expect(alone).toMatchObject({ status: 0, stdout: 'b, "c".cl  passed\n\n1 of 1 passed.\n' });
  expect(results().score).toBe(5);
});

test('an answer that is stopped holds up no other', () => {
  const folder = folderWith({ 'a.cl': RIGHT, 'b.cl': RIGHT, 'c.cl': RIGHT });
  const { stdout } = stridewise(['grade', 'one-total', '.', '--json', '--timeout', '0.001'], folder);
  expect(lines(stdout).map(({ reasons }) => reasons[0])).toEqual(Array(3).fill('It was stopped after 0.001 s.'));
});

test.each([
  ['sequential', /no built-in exercise\. Those are .*`write-the-tree`/],
  ['faulty.json', /Course field `chapters`: it is missing/],
  ['two.json', /with `--lesson`\. It has `one-total` and `dot-product`/],
])('%s cannot be graded by', (exercise, message) => {
  const folder = folderWith({
    'faulty.json': '{ "version": 1, "title": "Mine" }',
    'two.json': JSON.stringify({
      version: 1,
      title: 'Mine',
      chapters: [{ title: 'One', lessons: ['one-total', 'dot-product'] }],
    }),
  });
  expect(stridewise(['grade', exercise, SOLUTION_FILE], folder)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
