/** The faults that people ask about on forums, each pasted in and mended with nothing but the buttons on offer. */
import { expect, kernel, type Playground, test } from './playground';

async function paste(app: Playground, name: string): Promise<void> {
  await app.open();
  await app.paste(kernel(name));
}

async function printed(app: Playground): Promise<string> {
  await app.showTab('Output');
  const output = app.page.getByRole('tabpanel', { name: 'Output' });
  await expect(output).toContainText('heads');
  return output.innerText();
}

async function chooseLockstep(app: Playground, width: string): Promise<void> {
  await app.press(/^lockstep/);
  await app.page.getByRole('radio', { name: width, exact: true }).check();
  await app.page.keyboard.press('Escape');
  await app.settled();
}

test('a kernel with no arguments runs as one square group, and equal lines fold', async ({ app, page }) => {
  await paste(app, 'head-count-builtin');
  await expect(page.getByLabel('group size', { exact: true })).toHaveValue('8×8');
  await expect(app.findings).toHaveCount(0);
  const output = await printed(app);
  expect(output.match(/heads=64/g)).toHaveLength(1);
  expect(output).toMatch(/×\s*64/);
});

test('a private array that was meant to be shared gets __local', async ({ app }) => {
  await paste(app, 'head-count-private');
  await expect(app.findings).toHaveText([/present.*private/]);
  await app.press(/^Fix: .*local/);
  await expect(app.findings).toHaveCount(0);
  expect(await printed(app)).toContain('heads=64');
});

test('a variable that only one work-item sets is found, though that one prints the right sum', async ({ app }) => {
  await paste(app, 'head-count-unset');
  await expect(app.findings).toHaveText([/heads/]);
  await expect(app.findings).toHaveAttribute('data-kind', 'uninitialized');
  expect(await printed(app)).toContain('heads=64');
});

test('a series summed across groups has three causes, and one points to two launches', async ({ app, page }) => {
  await paste(app, 'series-across-groups');
  await expect(page.getByRole('group', { name: /^Assumed/ }).getByLabel(/^TEAM, the group size/)).toHaveValue('16');
  await expect(app.findings).toHaveCount(3);
  await expect(app.findings.filter({ hasText: 'lanes[' }).getByRole('button', { name: /^Fix: / })).toBeVisible();
  await expect(page.locator('[data-kind="divergent-barrier"]')).toHaveCount(1);
  await expect(app.findings.filter({ hasText: 'partials[' }).getByRole('link')).toHaveAttribute('href', /two-launches/);
});

test('a helper with a warp tail is wrapped, is right at lockstep 32 and wrong at 8, and is mended', async ({
  app,
  page,
}) => {
  await paste(app, 'largest-helper');
  await expect(page.getByText(/The paste has no kernel.*kernel around/)).toBeVisible();
  await expect(page.getByLabel('group size', { exact: true })).toHaveValue('128');
  await expect(app.findings).toHaveCount(1);
  await chooseLockstep(app, '32');
  await expect(app.verdict).toContainText(/max (\S+) exact \1 /);
  await chooseLockstep(app, '8');
  await expect(app.verdict).toContainText('error');
  await app.press(/^Fix: /);
  await expect(app.verdict).toContainText('Right.');
});

test('a guarded range has a ragged end, and without its guard gets one back', async ({ app, page }) => {
  await paste(app, 'difference-guarded');
  await expect(app.badge).toHaveText('Ran on your GPU · simulator agrees');
  const size = async (label: string) => Number(await page.getByLabel(label, { exact: true }).inputValue());
  expect((await size('n')) % (await size('group size'))).not.toBe(0);

  await app.goToLine(3);
  await page.keyboard.press('ControlOrMeta+Shift+K');
  await expect(app.findings).toHaveAttribute('data-kind', 'out-of-bounds');
  await app.press(/^Fix: /);
  await expect(app.code('< count')).toBeVisible();
  await expect(app.findings).toHaveCount(0);
});

test('a grid-stride loop is right for any length', async ({ app, page }) => {
  await paste(app, 'difference-looped');
  await app.button('Try to break it').click();
  await expect(page.getByRole('article', { name: 'Try to break it' })).toContainText(
    /Nothing broke it.*lengths 1,.*no check/,
  );
});

test('a template with a missing brace is rescued, pads with ∞ and races on its own input', async ({ app, page }) => {
  await paste(app, 'coldest-template');
  await expect(page.getByLabel(/reading_count.*the length/)).toHaveValue('61');
  await app.press(/Close/);
  await expect(app.findings).toHaveText([/readings\[/]);
  await expect(app.results).toContainText(/Advice.*fmin/);
  await expect(page.getByRole('tabpanel', { name: 'Strides' })).toContainText('∞');
  // Padding is told from data by a pattern, and not by colour alone.
  await expect(page.locator('svg.figure .hatched').first()).toHaveAttribute('fill', /^url/);
  await app.press(/^Fix: /);
  await expect(app.findings).toHaveCount(0);
});

for (const [PICK, FILLER, outcome] of [
  ['max', '0', 'It breaks'],
  ['max', 'FLT_MIN', 'It breaks'],
  ['max', '-MAXFLOAT', 'It breaks'],
  ['fmax', '-INFINITY', 'Nothing broke it'],
  ['fmax', 'NAN', 'Nothing broke it'],
]) {
  test(`${PICK} padded with ${FILLER}: ${outcome} @no-gpu`, async ({ app, page }) => {
    await app.open({ source: kernel('hottest'), defines: { PICK, FILLER } });
    await app.button('Try to break it').click();
    await expect(page.getByRole('article', { name: 'Try to break it' })).toContainText(outcome);
  });
}
