/** The thread's code is carried as text, so that no bundler needs to know of a second file. */
import type { LibraryAnswer, LibraryCall } from './answer';

interface Thread {
  ask(call: LibraryCall): Promise<LibraryAnswer>;
  stop(): void;
}

/** A thread that has answered is kept for the next call, with its code warm. It does not keep Node running. */
let idle: Thread | undefined;
let lastTurn: Promise<unknown> = Promise.resolve();

/** Calls take turns, so that a thousand at once do not start a thousand threads. */
export function inThread(call: LibraryCall, signal?: AbortSignal): Promise<LibraryAnswer> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    let abandon = (): void => undefined;
    const onAbort = (): void => {
      reject(signal?.reason);
      abandon();
    };
    signal?.addEventListener('abort', onAbort);

    async function takeTurn(): Promise<LibraryAnswer> {
      const { default: code } = await import('./worker?script');
      signal?.throwIfAborted();
      const thread = idle ?? ('Worker' in globalThis ? webThread(code) : nodeThread(code));
      idle = undefined;
      try {
        const answer = await new Promise<LibraryAnswer>((answered, failed) => {
          abandon = failed;
          thread.ask(call).then(answered, failed);
        });
        idle = thread;
        return answer;
      } catch (error) {
        thread.stop();
        throw error;
      }
    }
    lastTurn = lastTurn
      .then(takeTurn)
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', onAbort));
  });
}

function nodeThread(code: string): Thread {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  const { once } = process.getBuiltinModule('node:events');
  const worker = new Worker(code, { eval: true, execArgv: [] });
  return {
    async ask(call) {
      worker.ref();
      worker.postMessage(call);
      const [answer] = await once(worker, 'message');
      worker.unref();
      return answer;
    },
    stop: () => void worker.terminate(),
  };
}

function webThread(code: string): Thread {
  const address = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  const worker = new Worker(address);
  return {
    ask: (call) =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) =>
          reject(new Error(message ?? 'A worker could not start. Allow `worker-src blob:`.'));
        worker.postMessage(call);
      }),
    stop() {
      worker.terminate();
      URL.revokeObjectURL(address);
    },
  };
}
