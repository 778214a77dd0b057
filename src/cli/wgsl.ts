import { parseArgs } from 'node:util';
import { UserError } from '../base/diagnostic';
import { prepare } from '../experiment/prepare';
import { loadLanguage } from '../languages/load';
import { writeShader } from '../wgsl/shader';
import { type Command, EXIT } from './command';
import { EXPERIMENT_OPTIONS, hostPathOf, onlyFile, readExperiment, settingsOf } from './files';
import { print, printError } from './terminal';
import { formatDiagnostic } from './text-report';

export const wgslCommand: Command = {
  usage: `stridewise wgsl FILE [--launch N] [launch options]
  Prints the shader of one launch: the first, or the Nth.`,

  async run(args) {
    const options = { ...EXPERIMENT_OPTIONS, launch: { type: 'string', default: '1' } } as const;
    const { values, positionals } = parseArgs({ args: [...args], options, allowPositionals: true });
    const file = onlyFile('wgsl', positionals);
    const settings = settingsOf(values);
    const experiment = readExperiment(file, settings);
    const at = { file, hostFile: hostPathOf(file, settings), source: experiment.source };
    await loadLanguage(experiment);
    const { diagnostics, prepared } = prepare(experiment);
    for (const diagnostic of diagnostics) printError(formatDiagnostic(at, diagnostic));
    if (!prepared) return EXIT.errors;

    const { launches } = prepared.workload;
    const launch = launches.find((_, index) => String(index + 1) === values.launch);
    if (!launch) throw new UserError(`\`--launch\` takes a number from 1 to ${launches.length}.`);
    print(writeShader(launch).code.trimEnd());
    if (launches.length > 1 && !args.some((arg) => arg.startsWith('--launch')))
      printError(`${file}: note: This is the first of ${launches.length} launches. \`--launch\` prints another.`);
    return EXIT.clean;
  },
};
