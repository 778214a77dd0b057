import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { UserError } from '../base/diagnostic';
import { DEFAULT_ADDRESS, linkTo } from '../library/operations';
import { type Command, EXIT } from './command';
import { EXPERIMENT_OPTIONS, onlyFile, REFERENCE_OPTIONS, readExperiment, referenceOf, settingsOf } from './files';
import { print } from './terminal';

export const linkCommand: Command = {
  usage: `stridewise link FILE [--base URL] [--reference FILE] [--tolerance X] [launch options]
  Prints a link that opens the kernel in the page at URL, by default ${DEFAULT_ADDRESS}.`,

  async run(args) {
    const options = {
      ...EXPERIMENT_OPTIONS,
      ...REFERENCE_OPTIONS,
      base: { type: 'string', default: DEFAULT_ADDRESS },
    } as const;
    const { values, positionals } = parseArgs({ args: [...args], options, allowPositionals: true });
    if (!URL.canParse(values.base))
      throw new UserError(`\`--base\` takes a whole address, such as ${DEFAULT_ADDRESS}, not \`${values.base}\`.`);
    const file = onlyFile('link', positionals);
    const experiment = { ...readExperiment(file, settingsOf(values)), ...referenceOf(values), title: basename(file) };
    print(await linkTo(experiment, values.base));
    return EXIT.clean;
  },
};
