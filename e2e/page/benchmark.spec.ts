import { expect, test } from './playground';

test('the benchmark times the ladder and the open kernel, and its results can be copied', async ({ app, page }) => {
  await app.open();
  await app.showTab('Benchmark');
  await page.getByLabel('up to').selectOption(String(2 ** 10));
  await app.button('Run benchmark').press('Enter');
  await expect(page.getByRole('progressbar', { name: 'Benchmark' })).toBeVisible();
  await expect(page.getByText('Finished.')).toBeVisible({ timeout: 80_000 });

  const rows = page.getByRole('table', { name: 'Speeds' }).locator('tbody tr');
  const raceFree = rows.filter({ hasNotText: 'Warp tail' });
  await expect(raceFree.locator('.outcome')).toHaveText(Array((await rows.count()) - 1).fill('right'));
  const inks = await raceFree
    .locator('.reach')
    .evaluateAll((bars) => bars.map((bar) => getComputedStyle(bar).backgroundColor));
  expect(new Set(inks).size).toBe(inks.length);
  const notes = page.getByRole('list', { name: 'Notes' });
  await expect(notes).toContainText('Warp tail: The simulator finds a fault');
  await expect(notes).toContainText('Your kernel: Timed in groups of 256');
  const copied = await app.copyWith('Copy results');
  expect(copied).toMatch(/^Timed on .* with timestamp queries/);
  for (const label of ['Your kernel', 'Sequential', 'Loads in flight'])
    expect(copied).toMatch(new RegExp(`\\| ${label} +\\| +[\\d.,]+ \\|.* right \\|`));
});

test('a cancelled benchmark keeps what it measured, and the page runs on', async ({ app, page }) => {
  await app.open();
  await app.showTab('Benchmark');
  await page.getByLabel("with the lessons' ladder").uncheck();
  await app.button('Run benchmark').click();
  await expect(page.getByRole('img', { name: /against size/ })).toBeVisible();
  await app.button('Cancel').click();
  await expect(page.getByText('Cancelled.')).toBeVisible();
  await expect(page.getByRole('row', { name: /ceiling/ })).toContainText('right');
  await app.button('Read (ceiling)').press('Enter');
  const lineOf = (label: string) => page.locator('.curve', { hasText: label }).locator('.line');
  await expect(lineOf('Your kernel')).toHaveCSS('opacity', '0.15');
  await app.expectAccessible();

  await app.setField('n', '32');
  await expect(app.badge).toContainText('Ran on your GPU');
  await expect(page.getByText('Your kernel has changed')).toBeVisible();
});

test('without WebGPU the benchmark says why it cannot run @no-gpu', async ({ app, page }) => {
  await app.open();
  await app.showTab('Benchmark');
  await expect(page.getByRole('tabpanel', { name: 'Benchmark' })).toContainText('needs WebGPU');
  await expect(app.button('Run benchmark')).toHaveCount(0);
});

test('a kernel that fails at its own launch is not called right for passing at another', async ({ app, page }) => {
  await app.open('#lesson=not-a-power-of-two');
  await app.showTab('Benchmark');
  await page.getByLabel('up to').selectOption(String(2 ** 10));
  await page.getByLabel("with the lessons' ladder").uncheck();
  await app.button('Run benchmark').click();
  await expect(page.getByRole('row', { name: /Your kernel/ }).locator('.outcome')).toHaveText('faulty, passes here');
  await expect(page.getByRole('list', { name: 'Notes' })).toContainText('at its own launch. The sum is 26');
});
