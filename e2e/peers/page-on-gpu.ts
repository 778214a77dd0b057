/**
 * Runs every lesson in each of its languages, and then the whole benchmark, in the built page on this machine's GPU.
 * Usage: page-on-gpu.js [SCREENSHOT.png], from the project's root. The exit status is 1 if anything is amiss.
 */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { chromium, type Page } from '@playwright/test';
import sirv from 'sirv';
import { type LessonName, writeLink } from '../../src/experiment/link';
import { courseOf, LESSONS } from '../../src/lessons/catalogue';
import { findChromium } from '../setup/browser.js';
import { printJson } from './statistics';

const [SCREENSHOT] = process.argv.slice(2);
/** Without them, headless Chromium takes its software adapter. */
const FLAGS = [
  '--enable-unsafe-webgpu',
  '--disable-dawn-features=allow_unsafe_apis',
  '--enable-gpu',
  '--ignore-gpu-blocklist',
  '--enable-features=Vulkan',
  '--use-angle=vulkan',
  '--disable-vulkan-surface',
];

const server = createServer(sirv('dist')).listen(0, '127.0.0.1');
await once(server, 'listening');
const amiss: string[] = [];

/** Each visit has a browser of its own, so that no shader is left in its cache. */
async function visit<Result>(work: (page: Page) => Promise<Result>): Promise<Result> {
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  const page = await browser.newPage({ viewport: { width: 1440, height: 1100 }, serviceWorkers: 'block' });
  page.on('pageerror', (error) => amiss.push(`${page.url()}: ${error.message}`));
  return work(page).finally(() => browser.close());
}

async function open(page: Page, fragment = ''): Promise<void> {
  await page.goto('about:blank');
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${fragment}`);
  await page.locator('main[data-busy=false]').waitFor();
}

/** A kernel with no finding must run there and agree with the simulator. Gives how often each badge was seen. */
async function runLessons(page: Page): Promise<Record<string, number>> {
  const variants = LESSONS.flatMap(({ name, languages }) =>
    languages.flatMap((language) => {
      const { variants = [] } = courseOf({ language }).lessons.find((each) => each.name === name) ?? {};
      return variants.map((variant): LessonName => ({ name, language, variant: variant.name }));
    }),
  );
  const badges: Record<string, number> = {};
  for (const lesson of variants) {
    const link = await writeLink({ lesson });
    await open(page, link);
    const badge = await page.locator('.badge').innerText();
    const findings = await page.getByRole('article', { name: 'Finding' }).count();
    if (findings === 0 && !badge.includes('simulator agrees')) amiss.push(`${link}: ${badge}`);
    badges[badge] = (badges[badge] ?? 0) + 1;
  }
  return badges;
}

async function runBenchmark(page: Page) {
  await open(page);
  await page.getByRole('tab', { name: 'Benchmark' }).click();
  await page.getByLabel('up to').selectOption(String(2 ** 28));
  await page.getByRole('button', { name: 'Run benchmark' }).click();
  const start = performance.now();
  const secondsUntil = async (selector: string, text = ''): Promise<number> => {
    const appears = ([selector, text]: string[]) => document.querySelector(selector)?.textContent?.includes(text);
    await page.waitForFunction(appears, [selector, text], { polling: 20, timeout: 120_000 });
    return (performance.now() - start) / 1000;
  };
  const firstBarSeconds = await secondsUntil('.bench-bars .reach');
  const ownBarSeconds = await secondsUntil('.bench-bars [data-role=own] .reach');
  const seconds = await secondsUntil('.bench-status', 'Finished.');
  const rows = await page.locator('.bench-bars tbody tr').allInnerTexts();
  const speeds = rows.map((row) => row.replace(/\s+/g, ' '));
  amiss.push(...speeds.filter((row) => !row.startsWith('Warp tail') && !row.endsWith(' right')));
  if (SCREENSHOT) await page.screenshot({ path: SCREENSHOT });
  const method = await page.getByText(/^Timed on/).innerText();
  if (method.includes('runs on the CPU')) amiss.push(method);
  return { chromium: page.context().browser()?.version(), method, firstBarSeconds, ownBarSeconds, seconds, speeds };
}

try {
  printJson({ benchmark: await visit(runBenchmark), lessons: await visit(runLessons), amiss });
  process.exitCode = Number(amiss.length > 0);
} finally {
  server.close();
}
