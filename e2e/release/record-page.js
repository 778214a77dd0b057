/** Writes the links, lessons and drafts in fixtures/. Usage: node record-page.js RELEASE, the built release's folder. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { chromium } from '@playwright/test';
import { findChromium } from '../setup/browser.js';
import { screenOf } from './screen.js';

const release = resolve(process.argv[2]);
const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const save = (name, data) => writeFileSync(fixture(name), `${JSON.stringify(data, null, 1)}\n`);

const server = spawn(process.execPath, [join(release, 'build/stridewise.js'), '--port', '0']);
const [site] = /http:\S+/.exec(await once(server.stdout, 'data'));
const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
const links = [];

async function settled() {
  await page.waitForTimeout(250);
  await page.locator('main[data-busy=false]').waitFor();
}
async function act(action) {
  await action;
  await settled();
}
const open = (address) => act(page.goto(site + address));
const button = (name) => page.getByRole('button', { name, exact: true }).first();
const choose = (label, option) => act(page.getByLabel(label, { exact: true }).selectOption(option));
async function fill(label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await act(page.keyboard.press('Tab'));
}
async function openFiles(...names) {
  await button('File').click();
  const [picker] = await Promise.all([page.waitForEvent('filechooser'), button(/Open a kernel/).click()]);
  await act(picker.setFiles(names.map((name) => fixture(`kernels/${name}`))));
}
async function addComment() {
  await page.locator('.monaco-host > .monaco-editor').click({ position: { x: 70, y: 14 } });
  await page.keyboard.press('Control+End');
  await act(page.keyboard.insertText('// Größe ≤ 16'));
}
async function look(label, value) {
  await button(/group \d+ of/).click();
  await (label === 'Launch'
    ? act(page.getByRole('combobox', { name: label }).selectOption(value))
    : fill(label, value));
  await page.keyboard.press('Escape');
}
async function keep(what) {
  await page.waitForTimeout(500);
  links.push({ what, address: page.url().slice(site.length), screen: await screenOf(page) });
}

try {
  await open('#lesson=missing-barrier');
  await act(page.getByRole('radio', { name: 'Fixed' }).click());
  await fill('Step', '3');
  await keep('a variant of a lesson');
  await addComment();
  await keep('an edited lesson');

  await open('');
  await fill('Step', '2');
  await keep('the opening example');

  await openFiles('pairs.cl');
  await addComment();
  await look('Group', '2');
  await fill('Step', '3');
  await keep('an edited kernel with no host');
  await fill('n', '24');
  await fill('group size', '8');
  await choose('input', 'random');
  await button('lockstep').click();
  await act(page.getByRole('radio', { name: '4', exact: true }).check({ force: true }));
  await act(page.getByLabel('Reverse the order').check());
  await page.keyboard.press('Escape');
  await choose('Granularity', 'statement');
  await keep('a kernel with dials');
  await act(button('Compare').click());
  await keep('a comparison with a copy');

  await openFiles('twice.cl', 'twice.host.json');
  await addComment();
  await look('Launch', '1');
  await fill('Step', '2');
  await keep('an edited kernel with a host');
  await open(`?embed${new URL(page.url()).hash}`);
  await keep('an embed');

  await open('#lesson=sequential');
  await act(page.getByRole('link', { name: /Compare it with/ }).click());
  await fill('Step', '3');
  await keep('a comparison of lessons');
  await act(button('Present').click());
  await keep('a talk');
  save('links.json', links);
  save('drafts.json', await page.evaluate(() => Object.fromEntries(Object.entries(localStorage).sort())));

  await open('');
  const lessons = [];
  const folder = join(release, 'src/lessons');
  for (const name of readdirSync(folder).filter((entry) => !entry.includes('.'))) {
    for (const variant of JSON.parse(readFileSync(join(folder, name, 'lesson.json'))).variants) {
      const address = `#lesson=${name}&variant=${variant.name}`;
      await open(address);
      const { place, groupSize } = await screenOf(page);
      lessons.push({ address, groups: Number(/\d+$/.exec(place)), groupSize });
    }
  }
  save('lessons.json', lessons);
} finally {
  await browser.close();
  server.kill();
}
