/** From a paste into the built page to its picture and its full verdict. Usage: pasting.js FILE..., from the project's root. */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { availableParallelism } from 'node:os';
import { chromium } from '@playwright/test';
import sirv from 'sirv';
import { findChromium } from '../setup/browser.js';
import { median, printJson } from './statistics';

const SLOWEST_SHOWN = 10;

/** When the worker gave its first report and picture, and its last word, in milliseconds since the paste. */
interface Waits {
  picture?: number;
  verdict?: number;
}
declare const waits: Waits;

/** Runs in the page. A worker is heard from the first question that it is asked. */
function paste(text: string): void {
  const waits: Waits = {};
  Object.assign(globalThis, { waits });
  const start = performance.now();
  const hear = ({ data: { kind } }: MessageEvent): void => {
    if (kind === 'simulated') waits.picture ??= performance.now() - start;
    if (kind === 'mended') waits.verdict = performance.now() - start;
  };
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    if (message?.kind === 'run') this.addEventListener('message', hear);
    post.call(this, message);
  };
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
}

const server = createServer(sirv('dist')).listen(0, '127.0.0.1');
const browser = await chromium.launch({ executablePath: findChromium(), args: ['--enable-unsafe-webgpu'] });

async function timed(file: string): Promise<Required<Waits> & { file: string }> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
  page.setDefaultTimeout(120_000);
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  await page.locator('main[data-busy=false] .monaco-host > .monaco-editor').waitFor();
  await page.evaluate(paste, readFileSync(file, 'utf8'));
  await page.waitForFunction(() => waits.verdict && document.querySelector('main[data-busy=false]'), undefined, {
    polling: 250,
  });
  const { picture = Number.NaN, verdict = Number.NaN } = await page.evaluate(() => waits);
  await page.close();
  return { file, picture, verdict };
}

try {
  const runs = [];
  for (const file of process.argv.slice(2)) runs.push(await timed(file));
  printJson({
    cores: availableParallelism(),
    pastes: runs.length,
    medianMs: { picture: median(runs.map((run) => run.picture)), verdict: median(runs.map((run) => run.verdict)) },
    slowest: runs.toSorted((a, b) => b.verdict - a.verdict).slice(0, SLOWEST_SHOWN),
  });
} finally {
  await browser.close();
  server.close();
}
