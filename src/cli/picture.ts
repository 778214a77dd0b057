import { parseArgs } from 'node:util';
import { UserError } from '../base/diagnostic';
import { pictureOf } from '../library/operations';
import { type Command, EXIT } from './command';
import { EXPERIMENT_OPTIONS, onlyFile, readExperiment, settingsOf } from './files';
import { deliver, OUTPUT_OPTION } from './output';

const OPTIONS = {
  ...EXPERIMENT_OPTIONS,
  ...OUTPUT_OPTION,
  launch: { type: 'string' },
  group: { type: 'string' },
} as const;

export const pictureCommand: Command = {
  usage: `stridewise picture FILE [-o FILE] [--launch N] [--group N] [launch options]
  Prints one group's strides as SVG: where the first finding was seen, or else the first group.
  -o FILE            Write it to this file.
  --launch N         Draw this launch, from 1.
  --group N          Draw this group, from 0.`,

  async run(args) {
    const { values, positionals } = parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true });
    const [launch, group] = (['launch', 'group'] as const).map((name) => {
      const text = values[name];
      if (text !== undefined && !/^\d+$/.test(text))
        throw new UserError(`\`--${name}\` takes a whole number, not \`${text}\`.`);
      return text === undefined ? undefined : Number(text);
    });
    const file = onlyFile('picture', positionals);
    deliver(await pictureOf(readExperiment(file, settingsOf(values)), { launch, group }), values.output, file);
    return EXIT.clean;
  },
};
