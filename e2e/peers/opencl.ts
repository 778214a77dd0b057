import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SIZE_OF } from '../../src/base/scalar';
import type { Job } from '../../src/bench/job';
import { type PeerTiming, verified } from './peer';

const DOES_NOT_BUILD = 2;

/** Runs the job's own sources and launches through opencl.c. Undefined if the driver cannot build them. */
export function timeOnOpenCl(program: string, job: Job, repeats: number): PeerTiming | undefined {
  const folder = mkdtempSync(join(tmpdir(), 'stridewise-'));
  const { status, stdout, stderr, error } = spawnSync(program, [String(repeats)], {
    input: describe(job, folder),
    encoding: 'utf8',
  });
  rmSync(folder, { recursive: true });
  if (status === DOES_NOT_BUILD) return undefined;
  if (status !== 0) throw error ?? new Error(stderr);
  return verified(job, stdout);
}

function describe(job: Job, folder: string): string {
  let files = 0;
  const saved = (contents: string | Uint8Array): string => {
    const path = join(folder, String(files++));
    writeFileSync(path, contents);
    return path;
  };
  const buffers = job.buffers.map(
    ({ type, length, initial }) => `buffer ${length * SIZE_OF[type]} ${initial ? saved(initial) : '-'}`,
  );
  const calls = (['setUp', 'restore', 'run'] as const).flatMap((phase) =>
    job[phase].flatMap(({ source, defines, kernel, global, local, args }) => [
      [
        phase,
        saved(source),
        '-cl-std=CL3.0',
        ...Object.entries(defines).map(([name, value]) => `-D${name}=${value}`),
      ].join(' '),
      [
        kernel,
        global,
        local,
        args.length,
        ...args.flatMap((arg) => ('buffer' in arg ? ['buffer', job.indexOf(arg.buffer)] : Object.entries(arg)[0])),
      ].join(' '),
    ]),
  );
  return [...buffers, ...calls, `answer ${job.indexOf(job.answer?.buffer ?? '')}`].join('\n');
}
