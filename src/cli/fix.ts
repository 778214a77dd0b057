/** `run --fix`: applies one verified fix after another, and judges the kernel anew after each. */
import { isUtf8 } from 'node:buffer';
import { relative, sep } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { UserError } from '../base/diagnostic';
import type { Experiment, Fix } from '../experiment/experiment';
import type { Ruling } from '../library/operations';
import { readBytes } from './files';

export interface Mending {
  readonly titles: readonly string[];
  readonly source: string;
  /** Of the mended source. */
  readonly judged: Ruling;
}

const MOST_FIXES = 20;

export async function mend(
  experiment: Experiment,
  first: Ruling,
  judge: (experiment: Experiment) => Promise<Ruling>,
): Promise<Mending> {
  let mending: Mending = { titles: [], source: experiment.source, judged: first };
  const tried = new Set([experiment.source]);
  // A helper that was given a kernel is not the file's text.
  while (tried.size <= MOST_FIXES && !mending.judged.report.completion) {
    const { findings } = mending.judged.report;
    const fix = findings
      .flatMap((finding) => finding.fix ?? [])
      .find((each) => liesInSource(each, experiment) && !tried.has(each.experiment.source));
    if (!fix) break;
    const { source } = fix.experiment;
    tried.add(source);
    const judged = await judge({ ...experiment, source });
    if (judged.report.errors.length === 0) mending = { titles: [...mending.titles, fix.title], source, judged };
  }
  return mending;
}

/** A fix that changes the launch holds only if the user's own host program changes too. */
export function liesInSource({ experiment: mended }: Fix, original: Experiment): boolean {
  const launchOf = ({ host, defines, length, groupSize }: Experiment): string =>
    JSON.stringify([host, defines, length, groupSize]);
  return launchOf(mended) === launchOf(original);
}

/** The file's text before and after, each with the byte-order mark that reading took off. */
export function versionsOf(file: string, original: string, mended: string): [before: string, after: string] {
  const bytes = readBytes(file);
  if (!isUtf8(bytes)) throw new UserError(`\`${file}\` is not all UTF-8, so a fix would spoil it. Save it as UTF-8.`);
  const before = bytes.toString();
  const mark = before.length > original.length && before.startsWith('\uFEFF') ? '\uFEFF' : '';
  if (before !== mark + original) throw new UserError(`\`${file}\` changed while it was checked, so it is left alone.`);
  return [before, mark + mended];
}

/** As `git apply` and `patch -p1` take it. */
export function diffOf(file: string, before: string, after: string): string {
  const path = relative('.', file).replaceAll(sep, '/');
  return createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
}
