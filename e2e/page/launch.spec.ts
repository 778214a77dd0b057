import { readFileSync } from 'node:fs';
import { expect, kernel, test } from './playground';

test('length, group size and input are one click away', async ({ app, page }) => {
  await app.open();
  const input = page.getByLabel('input', { exact: true });
  await input.selectOption('1..n');
  await expect(app.verdict).toContainText('sum 136');
  await app.setField('n', '64');
  await expect(app.verdict).toContainText('sum 2080');
  await app.setField('group size', '8');
  await expect(app.button('launch 1 · group 0 of 8')).toBeVisible();
  await input.selectOption('ones');
  await expect(app.verdict).toContainText('sum 64');

  await input.selectOption('random');
  await app.settled();
  const seeded = await app.verdict.innerText();
  await page.reload();
  await expect(app.verdict).toHaveText(seeded, { useInnerText: true });

  await app.setField('n', 'many');
  await expect(page.locator('.problem')).toContainText('whole number');

  await input.focus();
  await input.selectOption('paste…');
  await page.getByLabel('Numbers', { exact: true }).fill('1,5; 2,5');
  await app.button('Use these numbers').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('decimal comma');
  await page.getByLabel('Numbers', { exact: true }).fill('1; 2; x; 4');
  await app.button('Use these numbers').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/\bx\b/);
  await page.getByLabel('Numbers', { exact: true }).fill('[10, 20, 30, 40,\n50, 60, 70, 80]');
  await app.press('Use these numbers');
  await expect(app.verdict).toContainText('sum 360');
  await expect(input).toBeFocused();
});

test('the Launch tab changes defines, buffers, arguments and the check, and goes back to inferred', async ({
  app,
  page,
}) => {
  await app.open({ source: kernel('hottest') });
  await expect(app.errors).toContainText('FILLER');
  await app.showTab('Launch');
  await app.setField('Defines', '-DPICK=fmax -D FILLER=-INFINITY');
  await expect(app.verdict).toContainText('Right.');

  await app.setField('Values of readings', '7, 42.5, -1');
  await expect(app.verdict).toContainText('max 42.5');
  await app.setField('Value of count', '1');
  await expect(app.verdict).toContainText('max 7 exact 42.5');
  await page.getByLabel('Operation').selectOption('none');
  await expect(app.verdict).not.toContainText('exact');

  await page.getByText('As a host file').click();
  const hostFile = await page.getByLabel('Host file').inputValue();
  await app.setField('Host file', hostFile.replace('"float"', '"real"'));
  await expect(page.locator('.problem')).toContainText('buffers.readings.type');
  await app.setField('Host file', hostFile.replace('42.5', '99'));
  await expect(page.getByLabel('Values of readings')).toHaveValue('7, 99, -1');

  await app.press('Back to inferred');
  await expect(app.verdict).toContainText(/Right.*max/s);
  await expect(page.getByText('This launch is inferred')).toBeVisible();
});

test('the kernel and its host file download, and open again by picker or by drop', async ({ app, page }) => {
  await app.open({ source: kernel('pairs'), length: 24, groupSize: [8], input: { kind: 'ramp' } });
  const files = [];
  for (const item of [/Download the kernel/, /Download the host file/]) {
    await app.press('File');
    const [download] = await Promise.all([page.waitForEvent('download'), app.button(item).click()]);
    files.push({
      name: download.suggestedFilename(),
      mimeType: 'text/plain',
      buffer: readFileSync(await download.path()),
    });
  }
  expect(files.map(({ name }) => name)).toEqual(['pairs.cl', 'pairs.host.json']);

  await app.open();
  await app.press('File');
  const [picker] = await Promise.all([page.waitForEvent('filechooser'), app.button(/Open a kernel/).click()]);
  await picker.setFiles(files);
  await expect(app.verdict).toContainText('sum 300');

  const drop = async (name: string, text: string) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [name, text],
    );
    await app.editor.dispatchEvent('drop', { dataTransfer });
  };
  await drop('bad.host.json', '{"buffers": {}, "launches": 3}');
  await expect(app.notices).toContainText(/bad.host.json.*launches/);
  await expect(app.verdict).toContainText('sum 300');
  await drop('windows.cl', `\uFEFF${kernel('difference-guarded').replaceAll('\n', '\r\n')}`);
  await expect.poll(async () => (await app.link())?.experiment?.source).toBe(kernel('difference-guarded'));
});
