import { answerTo } from './answer';

const parent: unknown = 'postMessage' in globalThis ? self : process.getBuiltinModule('node:worker_threads').parentPort;
const port = parent as MessagePort;
port.addEventListener('message', async ({ data }) => port.postMessage(await answerTo(data)));
