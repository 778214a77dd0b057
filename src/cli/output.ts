import { randomUUID } from 'node:crypto';
import { accessSync, chmodSync, constants, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { UserError } from '../base/diagnostic';
import { causeOf } from './files';
import { harmless } from './terminal';

export const OUTPUT_OPTION = { output: { type: 'string', short: 'o' } } as const;

/** To the file if there is one, and else to standard output, where only a terminal gets control characters spelled out. */
export function deliver(text: string | Buffer, path?: string, source?: string): void {
  if (path === undefined || path === '-') {
    process.stdout.write(process.stdout.isTTY ? harmless(String(text)) : text);
    return;
  }
  const [target, original] = [path, source].map((each) => each && statSync(each, { throwIfNoEntry: false }));
  if (target && original && target.dev === original.dev && target.ino === original.ino)
    throw new UserError(`\`${path}\` is the kernel itself. Choose another name with \`-o\`.`);
  writeWhole(path, text);
}

/** The file has its old text or its new one, whenever we are stopped. A link stays a link, and the mode is kept. */
export function writeWhole(path: string, text: string | Buffer): void {
  let draft: string | undefined;
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) {
      writeFileSync(path, text);
      return;
    }
    const target = old ? realpathSync(path) : path;
    if (old) accessSync(target, constants.W_OK);
    draft = `${target}.${randomUUID()}.tmp`;
    writeFileSync(draft, text, { flag: 'wx', flush: true });
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, target);
  } catch (error) {
    if (draft) rmSync(draft, { force: true });
    throw new UserError(`Cannot write \`${path}\`: ${causeOf(error)}.`);
  }
}
