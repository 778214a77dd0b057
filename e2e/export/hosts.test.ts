import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { GUARDED_SUM, reduction } from '../../src/testing/shorthand';
import { folderWith, stridewise } from '../cli/command-line';
import { hasPocl } from '../setup/opencl.js';
import { KERNELS, pairedCells, SAMPLES } from './samples';

const run = (cwd: string, command: string, ...args: string[]) => spawnSync(command, args, { cwd, encoding: 'utf8' });

function hostOf(args: string[], folder = folderWith()) {
  expect(stridewise(['export', ...args, '-o', 'host.c'], folder)).toMatchObject({ status: 0, stdout: '' });
  const built = run(folder, 'cc', '-std=c99', '-Wall', 'host.c', '-o', 'host', '-lOpenCL');
  expect(built).toMatchObject({ status: 0, stderr: '' });
  const { status, stdout, stderr } = run(folder, './host', '--all');
  return { status, stdout, outcome: stdout.trim().split('\n').at(-1), stderr };
}

describe.runIf(hasPocl())('an OpenCL host', () => {
  test.each(SAMPLES)("gives the simulator's result for %s", (file, outcome) => {
    const result = hostOf([file]);
    expect(result).toMatchObject({ outcome, status: outcome === 'FAILED' ? 1 : 0 });
    const { buffers } = JSON.parse(stridewise(['run', '--json', file]).stdout);
    const { exported, simulated } = pairedCells(result.stdout, buffers);
    expect(exported).toEqual(simulated);
  });

  test.each([
    ['s += in[i]', 'PASSED'],
    ['s += fabs(in[i])', 'FAILED'],
  ])('carries a guessed launch, and a reference that does %s on the input that tells', (step, outcome) => {
    const folder = folderWith({
      'sum.cl': `Why is this wrong?\n\n\`\`\`c\n${reduction(GUARDED_SUM)}\`\`\`\n`,
      'sum.c': `float sum(const float *in, int n) { float s = 0; for (int i = 0; i < n; i++) ${step}; return s; }`,
    });
    expect(hostOf(['sum.cl', '--reference', 'sum.c'], folder)).toMatchObject({ outcome });
  });

  test('names the cell that is not as the host file expects', () => {
    const launches = [{ kernel: 'k', global: [3], local: [1], args: [{ buffer: 'out' }] }];
    const folder = folderWith({
      'k.cl': 'kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0); }',
      'k.host.json': JSON.stringify({ buffers: { out: { type: 'int', length: 3, expected: [0, null, 5] } }, launches }),
    });
    expect(hostOf(['k.cl'], folder).stdout).toContain('= 0 1 2\nout[2] is 2, and should be 5.\nFAILED');
  });
});

// `e2e/export/README.md` says how to run such files on a GPU.
test.runIf(run('.', 'nvcc', '--version').status === 0)('a .cu file builds', { timeout: 180_000 }, () => {
  const folder = folderWith();
  expect(stridewise(['export', join(KERNELS, 'program.cu'), '-o', 'out.cu'], folder).status).toBe(0);
  expect(readFileSync(join(folder, 'out.cu'), 'utf8')).not.toContain('checkCudaErrors');
  expect(run(folder, 'nvcc', 'out.cu', '-o', 'out')).toMatchObject({ status: 0 });
});

test.each([
  [['sum.cl', '--as', 'cuda'], 'but not a CUDA program'],
  [['sum.cl', '--as', 'metal'], '`--as` takes'],
  [['sum.cl', '-o', './sum.cl'], 'is the kernel itself'],
  [['sum.cl', '-o', 'no/such.c'], 'Cannot write `no/such.c`: no such file'],
  [['broken.cl'], 'Only a kernel that runs can be exported'],
])('export %j is refused', (args, cause) => {
  const folder = folderWith({ 'sum.cl': reduction(GUARDED_SUM), 'broken.cl': reduction('out[0] = ;') });
  expect(stridewise(['export', ...args], folder)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});
