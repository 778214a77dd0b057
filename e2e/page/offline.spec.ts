import type { Page } from '@playwright/test';
import { test as base, expect } from './playground';
import { type Site, serveCopy } from './site';

const test = base.extend<{ site: Site }>({
  site: async ({ context: _ }, use) => {
    const site = await serveCopy();
    await use(site);
    site.remove();
  },
});

test.use({ serviceWorkers: 'allow' });

async function visit(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

test('after one visit, all of it works with the server gone', async ({ app, page, site }) => {
  await visit(page, site.address);
  site.stop();

  await app.press('Lessons');
  await page.getByText('Classic mistakes').click();
  await page.getByRole('link', { name: /not a power of two/ }).click();
  await app.press(/^Fix/);
  await expect(app.verdict).toContainText('sum 52');
  await app.press('Try to break it');
  await expect(app.results).toContainText('Nothing broke it');

  await page.goto(`${site.address}?present#lesson=sequential&compare=interleaved&step=9`);
  await expect(page.locator('.outcome')).toHaveText(['No findings: the sum is 80.', 'No findings: the sum is 80.']);
  // Both sides follow the switch.
  await page.getByRole('radio', { name: 'Group of 128' }).click();
  await expect(page.getByRole('heading', { level: 2 })).toHaveText([/^Sequential/, /^Interleaved/]);
  await expect(page.getByText('n 128 · group 128')).toHaveCount(2);
  await page.goto(site.address);
  await expect(app.badge).toHaveText('Ran on your GPU · simulator agrees');
  await expect(app.editor).toBeVisible();
});

test('a new version waits until a load when no other tab is open @no-gpu', async ({ app, page, context, site }) => {
  await visit(page, `${site.address}?present#lesson=sequential`);
  site.edit('index.html', (html) => html.replace('<html', '<html data-version="next"'));
  site.edit('sw.js', (script) => script.replace(/(url:"index\.html",revision:")/, '$1next'));
  await page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    await new Promise((installed) => installing?.addEventListener('statechange', installed));
  });

  const other = await context.newPage();
  await other.goto(`${site.address}?embed`);
  await expect(other.locator('.sentence')).toContainText('80');
  await expect(other.locator('html')).not.toHaveAttribute('data-version');
  await other.close();
  await page.keyboard.press('PageDown');
  await expect(app.sentence).toContainText('stride 8.');
  await expect(page.locator('html')).not.toHaveAttribute('data-version');

  await expect(page).toHaveURL(/step=1/);
  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('data-version', 'next');
  await expect(app.sentence).toContainText('stride 8.');
});
