/**
 * Random kernels must give the same bits on every engine.
 *
 *   RANDOM_SEEDS=1-2000 npx vitest run e2e/engines/generator -t GPU
 *   RANDOM_SEEDS=1-2000 OPENCL_PYTHON=python3 npx vitest run e2e/engines/generator -t OpenCL
 *
 * `OPENCL_PYTHON` is a Python with pyopencl, and `OCL_ICD_VENDORS` picks its OpenCL, which must have version 2's
 * work-group functions, as PoCL 7.1 does.
 */
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { examine } from '../../../src/findings/examine';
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

describe('the GPU agrees with the simulator', { timeout: LONG_ENOUGH_TO_SHRINK }, () => {
  test.each(seeds)('seed %i', (seed) => expectAgreement(randomProgram(seed), (program) => onGpu(workloadOf(program))));
});

test.each(seeds)('nothing is found wrong with seed %i', (seed) => {
  const program = randomProgram(seed);
  expect(examine(workloadOf(program), sourceOf(program)).findings).toEqual([]);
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
