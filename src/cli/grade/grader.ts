/** A thread that grades one submission after another. */
import { lstatSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { UserError } from '../../base/diagnostic';
import { enforceLimit } from '../../base/limits';
import type { Exercise } from '../../lessons/judge/exercise';
import { gradeAnswer } from '../../lessons/judge/judge';
import { causeOf, readText } from '../files';
import type { Graded } from './pool';

parentPort?.on('message', async (file: string) => parentPort?.postMessage(await graded(file)));

async function graded(file: string): Promise<Graded> {
  let source: string;
  try {
    source = answerIn(file);
  } catch (error) {
    return {
      file,
      passed: false,
      reasons: [error instanceof UserError ? error.message : `Cannot read it: ${causeOf(error)}.`],
    };
  }
  const { passed, reasons, failure } = await gradeAnswer(workerData as Exercise, source);
  return { file, passed, reasons, failure };
}

/** A link could lead to the solution, and a pipe might never end. */
function answerIn(file: string): string {
  const entry = lstatSync(file);
  if (entry.isDirectory()) throw new UserError('There is no kernel file in this folder.');
  if (!entry.isFile()) throw new UserError('It is a link or a device, and only a plain file is graded.');
  enforceLimit('sourceSize', entry.size / 3);
  return readText(file).replace(/\r\n?/g, '\n');
}
