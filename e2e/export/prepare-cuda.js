/** Exports the given kernels to `.cuda-exports/`, each beside what the simulator makes of it, for `run-cuda`. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const BUILT = join(import.meta.dirname, '../../build/stridewise.js');
const FOLDER = join(import.meta.dirname, '../../.cuda-exports');

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
for (const file of process.argv.slice(2)) {
  const stem = join(FOLDER, basename(file, '.cu'));
  execFileSync(process.execPath, [BUILT, 'export', file, '-o', `${stem}.cu`], { stdio: 'inherit' });
  const { stdout } = spawnSync(process.execPath, [BUILT, 'run', '--json', file], { maxBuffer: 2 ** 28 });
  const { buffers, check } = JSON.parse(stdout);
  const lines = Object.entries(buffers).map(
    ([name, cells]) => `${name}[${cells.length}] = ${cells.map((cell) => cell ?? '?').join(' ')}`,
  );
  const outcome = check ? (check.outcome === 'wrong' ? 'FAILED' : 'PASSED') : 'NOT CHECKED';
  writeFileSync(`${stem}.simulated`, `${[...lines, outcome].join('\n')}\n`);
}
