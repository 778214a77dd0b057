import type { Page } from '@playwright/test';
import jsQR from 'jsqr';
import { expect, kernel, test } from './playground';

test.use({ viewport: { width: 1024, height: 768 } });

async function scan(page: Page): Promise<string | undefined> {
  const SIZE = 400;
  const pixels = await page.getByRole('img', { name: /QR code/ }).evaluate(async (image: HTMLImageElement, size) => {
    await image.decode();
    const canvas = new OffscreenCanvas(size, size).getContext('2d') as OffscreenCanvasRenderingContext2D;
    canvas.drawImage(image, 0, 0, size, size);
    return Array.from(new Uint32Array(canvas.getImageData(0, 0, size, size).data.buffer));
  }, SIZE);
  return jsQR(new Uint8ClampedArray(Uint32Array.from(pixels).buffer), SIZE, SIZE)?.data;
}

test('a talk fills the screen, reveals one row for each click, and ends where it was @both', async ({ app, page }) => {
  await app.open('#lesson=not-a-power-of-two');
  await app.press('Present');
  await expect.poll(() => page.evaluate(() => document.fullscreenElement !== null)).toBe(true);
  await expect(app.button('Share')).toHaveCount(0);
  await expect(app.slider).toHaveValue('1');
  const cell = page.locator('g[data-row="stride 6"] text[data-cell="tile[0]"]');
  await expect(cell).toBeHidden();
  await expect(page.locator('.outcome')).toHaveCount(0);

  await expect(page.locator('.picture-stage .lost')).toHaveCount(0);

  await page.keyboard.press('PageDown');
  await expect(cell).toHaveText('5');
  await expect(cell).toBeVisible();
  expect((await cell.boundingBox())?.height).toBeGreaterThan(24);
  await expect(page.locator('.arrows.current')).toHaveCSS('animation-name', 'arrows-descend');
  const running = page.locator('.running', { hasText: 'tile[id] += tile[id + stride];' });
  await expect(running).toBeInViewport({ ratio: 1 });
  await expect(page.locator('g[data-row="store"]')).toBeInViewport({ ratio: 1 });
  await page.keyboard.press('PageUp');
  await expect(cell).toBeHidden();
  await page.keyboard.press('End');
  await expect(page.locator('.outcome')).toHaveText('The sum is 26, but the inputs add up to 52.');
  await expect(page.locator('.picture-stage .lost').first()).toBeVisible();
  await expect(page.locator('.controls')).toHaveCSS('opacity', '0');

  // The clicker must still work with the focus on a control.
  await page.getByRole('radio', { name: 'Fixed' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Fixed');
  await app.settled();
  await page.keyboard.press('ArrowRight');
  await expect(app.sentence).toContainText('stride 6.');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Fixed');
  await expect(page.locator('.controls')).toHaveCSS('opacity', '0');
  await page.keyboard.press('Escape');
  await expect(app.button('Share')).toBeVisible();
  await expect(app.sentence).toContainText('stride 6.');
  expect(new URL(page.url()).search).toBe('');
});

test('a talk goes on through launches, variants and lessons, and survives a reload @no-gpu', async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: 'reduce', colorScheme: 'dark' });
  await app.open('?present#lesson=two-launches');
  const title = page.getByRole('heading', { level: 1 });
  await page.keyboard.press('End');
  await expect(page.locator('.arrows.current')).toHaveCSS('animation-name', 'none');
  await page.keyboard.press('PageDown');
  await expect(title).toContainText('launch 2 of 2');
  await expect(app.slider).toHaveValue('1');
  await page.keyboard.press('PageUp');
  await expect(title).toContainText('launch 1 of 2');
  await expect(app.currentRow()).toHaveAttribute('data-row', 'store');

  await page.keyboard.press('n');
  await expect(title).toHaveText('Vector loads Group of 4');
  await page.keyboard.press('v');
  await expect(page).toHaveURL(/\?present#lesson=vector-loads&variant=large$/);
  await page.reload();
  await expect(title).toHaveText('Vector loads Group of 128');
  await app.press('Full screen');
  await expect(app.button('Full screen')).toHaveCount(0);
  await page.getByRole('button', { name: 'Lessons' }).press('Enter');
  await app.expectAccessible();

  // This is what a browser makes of an Escape that was meant for the menu.
  await page.evaluate(() => document.exitFullscreen());
  await expect(app.button('Full screen')).toBeVisible();
  await app.press('Stop presenting');
  await expect(app.button('Share')).toBeVisible();
  await expect(app.slider).toHaveValue('1');
});

test('the QR code scans as the link, which is short for a lesson @no-gpu', async ({ app, page, baseURL }) => {
  await app.open('?present#lesson=kahan');
  await page.keyboard.press('q');
  expect(await scan(page)).toBe(`${baseURL}#lesson=kahan`);
  expect((await page.getByRole('img', { name: /QR code/ }).boundingBox())?.height).toBeGreaterThan(500);
  await app.expectAccessible();
  await page.keyboard.press('PageDown');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await page.keyboard.press('q');
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(app.slider).toHaveValue('1');

  await app.open({ source: kernel('pairs') });
  const link = await app.copyWith('Share');
  await app.press('File');
  await app.press(/Show the QR code/);
  expect(await scan(page)).toBe(link);
  await page.keyboard.press('Escape');

  const noise = Array.from({ length: 2000 }, (_, at) => ((at * at * 7919) % 104_729).toString(36)).join('');
  await app.open({ source: `${kernel('pairs')}// ${noise}` });
  await page.keyboard.press('q');
  await expect(page.getByRole('dialog')).toContainText('a QR code holds 2953');
});

/** Every text on the slide that is drawn under 16 px high, with its size. */
function smallTexts(page: Page): Promise<string[]> {
  return page.locator('.presentation').evaluate((slide) =>
    [...slide.querySelectorAll(':not(option)')].flatMap((element) => {
      const text = [...element.childNodes].find((node) => node instanceof Text && node.data.trim());
      if (!text || !element.checkVisibility() || element.closest('.visually-hidden, .picture-legend svg')) return [];
      const scale = element instanceof SVGGraphicsElement ? (element.getScreenCTM()?.a ?? 1) : 1;
      const size = Number.parseFloat(getComputedStyle(element).fontSize) * scale;
      return size < 16 ? [`${text.textContent}: ${size}`] : [];
    }),
  );
}

test('a clicker alone goes on through a comparison and the benchmark, and back', async ({ app, page }) => {
  await app.open('?present#lesson=loads-in-flight');
  const title = page.getByRole('heading', { level: 1 });
  const steps = Number(await app.slider.getAttribute('max'));
  // The last click comes before the comparison is drawn.
  for (let click = 0; click <= steps; click++) await page.keyboard.press('PageDown');
  await expect(page.getByRole('region', { name: 'Compared with' })).toContainText('Vector loads');
  await expect(app.slider).toHaveValue('2');
  await page.keyboard.press('End');
  expect(await smallTexts(page)).toEqual([]);

  await page.keyboard.press('PageDown');
  await expect(title).toHaveText('Benchmark');
  await page.keyboard.press('PageDown');
  await expect(page.getByRole('row', { name: /Interleaved/ })).toContainText('right');
  expect(await smallTexts(page)).toEqual([]);
  await app.button('Cancel').click();
  await page.keyboard.press('PageDown');
  await expect(title).toContainText('A private array');
  await page.keyboard.press('PageUp');
  await expect(title).toHaveText('Benchmark');
  await page.keyboard.press('PageUp');
  await expect(app.currentRow().first()).toHaveAttribute('data-row', 'store');
});

test('a slide has no text under 16 px, fits, and keeps its totals for the end @no-gpu', async ({ app, page }) => {
  for (const lesson of ['grid-stride', 'add-on-load', 'grid-stride&variant=large']) {
    await app.open(`?present#lesson=${lesson}`);
    await expect(page.locator('.outcome')).toHaveCount(0);
    await app.settled();
    await expect(page.locator('[data-totals]')).toBeHidden();
    await page.keyboard.press('End');
    await expect(page.locator('.outcome')).toBeVisible();
    for (const row of [page.locator('g[data-row]').first(), page.locator('g[data-row=store]')])
      await expect(row).toBeInViewport({ ratio: 1 });
    expect(await smallTexts(page)).toEqual([]);
  }
  await expect(page.locator('[data-totals]')).toBeVisible();
});
