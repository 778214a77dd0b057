import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';

export const PROJECT = join(import.meta.dirname, '../..');
/** `npm test` builds it first. */
export const BUILT = join(PROJECT, 'build', 'stridewise.js');

/** A new folder with these files, which lasts for one test. */
export function folderWith(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'stridewise-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

export function stridewise(args: string[], cwd = PROJECT, { script = BUILT, env = {} } = {}) {
  const options = { cwd, encoding: 'utf8', maxBuffer: 2 ** 28, env: { ...process.env, ...env } } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], options);
  return { status, stdout, stderr };
}

/** Serves on a free port for one test, and gives the address that it printed. */
export async function served(script = BUILT): Promise<URL> {
  const server = spawn(process.execPath, [script, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill());
  for await (const line of createInterface(server.stdout)) return new URL(/http:\S+/.exec(line)?.[0] ?? '');
  throw new Error('The server stopped before it gave an address.');
}
