import { expect, kernel, test } from './playground';

test('a reference is written in its tab, blamed there, and kept by the link and the draft @no-gpu', async ({
  app,
  page,
}) => {
  await app.open({ source: kernel('pairs'), length: 16, groupSize: [8], input: { kind: 'ramp' } });
  await app.showTab('Reference');
  const editor = page.getByLabel('Reference source');
  await expect(editor).toHaveValue(/\(const int \*values,\s+int \*sums,\s+int values_length\) \{/);
  const skeleton = await editor.inputValue();
  const write = async (term: string) => {
    const text = skeleton.replace(/\/\/.*/, `for (int i = 0; i < values_length; i++) *sums += ${term};`);
    await editor.fill(text);
    await app.settled();
    return text;
  };

  await write('value[i]');
  await expect(page.getByRole('article', { name: 'Errors in the reference' })).toContainText('reference, line 4');
  await expect(page.locator('.reference-tab .line.faulty')).toHaveAttribute('data-line', '4');
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
  await expect(page.locator('.verdict.right')).toHaveCount(0);
  await expect(app.sentence).toContainText('store');
  await write('values[i]');
  await expect(app.results.getByRole('article', { name: /^(?!Condition)/ })).toHaveCount(0);
  await expect(app.verdict).toContainText('Right. Tested on 10 inputs');

  const text = await write('abs(values[i])');
  await expect(app.findings).toContainText(/The sum of the 2 partial results in sums is .* inputs of both signs/);
  await expect(page.locator('.verdict.right')).toHaveCount(0);
  await app.expectAccessible();
  await app.press('Run the input that differs');
  await expect(app.findings).toContainText("this launch's own input");
  await app.press('Show me');
  await expect(page.getByRole('tab', { name: 'Kernel' })).toHaveAttribute('aria-selected', 'true');

  await expect.poll(async () => (await app.link())?.experiment).toMatchObject({ reference: text, host: {} });
  await page.reload();
  await expect(app.findings).toContainText('the reference has');
  await page.goto('about:blank');
  await app.open();
  await app.press('Open the draft');
  await app.showTab('Reference');
  await expect(editor).toHaveValue(text);
  await app.press('Remove the reference');
  await expect(app.findings).toHaveCount(0);
});
