import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';

export const PROJECT = join(import.meta.dirname, '../..');
/** `npm test` builds it first. */
export const BUILT = join(PROJECT, 'build', 'stridewise.js');

/** A new folder with these files, which lasts for one test. */
export function folderWith(files: Record<string, string | Buffer> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'stridewise-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export function stridewise(args: string[], cwd = PROJECT, { script = BUILT, env = {}, input = '' } = {}) {
  const options = { cwd, input, encoding: 'utf8', maxBuffer: 2 ** 28, env: { ...process.env, ...env } } as const;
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

export const RACY_SUM = `__kernel void sum(__global const int *in, __global int *out, __local int *tile, int n) {
  int me = get_local_id(0), at = get_global_id(0);
  tile[me] = at < n ? in[at] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    if (me < stride) tile[me] += tile[me + stride];
  }
  if (me == 0) out[get_group_id(0)] = tile[0];
}
`;
export const MENDED_SUM = RACY_SUM.replace('stride];\n', '$&    barrier(CLK_LOCAL_MEM_FENCE);\n');
