/** Marks an answer to an exercise, for the page and for `grade` alike. */
import { type Diagnostic, UserError } from '../../base/diagnostic';
import { describeLimit } from '../../base/limits';
import type { Terms } from '../../base/terms';
import { type Experiment, hasOwnTruth } from '../../experiment/experiment';
import { type Preparation, type Prepared, prepare } from '../../experiment/prepare';
import { examine } from '../../findings/examine';
import { counted } from '../../findings/words';
import { loadLanguage } from '../../languages/load';
import { languageIdOf } from '../../languages/tell';
import type { Host } from '../../launch/host';
import { withoutCause } from '../../report/analysis';
import { withReference } from '../../report/reference';
import { verdictsOf } from '../../verdict/verdict';
import type { Bounds } from '../format';
import { limitAt } from './bound';
import type { Exercise } from './exercise';
import { launchesOf, type StatedLaunch, sizesOf } from './launches';
import { callsOf, type Spending, watchSpending } from './measure';

export interface Grade {
  readonly passed: boolean;
  /** Why not: a few sentences each, with code in `backticks`. */
  readonly reasons: readonly string[];
  /** The answer, at the launch that it fails at. */
  readonly failure?: Experiment;
  /** The launches that it was to hold for. */
  readonly hosts: readonly Host[];
}

/** For each group. Enough for a thousand work-items to take a few thousand steps each. */
const MOST_STEPS = 4_000_000;
const MOST_REASONS = 3;

const stated = new WeakMap<object, readonly StatedLaunch[]>();

/**
 * Only the answer's text is the student's. `shown` is the launch that they are looking at, which must hold too, unless
 * the solution fails there. Throws a `UserError` if the exercise itself is at fault.
 */
export async function gradeAnswer(exercise: Exercise, source: string, shown?: Experiment): Promise<Grade> {
  const { kernels, bounds = {} } = exercise;
  const kernel = kernels.find(({ hole }) => languageIdOf(hole) === languageIdOf({ source })) ?? kernels[0];
  const { hole, solution } = kernel;
  await loadLanguage(hole);
  const launches = stated.get(kernel) ?? launchesOf(solution ?? hole, exercise.launches);
  stated.set(kernel, launches);
  const hosts = launches.map(({ host }) => host);
  const { title, reference, tolerance, headers } = hole;
  const language = languageIdOf(hole) === languageIdOf({ source }) ? undefined : languageIdOf(hole);
  const answer: Experiment = { source, language, headers, title, reference, tolerance };

  for (const { host, input } of launches) {
    const fault = faultOf({ ...answer, host }, bounds, input);
    if (fault) return { passed: false, ...fault, hosts };
  }
  const onScreen = shown && { ...shown, ...answer };
  const fault = onScreen && faultOf(onScreen, bounds, onScreen.input);
  const isFair = fault && !(solution && faultOf({ ...onScreen, source: solution.source }, bounds));
  return isFair ? { passed: false, ...fault, hosts } : { passed: true, reasons: [], hosts };
}

/** Why no answer could be graded fairly by it, if so. Throws a `UserError` for a launch that cannot be made. */
export async function objectionTo(exercise: Exercise): Promise<string | undefined> {
  for (const { hole, solution } of exercise.kernels) {
    const { passed, reasons } = await gradeAnswer(exercise, (solution ?? hole).source);
    if (solution && !passed) return `The exercise's own solution does not pass. ${reasons[0]}`;
  }
  return undefined;
}

type Shortfall = Pick<Grade, 'reasons' | 'failure'>;

function faultOf(experiment: Experiment, bounds: Bounds, input?: StatedLaunch['input']): Shortfall | undefined {
  const preparation = prepare(experiment);
  const { prepared, code } = preparation;
  const failing = (reasons: readonly string[]): Shortfall => ({
    reasons: reasons.slice(0, MOST_REASONS),
    failure: experiment,
  });
  const refusals = refusalsOf(preparation, experiment, bounds);
  if (!prepared || refusals.length > 0) return failing(refusals);

  const { host, terms } = prepared.workload;
  const { reasons, isUnderstood } = runOf(experiment, prepared, code, bounds);
  if (reasons.length > 0) return failing(reasons.with(0, `With ${describeLaunch(host, terms, input)}: ${reasons[0]}`));
  if (isUnderstood || (input?.kind === 'random' && input.seed === seedOf(experiment.source))) return undefined;
  // One check is passed by writing its answer down, so what is not understood also meets numbers that nobody can foresee.
  const unforeseen = { kind: 'random', seed: seedOf(experiment.source) } as const;
  return faultOf({ ...experiment, input: unforeseen }, bounds, unforeseen);
}

function seedOf(source: string): number {
  return [...source].reduce((hash, character) => (Math.imul(hash, 31) + character.charCodeAt(0)) >>> 0, 0);
}

/** What is wrong before it runs. The guesses that help a paste along are not made for an answer. */
function refusalsOf(
  { prepared, diagnostics }: Preparation,
  experiment: Experiment,
  { forbidden = [] }: Bounds,
): string[] {
  const errors = [
    ...diagnostics.filter(({ severity, subject }) => severity === 'error' || subject?.kind === 'left-out'),
    ...(prepared?.program.refused ?? []).flatMap(({ errors }) => errors),
  ];
  if (!prepared || errors.length > 0) return errors.map((error) => tellError(error, experiment.host));
  const given = { ...experiment.host?.defines, ...experiment.defines };
  const guessed = Object.keys(prepared.workload.host.defines ?? {}).filter((name) => !Object.hasOwn(given, name));
  if (guessed.length > 0) return guessed.map((name) => `It does not compile: \`${name}\` is not defined.`);
  // `work_group_*` is meant for what does the student's work, and not for `work_group_barrier`.
  const call = prepared.workload.launches
    .flatMap(({ kernel }) => callsOf(kernel))
    .find(({ name, onlyOrders }) =>
      forbidden.some(
        (each) => each === name || (!onlyOrders && each.endsWith('*') && name.startsWith(each.slice(0, -1))),
      ),
    );
  return call ? [`Line ${call.span.line} calls \`${call.name}\`. This exercise asks you to do without it.`] : [];
}

function tellError({ message, span, subject }: Diagnostic, host: Host | undefined): string {
  if (subject?.kind !== 'host' || !host) return `It does not compile. Line ${span.line}: ${message}`;
  const { length, groupSize } = sizesOf(host);
  return `The exercise cannot launch it with length ${length} and group size ${groupSize}. ${message} Keep the kernel's name and parameters, and let the launch choose the sizes.`;
}

function runOf(
  experiment: Experiment,
  prepared: Prepared,
  code: string,
  bounds: Bounds,
): { readonly reasons: string[]; readonly isUnderstood?: boolean } {
  const { workload } = prepared;
  const spending = { depth: 0, barriers: 0, atomics: 0 };
  try {
    const options = { lockstep: experiment.lockstep, stepLimit: MOST_STEPS, watchers: [watchSpending(spending)] };
    const examination = examine(workload, code, options);
    const { simulation, check } = examination;
    const findings = examination.findings.map(withoutCause);
    const bare = { ...simulation, errors: [], rescues: [], advice: [], findings, check, engine: 'simulator' as const };
    const analysis = { experiment, prepared, examination, report: bare };
    const { report, reference } = hasOwnTruth(experiment)
      ? withReference(analysis)
      : { ...analysis, reference: undefined };
    if (report.findings.length > 0)
      return { reasons: report.findings.map(({ title, explanation }) => `${title} ${explanation}`) };
    const [error] = reference?.errors ?? [];
    if (error)
      return {
        reasons: [
          `The exercise's reference cannot judge it. Line ${error.span.line} of the reference: ${error.message}`,
        ],
      };
    // A right fold of another kind is no answer, so the stated truth must have had its say.
    const [{ verdict, reason }] = verdictsOf({ workload, examination, findings: [], reference });
    if (verdict !== 'right' || !(check || reference?.inputsTried))
      return { reasons: [`Its result could not be judged. ${verdict === 'right' ? '' : reason}`.trim()] };
    return {
      reasons: excessesOf(spending, bounds, workload.host, workload.terms),
      isUnderstood: hasOwnTruth(experiment) || examination.meaning.grounds?.kind === 'proved',
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { message, span } = error.diagnostic;
    const steps = describeLimit('steps', workload.terms);
    const endless = `It does not finish: line ${span.line} is still running after ${counted(MOST_STEPS, 'step')} of one ${workload.terms.group}. Check that each loop comes nearer to its end.`;
    return { reasons: [message.includes(steps) ? endless : `It cannot be run. ${message}`] };
  }
}

function excessesOf(spending: Spending, bounds: Bounds, host: Host, { group, workItem, local }: Terms): string[] {
  const told: Record<keyof Spending, (count: number, most: string) => string> = {
    depth: (count, most) =>
      `The result is right, but it waits for ${counted(count, 'operation')} one after another, where the exercise allows ${most}. Share the work out, so that many ${workItem}s combine values at once.`,
    barriers: (count, most) =>
      `The result is right, but a ${group} waits at ${counted(count, 'barrier')}, where the exercise allows ${most}. Keep one only where a ${workItem} goes on to touch what another has touched.`,
    atomics: (count, most) =>
      `The result is right, but it takes ${counted(count, 'atomic operation')} on global memory, where the exercise allows ${most}. They queue at their cell, so combine values in ${local} memory first.`,
  };
  return (['atomics', 'depth', 'barriers'] as const).flatMap((measure) => {
    const most = bounds[measure] === undefined ? Infinity : limitAt(bounds[measure], sizesOf(host));
    return spending[measure] > most ? [told[measure](spending[measure], most ? String(most) : 'none')] : [];
  });
}

function describeLaunch(host: Host, terms: Terms, input: StatedLaunch['input']): string {
  const { length, groupSize, groups } = sizesOf(host);
  const values =
    input?.kind === 'values' && `${input.values.slice(0, 5).join(', ')}${input.values.length > 5 ? ', …' : ''}`;
  const inputs = input ? ` and ${values ? `inputs of ${values}` : `the ${input.kind} input`}` : '';
  return `length ${length} in ${counted(groups, terms.group)} of ${groupSize}${inputs}`;
}
