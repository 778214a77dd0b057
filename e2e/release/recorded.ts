import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';

export const FIXTURES = join(import.meta.dirname, 'fixtures');

export function recorded(name: string) {
  return JSON.parse(readFileSync(join(FIXTURES, name), 'utf8'));
}

/** All that a link's `data` holds, read with none of today's code. */
export function dataOf(address: string) {
  const [, data] = address.trim().split('data=');
  return data ? JSON.parse(String(inflateSync(Buffer.from(data, 'base64url')))) : {};
}
