import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { writeLink } from '../../src/experiment/link';
import { expect, kernel, Playground, test } from './playground';

async function addComment(app: Playground, words: string): Promise<void> {
  await app.goToLine(7);
  await app.page.keyboard.insertText(`/* ${words} */`);
  await expect(app.code(words)).toBeVisible();
}

async function openDraft(app: Playground, index: number): Promise<void> {
  await app.button('File').click();
  await app.page
    .getByRole('list', { name: 'Drafts' })
    .getByRole('listitem')
    .nth(index)
    .getByRole('button')
    .first()
    .click();
}

const someonesLink = () => writeLink({ experiment: { source: kernel('pairs') } });

test('an edit outlives an instant reload, someone’s link, Back and a fresh visit @no-gpu', async ({ app, page }) => {
  await app.open();
  await addComment(app, 'mine');
  await page.keyboard.type('//ok');
  await page.reload();
  await expect(app.code('/* mine *///ok')).toBeVisible();

  await expect.poll(async () => (await app.link())?.experiment?.source).toContain('//ok');
  await app.open(await someonesLink());
  await expect(app.code('pairs')).toBeVisible();
  await page.goBack();
  await expect(app.code('mine')).toBeVisible();

  await page.goto('about:blank');
  await app.open();
  await app.press('Open the draft');
  await expect(app.code('/* mine *///ok')).toBeVisible();

  await app.press('File');
  const drafts = page.getByRole('list', { name: 'Drafts' }).getByRole('listitem');
  await expect(drafts.first()).toBeVisible();
  const count = await drafts.count();
  await app.press('Discard');
  await expect(drafts).toHaveCount(count - 1);
  await app.press('Undo');
  await app.press('File');
  await expect(drafts).toHaveCount(count);
});

test('two tabs that edit one draft both keep their work @no-gpu', async ({ app, context }) => {
  await app.open();
  await addComment(app, 'shared');
  await app.press('File');
  await app.page.keyboard.press('Escape');
  const other = new Playground(await context.newPage());
  await other.open();
  await openDraft(other, 0);
  await expect(other.code('shared')).toBeVisible();

  await addComment(other, 'second');
  await other.press('File');
  await addComment(app, 'first');
  await openDraft(app, 1);
  await expect(app.code('/* shared *//* second */')).toBeVisible();
  await openDraft(app, 0);
  await expect(app.code('/* shared *//* first */')).toBeVisible();

  await addComment(app, 'older');
  await app.open(await someonesLink());
  await addComment(other, 'newer');
  await other.press('File');
  await expect(other.page.getByRole('list', { name: 'Drafts' }).locator('code')).toHaveText([/newer/, /older/]);
  await app.press('Open the draft');
  await expect(app.code('older')).toBeVisible();
});

test('with storage blocked, the address and the open tab still hold the edit @no-gpu', async ({ app, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException('Access is denied', 'SecurityError');
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  await app.open();
  await addComment(app, 'mine');
  await expect(app.notices).toContainText('will not store drafts');
  await app.open(await someonesLink());
  await expect(app.code('pairs')).toBeVisible();
  await openDraft(app, 0);
  await expect.poll(async () => (await app.link())?.experiment?.source).toContain('mine');
  await page.reload();
  await expect(app.code('mine')).toBeVisible();
});

test('a cut-off, newer or huge link says so and keeps the draft, which may be from version 1 @no-gpu', async ({
  app,
  page,
}) => {
  const draft = readFileSync(new URL('../release/fixtures/draft-v1.json', import.meta.url), 'utf8');
  await page.addInitScript((text) => {
    localStorage.setItem('stridewise.draft.sample', text);
    localStorage.setItem('stridewise.draft.damaged', '{');
  }, draft);
  const link = await someonesLink();
  await app.open(link.slice(0, -12));
  await expect(app.notices).toContainText('This link is cut off');
  await expect(page.locator('.title')).toHaveText('A draft from version 1');
  await expect(app.button('launch 1 · group 0 of 2')).toBeVisible();

  await app.open(link.replace('v=1', 'v=3'));
  await expect(app.notices).toContainText('newer version');
  await expect(app.code('triple')).toBeVisible();
  await app.open(`#v=1&data=${deflateSync(Buffer.alloc(3_000_000, ' ')).toString('base64url')}`);
  await expect(app.notices).toContainText('limit of 2,097,152 bytes');
  await app.open(link);
  await expect(app.notices.getByRole('alert')).toHaveCount(0);
});
