import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Exercise } from '../../lessons/judge/exercise';
import type { Grade } from '../../lessons/judge/judge';

export interface Graded extends Omit<Grade, 'hosts'> {
  readonly file: string;
}

/** The build puts it beside the command. */
const GRADER = './grader.js';
const MOST_MEGABYTES = 1024;

/** In the order of the files. A thread that hangs or dies fails its submission, and another takes its place. */
export async function gradeAll(
  exercise: Exercise,
  files: readonly string[],
  seconds: number,
  onProgress: (done: number) => void,
): Promise<Graded[]> {
  const results: Graded[] = [];
  const queue = files.entries();
  let done = 0;
  const start = (): Worker =>
    new Worker(new URL(GRADER, import.meta.url), {
      workerData: exercise,
      resourceLimits: { maxOldGenerationSizeMb: MOST_MEGABYTES },
    });

  async function work(): Promise<void> {
    let worker: Worker | undefined;
    for (const [index, file] of queue) {
      worker ??= start();
      worker.postMessage(file);
      try {
        [results[index]] = await once(worker, 'message', { signal: AbortSignal.timeout(Math.ceil(seconds * 1000)) });
      } catch (error) {
        const { name, message } = error as Error;
        const reason =
          name === 'AbortError' ? `It was stopped after ${seconds} s.` : `It could not be judged: ${message}`;
        results[index] = { file, passed: false, reasons: [reason] };
        await worker.terminate();
        worker = undefined;
      }
      onProgress(++done);
    }
    await worker?.terminate();
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return results;
}
