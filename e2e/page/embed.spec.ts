import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, kernel, test } from './playground';

test('the embed code shows a compact stepper in a page of another origin @both', async ({ app, page, context }) => {
  const title = '"></iframe><img src=x id="escaped">';
  await app.open({ source: kernel('pairs'), title, length: 8, groupSize: [8], input: { kind: 'ramp' } }, { step: 1 });
  await app.press('File');
  const code = await app.copyWith(/Copy the embed code/);
  const fullPage = await app.copyWith('Share');

  const notes = createServer((_, response) =>
    response
      .setHeader('Content-Type', 'text/html')
      .end(
        `<!doctype html><html lang="en"><title>Notes</title><main style="width: 800px"><h1>Notes</h1>${code}</main>`,
      ),
  ).listen(0, '127.0.0.1');
  await once(notes, 'listening');
  try {
    await page.goto(`http://127.0.0.1:${(notes.address() as AddressInfo).port}/`);
  } finally {
    notes.close();
  }
  await expect(page.locator('iframe')).toHaveAttribute('title', `${title}, in Stridewise`);
  await expect(page.locator('#escaped')).toHaveCount(0);

  const frame = page.frameLocator('iframe');
  await expect(frame.getByRole('heading')).toHaveText(title);
  await expect(frame.locator('.sentence')).toContainText('stride 1.');
  await expect(frame.getByRole('link', { name: 'Edit in Stridewise' })).toHaveAttribute('href', fullPage);
  await frame.getByRole('button', { name: 'Next step' }).click();
  await expect(frame.locator('.sentence')).toContainText('3 + 7 = 10');
  await expect(frame.locator('g[data-row="store"]')).toBeInViewport({ ratio: 1 });
  await expect(frame.locator('.monaco-editor, .header')).toHaveCount(0);

  const [opened] = await Promise.all([context.waitForEvent('page'), frame.getByRole('link').click()]);
  await expect(opened.locator('.sentence')).toContainText('3 + 7 = 10');
  await expect(opened.getByRole('button', { name: 'Share' })).toBeVisible();
  await opened.close();

  await app.open('?embed#lesson=neutral-element');
  await app.expectAccessible();
});

test('an embed steps on into the second launch, and only there states the result @no-gpu', async ({ app, page }) => {
  await app.open('?embed#lesson=two-launches');
  await expect(page.getByText('launch 1 of 2')).toBeVisible();
  await expect(page.locator('.outcome')).toHaveCount(0);
  await app.press('Next step');
  await expect(page.getByText('launch 2 of 2')).toBeVisible();
  await expect(page.locator('.outcome')).toContainText('296');
});
