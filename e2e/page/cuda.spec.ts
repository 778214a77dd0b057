import { readFileSync } from 'node:fs';
import { expect, test } from './playground';

const program = readFileSync(new URL('kernels/shuffle-program.cu', import.meta.url), 'utf8');

test('a pasted CUDA program is mended, stepped through a shuffle, shared and saved', async ({ app, page }) => {
  const scripts: Promise<string>[] = [];
  page.context().on('response', (response) => scripts.push(response.text().catch(() => '')));
  const hasCuda = async () =>
    (await Promise.all(scripts)).some((text) => text.includes('__shfl_sync') || text.includes('__syncthreads_'));
  await app.open();
  await expect(app.editor).toBeVisible();
  expect(await hasCuda()).toBe(false);

  await app.paste(program);
  expect(await hasCuda()).toBe(true);
  await expect(app.findings).toContainText(/Thread 0 may read slots\[1\] before thread 32/);
  await app.press('Fix: add a barrier');
  await expect(app.findings).toHaveCount(0);
  await expect(app.code('__syncthreads')).toBeVisible();
  await expect(app.badge).toContainText(/agree|match|GPU/);

  await app.slider.fill('1');
  await expect(app.sentence).toContainText(/Thread 0 adds .*16/);
  await app.code('__shfl_down_sync').hover();
  await expect(page.locator('.monaco-hover').first()).toContainText('places higher');

  await expect.poll(async () => (await app.link())?.experiment?.source).toContain('__syncthreads();');
  const address = new URL(page.url());
  expect(address.hash).toMatch(/^#v=2&/);
  await page.goto('about:blank');
  await app.open(address.hash);
  await app.showTab('WGSL');
  await expect(page.getByLabel('WGSL source')).toContainText('workgroupBarrier');
  await app.press('File');
  await expect(app.button(/Download the kernel/)).toContainText('sum.cu');
});

test('the language and the shared bytes can be set @no-gpu', async ({ app, page }) => {
  const source =
    '__global__ void k(int *out) { extern __shared__ int s[]; s[threadIdx.x] = 1; out[threadIdx.x] = s[threadIdx.x]; }';
  await app.open({ source });
  await app.showTab('Launch');
  await app.setField('shared bytes', '8');
  await expect(app.findings).toContainText('has 2 elements');
  await page.getByLabel('Language').selectOption('opencl');
  await expect(app.errors).toContainText('is CUDA');
  await expect.poll(async () => (await app.link())?.experiment?.language).toBe('opencl');
});

test("a slip in a program's host code is mended there, and what it prints follows", async ({ app, page }) => {
  const source = readFileSync(new URL('../pastes/cuda-course/ceil-of-an-integer-division.cu', import.meta.url), 'utf8');
  await app.open({ source });
  await expect(app.findings).toContainText('The grid is rounded down: 1000 / 64 gives 15');
  await expect(page.locator('.printed-line')).toHaveText('460320');
  await app.press('Fix: round the grid up');
  await expect(app.findings).toHaveCount(0);
  await expect(page.locator('.printed-line')).toHaveText('499500');
});
