import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sirv from 'sirv';
import { SITE } from './playwright.config';

export interface Site {
  readonly address: string;
  edit(file: string, change: (text: string) => string): void;
  stop(): void;
  remove(): void;
}

/** A copy of the site under a sub-path, on a server that a test can change and stop. */
export async function serveCopy(): Promise<Site> {
  const root = mkdtempSync(join(tmpdir(), 'stridewise-'));
  const folder = join(root, 'course');
  cpSync(SITE, folder, { recursive: true });
  const server = createServer(sirv(root, { dev: true })).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = (): void => server.close().closeAllConnections();
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/course/`,
    edit: (file, change) => writeFileSync(join(folder, file), change(readFileSync(join(folder, file), 'utf8'))),
    stop,
    remove: () => {
      stop();
      rmSync(root, { recursive: true });
    },
  };
}
