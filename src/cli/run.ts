import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { runExperiment, tryToBreak } from '../api';
import { START_OF_FILE, UserError } from '../base/diagnostic';
import type { GpuSession } from '../gpu/session';
import { isHeaderName } from '../paste/files';
import type { Report } from '../report/report';
import { type Command, EXIT } from './command';
import {
  EXPERIMENT_OPTIONS,
  hostPathOf,
  isIncluded,
  type LaunchSettings,
  REFERENCE_OPTIONS,
  readExperiment,
  referenceOf,
  settingsOf,
} from './files';
import { withGpu } from './gpu';
import { jsonReport } from './json-report';
import type { Outcome } from './outcome';
import { print } from './terminal';
import { textReport } from './text-report';

const OPTIONS = {
  ...EXPERIMENT_OPTIONS,
  ...REFERENCE_OPTIONS,
  json: { type: 'boolean' },
  engine: { type: 'string', default: 'simulator' },
  stress: { type: 'boolean' },
} as const;

export const runCommand: Command = {
  usage: `stridewise run FILE... [--json] [--engine simulator|gpu] [--stress] [--reference FILE] [launch options]
  Runs each kernel and reports its faults.
  --json             Print one line of JSON for each file.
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
    const { values, positionals: files } = parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true });
    if (files.length === 0) throw new UserError('`run` needs a kernel file. See `stridewise --help`.');
    if (values.engine !== 'simulator' && values.engine !== 'gpu')
      throw new UserError(`\`--engine\` takes \`simulator\` or \`gpu\`, not \`${values.engine}\`.`);
    const truth = referenceOf(values);
    const include = [...(values.include ?? []), ...new Set(files.map((file) => dirname(file)))];
    const settings = { ...settingsOf({ ...values, include }), ...truth };
    const kernelFiles = files.filter((file) => !isHeaderName(file) || !isIncluded(file, files, settings));
    const reference = values.reference
      ? { file: values.reference, hostFile: values.reference, source: truth.reference ?? '' }
      : undefined;

    async function runAll(session?: GpuSession): Promise<number> {
      let status: number = EXIT.clean;
      for (const file of kernelFiles.length > 0 ? kernelFiles : files) {
        const outcome = { ...(await runFile(file, settings, values.stress === true, session)), reference };
        print(values.json ? JSON.stringify(jsonReport(outcome)) : textReport(outcome));
        status = Math.max(status, statusOf(outcome));
      }
      return status;
    }
    return values.engine === 'gpu' ? withGpu(runAll) : runAll();
  },
};

/** Whatever goes wrong is this file's error, and the next file still runs. */
async function runFile(
  file: string,
  settings: LaunchSettings,
  stressed: boolean,
  session?: GpuSession,
): Promise<Outcome> {
  const hostFile = hostPathOf(file, settings);
  try {
    const experiment = readExperiment(file, settings);
    const report = await runExperiment(experiment, { gpu: session, isAlone: experiment.kernel !== undefined });
    const isClean = report.errors.length === 0 && report.findings.length === 0;
    return {
      file,
      hostFile,
      source: (report.completion?.experiment ?? experiment).source,
      report,
      stress: stressed && isClean ? await tryToBreak(report.completion?.experiment ?? experiment) : undefined,
    };
  } catch (error) {
    return { file, hostFile, source: '', report: reportOfError(error) };
  }
}

function reportOfError(error: unknown): Report {
  const { diagnostic } =
    error instanceof UserError
      ? error
      : new UserError(`This is a bug in Stridewise. ${(error as Error).stack}`, START_OF_FILE);
  return { errors: [diagnostic], rescues: [], advice: [], findings: [], engine: 'simulator', buffers: [], printed: '' };
}

function statusOf({ report, stress: search }: Outcome): number {
  if (report.errors.length > 0 || report.reference?.errors.length) return EXIT.errors;
  return report.findings.length > 0 || search?.failure ? EXIT.findings : EXIT.clean;
}
