/**
 * Random CUDA programs must give the same bits under nvcc, on the simulator and through WGSL, with no finding.
 * Usage: random-cuda.js FIRST LAST. Prints each program that does not, shrunk where that needs no nvcc.
 */
import { isDeepStrictEqual } from 'node:util';
import { examine } from '../../src/findings/examine';
import { loadLanguage } from '../../src/languages/load';
import { testSession } from '../../src/testing/node-gpu';
import { onNvcc } from '../engines/generator/cuda/nvcc';
import { randomCudaProgram } from '../engines/generator/cuda/program';
import { onGpu, onSimulator, type Result, sourceOf, workloadOf } from '../engines/generator/engines';
import { print, type RandomProgram } from '../engines/generator/program';
import { shrink } from '../engines/generator/shrink';

const [FIRST, LAST] = process.argv.slice(2).map(Number);

async function gpuDiffers(program: RandomProgram): Promise<boolean> {
  const workload = workloadOf(program);
  return !isDeepStrictEqual(onSimulator(workload), await onGpu(workload));
}

async function shortfall(program: RandomProgram, theirs: Result): Promise<string | undefined> {
  const workload = workloadOf(program);
  const [finding] = examine(workload, sourceOf(program)).findings;
  if (finding) return `a false alarm: ${finding.title}`;
  const ours = onSimulator(workload);
  const at = ours.findIndex((words, index) => !isDeepStrictEqual(words, theirs[index]));
  if (at >= 0) return `the simulator's \`${workload.buffers[at].name}\` differs from nvcc's`;
  if (!(await gpuDiffers(program))) return undefined;
  const smallest = await shrink(program, (smaller) => gpuDiffers(smaller).catch(() => false));
  return `the GPU differs from the simulator:\n${print(smallest.functions)}`;
}

await loadLanguage({ source: '', language: 'cuda' });
const programs = Array.from({ length: LAST - FIRST + 1 }, (_, at) => randomCudaProgram(FIRST + at));
let agreeing = 0;
for (const [at, theirs] of onNvcc(programs).entries()) {
  const why = await shortfall(programs[at], theirs).catch(String);
  if (why) console.log(`Seed ${programs[at].seed}: ${why}`);
  else agreeing++;
}
const session = await testSession();
console.log(`${agreeing} of ${programs.length} agree on ${session.adapter}`);
process.exitCode = Number(agreeing < programs.length);
session.close();
