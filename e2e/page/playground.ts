import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import type { Experiment, View } from '../../src/experiment/experiment';
import { type Link, readLink, writeLink } from '../../src/experiment/link';

export { expect };

/** The page as a user works it. */
export class Playground {
  readonly slider: Locator;
  readonly badge: Locator;
  readonly sentence: Locator;
  readonly results: Locator;
  readonly findings: Locator;
  readonly errors: Locator;
  readonly verdict: Locator;
  readonly notices: Locator;
  readonly editor: Locator;

  constructor(readonly page: Page) {
    this.slider = page.getByRole('slider', { name: 'Step', exact: true });
    this.badge = page.locator('.badge');
    this.sentence = page.locator('.sentence');
    this.results = page.getByRole('region', { name: 'Results' });
    this.findings = page.getByRole('article', { name: 'Finding' });
    this.errors = page.getByRole('article', { name: 'Errors' });
    this.verdict = page.locator('.verdict');
    this.notices = page.getByRole('complementary', { name: 'Notices' });
    this.editor = page.locator('.monaco-host .view-lines');
  }

  /** Opens the example, a fragment or an experiment, and waits for its run. */
  async open(what: string | Experiment = '', view?: Partial<View>): Promise<void> {
    await this.page.goto(`./${typeof what === 'string' ? what : await writeLink({ experiment: what, view })}`);
    await this.settled();
  }

  /** The simulator, the GPU and the search for fixes have all answered for what is on the screen. */
  async settled(): Promise<void> {
    await expect(this.page.locator('main')).toHaveAttribute('data-busy', 'false');
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** Presses a button and waits for any run that it starts. */
  async press(name: string | RegExp): Promise<void> {
    await this.button(name).first().click();
    await this.settled();
  }

  async showTab(name: string): Promise<void> {
    await this.page.getByRole('tab', { name }).click();
  }

  async setField(label: string, text: string): Promise<void> {
    const field = this.page.getByLabel(label, { exact: true });
    await field.fill(text);
    await field.blur();
    await this.settled();
  }

  async focusEditor(): Promise<void> {
    await this.page.locator('.monaco-host > .monaco-editor').click({ position: { x: 70, y: 14 } });
  }

  /** Selects all in Monaco and pastes over it. */
  async paste(source: string): Promise<void> {
    await this.focusEditor();
    await this.page.keyboard.press('ControlOrMeta+A');
    // The system's clipboard is shared by all tests, so the event brings its own.
    await this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      document.activeElement?.dispatchEvent(
        new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }),
      );
    }, source);
    await this.settled();
  }

  async drop(name: string, contents: string | Uint8Array): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      [name, [...Buffer.from(contents)]] as const,
    );
    await this.page.locator('main').dispatchEvent('drop', { dataTransfer });
  }

  /** Puts Monaco's cursor at the end of a line that is in view and is not the last. */
  async goToLine(line: number): Promise<void> {
    await this.page.locator('.line-numbers').getByText(String(line), { exact: true }).click();
    await this.page.keyboard.press('ArrowRight');
    await this.page.keyboard.press('ArrowLeft');
  }

  /** Presses a button that copies, and gives what it copied. */
  async copyWith(name: string | RegExp): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(''));
    await this.button(name).first().click();
    const read = (): Promise<string> => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe('');
    return read();
  }

  /** What the address says now. It follows the page by a moment, so poll it. */
  async link(): Promise<Link | undefined> {
    return readLink(new URL(this.page.url()).hash);
  }

  /** Finds text on Monaco's visible lines. */
  code(text: string): Locator {
    return this.editor.getByText(text).first();
  }

  /** The row of the picture that the step in view belongs to. */
  currentRow(within: Locator | Page = this.page): Locator {
    return within.locator('g[data-current="true"]');
  }

  async expectAccessible(): Promise<void> {
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
  }
}

/** Every test fails on an uncaught exception or a breach of the content security policy. */
export const test = base.extend<{ app: Playground }>({
  context: async ({ context }, use) => {
    const faults: string[] = [];
    context.on('weberror', (event) => faults.push(event.error().stack ?? event.error().message));
    context.on('console', (message) => {
      if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
    });
    await use(context);
    expect(faults).toEqual([]);
  },
  app: ({ page }, use) => use(new Playground(page)),
});

/** The text of one of the kernels in `e2e/page/kernels`. */
export function kernel(name: string): string {
  return readFileSync(new URL(`kernels/${name}.cl`, import.meta.url), 'utf8');
}
