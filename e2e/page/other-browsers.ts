/** Firefox and WebKit as their makers ship them. Playwright drives only its own builds of them, so each has another driver. */
import { spawn } from 'node:child_process';
import { expect } from '@playwright/test';
import puppeteer from 'puppeteer-core';
import { findFirefox } from '../setup/browser.js';

export interface OtherBrowser {
  visit(address: string): Promise<unknown>;
  /** The value of an expression in the page. */
  evaluate(expression: string): Promise<unknown>;
  /** A real press of the mouse on the first match of an XPath. */
  click(path: string): Promise<unknown>;
  /** A real press of Control and this key. */
  command(key: 'a' | 'c' | 'v'): Promise<unknown>;
  close(): Promise<unknown>;
}

export async function startFirefox(): Promise<OtherBrowser> {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    defaultViewport: { width: 1440, height: 900 },
    timeout: 90_000,
  });
  const page = await browser.newPage();
  return {
    visit: (address) => page.goto(address),
    evaluate: (expression) => page.evaluate(expression),
    click: (path) => page.click(`xpath/${path}`),
    command: async (key) => {
      await page.keyboard.down('Control');
      await page.keyboard.press(key);
      await page.keyboard.up('Control');
    },
    close: () => browser.close(),
  };
}

/** Needs `WebKitWebDriver` on PATH, and a display. */
export async function startWebKit(port: number): Promise<OtherBrowser> {
  const driver = spawn('WebKitWebDriver', [`--port=${port}`], { stdio: 'ignore' });
  let root = `http://127.0.0.1:${port}`;
  const ask = async (path: string, body?: object, method = body ? 'POST' : 'GET') => {
    const response = await fetch(root + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  await expect(() => ask('/status')).toPass();
  root += `/session/${(await ask('/session', { capabilities: {} })).sessionId}`;
  await ask('/window/rect', { width: 1440, height: 900 });
  const CONTROL = '\uE009';
  return {
    visit: (url) => ask('/url', { url }),
    evaluate: (expression) => ask('/execute/sync', { script: `return ${expression}`, args: [] }),
    click: async (path) => {
      const [element] = Object.values(await ask('/element', { using: 'xpath', value: path }));
      await ask(`/element/${element}/click`, {});
    },
    command: (key) => {
      const down = [CONTROL, key].map((value) => ({ type: 'keyDown', value }));
      const up = [key, CONTROL].map((value) => ({ type: 'keyUp', value }));
      return ask('/actions', { actions: [{ type: 'key', id: 'keys', actions: [...down, ...up] }] });
    },
    close: () => ask('', undefined, 'DELETE').finally(() => driver.kill()),
  };
}
