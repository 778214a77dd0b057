import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from '@playwright/test';
import { KERNELS, pairedCells, SAMPLES } from '../export/samples';
import { expect, test } from './playground';

const BUILT = join(import.meta.dirname, '../../build/stridewise.js');

async function outputOf(page: Page, path: string): Promise<string> {
  await page.goto(`${pathToFileURL(path)}?all`);
  await expect(page.getByRole('status')).not.toHaveText('Running…');
  return (await page.getByRole('status').textContent()) ?? '';
}

test("an exported page gives the simulator's result, and keeps the user's text as text", async ({ page }, info) => {
  for (const [file, outcome] of [...SAMPLES, [join(KERNELS, 'program.cu'), 'PASSED']]) {
    const path = info.outputPath(`${basename(file)}.html`);
    execFileSync(process.execPath, [BUILT, 'export', file, '-o', path]);
    const report = JSON.parse(String(spawnSync(process.execPath, [BUILT, 'run', '--json', file]).stdout));
    const output = await outputOf(page, path);
    expect(output.split('\n').at(-1), output).toBe(outcome);
    expect(output).toContain(report.printed);
    const { exported, simulated } = pairedCells(output, report.buffers);
    expect(exported).toEqual(simulated);
    expect(await page.locator('#source').textContent()).toBe(readFileSync(file, 'utf8'));
    await expect(page.locator('img')).toHaveCount(0);
  }
});

test('the file menu exports what is open', async ({ app, page }, info) => {
  await app.open();
  const exported = async (name: RegExp): Promise<string> => {
    await app.button('File').click();
    const [download] = await Promise.all([page.waitForEvent('download'), app.button(name).click()]);
    const path = info.outputPath(download.suggestedFilename());
    await download.saveAs(path);
    return path;
  };
  const host = await exported(/^Export as an OpenCL host in C/);
  expect([basename(host), readFileSync(host, 'utf8')]).toEqual(['sum-program.c', expect.stringContaining('tile[id]')]);
  expect(await outputOf(page, await exported(/^Export as a WebGPU page/))).toMatch(/The sum is \d+.*\nPASSED$/);
});
