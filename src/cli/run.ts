import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { UserError } from '../base/diagnostic';
import type { Experiment } from '../experiment/experiment';
import type { GpuSession } from '../gpu/session';
import { judged, type Ruling, unjudged } from '../library/operations';
import type { Outcome } from '../library/outcome';
import { isHeaderName } from '../paste/files';
import { type Command, EXIT } from './command';
import {
  EXPERIMENT_OPTIONS,
  hostPathOf,
  isIncluded,
  type LaunchSettings,
  REFERENCE_OPTIONS,
  readBytes,
  readExperiment,
  referenceOf,
  STANDARD_INPUT,
  settingsOf,
} from './files';
import { diffOf, mend, versionsOf } from './fix';
import { kernelFilesIn } from './folders';
import { withGpu } from './gpu';
import { jsonLine } from './json-line';
import { deliver, writeWhole } from './output';
import { sarifLog, sarifResults } from './sarif';
import { ProgressLine, print, printError, printPieces } from './terminal';
import { textReport } from './text-report';

const OPTIONS = {
  ...EXPERIMENT_OPTIONS,
  ...REFERENCE_OPTIONS,
  json: { type: 'boolean' },
  sarif: { type: 'boolean' },
  fix: { type: 'boolean' },
  diff: { type: 'boolean' },
  engine: { type: 'string', default: 'simulator' },
  stress: { type: 'boolean' },
} as const;

export const runCommand: Command = {
  usage: `stridewise run FILE... [--json|--sarif] [--fix [--diff]] [--engine simulator|gpu] [--stress] [--reference FILE] [launch options]
  Runs each kernel and reports its faults. A folder stands for the kernels in it, and - for standard input.
  --json             Print one line of JSON for each file.
  --sarif            Print one SARIF 2.1.0 log for all.
  --fix              Apply the verified fixes in place, and report what is left.
  --diff             Only print those fixes, as a patch.
  --engine gpu       Take the results from WebGPU. This needs the \`webgpu\` package.
  --stress           Also try awkward lengths, group sizes, inputs and lockstep widths.
  --reference FILE   Compare the results with those of the plain C function in this file.
  --tolerance X      Let a float differ from the reference's by this part of its size.
  Launch options:
  --host FILE        Launch it as this host file says.
  --language NAME    Read it as opencl, cuda or hip, whatever its text suggests.
  -D NAME[=VALUE]    Define a macro.
  -I FOLDER          Look here for the files that it includes.
  --kernel NAME      Infer a launch for this kernel.
  --length N         Resize the input, and all that depends on it.
  --group-size SIZE  Use groups of this size, such as 64 or 16x16.`,

  async run(args) {
    const { values, positionals } = parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true });
    if (positionals.length === 0) throw new UserError('`run` needs a kernel file. See `stridewise --help`.');
    if (values.engine !== 'simulator' && values.engine !== 'gpu')
      throw new UserError(`\`--engine\` takes \`simulator\` or \`gpu\`, not \`${values.engine}\`.`);
    const isFilter = values.fix && !values.diff && positionals.includes(STANDARD_INPUT);
    const printers = [
      values.json && '--json',
      values.sarif && '--sarif',
      values.diff && '--diff',
      isFilter && '--fix -',
    ];
    const [one, other] = printers.filter(Boolean);
    if (other) throw new UserError(`\`${one}\` and \`${other}\` would both write to standard output. Choose one.`);
    const truth = referenceOf(values);
    const files = kernelFilesIn(positionals, settingsOf(values));
    const include = [...(values.include ?? []), ...new Set(files.map((file) => dirname(file)))];
    const settings = { ...settingsOf({ ...values, include }), ...truth };
    const unincluded = files.filter((file) => !isHeaderName(file) || !isIncluded(file, files, settings));
    const kernelFiles = unincluded.length > 0 ? unincluded : files;
    const reference = values.reference
      ? { file: values.reference, hostFile: values.reference, source: truth.reference ?? '' }
      : undefined;
    const fixing = values.diff ? 'diff' : values.fix ? 'apply' : undefined;

    async function runAll(gpu?: GpuSession): Promise<number> {
      const progress = new ProgressLine();
      const results: object[] = [];
      let status: number = EXIT.clean;
      for (const [index, file] of kernelFiles.entries()) {
        const count = kernelFiles.length > 1 ? `[${index + 1}/${kernelFiles.length}] ` : '';
        const onProgress = (words: string): void => progress.show(`${count}${words}: ${file}`);
        const judge = (experiment: Experiment): Promise<Ruling> => {
          onProgress('running');
          return judged(experiment, { gpu, stress: values.stress, onProgress }).finally(() => progress.erase());
        };
        const { experiment, ...rest } = await runFile(file, settings, judge, fixing);
        const outcome = { ...rest, reference };
        if (values.sarif) results.push(...sarifResults(outcome, experiment));
        else if (values.json) await printPieces(jsonLine(outcome));
        else (values.diff || isFilter ? printError : print)(textReport(outcome));
        status = Math.max(status, statusOf(outcome));
      }
      if (values.sarif) print(JSON.stringify(sarifLog(results), null, 2));
      return status;
    }
    return values.engine === 'gpu' ? withGpu(runAll) : runAll();
  },
};

/** Whatever goes wrong is this file's error, and the next file still runs. The outcome is of the file as it is left. */
async function runFile(
  file: string,
  settings: LaunchSettings,
  judge: (experiment: Experiment) => Promise<Ruling>,
  fixing?: 'apply' | 'diff',
): Promise<Outcome & { experiment?: Experiment }> {
  const hostWarnings: string[] = [];
  const at = { file, hostFile: hostPathOf(file, settings), hostWarnings };
  const isFilter = fixing === 'apply' && file === STANDARD_INPUT;
  let passedOn: string | undefined;
  try {
    const experiment = readExperiment(file, settings, (message) => hostWarnings.push(message));
    const first = await judge(experiment);
    const mending = fixing && (await mend(experiment, first, judge));
    if (!mending?.titles.length) return { ...at, ...first, experiment };
    const [before, after] = versionsOf(file, experiment.source, mending.source);
    if (fixing === 'diff') {
      deliver(diffOf(file, before, after));
      return { ...at, ...first, experiment };
    }
    if (isFilter) passedOn = after;
    else writeWhole(file, after);
    for (const title of mending.titles) printError(`${file}: fixed: ${title}`);
    return { ...at, ...mending.judged, experiment: { ...experiment, source: mending.source } };
  } catch (error) {
    return { ...at, ...unjudged(error) };
  } finally {
    // An editor that pipes its text through us must get it back, whatever happened.
    if (isFilter) deliver(passedOn ?? readBytes(file));
  }
}

function statusOf({ report, stress: search }: Outcome): number {
  if (report.errors.length > 0 || report.reference?.errors.length) return EXIT.errors;
  return report.findings.length > 0 || search?.failure ? EXIT.findings : EXIT.clean;
}
