#!/usr/bin/env node
import { version } from '../../package.json';
import { UserError } from '../base/diagnostic';
import { GpuRefusal } from '../wgsl/refusal';
import { benchCommand } from './bench';
import { type Command, EXIT } from './command';
import { exportCommand } from './export';
import { gradeCommand } from './grade/grade';
import { linkCommand } from './link';
import { pictureCommand } from './picture';
import { runCommand } from './run';
import { serveCommand } from './serve';
import { print, printError } from './terminal';
import { wgslCommand } from './wgsl';

const COMMANDS = new Map<string, Command>([
  ['serve', serveCommand],
  ['run', runCommand],
  ['wgsl', wgslCommand],
  ['link', linkCommand],
  ['picture', pictureCommand],
  ['export', exportCommand],
  ['grade', gradeCommand],
  ['bench', benchCommand],
]);

function help(commands: readonly Command[]): string {
  return [
    'Stridewise runs OpenCL, CUDA and HIP reduction kernels on WebGPU, and finds out why the sum is wrong.',
    ...commands.map(({ usage }) => usage),
    'stridewise --help | --version',
    'A kernel NAME.cl or NAME.cu is launched as NAME.host.json says, if that lies beside it. Otherwise a launch is inferred.\n' +
      'The exit status is 0 when all is clean, 1 with findings and 2 with errors.',
  ].join('\n\n');
}

async function main(args: readonly string[]): Promise<number> {
  const [first, ...rest] = args;
  const named = COMMANDS.get(first);
  if (first === 'help' || args.includes('--help') || args.includes('-h')) {
    print(help(named ? [named] : [...COMMANDS.values()]));
    return EXIT.clean;
  }
  if (args.includes('--version')) {
    print(`stridewise ${version}`);
    return EXIT.clean;
  }
  if (named) return named.run(rest);
  if (first === undefined || first.startsWith('-')) return serveCommand.run(args);
  const hint = /\.c[lu]$/.test(first) ? `Did you mean \`stridewise run ${first}\`?` : 'See `stridewise --help`.';
  throw new UserError(`There is no command \`${first}\`. ${hint}`);
}

function describe(error: unknown): string {
  if (error instanceof UserError || error instanceof GpuRefusal) return error.message;
  const { code, message, stack } = error as NodeJS.ErrnoException;
  if (code?.startsWith('ERR_PARSE_ARGS')) return `${message.split(/\.\s/)[0]}. See \`stridewise --help\`.`;
  return `This is a bug in Stridewise. ${stack}`;
}

// A reader such as `head` may close the pipe before we finish, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// Calling `process.exit` would drop output that a pipe has yet to take.
process.exitCode = await main(process.argv.slice(2)).catch((error: unknown) => {
  printError(`stridewise: error: ${describe(error)}`);
  return EXIT.errors;
});
