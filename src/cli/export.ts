import { basename, extname } from 'node:path';
import { parseArgs } from 'node:util';
import { exportAs } from '../api';
import { UserError } from '../base/diagnostic';
import { EXPORT_TARGETS, type ExportTarget } from '../export/targets';
import { languageIdOf } from '../languages/tell';
import { type Command, EXIT } from './command';
import { EXPERIMENT_OPTIONS, onlyFile, REFERENCE_OPTIONS, readExperiment, referenceOf, settingsOf } from './files';
import { deliver, OUTPUT_OPTION } from './output';

const OPTIONS = { ...EXPERIMENT_OPTIONS, ...REFERENCE_OPTIONS, ...OUTPUT_OPTION, as: { type: 'string' } } as const;

export const exportCommand: Command = {
  usage: `stridewise export FILE [--as opencl|cuda|webgpu] [-o FILE] [--reference FILE] [launch options]
  Prints a program that plays the kernel, with its launch, input and check, and needs no Stridewise.
  --as KIND          An OpenCL host in C, a .cu file or a WebGPU page. The default is the kernel's own language.
  -o FILE            Write it to this file. A name that ends in .html asks for a page.`,

  async run(args) {
    const { values, positionals } = parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true });
    if (values.as !== undefined && !Object.hasOwn(EXPORT_TARGETS, values.as))
      throw new UserError(`\`--as\` takes \`opencl\`, \`cuda\` or \`webgpu\`, not \`${values.as}\`.`);
    const file = onlyFile('export', positionals);
    const experiment = { ...readExperiment(file, settingsOf(values)), ...referenceOf(values), title: basename(file) };
    const isPage = extname(values.output ?? '') === EXPORT_TARGETS.webgpu.extension;
    const target = (values.as as ExportTarget | undefined) ?? (isPage ? 'webgpu' : languageIdOf(experiment));
    deliver(await exportAs(experiment, target), values.output, file);
    return EXIT.clean;
  },
};
