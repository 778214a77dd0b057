import type { Locator, Page } from '@playwright/test';
import { expect, kernel, Playground, test } from './playground';

function row(page: Page, label: RegExp): Locator {
  return page.locator('svg.figure > g[data-row]').filter({ hasText: label });
}

test('a pasted kernel shows the GPU’s values at each stride, steps, and its link opens at the same step', async ({
  app,
  page,
  browser,
}) => {
  await app.open();
  await app.paste(kernel('pairs'));
  await app.setField('group size', '8');
  await app.setField('n', '16');
  await page.getByLabel('input', { exact: true }).selectOption('1..n');
  await app.press(/^launch 1/);
  await page.getByLabel('Group', { exact: true }).fill('1');
  await page.keyboard.press('Escape');
  await expect(app.button('launch 1 · group 1 of 2')).toBeVisible();
  await app.settled();

  await expect(app.badge).toHaveText('Ran on your GPU · simulator agrees');
  await expect(app.badge).toHaveAttribute('title', /Adapter: \w+/);
  await expect(page.locator('svg[data-values]')).toHaveAttribute('data-values', 'gpu');
  const strides = {
    1: [19, 10, 23, 12, 27, 14, 31, 16],
    2: [42, 10, 23, 12, 58, 14, 31, 16],
    4: [100, 10, 23, 12, 58, 14, 31, 16],
  };
  for (const [stride, values] of Object.entries(strides)) {
    const cells = row(page, new RegExp(`stride ${stride}`)).locator('.outputs text[data-cell^="pool"]');
    await expect(cells).toHaveText(values.map(String));
  }

  await app.slider.fill('1');
  await app.press('Next step');
  await page.keyboard.press('ArrowRight');
  await expect(app.sentence).toContainText('stride 2.');
  await expect(app.code('gap = 2')).toBeVisible();
  await expect(page.locator('.view-overlays .step-line').first()).toBeVisible();
  const link = await app.copyWith('Share');

  const elsewhere = await browser.newContext();
  const visitor = new Playground(await elsewhere.newPage());
  await visitor.page.goto(link);
  await expect(visitor.slider).toHaveValue('3');
  await expect(visitor.sentence).toHaveText((await app.sentence.textContent()) ?? '');
  await expect(visitor.button('launch 1 · group 1 of 2')).toBeVisible();
  await elsewhere.close();
});

test('plays to the end, and changes granularity without losing its place @both', async ({ app, page }) => {
  await app.open({ source: kernel('pairs'), length: 4, groupSize: [4] });
  // With the clock stopped, a slow machine cannot miss the first step.
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(600_000);
  await page.keyboard.press('Space');
  await expect(app.slider).toHaveValue('1');
  await expect(app.button('Pause')).toBeVisible();
  await page.clock.resume();
  await expect(app.button('Play')).toBeVisible();
  await expect(app.slider).toHaveValue('4');

  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  await page.getByLabel('Granularity').selectOption('by statement');
  await expect(app.slider).not.toHaveAttribute('max', '4');
  await expect(page.locator('g[data-current="true"]')).toHaveAttribute('data-row', 'stride 1');
  const statement = await app.slider.inputValue();
  await expect.poll(async () => (await app.link())?.view).toEqual({ by: 'statement', step: Number(statement) - 1 });
  await page.reload();
  await expect(app.slider).toHaveValue(statement);
});

test('each launch can be chosen, with its own picture', async ({ app, page }) => {
  const launch = (from: string, to: string, items: number) => ({
    kernel: 'pairs',
    global: [items],
    local: [4],
    args: [{ buffer: from }, { buffer: to }, { localBytes: 16 }],
  });
  const buffers = {
    values: { type: 'int', length: 16, values: [1, 2] },
    partial: { type: 'int', length: 4 },
    total: { type: 'int', length: 1 },
  } as const;
  await app.open({
    source: kernel('pairs'),
    host: { buffers, launches: [launch('values', 'partial', 16), launch('partial', 'total', 4)] },
  });
  await expect(app.sentence).toContainText('6');
  await app.press(/^launch 1/);
  await page.getByRole('combobox', { name: 'Launch' }).selectOption('2: pairs');
  await expect(app.button('launch 2 · group 0 of 1')).toBeVisible();
  await expect(app.sentence).toContainText('24');
});
