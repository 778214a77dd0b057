/** What the library and the command line both do with an experiment. */
import { runExperiment, stagesOf, tryToBreak, workloadOf } from '../api';
import { START_OF_FILE, UserError } from '../base/diagnostic';
import type { Experiment } from '../experiment/experiment';
import { writeLink } from '../experiment/link';
import { prepare } from '../experiment/prepare';
import { svgOf } from '../figure/svg';
import type { GpuSession } from '../gpu/session';
import { loadLanguage } from '../languages/load';
import { volume } from '../launch/workload';
import { drawPicture } from '../picture/draw';
import type { Analysis } from '../report/analysis';
import type { Report } from '../report/report';
import type { StressProgress } from '../verdict/stress/stress';
import { writeShader } from '../wgsl/shader';
import type { Outcome } from './outcome';

export const DEFAULT_PORT = 8421;
export const DEFAULT_ADDRESS = `http://localhost:${DEFAULT_PORT}/`;

export interface JudgingOptions {
  readonly gpu?: GpuSession;
  /** Tries to break a kernel that runs clean. */
  readonly stress?: boolean;
  /** Such as "running, 40%". */
  readonly onProgress?: (words: string) => void;
}

export type Ruling = Pick<Outcome, 'source' | 'report' | 'stress'>;

export async function judged(experiment: Experiment, { gpu, stress, onProgress }: JudgingOptions): Promise<Ruling> {
  const report = await runExperiment(experiment, {
    gpu,
    isAlone: experiment.kernel !== undefined,
    onProgress: (fraction) => onProgress?.(`running, ${Math.floor(100 * fraction)}%`),
  });
  const played = report.completion?.experiment ?? experiment;
  const isClean = report.errors.length === 0 && report.findings.length === 0;
  const onTrial = ({ done, total }: StressProgress): void => onProgress?.(`trying to break it, ${done} of ${total}`);
  return {
    source: played.source,
    report,
    stress: stress && isClean ? await tryToBreak(played, { onProgress: onTrial }) : undefined,
  };
}

/** Whatever went wrong, as a report's one error. */
export function unjudged(error: unknown): Ruling {
  const { diagnostic } =
    error instanceof UserError
      ? error
      : new UserError(`This is a bug in Stridewise. ${(error as Error).stack}`, START_OF_FILE);
  const nothing = { rescues: [], advice: [], findings: [], buffers: [], printed: '' };
  return { source: '', report: { errors: [diagnostic], engine: 'simulator', ...nothing } };
}

/** The last analysis of an experiment that runs. A helper alone is given its kernel. */
async function runnable(experiment: Experiment): Promise<Analysis & Pick<Required<Analysis>, 'prepared'>> {
  let last: Analysis | undefined;
  for await (last of stagesOf(experiment, { isAlone: true }));
  const { prepared, examination, report } = last as Analysis;
  if (prepared && examination) return { ...(last as Analysis), prepared };
  const assumed = report.rescues.find(({ isAssumed }) => isAssumed);
  if (assumed) return runnable(assumed.experiment);
  throw firstErrorOf(report);
}

function firstErrorOf({ errors: [{ span, message }] }: Pick<Report, 'errors'>): UserError {
  return new UserError(span.end > 0 ? `Line ${span.line}: ${message}` : message, span);
}

/** `launch` counts from 1, as the page's list does. */
function launchNumbered<Item>(launches: readonly Item[], launch: number): Item {
  if (launches[launch - 1]) return launches[launch - 1];
  throw new UserError(`There is no launch ${launch}. Choose one from 1 to ${launches.length}.`);
}

/** Unless told otherwise, it shows the group in which the first finding was seen. */
export async function pictureOf(asked: Experiment, wanted: { launch?: number; group?: number }): Promise<string> {
  const { experiment, prepared, report, small } = await runnable(asked);
  const places = report.findings.flatMap(({ place }) => place ?? []);
  const place = places.find(
    ({ launch, group }) => launch + 1 === (wanted.launch ?? launch + 1) && group === (wanted.group ?? group),
  );
  const launch = wanted.launch ?? (place?.launch ?? 0) + 1;
  const group = wanted.group ?? place?.group ?? 0;
  const { workload } = report.small && small ? small.prepared : prepared;
  const groups = volume(launchNumbered(workload.launches, launch).groupCount);
  if (!(Number.isInteger(group) && group >= 0 && group < groups))
    throw new UserError(`There is no ${workload.terms.group} ${group}. Choose one from 0 to ${groups - 1}.`);
  return svgOf(drawPicture(workload, experiment.source, { launch: launch - 1, group }), place);
}

export async function shaderOf(experiment: Experiment, launch = 1): Promise<string> {
  await loadLanguage(experiment);
  const { diagnostics, prepared } = prepare(experiment);
  if (!prepared) throw firstErrorOf({ errors: diagnostics.filter(({ severity }) => severity === 'error') });
  return writeShader(launchNumbered(prepared.workload.launches, launch)).code;
}

export async function linkTo(experiment: Experiment, base = DEFAULT_ADDRESS): Promise<string> {
  const guess = experiment.host ? undefined : (await workloadOf(experiment))?.host;
  const address = new URL(base);
  address.hash = await writeLink({ experiment: { ...experiment, guess } });
  return address.href;
}
