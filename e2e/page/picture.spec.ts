import { readFileSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import type { Experiment } from '../../src/experiment/experiment';
import { expect, test } from './playground';

const SUM = `__kernel void sum(__global const int *in, __global int *out, __local int *tile) {
  uint id = get_local_id(0);
  tile[id] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    if (id < stride) tile[id] += tile[id + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) out[get_group_id(0)] = tile[0];
}`;

function sumOf(groupSize: number, groups = 1): Experiment {
  return { source: SUM, groupSize: [groupSize], length: groupSize * groups, input: { kind: 'ramp' } };
}

function row(page: Page, label: string): Locator {
  return page.locator(`[data-row="${label}"] .outputs`);
}

function cell(page: Page, label: string, name: string): Locator {
  return row(page, label).locator(`[data-cell="${name}"]`);
}

test('cells show the GPU’s values, and explain themselves to the pointer and the keyboard', async ({ app, page }) => {
  await app.open(sumOf(6));
  await expect(page.locator('svg[data-values]')).toHaveAttribute('data-values', 'gpu');
  await expect(row(page, 'stride 3').locator('[data-cell]')).toHaveText(['5', '7', '9', '4', '5', '6']);
  await expect(cell(page, 'stride 3', 'tile[2]')).toHaveAttribute('data-marks', 'lost neverRead');

  await cell(page, 'stride 1', 'tile[0]').click();
  await expect(page.getByRole('tooltip')).toContainText(
    'Written by work-item 0 on line 6, from tile[0] (5) and tile[1] (7).',
  );
  await expect(page.locator('.flow-note')).toHaveText('4 inputs flow into tile[0]: in[0, 1, 3, 4].');
  await app.expectAccessible();

  for (const key of ['Escape', 'Enter', 'ArrowUp', 'ArrowUp', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await expect(page.locator('.flow-note')).toHaveText('2 inputs flow into tile[1]: in[1, 4].');
  await expect(app.slider).toHaveValue('4');

  await row(page, 'stride 3').getByText('stride 3').click();
  await expect(app.slider).toHaveValue('2');
  await app.press('Show me');
  await expect(page.locator('.ring.marked')).toHaveCount(1);
});

test('a large group is a heat strip that fits the pane, with zoom, costs and a table', async ({ app, page }) => {
  await app.open(sumOf(256));
  await expect(row(page, 'load')).toBeInViewport({ ratio: 1 });
  await expect(cell(page, 'store', 'out[0]')).toBeInViewport({ ratio: 1 });
  await expect(row(page, 'load').locator('[data-cell]')).toHaveCount(0);
  for (let press = 0; press < 4; press++) await app.button('Zoom in').click();
  await page.getByRole('slider', { name: 'Pan' }).press('End');
  await expect(cell(page, 'load', 'tile[255]')).toHaveText('256');

  await app.button('Costs').click();
  await expect(page.locator('[data-totals]')).toContainText(
    '6 divergent warps, 0 bank conflicts, 9 global transactions',
  );
  await app.button('Table').click();
  await expect(
    page
      .getByRole('row', { name: /^stride 128/ })
      .getByRole('cell')
      .first(),
  ).toHaveText('130 written');
  await app.expectAccessible();
});

test('the groups’ results can be seen together, and in the buffers', async ({ app, page }) => {
  await app.open(sumOf(4, 3));
  await app.button('Groups').click();
  await page.getByRole('button', { name: /^group 2.*42/ }).click();
  await expect(cell(page, 'store', 'out[2]')).toHaveText('42');
  await app.showTab('Buffers');
  await expect(page.locator('[data-buffer="out"] [data-index]')).toHaveText(['10', '26', '42']);
  await app.expectAccessible();
});

test('a tile is shown in two dimensions, and repeated lines are printed once', async ({ app, page }) => {
  const source = `__kernel __attribute__((reqd_work_group_size(4, 2, 1))) void k() {
    __local int tile[2][4];
    tile[get_local_id(1)][get_local_id(0)] = 10 * get_local_id(1) + get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    printf("<b>%d</b>\\n", tile[1][2]);
  }`;
  await app.open({ source });
  await app.button('2-D').click();
  const tile = page.getByRole('img', { name: /^tile at/ });
  const [above, below] = await Promise.all(
    ['2', '12'].map((text) => tile.locator('.numbers').getByText(text, { exact: true }).boundingBox()),
  );
  expect(below?.y).toBeGreaterThan((above?.y ?? 0) + 10);
  await app.expectAccessible();
  await app.showTab('Output');
  await expect(page.getByRole('region', { name: 'Printed lines' }).getByRole('listitem')).toHaveText(['<b>12</b> × 8']);
});

test('the picture saves as an SVG that stands alone, and as a PNG', async ({ app, page }) => {
  const save = async (format: string): Promise<Buffer> => {
    const download = page.waitForEvent('download');
    await app.button('Save').click();
    await app.button(`Save as ${format}`).click();
    return readFileSync(await (await download).path());
  };
  await app.open(sumOf(8));
  const png = await save('PNG');
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16)]).toEqual(['PNG', 2400]);

  const svg = (await save('SVG')).toString();
  expect(svg).not.toMatch(/var\(|class=|<style|<script/);
  await page.goto('about:blank');
  await page.setContent(svg);
  await expect(page.locator('[data-cell="out[0]"]')).toHaveText('36');
  await expect(page.locator('[data-cell="out[0]"]')).toHaveCSS('fill', 'rgb(255, 255, 255)');
});
