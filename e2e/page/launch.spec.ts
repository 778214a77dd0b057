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

test('the Launch tab changes defines, buffers, arguments and the check, and goes back to guessed', async ({
  app,
  page,
}) => {
  await app.open({ source: kernel('hottest') });
  await expect(app.results).toContainText('FILLER');
  await app.showTab('Launch');
  await app.setField('Defines', '-DPICK=fmax -D FILLER=-INFINITY');
  await expect(app.verdict).toContainText('Right.');

  await app.setField('Values of readings', '7, 42.5, -1');
  await expect(app.verdict).toContainText('max 42.5');
  await page.getByLabel('Operation').selectOption('none');
  await expect(app.verdict).toHaveText(/^(?!.*exact)Right/);
  await page.getByLabel('Operation').selectOption('max');
  await app.setField('Value of count', '1');
  await expect(app.verdict).toContainText('max 7 exact 42.5');

  await page.getByText('As a host file').click();
  const hostFile = await page.getByLabel('Host file').inputValue();
  await app.setField('Host file', hostFile.replace('"float"', '"real"'));
  await expect(page.locator('.problem')).toContainText('buffers.readings.type');
  await app.setField('Host file', hostFile.replace('42.5', '99'));
  await expect(page.getByLabel('Values of readings')).toHaveValue('7, 99, -1');

  await app.press('Back to guessed');
  await expect(app.verdict).toContainText(/Right.*max/s);
  await expect(page.getByText('This launch is guessed')).toBeVisible();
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

  await app.drop('bad.host.json', '{"buffers": {}, "launches": 3}');
  await expect(app.notices).toContainText(/bad.host.json.*launches/);
  await expect(app.verdict).toContainText('sum 300');
  await app.drop('windows.cl', `\uFEFF${kernel('difference-guarded').replaceAll('\n', '\r\n')}`);
  await expect.poll(async () => (await app.link())?.experiment?.source).toBe(kernel('difference-guarded'));
});

test('what the user gave is kept and marked, and the rest follows it @no-gpu', async ({ app, page }) => {
  await app.open({ source: kernel('scaled'), input: { kind: 'ramp' } });
  await app.showTab('Launch');
  const row = (name: string) => page.locator('.of-arguments > div', { has: page.getByLabel(`Value of ${name}`) });
  await expect(row('factor')).toContainText('guessed');
  await app.setField('Value of factor', '2.5');
  await expect(page.locator('.problem')).toHaveText('The type int cannot hold 2.5.');
  await app.setField('Value of factor', '1');
  await app.setField('n', '100');
  await expect(app.verdict).toContainText('sum 5050');
  await expect(row('count')).toContainText('given');
  await expect(row('part')).toContainText('guessed');
  await app.setField('Value of count', '10');
  await expect(app.verdict).toContainText('sum 55');
  await app.setField('Value of part', '8');
  await expect(app.findings.first()).toHaveAttribute('data-kind', 'out-of-bounds');
  await app.press('given: take back part');
  await expect(page).toHaveURL(/v=1\.1/);

  await app.setField('n', 'many');
  await expect(page.getByLabel('n', { exact: true })).toHaveValue('10');
  await expect(page.locator('.problem')).toContainText('whole number');
  await page.keyboard.press('Escape');
  await expect(page.locator('.problem')).toHaveCount(0);
  await app.setField('group size', '1,024');
  await expect(page.getByLabel('group size', { exact: true })).toHaveValue('1024');
});

test('a define that holds a size outranks the size that was set before it @no-gpu', async ({ app, page }) => {
  const source = kernel('scaled')
    .replace(', local int *part, int count, int factor) {', ') {\n    local int part[TEAM];')
    .replace('count', 'N')
    .replace(' * factor', '');
  await app.open({ source, length: 100, groupSize: [32], input: { kind: 'ramp' } });
  await app.showTab('Launch');
  await app.setField('Defines', '-DN=10 -DTEAM=8');
  await expect(app.verdict).toContainText('sum 55');
  await expect(page.getByLabel('group size', { exact: true })).toHaveValue('8');
  await app.setField('n', '20');
  await expect(page.getByLabel('Defines')).toHaveValue(/N=20/);
});

test('a CSV file is an input with its shape, and a .npy file is what the output must hold @no-gpu', async ({
  app,
  page,
}) => {
  const source = `kernel void rows(global const int *cells, global int *sums, int height, int width) {
    int row = get_global_id(0), sum = 0;
    if (row >= height) return;
    for (int column = 0; column < width; column++) sum += cells[row * width + column];
    sums[row] = sum;
  }`;
  const npy = (...values: number[]) => {
    const header = "{'descr': '|i1', 'fortran_order': False, 'shape': (2,), }\n";
    return Buffer.from(
      `\x93NUMPY\x01\x00${String.fromCharCode(header.length, 0)}${header}${String.fromCharCode(...values)}`,
      'latin1',
    );
  };
  await app.open({ source });
  await app.drop('table.csv', 'a;b;c\r\n1;2;3\r\n4;5;6\r\n');
  await expect(page.getByRole('dialog')).toContainText('table.csv holds 2×3 numbers.');
  await app.press('Use these numbers');
  await app.showTab('Launch');
  await expect(page.getByLabel('Value of width')).toHaveValue('3');
  await expect(page.getByLabel('Value of height')).toHaveValue('2');
  for (const [last, verdict] of [
    [16, 'Wrong.'],
    [15, 'Right.'],
  ] as const) {
    await app.drop('sums.npy', npy(6, last));
    await expect(page.getByRole('dialog')).toContainText('holds 2 numbers');
    await page.getByLabel('They are').selectOption('what sums must hold in the end');
    await app.press('Use these numbers');
    await expect(app.verdict).toContainText(verdict);
  }
  await expect.poll(async () => (await app.link())?.experiment?.host?.buffers.cells.shape).toEqual([2, 3]);
});
