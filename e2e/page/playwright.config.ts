import { resolve } from 'node:path';
import { defineConfig } from '@playwright/test';
import { findChromium } from '../setup/browser.js';

const root = resolve(import.meta.dirname, '../..');
export const SITE = resolve(root, process.env.SITE_FOLDER ?? 'dist');
const baseURL = `http://127.0.0.1:${process.env.SITE_PORT ?? 4180}/courses/gpu/`;

const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync'];
/** The second flag turns off the experimental WGSL that the first turns on and that users will not have. */
const WEBGPU = ['--enable-unsafe-webgpu', '--disable-dawn-features=allow_unsafe_apis'];

/** The address bar's pop-ups cost a second for each test. This list replaces Playwright's, so it repeats some of that. */
const UNWANTED =
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,SuppressFullscreenFromUnfocusedView';

function launching(hasWebGpu: boolean) {
  const features = `--disable-features=${UNWANTED}${hasWebGpu ? '' : ',WebGPUService'}`;
  const args = [...QUIET, features, ...(hasWebGpu ? WEBGPU : [])];
  return { launchOptions: { executablePath: findChromium(), args } };
}

/** A test runs with WebGPU, unless it is tagged `@no-gpu` (only without) or `@both`. */
export default defineConfig({
  testDir: '.',
  testMatch: '*.spec.ts',
  outputDir: resolve(root, process.env.RESULTS_FOLDER ?? 'test-results'),
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  // The retry only tells a flaky test from a broken one. Either fails the run.
  retries: 1,
  failOnFlakyTests: true,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    serviceWorkers: 'block',
  },
  projects: [
    { name: 'webgpu', grepInvert: /@no-gpu/, use: launching(true) },
    { name: 'no-webgpu', grep: /@no-gpu|@both/, use: launching(false) },
  ],
  webServer: { command: `node serve-site.js "${SITE}" ${baseURL}`, url: baseURL },
});
