import { writeLink } from '../../src/experiment/link';
import { prepare } from '../../src/experiment/prepare';
import { dataOf, recorded } from '../release/recorded';
import { screenOf } from '../release/screen.js';
import { expect, kernel, test } from './playground';

const source = kernel('pairs');
const AFRESH = 'the launch is guessed afresh';

test('the release’s links show what they showed @no-gpu', async ({ app, page }) => {
  for (const { what, address, screen } of recorded('links.json')) {
    await test.step(what, async () => {
      const { experiment } = dataOf(address);
      const isGuessed = experiment && !experiment.host;
      // Sizes that the link left to the guess may change, and with them its groups and steps.
      const { place, step, length, groupSize, ...stored } = screen;
      await app.open(address);
      await expect.poll(() => screenOf(page)).toMatchObject(isGuessed && !experiment.length ? stored : screen);
      await expect(app.notices.getByText(AFRESH)).toHaveCount(isGuessed ? 1 : 0);
      await expect(app.notices.getByRole('alert')).toHaveCount(0);
      if (experiment) await expect.poll(async () => (await app.link())?.experiment).toMatchObject(experiment);
    });
  }
});

test('the release’s drafts open whole @no-gpu', async ({ app, page }) => {
  const drafts: Record<string, string> = recorded('drafts.json');
  await page.addInitScript((stored) => Object.assign(localStorage, stored), drafts);
  await app.open();
  for (const [index, text] of Object.values(drafts).reverse().entries()) {
    await app.press('File');
    const items = page.getByRole('list', { name: 'Drafts' }).getByRole('listitem');
    await items.nth(index).getByRole('button').first().click();
    const { version, savedAt, ...stored } = JSON.parse(text);
    await expect.poll(() => app.link()).toMatchObject(stored);
  }
});

test('a link carries the guesses on screen, and plays them until the kernel changes @no-gpu', async ({ app, page }) => {
  const guessFor = (asked: object) => prepare({ source, ...asked }).prepared?.workload.host;
  const [usual, older] = [guessFor({}), guessFor({ length: 24, groupSize: [8] })];
  const guesses = async () => {
    const link = await app.link();
    return [link?.experiment?.guess, link?.compare?.experiment?.guess];
  };
  await app.open(await writeLink({ experiment: { source }, compare: { experiment: { source, length: 128 } } }));
  // The other side runs at this one's launch, and keeps what it was given.
  await expect.poll(guesses).toEqual([usual, undefined]);
  expect((await app.link())?.compare?.experiment).toEqual({ source, length: 128 });

  await app.open({ source, guess: older }, { group: 2, step: 1 });
  await expect
    .poll(() => screenOf(page))
    .toMatchObject({ place: 'launch 1 · group 2 of 3', length: '24', groupSize: '8' });
  await expect(app.notices).toBeEmpty();
  await app.showTab('Launch');
  await expect(page.getByText(/This launch is guessed/)).toBeVisible();
  await app.setField('Title', 'Mine');
  await expect.poll(async () => (await app.link())?.experiment).toEqual({ source, title: 'Mine', guess: older });
  await app.showTab('Kernel');
  await app.goToLine(2);
  await page.keyboard.type(' ');
  await expect.poll(guesses).toEqual([usual, undefined]);

  await app.open('#lesson=sequential');
  await app.slider.fill('2');
  await expect(page).toHaveURL(/#lesson=sequential&step=1$/);
});

test('a link with no launch says when its place is gone, until the user moves on @no-gpu', async ({ app }) => {
  const experiment = { source, length: 16, groupSize: [8] };
  await app.open(experiment, { group: 5 });
  await expect(app.notices).toContainText(`${AFRESH}. There is no group 5 now, so this is group 1.`);
  await app.open(experiment, { step: 40 });
  await expect(app.notices).toContainText('There is no step 41 now');
  await app.press('Previous step');
  await expect(app.notices).toBeEmpty();
});
