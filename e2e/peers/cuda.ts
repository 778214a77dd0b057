import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SIZE_OF } from '../../src/base/scalar';
import type { Job, JobCall } from '../../src/bench/job';
import type { HostArgument } from '../../src/launch/host';
import PRELUDE from './job.cu?raw';
import { type Peer, verified } from './peer';

/** Compiles the job's own sources and launches with `nvcc -O3`, somewhere under `folder`. */
export async function builtByNvcc(job: Job, folder: string): Promise<Peer> {
  const binary = join(mkdtempSync(join(folder, 'job-')), 'job');
  writeFileSync(`${binary}.cu`, programFor(job));
  await promisify(execFile)('nvcc', ['-O3', '-std=c++17', '-w', '-arch=native', `${binary}.cu`, '-o', binary]);
  return (repeats) => verified(job, execFileSync(binary, [String(repeats)], { encoding: 'utf8' }));
}

function programFor(job: Job): string {
  const calls = [...new Set([...job.setUp, ...job.restore, ...job.run])];
  const code = ({ source, defines }: JobCall, at: number): string[] => [
    ...Object.entries(defines).map(([name, value]) => `#define ${name} ${value}`),
    `namespace call${at} {\n${source}\n}`,
    ...Object.keys(defines).map((name) => `#undef ${name}`),
  ];
  const passed = (arg: HostArgument): string =>
    'buffer' in arg ? `job::buffer{${job.indexOf(arg.buffer)}}` : String(Object.values(arg)[0]);
  const launch = (call: JobCall): string => {
    const { kernel, global, local, sharedBytes = 0, args } = call;
    const grid = global.map((side, axis) => side / local[axis]);
    return `call${calls.indexOf(call)}::${kernel}<<<dim3(${grid}), dim3(${local}), ${sharedBytes}>>>(${args.map(passed)});`;
  };
  const [setUp, restore, run] = [job.setUp, job.restore, job.run].map((phase) => phase.map(launch).join('\n'));
  return [
    PRELUDE,
    ...calls.flatMap(code),
    'int main(int, char **argv) {',
    ...job.buffers.map(({ type, length, initial = [] }) => `job::add(${length * SIZE_OF[type]}, {${initial}});`),
    setUp,
    `job::time(atoi(argv[1]), [] { ${restore} }, [] { ${run} }, ${job.indexOf(job.answer?.buffer ?? '')});`,
    '}',
  ].join('\n');
}
