/**
 * Random kernels must give the same bits on every engine.
 *
 *   RANDOM_SEEDS=1-2000 npx vitest run e2e/engines/generator -t GPU
 *   RANDOM_SEEDS=1-2000 OPENCL_PYTHON=python3 npx vitest run e2e/engines/generator -t 'OpenCL agrees'
 *
 * `OPENCL_PYTHON` is a Python with pyopencl, and `OCL_ICD_VENDORS` picks its OpenCL, which must have version 2's
 * work-group functions, as PoCL 7.1 does. `e2e/peers/random-cuda.ts` sets the CUDA programs beside nvcc.
 */
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { examine } from '../../../src/findings/examine';
import { randomCudaProgram } from './cuda/program';
import { onGpu, onOpenCl, onSimulator, type Result, sourceOf, workloadOf } from './engines';
import { type RandomProgram, randomProgram } from './program';
import { shrink } from './shrink';

const [FIRST, LAST = FIRST] = (process.env.RANDOM_SEEDS ?? '1-20').split('-').map(Number);
const PYTHON = process.env.OPENCL_PYTHON ?? '';
const BATCH = 25;
const LONG_ENOUGH_TO_SHRINK = 900_000;

const seeds = Array.from({ length: LAST - FIRST + 1 }, (_, at) => FIRST + at);
const batches = seeds.filter((_, at) => at % BATCH === 0).map((first) => [first, Math.min(LAST, first + BATCH - 1)]);

type Engine = (program: RandomProgram) => Promise<Result | undefined>;

async function expectAgreement(program: RandomProgram, engine: Engine): Promise<void> {
  const differs = async (each: RandomProgram) => !isDeepStrictEqual(onSimulator(workloadOf(each)), await engine(each));
  if (!(await differs(program))) return;
  // Dropping a declaration that is still in use makes a program that does not compile.
  const smallest = await shrink(program, (smaller) => differs(smaller).catch(() => false));
  expect.fail(`Seed ${program.seed} differs from the simulator:\n${sourceOf(smallest)}`);
}

describe.each([
  ['OpenCL', randomProgram, seeds],
  // A software adapter is slow over their many barriers.
  ['CUDA', randomCudaProgram, process.env.RANDOM_SEEDS ? seeds : seeds.slice(0, 6)],
])('in %s', { timeout: LONG_ENOUGH_TO_SHRINK }, (_, programFor, some) => {
  test.each(some)('the GPU agrees with the simulator on seed %i', (seed) =>
    expectAgreement(programFor(seed), (program) => onGpu(workloadOf(program))),
  );

  test.each(seeds)('nothing is found wrong with seed %i', (seed) => {
    const program = programFor(seed);
    expect(examine(workloadOf(program), sourceOf(program)).findings).toEqual([]);
  });
});

describe.runIf(PYTHON)('OpenCL agrees with the simulator', { timeout: LONG_ENOUGH_TO_SHRINK }, () => {
  test.each(batches)('seeds %i to %i', async (first, last) => {
    const programs = seeds.slice(first - FIRST, last - FIRST + 1).map(randomProgram);
    for (const [at, result] of onOpenCl(PYTHON, programs).entries()) {
      if (isDeepStrictEqual(result, onSimulator(workloadOf(programs[at])))) continue;
      await expectAgreement(programs[at], async (program) => onOpenCl(PYTHON, [program], true)[0]);
      console.warn(`Seed ${programs[at].seed}: OpenCL agrees only when it compiles carefully.`);
    }
  });
});
