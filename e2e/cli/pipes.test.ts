import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import SARIF_SCHEMA from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { describe, expect, test } from 'vitest';
import { BUILT, folderWith, MENDED_SUM, RACY_SUM, stridewise } from './command-line';

const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');
const reportsIn = (stdout: string) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const hostOf = (scratch: number, more = {}) =>
  JSON.stringify({
    buffers: { in: { type: 'int', length: 8, values: [1] }, out: { type: 'int', length: 1 } },
    launches: [
      {
        kernel: 'sum',
        global: [8],
        local: [8],
        args: [{ buffer: 'in' }, { buffer: 'out' }, { localBytes: scratch }, { int: 8 }],
      },
    ],
    ...more,
  });

test('`-` is standard input', () => {
  const { status, stdout } = stridewise(['run', '--json', '-'], folderWith(), { input: RACY_SUM });
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { file: '-', findings: [{ kind: 'race' }] }]);
});

test('a folder stands for the kernels below it', () => {
  const folder = folderWith({
    'src/b.cl': MENDED_SUM,
    'src/a/deep.cu': '__global__ void k(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }',
    'src/helpers.cl': '// No kernel here.\nint twice(int x) { return 2 * x; }',
    'src/wide.cl': Buffer.from(`\uFEFF${MENDED_SUM}`, 'utf16le'),
    'src/notes.txt': RACY_SUM,
    'src/node_modules/other.cl': RACY_SUM,
    'empty/notes.txt': '',
  });
  symlinkSync('..', join(folder, 'src', 'loop'));
  expect(reportsIn(stridewise(['run', '--json', 'src'], folder).stdout)).toMatchObject([
    { file: join('src', 'a', 'deep.cu'), errors: [] },
    { file: join('src', 'b.cl'), errors: [] },
    { file: join('src', 'wide.cl'), errors: [{ message: expect.stringContaining('is UTF-16 text') }] },
  ]);
  expect(stridewise(['run', 'empty'], folder)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no kernel in'),
  });
});

test('a misspelt key in a host file is warned of, and an error carries its fix', () => {
  const folder = folderWith({
    'a.cl': MENDED_SUM,
    'a.host.json': hostOf(32, { chek: {} }),
    'b.cl': MENDED_SUM.replace('get_group_id', 'get_gruop_id'),
  });
  const message = 'Host field `chek` is unknown, and is ignored. Did you mean `check`?';
  expect(stridewise(['run', 'a.cl'], folder).stdout).toContain(`a.host.json: warning: ${message}`);
  expect(stridewise(['wgsl', 'a.cl'], folder).stderr).toContain(message);
  expect(reportsIn(stridewise(['run', '--json', '.'], folder).stdout)).toMatchObject([
    { advice: [{ message }] },
    { errors: [{ fix: { source: MENDED_SUM } }] },
  ]);
});

test('the JSON of large buffers is never held whole', () => {
  const length = 8_000_000;
  const folder = folderWith({
    'k.cl': 'kernel void k(global uchar *out) { out[1] = 7; }',
    'k.host.json': JSON.stringify({
      buffers: { out: { type: 'uchar', length } },
      launches: [{ kernel: 'k', global: [1], local: [1], args: [{ buffer: 'out' }] }],
    }),
  });
  const { stdout } = stridewise(['run', '--json', 'k.cl'], folder, {
    env: { NODE_OPTIONS: '--max-old-space-size=48' },
  });
  const { out } = JSON.parse(stdout).buffers;
  expect([out.length, out.slice(0, 3), out.at(-1)]).toEqual([length, [null, 7, null], null]);
});

describe('--fix', () => {
  test("mends a file through its link, and keeps its mode, its mark and its lines' ends", () => {
    const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const folder = folderWith({ 'real.txt': windows(RACY_SUM) });
    chmodSync(join(folder, 'real.txt'), 0o640);
    symlinkSync('real.txt', join(folder, 'sum.cl'));
    const { ino } = statSync(join(folder, 'real.txt'));
    expect(stridewise(['run', '--fix', 'sum.cl'], folder)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('no findings'),
      stderr: expect.stringContaining('sum.cl: fixed: '),
    });
    expect(read(folder, 'real.txt')).toBe(windows(MENDED_SUM));
    const after = statSync(join(folder, 'real.txt'));
    expect([after.mode & 0o777, after.ino === ino, lstatSync(join(folder, 'sum.cl')).isSymbolicLink()]).toEqual([
      0o640,
      false,
      true,
    ]);
    expect(readdirSync(folder)).toEqual(['real.txt', 'sum.cl']);
  });

  test('with --diff changes nothing, and prints a patch that applies', () => {
    const folder = folderWith({ 'src/sum.cl': RACY_SUM, 'src/right.cl': MENDED_SUM });
    const { status, stdout } = stridewise(['run', '--fix', '--diff', 'src'], folder);
    expect([status, read(folder, 'src/sum.cl')]).toEqual([1, RACY_SUM]);
    execFileSync('git', ['apply'], { cwd: folder, input: stdout });
    expect(read(folder, 'src/sum.cl')).toBe(MENDED_SUM);
  });

  test.each([
    [RACY_SUM, MENDED_SUM, 0],
    ['kernel void broken(', 'kernel void broken(', 2],
  ])('is a filter for standard input', (input, stdout, status) => {
    expect(stridewise(['run', '--fix', '-'], folderWith(), { input })).toMatchObject({ stdout, status });
  });

  test('leaves alone a fault of the launch, and a file that it would spoil', () => {
    const latin = Buffer.from(`// caf\xe9\n${RACY_SUM}`, 'latin1');
    const folder = folderWith({ 'a.cl': MENDED_SUM, 'a.host.json': hostOf(8), 'b.cl': latin });
    expect(reportsIn(stridewise(['run', '--fix', '--json', '.'], folder).stdout)).toMatchObject([
      { findings: [{ kind: 'out-of-bounds' }] },
      { errors: [{ message: expect.stringContaining('not all UTF-8') }] },
    ]);
    expect([read(folder, 'a.cl'), read(folder, 'a.host.json'), readFileSync(join(folder, 'b.cl'))]).toEqual([
      MENDED_SUM,
      hostOf(8),
      latin,
    ]);
  });
});

test('--sarif passes the schema, and its fix mends the file', () => {
  const racy = MENDED_SUM.replace('  barrier(CLK_LOCAL_MEM_FENCE);\n', '');
  const folder = folderWith({
    'a b.cl': racy,
    'broken.cl': 'kernel void k(global int *out) { *out = ; }',
    'misfit.cl': MENDED_SUM,
    'misfit.host.json': '{ "launches": 1 }',
  });
  const { status, stdout } = stridewise(['run', '--sarif', '.', 'absent.cl'], folder);
  const log = JSON.parse(stdout);
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(SARIF_SCHEMA);
  expect([status, validate(log), validate.errors]).toEqual([2, true, null]);
  expect(validate({ ...log, runs: [{}] })).toBe(false);

  const { results } = log.runs[0];
  const placeOf = ({ ruleId, locations }) => `${ruleId} ${locations[0].physicalLocation.artifactLocation.uri}`;
  expect(results.map(placeOf)).toEqual([
    'race a%20b.cl',
    'error broken.cl',
    'error misfit.host.json',
    'error absent.cl',
  ]);
  const [{ locations, relatedLocations, fixes }] = results;
  const offsetOf = (line, column) =>
    racy
      .split('\n')
      .slice(0, line - 1)
      .reduce((sum, { length }) => sum + length + 1, column - 1);
  const rangeOf = (region) => [
    offsetOf(region.startLine, region.startColumn),
    offsetOf(region.endLine, region.endColumn),
  ];
  const quoted = [...locations, ...relatedLocations].map((each) =>
    racy.slice(...rangeOf(each.physicalLocation.region)),
  );
  expect(quoted).toEqual(expect.arrayContaining(['tile[me]', 'tile[me + stride]']));
  const mended = fixes[0].artifactChanges[0].replacements.reduceRight((text, { deletedRegion, insertedContent }) => {
    const [start, end] = rangeOf(deletedRegion);
    return text.slice(0, start) + insertedContent.text + text.slice(end);
  }, racy);
  expect(mended).toBe(MENDED_SUM);
});

test.each([
  [['run', '--json', '--sarif', 'sum.cl'], 'would both write to standard output'],
  [['picture', 'sum.cl', '--group', '9999'], 'There is no group 9999'],
  [['picture', 'sum.cl', '--launch', '0'], 'There is no launch 0'],
])('%j is refused', (args, cause) => {
  const result = stridewise(args, folderWith({ 'sum.cl': MENDED_SUM }));
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

// util-linux's `script` lends a terminal.
test.runIf(process.platform === 'linux')('work shows its progress on a terminal, and nowhere else', () => {
  const folder = folderWith({ 'a.cl': RACY_SUM, 'b.cl': MENDED_SUM });
  const command = `'${process.execPath}' '${BUILT}' run a.cl b.cl`;
  const { stdout } = spawnSync('script', ['-qec', command, '/dev/null'], { cwd: folder, encoding: 'utf8' });
  expect(stdout).toContain('\r\u001b[K[1/2] running: a.cl');
  expect(stdout).toContain('\r\u001b[Ka.cl:6:');
  expect(stridewise(['run', 'a.cl'], folder).stderr).toBe('');
});
