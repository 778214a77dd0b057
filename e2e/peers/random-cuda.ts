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

function alarmOn(program: RandomProgram): string | undefined {
  return examine(workloadOf(program), sourceOf(program)).findings[0]?.title;
}

async function smallest(program: RandomProgram, fails: typeof gpuDiffers): Promise<string> {
  return print((await shrink(program, (smaller) => fails(smaller).catch(() => false))).functions);
}

async function shortfall(program: RandomProgram, theirs: Result): Promise<string | undefined> {
  const workload = workloadOf(program);
  const ours = onSimulator(workload);
  const at = ours.findIndex((words, index) => !isDeepStrictEqual(words, theirs[index]));
  if (at >= 0) return `the simulator's \`${workload.buffers[at].name}\` differs from nvcc's`;
  if (await gpuDiffers(program)) return `the GPU differs from the simulator:\n${await smallest(program, gpuDiffers)}`;
  const alarm = alarmOn(program);
  return alarm && `the bits agree, but: ${alarm}\n${await smallest(program, async (each) => alarmOn(each) === alarm)}`;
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
