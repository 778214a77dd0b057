import { UserError } from '../../base/diagnostic';
import type { Experiment } from '../../experiment/experiment';
import { compile } from '../../languages/compile';
import { bind } from '../../launch/bind';
import { type Workload, workItemsOf } from '../../launch/workload';
import { drawPicture } from '../../picture/draw';
import type { Picture } from '../../picture/picture';
import type { Analysis } from '../../report/analysis';
import type { Answer, Numbered, Question } from './protocol';

type Asked<Kind> = Numbered<Extract<Question, { kind: Kind }>>;
type Reply = (answer: Answer) => void;

const PROGRESS_INTERVAL_MS = 80;
const PREVIEW = { workItems: 16_384, stepLimit: 500_000 };

/** The latest run. A change of group asks for another picture of the same analysis. */
let kept: { key: string; analysis: Analysis; isMended: boolean; picture?: Picture } | undefined;
let newestId = 0;
let queue = Promise.resolve();

self.onmessage = ({ data: question }: MessageEvent<Numbered<Question>>): void => {
  const { id } = question;
  const reply: Reply = (answer) => self.postMessage({ ...answer, id });
  newestId = Math.max(newestId, id);
  queue = queue
    .then(() => (id === newestId ? answer(question, reply) : undefined))
    .catch((error: Error) => reply({ kind: 'failed', message: error.message }));
};

function answer(question: Numbered<Question>, reply: Reply): Promise<void> {
  switch (question.kind) {
    case 'run':
      return run(question, reply);
    case 'compare':
      return compare(question, reply);
    case 'stress':
      return tryToBreak(question, reply);
    case 'benchmark':
      return timeKernels(question, reply);
    case 'barriers':
      return weighBarriers(question.experiment, reply);
  }
}

async function run(question: Asked<'run'>, reply: Reply): Promise<void> {
  const { id, experiment, focus, hasGpu } = question;
  reply({ kind: 'started' });
  const early = kept ? undefined : await preview(question);
  if (early) reply({ kind: 'previewed', picture: early });
  const { analyse } = await download(import('../../report/analysis'));
  const progress = sparingly(reply);
  const key = JSON.stringify(experiment);
  if (kept?.key !== key) {
    const analysis = analyse(experiment, (fraction) => progress({ kind: 'progress', fraction }));
    kept = { key, analysis, isMended: false };
  }
  const { report, prepared, examination } = kept.analysis;
  const workload = examination && prepared?.workload;
  const picture =
    workload && (early ?? drawPicture(workload, experiment.source, { ...focus, lockstep: experiment.lockstep }));
  kept.picture = picture;
  const kernels = prepared?.program.kernels ?? [];
  const parameters = new Map(kernels.map((kernel) => [kernel.name, kernel.parameters.map(({ name }) => name)]));
  reply({ kind: 'simulated', report, picture, parameters });

  if (picture) {
    const { translate } = await download(import('./gpu-side'));
    if (await isOvertaken(id)) return;
    reply({ kind: 'translated', ...translate(kept.analysis, picture, hasGpu) });
  }
  if (!kept.isMended && (report.errors.length > 0 || report.findings.length > 0)) {
    const { withFixes } = await download(import('../../report/mend'));
    if (await isOvertaken(id)) return;
    kept.analysis = withFixes(kept.analysis);
    kept.isMended = true;
  }
  const { buffers, ...mended } = kept.analysis.report;
  reply({ kind: 'mended', report: mended });
}

/** A new worker draws a short run at once, and only then downloads the code that explains faults. */
async function preview({ experiment, focus, inferred }: Asked<'run'>): Promise<Picture | undefined> {
  const { source, lockstep } = experiment;
  const program = inferred && compile(source).program;
  const workload = program ? bind(program, inferred) : await workloadOf(experiment);
  if (!workload || workItemsOf(workload.launches) > PREVIEW.workItems) return undefined;
  try {
    return drawPicture(workload, source, { ...focus, lockstep, stepLimit: PREVIEW.stepLimit });
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

async function workloadOf(experiment: Experiment): Promise<Workload | undefined> {
  const { prepare } = await download(import('../../experiment/prepare'));
  return prepare(experiment).prepared?.workload;
}

async function compare({ gpuRun, adapter }: Asked<'compare'>, reply: Reply): Promise<void> {
  const { compareRuns } = await download(import('./gpu-side'));
  if (kept?.picture) reply({ kind: 'compared', ...compareRuns(kept.analysis, kept.picture, gpuRun, adapter) });
}

async function tryToBreak({ experiment, answer }: Asked<'stress'>, reply: Reply): Promise<void> {
  const { stress } = await download(import('../../verdict/stress/stress'));
  const progress = sparingly(reply);
  const search = stress(experiment, answer);
  let next = search.next();
  for (; !next.done; next = search.next()) progress({ kind: 'stressing', progress: next.value });
  reply({ kind: 'stressed', outcome: next.value });
}

async function timeKernels({ options }: Asked<'benchmark'>, reply: Reply): Promise<void> {
  const { runBenchmark } = await download(import('../bench/worker-side'));
  await runBenchmark(options, (progress) => reply({ kind: 'benchmarking', progress }));
}

async function weighBarriers(experiment: Experiment, reply: Reply): Promise<void> {
  const { barrierNeeds } = await download(import('../../findings/barrier-needs'));
  const workload = await workloadOf(experiment);
  reply({ kind: 'barriers', needs: workload ? barrierNeeds(workload, experiment.source) : [] });
}

/** Lets waiting messages in, so that no work is spent on a run that a newer one has replaced. */
async function isOvertaken(id: number): Promise<boolean> {
  await new Promise((resume) => setTimeout(resume));
  return id !== newestId;
}

function sparingly(reply: Reply): Reply {
  let last = performance.now();
  return (answer) => {
    if (performance.now() - last < PROGRESS_INTERVAL_MS) return;
    last = performance.now();
    reply(answer);
  };
}

function download<Module>(loading: Promise<Module>): Promise<Module> {
  return loading.catch(() => {
    throw new Error('Part of it could not be downloaded. Check the connection.');
  });
}
