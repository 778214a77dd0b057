/** The one way through, for the page and the command line alike. Each stage's code is loaded when its turn comes. */
import { loaded } from './base/loaded';
import type { Experiment } from './experiment/experiment';
import type { ExportTarget } from './export/targets';
import type { GpuSession } from './gpu/session';
import { compileCode, isFlawless } from './languages/compile-code';
import { loadLanguage } from './languages/load';
import { bind } from './launch/bind';
import { definesOf } from './launch/request';
import type { Workload } from './launch/workload';
import type { Analysis } from './report/analysis';
import type { Report } from './report/report';
import type { StressOutcome, StressProgress } from './verdict/stress/stress';

export interface RunOptions {
  /** Also runs the kernel on this GPU, and reports its buffers. */
  readonly gpu?: GpuSession;
  readonly onProgress?: (fraction: number) => void;
  /** The kernels that the user is looking at. An error in one is shown, where another kernel would else be run. */
  readonly watched?: readonly string[];
  /** The source's other kernels get no verdict. */
  readonly isAlone?: boolean;
}

/** Yields what is known after each stage, so that a page can draw before the later ones finish, or drop the rest. */
export async function* stagesOf(
  experiment: Experiment,
  { gpu, onProgress, watched = [], isAlone }: RunOptions = {},
): AsyncGenerator<Analysis> {
  const [{ analyse }] = await loaded(Promise.all([import('./report/analysis'), loadLanguage(experiment)]));
  let analysis = analyse(experiment, onProgress);
  const broken = analysis.report.refused?.find(({ name }) => watched.includes(name));
  if (broken && !experiment.host) analysis = analyse({ ...experiment, guess: undefined, kernel: broken.name });
  // Until its family has been tried, a fault at a guessed launch may be ours.
  const isUnsure = !experiment.host && analysis.prepared;
  const first = isUnsure ? { ...analysis, report: { ...analysis.report, findings: [] } } : analysis;
  yield first;

  const { withVerdict, withOtherKernels, gathered } = await loaded(import('./report/verdict'));
  analysis = yield* repeating(first, withVerdict(analysis));
  if (analysis.prepared?.run) {
    const { withProgram } = await loaded(import('./report/program'));
    analysis = yield* repeating(first, withProgram(analysis));
  }
  if (!isAlone && !experiment.host) {
    yield analysis;
    analysis = yield* repeating(analysis, withOtherKernels(analysis));
  }
  let whole = gathered(analysis);
  yield whole;

  const { errors, findings, conditions = [] } = whole.report;
  if (errors.length + findings.length + conditions.length > 0) {
    const { withFixes, withLifts } = await loaded(import('./report/mend'));
    whole = gathered(withLifts(withFixes(analysis)));
    yield whole;
  }

  if (gpu) {
    const { runOnGpu } = await loaded(import('./report/gpu-run'));
    yield await runOnGpu(whole, gpu);
  }
}

/** Yields what is already known at each pause of a long stage, where its caller may drop it. */
function* repeating(known: Analysis, stage: Generator<void, Analysis>): Generator<Analysis, Analysis> {
  let next = stage.next();
  for (; !next.done; next = stage.next()) yield known;
  return next.value;
}

/** Every stage, to the end. A helper alone is given its kernel. */
export async function runExperiment(experiment: Experiment, options?: RunOptions): Promise<Report> {
  let report: Report | undefined;
  for await (const analysis of stagesOf(experiment, options)) report = analysis.report;
  const assumed = report?.rescues.find(({ isAssumed }) => isAssumed);
  return assumed ? { ...(await runExperiment(assumed.experiment, options)), completion: assumed } : (report as Report);
}

/** What would be run. An experiment that carries its guess needs none of the code that guesses. */
export async function workloadOf(experiment: Experiment): Promise<Workload | undefined> {
  const { host, guess } = experiment;
  await loaded(loadLanguage(experiment));
  const plain = guess && !host ? compileCode(experiment, definesOf(experiment), []) : undefined;
  const hasKernels = guess?.launches.every(({ kernel }) => plain?.program?.kernels.some(({ name }) => name === kernel));
  if (guess && plain?.program && hasKernels && isFlawless(plain)) return bind(plain.program, guess);
  return (await loaded(import('./experiment/prepare'))).prepare(experiment).prepared?.workload;
}

/** "Try to break it". */
export async function tryToBreak(
  experiment: Experiment,
  { onProgress }: { onProgress?: (progress: StressProgress) => void } = {},
): Promise<StressOutcome> {
  const [{ stress }] = await loaded(Promise.all([import('./verdict/stress/stress'), loadLanguage(experiment)]));
  const search = stress(experiment);
  let next = search.next();
  for (; !next.done; next = search.next()) onProgress?.(next.value);
  return next.value;
}

/** A program that plays the experiment with no Stridewise. */
export async function exportAs(experiment: Experiment, target: ExportTarget): Promise<string> {
  const { exportProgram } = await loaded(import('./export/export'));
  let last: Analysis | undefined;
  for await (last of stagesOf(experiment, { isAlone: true }));
  const assumed = last?.report.rescues.find(({ isAssumed }) => isAssumed);
  return assumed ? exportAs(assumed.experiment, target) : exportProgram(last as Analysis, target);
}
