import { expect, kernel, test } from './playground';

const unfenced = {
  source: kernel('pairs').replace('    barrier(CLK_LOCAL_MEM_FENCE);\n', ''),
  length: 32,
  groupSize: [32],
};

test('a finding shows the answer beside the exact one, points into the picture and copies as Markdown', async ({
  app,
  page,
}) => {
  await app.open({ source: kernel('halves'), length: 12, groupSize: [12], input: { kind: 'ramp' } }, { step: 0 });
  await expect(app.findings).toHaveCount(1);
  await expect(app.verdict).toContainText(/sum 48 exact 78 error .?30/);
  await expect(page.locator('.squiggly-warning').first()).toBeVisible();

  await app.showTab('Buffers');
  await app.press('Show me');
  await expect(page.getByRole('tabpanel', { name: 'Strides' })).toContainText('never read');
  await expect(app.slider).not.toHaveValue('1');

  const markdown = await app.copyWith('Copy as Markdown');
  expect(markdown).toMatch(/^\*\*.*48.*78.*\*\*/);
  await page.goto('about:blank');
  await app.open(/\]\([^#]+(#.*)\)/.exec(markdown)?.[1]);
  await expect(app.verdict).toContainText('sum 48');
});

test('a fix comes as a button and as a quick fix, and both undo @both', async ({ app, page }) => {
  await app.open(unfenced);
  await expect(app.editor).toBeVisible();
  await app.press(/^Fix: /);
  await expect(app.verdict).toContainText('Right.');
  await expect(app.code('barrier')).toBeVisible();
  await expect(app.results).toBeFocused();
  await app.press('Undo');
  await expect(app.findings).toHaveCount(1);

  await app.findings.getByRole('button', { name: /^line/ }).click();
  await expect(page.locator('.monaco-editor.focused')).toBeVisible();
  // The fix has left the editor's history too, so there is nothing more to undo.
  await page.keyboard.press('ControlOrMeta+Z');
  await app.settled();
  await expect(app.findings).toHaveCount(1);
  await page.keyboard.press('ControlOrMeta+.');
  await expect(page.locator('.action-widget').first()).toContainText(/barrier/);
  await page.keyboard.press('Enter');
  await expect(app.verdict).toContainText('Right.');
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(app.findings).toHaveCount(1);
});

test('a fix to the launch alone undoes from the page and from the editor', async ({ app, page }) => {
  await app.open({
    source: kernel('pairs'),
    host: {
      buffers: { values: { type: 'int', length: 16, values: [1, 2, 3] }, sums: { type: 'int', length: 1 } },
      launches: [
        {
          kernel: 'pairs',
          global: [16],
          local: [16],
          args: [{ buffer: 'values' }, { buffer: 'sums' }, { localBytes: 16 }],
        },
      ],
    },
  });
  await app.press(/^Fix: /);
  await expect(app.verdict).toContainText('Right.');
  await page.keyboard.press('ControlOrMeta+Z');
  await app.press(/^Fix: /);
  await app.goToLine(1);
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(app.findings.first()).toHaveAttribute('data-kind', 'out-of-bounds');
});

test('a racy kernel that the GPU gets right is called lucky', async ({ app }) => {
  // The race is on a cell that the check does not read, so every GPU is lucky.
  const source = `kernel void lucky(global const int *in, global int *out, global int *spare) {
    spare[0] = get_global_id(0);
    out[get_global_id(0)] = in[get_global_id(0)];
  }`;
  const buffers = {
    in: { type: 'int', length: 4, values: [1, 2, 3, 4] },
    out: { type: 'int', length: 4 },
    spare: { type: 'int', length: 1 },
  } as const;
  const args = Object.keys(buffers).map((buffer) => ({ buffer }));
  await app.open({
    source,
    host: {
      buffers,
      launches: [{ kernel: 'lucky', global: [4], local: [4], args }],
      check: { op: 'sum', input: 'in', output: 'out' },
    },
  });
  await expect(app.badge).toHaveText('Ran on your GPU · right by luck');
  await expect(app.verdict).toContainText('that was luck');
});

test('a ticket with release and acquire is clean, with a caveat beside the GPU’s result', async ({ app }) => {
  const source = `kernel void last(global int *partials, global atomic_int *finished) {
    partials[get_group_id(0)] = 1;
    if (atomic_fetch_add(finished, 1) == 1) partials[2] = partials[0] + partials[1];
  }`;
  const buffers = { partials: { type: 'int', length: 3 }, finished: { type: 'int', length: 1, values: [0] } } as const;
  const args = Object.keys(buffers).map((buffer) => ({ buffer }));
  await app.open({ source, host: { buffers, launches: [{ kernel: 'last', global: [2], local: [1], args }] } });
  await expect(app.verdict).toContainText('not promised the order asked for on line 3');
  await expect(app.findings).toHaveCount(0);
});

test('Try to break it can be cancelled, and loads a small failing case that can be undone @no-gpu', async ({
  app,
  page,
}) => {
  await app.open({
    source: kernel('hottest'),
    defines: { PICK: 'fmax', FILLER: '0' },
    input: { kind: 'values', values: [7, 42, 9] },
  });
  await expect(app.verdict).toContainText('Right.');
  const card = page.getByRole('article', { name: 'Try to break it' });
  // Holding back its code keeps the search from ending before it is cancelled.
  await page.context().route(/stress/, () => undefined);
  await app.button('Try to break it').click();
  await expect(card.getByRole('progressbar')).toBeVisible();
  await app.press('Cancel');
  await expect(card).toHaveCount(0);

  await page.context().unrouteAll({ behavior: 'ignoreErrors' });
  await app.button('Try to break it').click();
  await expect(card).toContainText('It breaks with length 1');
  await expect(app.button('Try to break it')).toBeFocused();
  await expect(app.findings).toHaveCount(1);
  expect(Number(await page.getByLabel('n', { exact: true }).inputValue())).toBe(1);
  await expect.poll(async () => (await app.link())?.experiment?.setAside).toEqual({ values: [7, 42, 9] });
  await expect(page.getByLabel('input', { exact: true }).getByRole('option', { name: 'pasted' })).toHaveCount(1);
  await app.press('Undo');
  await expect(app.verdict).toContainText('max 42');
});
