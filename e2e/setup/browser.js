import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { chromium } from '@playwright/test';
import { canInstallFromDebian, installFromDebian } from './debian.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
const DRIVER = 'vk_swiftshader_icd.json';

function onPath(names) {
  return (process.env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
}

/** The browser named by FIREFOX_PATH, else one on PATH. */
export function findFirefox() {
  return process.env.FIREFOX_PATH ?? onPath(['firefox-esr', 'firefox', 'firefox.exe']).find((path) => existsSync(path));
}

/** The browser named by CHROMIUM_PATH, else one on PATH, else Playwright's own if it is installed. */
export function findChromium() {
  return process.env.CHROMIUM_PATH ?? [...onPath(NAMES), chromium.executablePath()].find((path) => existsSync(path));
}

export function installChromium() {
  const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
  const isRoot = process.getuid?.() === 0;
  if (canInstallFromDebian()) {
    installFromDebian('chromium', 'fonts-dejavu-core');
  } else {
    const options = isRoot || process.env.CI ? ['--with-deps'] : [];
    run(process.execPath, 'node_modules/@playwright/test/cli.js', 'install', '--no-shell', ...options, 'chromium');
  }
}

/** Chromium's software Vulkan driver, which gives Node a WebGPU adapter on a machine with no GPU. */
export function findSwiftShader() {
  const browser = findChromium();
  if (!browser || !existsSync(browser)) return undefined;
  const program = realpathSync(browser);
  // A distribution's `chromium` is a script, and the program lies in a library folder.
  const folders = [dirname(program), join('/usr/lib', basename(program)), join('/usr/lib64', basename(program))];
  return folders.map((folder) => join(folder, DRIVER)).find((path) => existsSync(path));
}
