/** Writes fixtures/commands.json. Usage: node record-commands.js RELEASE, the folder of the built release. */
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setup } from '../setup/software-gpu.js';

const COMMANDS = `--version
--help
-h
help
run --help
run twice.cl
run short.cl
run broken.cl
run --json twice.cl types.cl padded.cl
run --json ../kernel-v1.cl overrun.cl unwritten.cl divergent.cl short.cl
run --json gone.cl broken.cl misfit.cl twice.cl
run --json --engine simulator twice.cl --length 6 --group-size 2 -D T=float
run --json --engine gpu twice.cl types.cl
run --json --stress twice.cl
run --json --stress padded.cl
run --json pairs.cl
run --json total.cl -DT=int --define FLAG --length 20 --group-size 8
run --json several.cl --kernel square
wgsl twice.cl
wgsl twice.cl --launch 2
wgsl total.cl -DT=uint --group-size 8
wgsl twice.cl --launch 3
wgsl broken.cl
link twice.cl
link total.cl -DT=int --kernel total --length 20 --group-size 8 --base https://example.org/class/?embed
link broken.cl
link twice.cl --base nowhere
bench twice.cl --json --no-ladder --length 1024
bench --length 5
run
run twice.cl --fast
run twice.cl --engine abacus
run twice.cl --length 0
run twice.cl --group-size big
serve --port eighty
twice.cl`;

setup();
const script = resolve(process.argv[2], 'build/stridewise.js');
const cwd = join(import.meta.dirname, 'fixtures/kernels');
const records = COMMANDS.split('\n').map((command) => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...command.split(' ')], {
    cwd,
    encoding: 'utf8',
  });
  return { command, status, stdout, stderr };
});
writeFileSync(join(cwd, '../commands.json'), `${JSON.stringify(records, null, 1)}\n`);
