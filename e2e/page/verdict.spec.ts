/** Every kernel's verdict, what a kernel needs, and where the launch's values come from. */
import { readLink, writeLink } from '../../src/experiment/link';
import { expect, kernel, test } from './playground';

const racy = kernel('scaled').replace('scaled', 'racy').replace('        barrier(CLK_LOCAL_MEM_FENCE);\n', '');

test('each kernel has a verdict and a launch of its own, and Show me draws the one at fault @no-gpu', async ({
  app,
  page,
}) => {
  await app.open({ source: kernel('pairs') + racy, length: 32 });
  const kernels = page.getByRole('region', { name: 'Kernels' }).getByRole('button');
  await expect(kernels).toHaveText(['pairs right', 'racy wrong']);
  await expect(app.verdict).toContainText('Right.');
  await expect(app.findings).toHaveText([/^In racy: /]);
  await app.press('Show me');
  await expect(kernels.last()).toHaveAttribute('aria-pressed', 'true');
  await expect(app.verdict).toContainText('Wrong.');
  await expect.poll(async () => (await app.link())?.view?.step).toBeDefined();
  await app.press(/^Fix: /);
  await expect(kernels).toHaveText(['pairs right', 'racy right']);
  await app.press('pairs right');
  await expect(page.getByLabel('n', { exact: true })).toHaveValue('32');
});

test('a condition can be watched to fail, undone and lifted @no-gpu', async ({ app, page }) => {
  await app.open({ source: kernel('halves') });
  const condition = page.getByRole('article', { name: 'Condition' }).filter({ hasText: 'power of two' });
  await expect(app.verdict).toContainText('Right.');
  await app.expectAccessible();
  await condition.getByRole('button', { name: 'Watch it fail' }).click();
  await expect(app.verdict).toContainText('Wrong.');
  await app.press('Undo');
  await expect(app.verdict).toContainText('Right.');
  await condition.getByRole('button', { name: /^Lift it: / }).click();
  await app.settled();
  await expect(condition).toHaveCount(0);
  await expect(app.verdict).toContainText('Right.');
});

test('no figure comes before the verdict, and a link holds the launch that the verdict chose @no-gpu', async ({
  app,
  page,
  context,
}) => {
  // The first guess has a ragged end, which the walk in fours overruns.
  const source = `kernel void fours(global const int *values, global int *total, int count) {
    int sum = 0;
    for (int at = 4 * get_global_id(0); at < count; at += 4 * get_global_size(0))
      sum += values[at] + values[at + 1] + values[at + 2] + values[at + 3];
    atomic_add(total, sum);
  }`;
  let release = () => {};
  const held = new Promise<void>((resume) => {
    release = resume;
  });
  await context.route(/assets\/verdict-/, (route) => held.then(() => route.continue()));
  await page.goto(`./${await writeLink({ experiment: { source } })}`);
  await expect(app.verdict).toHaveText('Judging…');
  const length = page.getByLabel('n', { exact: true });
  const first = await length.inputValue();
  const copying = app.copyWith('Share');
  release();
  const { guess } = (await readLink(new URL(await copying).hash))?.experiment ?? {};
  await expect(app.verdict).toContainText('Right.');
  await expect(length).not.toHaveValue(first);
  await expect(length).toHaveValue(String(guess?.buffers.values.length));
});

test('values that host code gives are marked as read, and a large launch says both sizes @no-gpu', async ({
  app,
  page,
}) => {
  const host = `int main() {
    int count = 4000000;
    size_t local = 32, global = 4000000;
    cl_kernel k = clCreateKernel(program, "scaled", &err);
    clSetKernelArg(k, 3, sizeof(int), &count);
    clEnqueueNDRangeKernel(queue, k, 1, NULL, &global, &local, 0, NULL, NULL);
  }`;
  await app.open({ source: kernel('scaled') + host });
  await expect(app.verdict).toContainText(
    /Judged and drawn at a length of \d+\. The full length of 4,000,000 was not run/,
  );
  await app.showTab('Launch');
  await app.button('read, line 16').first().click();
  await expect(page.locator('.active-line-number')).toHaveText('16');
});
