import { applyEdits } from '../base/diagnostic';
import type { Fix } from '../experiment/experiment';
import type { Cause, CausedFinding } from '../findings/cause';
import { languageOf } from '../languages/language-of';
import { compileFor } from '../launch/compile-for';
import type { Host } from '../launch/host';
import { type LaunchRequest, textOf } from '../launch/request';
import { workItemsOf } from '../launch/workload';
import { inPaste } from '../paste/edits';
import { simulate } from '../simulator/simulate';
import type { Blame } from '../verdict/blame';
import { type Examined, examined, type Played, withVariation } from '../verdict/family/play';
import type { LaunchRule } from '../verdict/family/rules';
import type { Candidate, Scene } from './candidate';
import { candidatesFor } from './candidates';
import { hostCodeFixes } from './host-code';
import { familyOf, Trust } from './trust';

/** What the verdict has learnt that bears on a fix. */
export interface Leads {
  /** The launches of the family at which the kernel is clean. */
  readonly clean?: readonly Played[];
  readonly blame?: Blame;
  /** Only the kernel's text may change, in so many trials. */
  readonly lifts?: { readonly trials: number; allows(mended: Examined): boolean };
}

const MOST_STEPS = 8;
const MOST_HALFWAY = 2;
const MOST_TRIALS = 40;
const MOST_LIFT_TRIALS = 6;
/** A large launch gets fewer trials, so that the search stays about as quick as a few runs. */
const MOST_WORK_ITEMS = 2 ** 20;

/** A fix that a simulation shows to remove the finding and add none, in as many steps as it takes. */
export function fixFor(
  original: Examined,
  finding: CausedFinding,
  { clean, blame, lifts }: Leads = {},
): Fix | undefined {
  const trust = new Trust(original, clean);
  const { chain } = original.prepared;
  const tolerated = original.examination.findings
    .filter((other) => other !== finding)
    .map(({ cause }) => identify(cause));
  const isSole = tolerated.length === 0;
  const workItems = workItemsOf(original.prepared.workload.launches);
  let trialsLeft = lifts?.trials ?? Math.min(MOST_TRIALS, Math.max(3, MOST_WORK_ITEMS / workItems));

  function* candidates(scene: Scene, { cause }: CausedFinding, isFirst: boolean): Generator<Candidate> {
    if (blame && isFirst) yield* hostCodeFixes(blame, original.experiment.source);
    yield* candidatesFor(scene, cause);
  }

  function search(from: Examined, target: CausedFinding, taken: readonly Candidate[]): Fix | undefined {
    const { workload } = from.prepared;
    const isChecked = isSole && workload.host.check !== undefined;
    const scene = {
      spell: spellerFor(from.experiment, workload.host),
      terms: languageOf(from.experiment).terms,
      workload,
      isSole,
      isChecked,
    };
    const halfway: { trial: Examined; next: CausedFinding; steps: Candidate[] }[] = [];
    for (const candidate of candidates(scene, target, taken.length === 0)) {
      // Another launch of ours would leave the paste's own as wrong as it was.
      if ((lifts || blame || chain) && !candidate.edits?.length) continue;
      if (halfway.length === MOST_HALFWAY) break;
      if (trialsLeft-- <= 0) return undefined;
      const trial = attempt(from, candidate);
      // An inferred check follows the code, so an edit could pass by no longer being the same reduction.
      // A step that leaves a fault may have none yet.
      if (!trial) continue;
      // A program must still run, and make its own launch.
      if (chain && !trial.prepared.chain) continue;
      const left = beyond(trial.examination.findings, tolerated);
      const [was, now] = [original, trial].map(({ prepared }) => prepared.workload.host.check?.op);
      if (was && now !== was && (now || left.length === 0)) continue;
      const steps = [...taken, candidate];
      if (left.length === 0) {
        const changesResult = isSole && steps.some((step) => step.keepsResult) && !sameResult(original, trial);
        if (!changesResult && trust.allows(trial, isSole && !lifts) && (lifts?.allows(trial) ?? true))
          return { title: titleOf(steps), experiment: trial.experiment };
      } else if (steps.length < MOST_STEPS && left.every((next) => isProgress(candidate, target, next))) {
        // Steps of a plan are followed at once; a barrier that only helps is kept in case no other place is enough.
        if (candidate.routine) halfway.push({ trial, next: left[0], steps });
        else {
          const fix = search(trial, left[0], steps);
          if (fix) return fix;
        }
      }
    }
    for (const { trial, next, steps } of halfway) {
      const fix = search(trial, next, steps);
      if (fix) return fix;
    }
    return undefined;
  }

  return search(original, finding, []);
}

/** An edit after which the kernel needs less of its launch. */
export function liftFor({ kind, message, breach }: LaunchRule, clean: readonly Played[]): Fix | undefined {
  const broken = examined(breach.experiment);
  if (broken?.examination.findings.length !== 1) return undefined;
  const allows = (mended: Examined): boolean => {
    const family = familyOf({ ...mended, experiment: withVariation(mended.experiment, {}) });
    return (
      family?.isFaulty === false &&
      !family.rules.some((rule) => rule.kind === kind && rule.message.length >= message.length)
    );
  };
  const fix = fixFor(broken, broken.examination.findings[0], { clean, lifts: { trials: MOST_LIFT_TRIALS, allows } });
  return fix?.experiment.host ? undefined : fix;
}

function spellerFor(text: LaunchRequest, { defines = {} }: Host): Scene['spell'] {
  const { tree, code } = compileFor(text, defines);
  return (repair) => languageOf(text).spell(repair, { source: code.source, defines, tree });
}

function attempt(
  { experiment: before }: Examined,
  { edits = [], isInHost, host, hostFollows }: Candidate,
): Examined | undefined {
  const source = applyEdits(before.source, isInHost ? edits : inPaste(compileFor(before).paste, edits));
  const { title, lockstep, reference, tolerance } = before;
  const experiment =
    host && (before.host || !hostFollows)
      ? { ...textOf(before), source, title, lockstep, reference, tolerance, host }
      : { ...before, source };
  return examined(experiment);
}

/** What stays the same about a finding when lines move. */
function identify(cause: Cause): string {
  if (cause.kind === 'race') {
    const { later, gap } = cause.races[0];
    return `race ${later.address.memory.name} ${gap.kind === 'different-groups'}`;
  }
  if (cause.kind === 'out-of-bounds') return `bounds ${cause.overruns[0].address.memory.name}`;
  if (cause.kind !== 'uninitialized') return cause.kind;
  const { source } = cause.uses[0];
  if (source.kind === 'lane') return 'unwritten lane';
  return `unwritten ${source.kind === 'cell' ? source.memory.name : source.variable.name}`;
}

function beyond(findings: readonly CausedFinding[], tolerated: readonly string[]): CausedFinding[] {
  const unmatched = [...tolerated];
  return findings.filter(({ cause }) => {
    const index = unmatched.indexOf(identify(cause));
    return index < 0 || unmatched.splice(index, 1).length === 0;
  });
}

/** Mending a fault may uncover a wrong result that it was hiding. A finding that stays must at least have shrunk. */
function isProgress({ leaves = [] }: Candidate, target: CausedFinding, next: CausedFinding): boolean {
  if (next.kind === 'wrong-result') return target.kind !== 'wrong-result';
  if (!leaves.includes(next.kind)) return false;
  return (
    identify(next.cause) !== identify(target.cause) ||
    extentOf(next.cause) < extentOf(target.cause) ||
    next.kind === 'divergent-barrier'
  );
}

function extentOf(cause: Cause): number {
  return cause.kind === 'race' ? cause.races.length : cause.kind === 'out-of-bounds' ? cause.overruns.length : 1;
}

function sameResult(original: Examined, { examination }: Examined): boolean {
  if (examination.check) return true;
  return simulate(original.prepared.workload).buffers.every(({ bytes }, index) =>
    bytes.every((byte, at) => byte === examination.simulation.buffers[index]?.bytes[at]),
  );
}

function titleOf([first, ...rest]: readonly Candidate[]): string {
  const others = new Set(rest.filter((step) => !step.routine && step.title !== first.title).map(({ title }) => title));
  const [second, ...more] = others;
  if (second === undefined) return rest.length > 0 && first.title === 'Add a barrier' ? 'Add barriers' : first.title;
  return `${first.title}, and ${second[0].toLowerCase()}${second.slice(1)}${more.length > 0 ? ' (and the like)' : ''}`;
}
