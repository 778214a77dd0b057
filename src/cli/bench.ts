import { parseArgs } from 'node:util';
import { UserError } from '../base/diagnostic';
import { type BenchOptions, benchmark } from '../bench/benchmark';
import { type BenchResults, type Series, SIZES } from '../bench/results';
import { formatResults } from '../bench/table';
import type { GpuSession } from '../gpu/session';
import { type Command, EXIT } from './command';
import { EXPERIMENT_OPTIONS, onlyFile, readExperiment, settingsOf } from './files';
import { withGpu } from './gpu';
import { ProgressLine, print } from './terminal';

const OPTIONS = { ...EXPERIMENT_OPTIONS, json: { type: 'boolean' }, 'no-ladder': { type: 'boolean' } } as const;

/** Dawn rounds timestamps as a browser must, unless told not to. */
const DAWN_FLAGS = ['disable-dawn-features=timestamp_quantization'];

export const benchCommand: Command = {
  usage: `stridewise bench [FILE] [--json] [--no-ladder] [launch options]
  Times the lessons' kernels and FILE on WebGPU at growing sizes. This needs the \`webgpu\` package.
  --json             Print the results as JSON.
  --no-ladder        Time only FILE and the plain read that is its ceiling.
  --length N         Stop at N elements, rather than at 2^28.
  Ctrl+C stops it and prints what it has.`,

  async run(args) {
    const { values, positionals: files } = parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true });
    const { length: largest = Infinity, ...settings } = settingsOf(values);
    if (largest < SIZES[0]) throw new UserError(`The benchmark starts at a \`--length\` of ${SIZES[0]}.`);
    if (files.length === 0 && Object.values(settings).some(Boolean))
      throw new UserError('`--host`, `-D`, `--kernel` and `--group-size` apply to a kernel file, and none is given.');
    const own = files.length > 0 ? readExperiment(onlyFile('bench', files), settings) : undefined;
    const options = { own, largest, ladder: !values['no-ladder'] };
    const results = await withGpu((session) => collect(session, options), DAWN_FLAGS);
    print(values.json ? JSON.stringify(results) : formatResults(results));
    return Math.max(...results.series.map(statusOf));
  },
};

async function collect(session: GpuSession, options: BenchOptions): Promise<BenchResults> {
  const progress = new ProgressLine();
  let isCancelled = false;
  process.once('SIGINT', () => {
    isCancelled = true;
  });
  let latest: BenchResults | undefined;
  for await (const { results, fraction, next = '' } of benchmark(session, options)) {
    latest = results;
    if (isCancelled) break;
    progress.show(`${Math.round(100 * fraction)}% ${next}`);
  }
  progress.erase();
  return latest as BenchResults;
}

/** The ladder has a racy rung on purpose, which may well be wrong. */
function statusOf({ role, points, fault, stopped }: Series): number {
  if (role === 'own' && stopped && points.length === 0) return EXIT.errors;
  if (fault) return role === 'own' ? EXIT.findings : EXIT.clean;
  return points.some(({ verdict }) => verdict.kind === 'wrong') ? EXIT.findings : EXIT.clean;
}
