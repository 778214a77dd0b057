import { type Dirent, readdirSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { UserError } from '../base/diagnostic';
import { GRAMMARS } from '../languages/tell';
import { causeOf, type LaunchSettings, readExperiment, STANDARD_INPUT } from './files';

const EXTENSIONS = Object.values(GRAMMARS).flatMap(({ extensions }) => extensions);

/** Puts in each folder's place the files below it that hold a kernel, in the order of their names. */
export function kernelFilesIn(paths: readonly string[], settings: LaunchSettings): string[] {
  return paths.flatMap((path) => {
    if (!isFolder(path)) return [path];
    const files = sourcesBelow(path).filter((file) => mayHoldKernel(file, settings));
    if (files.length > 0) return files;
    throw new UserError(`There is no kernel in \`${path}\`. Its files would end in ${EXTENSIONS.join(', ')}.`);
  });
}

export function isFolder(path: string): boolean {
  try {
    return path !== STANDARD_INPUT && statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Links to folders are not followed, as they may lead in a circle. */
export function sourcesBelow(folder: string): string[] {
  return entriesOf(folder)
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return sourcesBelow(path);
      return EXTENSIONS.includes(extname(path)) && (entry.isFile() || entry.isSymbolicLink()) ? [path] : [];
    });
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    throw new UserError(`Cannot read \`${folder}\`: ${causeOf(error)}.`);
  }
}

/** A file that cannot be read is kept, so that its report says why. */
function mayHoldKernel(file: string, settings: LaunchSettings): boolean {
  try {
    const { source, headers = {}, host } = readExperiment(file, settings, () => undefined);
    const code = [source, ...Object.values(headers)].join('\n').replace(/\/\/.*|\/\*[\s\S]*?\*\//g, ' ');
    const hasOwnHost = host !== undefined && settings.hostFile === undefined;
    return hasOwnHost || Object.values(GRAMMARS).some(({ kernelMark }) => kernelMark.test(code));
  } catch (error) {
    if (error instanceof UserError) return true;
    throw error;
  }
}
