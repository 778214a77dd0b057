/** The main flows outside Chromium. WebKit runs only with `WEBKIT_PORT` set, as docs/architecture.md says. */
import { test } from '@playwright/test';
import { findFirefox } from '../setup/browser.js';
import { startFirefox, startWebKit } from './other-browsers';
import { expect, kernel } from './playground';
import { serveCopy } from './site';

const { WEBKIT_PORT } = process.env;
const BROWSERS = { Firefox: startFirefox, ...(WEBKIT_PORT && { WebKit: () => startWebKit(Number(WEBKIT_PORT)) }) };

for (const [name, start] of Object.entries(BROWSERS)) {
  test(`in ${name}, a kernel is pasted, fixed, stepped and shared, and its link opens offline @no-gpu`, async () => {
    test.skip(name === 'Firefox' && !findFirefox(), 'Install Firefox, or name it in FIREFOX_PATH.');
    test.slow();
    const site = await serveCopy();
    const browser = await start();
    const seeing = (expression: string) => expect.poll(() => browser.evaluate(expression), { timeout: 60_000 });
    const textOf = (selector: string) => `document.querySelector('${selector}')?.textContent ?? ''`;
    const press = async (label: string) => {
      await seeing(`document.querySelector('main')?.dataset.busy`).toBe('false');
      await browser.click(`//button[starts-with(normalize-space(), '${label}') or @aria-label = '${label}']`);
    };
    /** Copies or pastes in a field of the test's own, so that the page meets the browser's real clipboard. */
    const throughField = async (text: string, key: 'c' | 'v') => {
      await browser.evaluate(`(window.field = document.body.appendChild(document.createElement('textarea')),
        field.value = ${JSON.stringify(text)}, field.focus(), field.select())`);
      await browser.command(key);
      await seeing('field.value').not.toBe('');
      return browser.evaluate('(field.remove(), field.value)');
    };
    try {
      await browser.visit(site.address);
      await seeing(textOf('.verdict')).toMatch(/^Right\..*sum 80/);
      await seeing(textOf('.monaco-host .view-lines')).toContain('tile');

      await throughField(kernel('pairs').replace('    barrier(CLK_LOCAL_MEM_FENCE);\n', ''), 'c');
      await browser.click(`//*[contains(@class, 'view-lines')]`);
      await browser.command('v');
      await seeing(textOf('.verdict')).toMatch(/^Wrong\./);
      await press('Fix: ');
      await seeing(textOf('.verdict')).toMatch(/^Right\..*sums\[/);

      const last = await browser.evaluate(textOf('.sentence'));
      await press('Previous step');
      await seeing(textOf('.sentence')).not.toBe(last);
      const sentence = await browser.evaluate(textOf('.sentence'));

      await press('Share');
      await seeing(textOf('.notices')).toContain('Link copied.');
      const link = String(await throughField('', 'v'));
      expect(link).toContain('step=');

      await seeing('Boolean(navigator.serviceWorker.controller)').toBe(true);
      site.stop();
      await browser.visit('about:blank');
      await browser.visit(link);
      await seeing(textOf('.verdict')).toMatch(/^Right\..*sums\[/);
      await seeing(textOf('.sentence')).toBe(sentence);
    } finally {
      await browser.close();
      site.remove();
    }
  });
}
