import { expect, kernel, test } from './playground';

const AGREES = 'Ran on your GPU · simulator agrees';

test('a null adapter leaves the simulator, and says how to get WebGPU @no-gpu', async ({ app, page }) => {
  await app.open();
  await expect(app.verdict).toContainText('sum 80');
  await app.press('Simulated · no WebGPU');
  await expect(page.locator('.explanation')).toContainText(/no graphics adapter.*chrome:\/\/flags/);
  await app.showTab('WGSL');
  await expect(page.getByRole('region', { name: 'WGSL source' })).toContainText('@compute');
});

test('on plain http it says why WebGPU is missing, and links still work', async ({ app, page, context, baseURL }) => {
  const insecure = 'http://lecture-hall.invalid/';
  await context.route(`${insecure}**`, async (route) => {
    await route.fulfill({
      response: await route.fetch({
        url: route
          .request()
          .url()
          .replace(insecure, baseURL ?? ''),
      }),
    });
  });
  await page.goto(insecure);
  await app.press('Simulated · no WebGPU');
  await expect(page.locator('.explanation')).toContainText('this page came over plain http');

  // Such a page has no clipboard either.
  await app.press('Share');
  await expect(app.notices).toContainText('denied access to the clipboard');
  await expect(page.getByLabel('Text to copy')).toHaveValue(/^http:\/\/lecture-hall.invalid\/#v=1/);
});

test('a lost device, a failed allocation and a low limit each fall back and recover', async ({ app, page }) => {
  // The device is the real one: the faults are provoked in it at the moment that a buffer is made.
  await page.addInitScript(() => {
    const { createBuffer } = GPUDevice.prototype;
    GPUDevice.prototype.createBuffer = function (descriptor) {
      const { fault } = document.documentElement.dataset;
      if (fault === 'loss') this.destroy();
      return createBuffer.call(
        this,
        fault === 'allocation' ? { ...descriptor, size: 2 ** 45, mappedAtCreation: false } : descriptor,
      );
    };
  });
  const provoke = (fault: string) =>
    page.locator('html').evaluate((html, name) => html.setAttribute('data-fault', name), fault);
  await app.open();
  for (const [fault, length, reason] of [
    ['loss', '32', /lost/],
    ['allocation', '48', /GPU/],
  ] as const) {
    await provoke(fault);
    await app.setField('n', length);
    await expect(app.verdict).toContainText('Right.');
    await app.press('Simulated only');
    await expect(page.locator('.explanation p')).toContainText(reason);
    await provoke('');
    await app.press('Try the GPU again');
    await expect(app.badge).toHaveText(AGREES);
  }

  await app.setField('group size', '2048');
  await expect(app.verdict).toContainText('Right.');
  await expect(app.badge).toHaveAttribute('title', /2,?048/);
  await app.setField('group size', '16');
  await expect(app.badge).toHaveText(AGREES);
});

test('a difference between the engines that no finding explains is shown with its place', async ({ app, page }) => {
  await page.addInitScript(() => {
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function ({ code }) {
      return createShaderModule.call(this, { code: code.replace('tile[id] +=', 'tile[id] -=') });
    };
  });
  await app.open();
  await expect(app.badge).toHaveText('Ran on your GPU · simulator differs');
  await expect(page.getByRole('article', { name: 'Difference' })).toContainText(/tile\[0\].*out\[0\]/);
});

test('a worker that dies, aloud or silently, is replaced @no-gpu', async ({ app, page }) => {
  const simulator = () => page.workers().findLast((worker) => !worker.url().includes('editor'));
  await app.open();
  await simulator()?.evaluate(() => reportError(new Error('Out of memory')));
  await expect(page.locator('.run-status')).toContainText(/simulator stopped.*Out of memory/);
  await app.press('Run again');
  await expect(app.verdict).toContainText('sum 80');

  await simulator()?.evaluate(() => void setTimeout(() => self.close()));
  await page.getByLabel('input', { exact: true }).selectOption('ones');
  await expect(app.verdict).toContainText('sum 16');
});

test('code that cannot be downloaded is named, and the text survives the reload @no-gpu', async ({
  app,
  page,
  context,
}) => {
  await context.route(/monaco|launch-tab|gpu-side/, (route) => route.abort());
  await app.open();
  await expect(app.notices).toContainText('The full editor could not be downloaded');
  await expect(page.locator('.run-status')).toContainText('could not be downloaded');
  await page.getByLabel('Kernel source').fill(kernel('pairs'));
  await expect(app.sentence).toContainText('sums[0]');
  await app.showTab('Launch');
  await expect(page.getByRole('tabpanel', { name: 'Launch' })).toContainText('could not be downloaded');

  await context.unrouteAll();
  await app.button('Reload').click();
  await expect(app.code('pairs')).toBeVisible();
});

test('an endless loop is stopped on its line, and never reaches the GPU', async ({ app }) => {
  await app.open({ source: 'kernel void spin(global int *out) {\n  for (uint i = 8; i >= 0; i--) out[0] = i;\n}' });
  await expect(app.errors).toContainText(/line 2.*limit/);
  await expect(app.badge).toHaveText('Not run');
});

test('a long run shows progress, can be cancelled, and never replaces a newer one @no-gpu', async ({ app, page }) => {
  const startLongRun = async (length: string) => {
    await page.getByLabel('n', { exact: true }).fill(length);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('progressbar', { name: 'Simulation' })).toHaveAttribute('value', /^0\.\d/);
  };
  await app.open({ source: kernel('pairs'), groupSize: [16], length: 16, input: { kind: 'ones' } });
  await startLongRun('2^22');
  await app.press('Cancel');
  await expect(page.locator('.run-status')).toContainText('The run was cancelled.');

  await startLongRun('4000000');
  await app.setField('n', '32');
  await expect(app.verdict).toContainText('sum 32 ');
  await expect(page.locator('.run-status')).toHaveCount(0);
});
