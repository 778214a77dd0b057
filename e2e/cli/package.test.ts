import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { GUARDED_SUM, reduction } from '../../src/testing/shorthand';
import { folderWith, MENDED_SUM, PROJECT, RACY_SUM, served, stridewise } from './command-line';

const run = async (cwd: string, command: string, ...args: string[]) =>
  (await promisify(execFile)(command, args, { cwd, maxBuffer: 2 ** 26 })).stdout;

const USE = `import { check, type CheckReport } from 'stridewise';
const report: CheckReport = await check(${JSON.stringify(RACY_SUM)});
const [{ kind, fix }] = report.findings;
// @ts-expect-error
report.findigns;
console.log(kind, (await check(fix?.source ?? '')).verdict);
`;

/** What a clone would hold, with the working tree's edits, and no build. */
async function freshCopy(): Promise<string> {
  const copy = folderWith();
  const files = (await run(PROJECT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files.filter((name) => name && existsSync(join(PROJECT, name))))
    cpSync(join(PROJECT, file), join(copy, file));
  return copy;
}

async function expectToWorkFrom(spec: string): Promise<string> {
  const folder = folderWith({
    'package.json': '{}',
    'sum.cl': reduction(GUARDED_SUM),
    'racy.cl': RACY_SUM,
    'use.mts': USE,
  });
  await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', spec);
  expect(readdirSync(join(folder, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['stridewise']);
  expect(await run(folder, join(folder, 'node_modules', '.bin', 'stridewise'), 'run', 'sum.cl')).toContain(
    'no findings',
  );

  const script = realpathSync(join(folder, 'node_modules', '.bin', 'stridewise'));
  expect(stridewise(['run', 'sum.cl', '--engine', 'gpu'], folder, { script }).stderr).toContain('npm install webgpu');
  expect(JSON.parse(stridewise(['run', '--json', '-'], folder, { script, input: RACY_SUM }).stdout).verdict).toBe(
    'wrong',
  );
  expect(stridewise(['run', '--fix', 'racy.cl'], folder, { script }).status).toBe(0);
  expect(readFileSync(join(folder, 'racy.cl'), 'utf8')).toBe(MENDED_SUM);
  await run(folder, join(PROJECT, 'node_modules', '.bin', 'tsc'), '--strict', '--module', 'nodenext', 'use.mts');
  expect(await run(folder, process.execPath, 'use.mjs')).toBe('race right\n');

  const address = await served(script);
  const [, entry] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(address)).text()) ?? [];
  expect((await fetch(new URL(entry, address))).headers.get('content-type')).toContain('javascript');
  return join(folder, 'node_modules', 'stridewise');
}

// One test, so that the project is built only once: what git installs is then packed again.
test('the package works when installed from a git URL, and from a tarball', { timeout: 600_000 }, async () => {
  const repository = await freshCopy();
  const git = (...args: string[]) =>
    run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args);
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--no-verify', '--message', 'Copy the project');
  const installed = await expectToWorkFrom(`git+${pathToFileURL(repository)}`);

  for (const built of ['build', 'dist']) cpSync(join(installed, built), join(repository, built), { recursive: true });
  await run(repository, 'npm', 'pkg', 'delete', 'scripts.prepare');
  const tarball = (await run(repository, 'npm', 'pack', '--silent')).trim();
  await expectToWorkFrom(join(repository, tarball));
});
