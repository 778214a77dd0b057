/** Runs random programs on each engine. A result is every buffer's words. */
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { runPlan } from '../../../src/gpu/run';
import { violationsIn } from '../../../src/ir/validate';
import { compile } from '../../../src/languages/compile';
import { bind } from '../../../src/launch/bind';
import type { Workload } from '../../../src/launch/workload';
import { simulate } from '../../../src/simulator/simulate';
import { testSession } from '../../../src/testing/node-gpu';
import type { GpuPlan } from '../../../src/wgsl/gpu-plan';
import { planRun } from '../../../src/wgsl/plan';
import { print, type RandomProgram } from './program';
import RUN_OPENCL from './run-opencl.py?raw';

export type Result = number[][];

export const wordsOf = (bytes: Uint8Array): number[] => [...new Uint32Array(bytes.slice().buffer)];

export function sourceOf(...programs: RandomProgram[]): string {
  return programs[0].prelude + programs.map(({ functions }) => print(functions)).join('');
}

/** Throws if the program does not compile to valid IR. */
export function workloadOf(random: RandomProgram): Workload {
  const { program, diagnostics } = compile(sourceOf(random));
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const faults =
    program?.kernels.flatMap(violationsIn) ??
    errors.map(({ span, message }) => `${span.line}:${span.column}: ${message}`);
  if (!program || faults.length > 0) throw new Error(faults.join('\n'));
  return bind(program, random.host);
}

export function onSimulator(workload: Workload): Result {
  return simulate(workload).buffers.map(({ bytes }) => wordsOf(bytes));
}

/** Runs the page's shaders, and the benchmark's where they are others. Undefined if the two disagree. */
export async function onGpu(workload: Workload): Promise<Result | undefined> {
  const session = await testSession();
  const play = async (plan: GpuPlan): Promise<Result> => (await runPlan(session, plan)).buffers.map(wordsOf);
  const usual = planRun(workload);
  const tuned = planRun(workload, undefined, { nativeSubGroups: session.nativeSubGroups, tuned: true });
  const result = await play(usual);
  return isDeepStrictEqual(usual, tuned) || isDeepStrictEqual(result, await play(tuned)) ? result : undefined;
}

/** PoCL's usual loops over work-items go wrong on some barriers under a condition, and on some nested `do` loops. */
const CAREFUL_POCL = { POCL_WORK_GROUP_METHOD: 'cbs', POCL_FORCE_PARALLEL_OUTER_LOOP: '0', POCL_KERNEL_CACHE: '0' };

/**
 * `python` is a command that has pyopencl. Starting it costs more than a kernel does, so one process takes them all;
 * if it dies, the program that it was running has no result. `careful` turns off the optimiser and PoCL's shortcuts.
 */
export function onOpenCl(python: string, programs: RandomProgram[], careful = false): (Result | undefined)[] {
  if (programs.length === 0) return [];
  const input = JSON.stringify({
    source: sourceOf(...programs),
    options: ['-cl-std=CL3.0', '-cl-single-precision-constant', '-w', ...(careful ? ['-cl-opt-disable'] : [])],
    hosts: programs.map(({ host }) => host),
  });
  const [command, ...args] = python.split(' ');
  const env = careful ? { ...process.env, ...CAREFUL_POCL } : process.env;
  // PoCL leaves graphs of what it could not compile in its working folder.
  const cwd = tmpdir();
  const timeout = 60_000 + 10_000 * programs.length;
  const run = spawnSync(command, [...args, '-c', RUN_OPENCL], { input, encoding: 'utf8', timeout, env, cwd });
  if (run.status !== 0 && !run.signal) throw new Error(run.error?.message ?? run.stderr);
  const results: Result[] = run.stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  if (results.length === programs.length) return results;
  return [...results, undefined, ...onOpenCl(python, programs.slice(results.length + 1), careful)];
}
