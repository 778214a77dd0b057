/** What is wrong with a whole program, and which slip of its host code that comes of. */
import { applyEdits } from '../base/diagnostic';
import type { Experiment, Fix } from '../experiment/experiment';
import { type Prepared, prepare } from '../experiment/prepare';
import type { Finding } from '../findings/finding';
import { counted } from '../findings/words';
import type { HostSlip } from '../languages/host-program';
import type { ProgramRun } from '../launch/program/run';
import { volume } from '../launch/workload';
import { type Examined, examined } from './family/play';

/** Each takes a run of the whole program. */
const MOST_SLIPS_TRIED = 8;
const USUAL_GROUP_SIZES = [256, 1024];

export function hostFindings({ faults }: ProgramRun): Finding[] {
  return faults.map(({ related = [], ...fault }) => ({ ...fault, related }));
}

/** A launch that is told the whole length and leaves one result for each group needs all of them folded. */
export function unusedResults({ prepared: { chain, workload }, examination }: Examined): Finding[] {
  const { check } = examination.findings.length === 0 ? examination.meaning : {};
  const used = check && chain?.sources.get(check.output)?.used;
  const last = workload.launches[workload.launches.length - 1];
  const groups = volume(last.groupCount);
  if (!check || !chain || !used?.size || used.size >= groups || check.outputLength !== undefined) return [];
  const { length, writtenLength = length } = workload.host.buffers[check.input];
  const {
    written,
    bytes,
    length: cells,
  } = examination.simulation.buffers.find(({ name }) => name === check.output) ?? {};
  const results = written && bytes && cells ? (written.reduce((sum, byte) => sum + byte, 0) * cells) / bytes.length : 0;
  if (results < groups || ![...workload.launches[0].values.values()].some((value) => Number(value) === writtenLength))
    return [];
  const { group } = workload.terms;
  const [span] = used.values();
  return [
    {
      kind: 'wrong-result',
      span,
      title: `The host uses ${used.size} of the ${groups} partial results in \`${check.output}\`.`,
      explanation: `Each ${group} folds only its own part of \`${check.input}\`. Fold all ${groups}, on the host or with another launch.`,
      related: [
        {
          span: chain.facts[chain.facts.length - 1].span,
          message: `This leaves one for each of ${counted(groups, group)}.`,
        },
      ],
    },
  ];
}

/** A number in the text that is the size of a group may be one that the kernel cannot take. */
function groupSizeSlips({ run, program }: Prepared): HostSlip[] {
  const arrays = program.kernels.flatMap(({ memories }) =>
    memories.flatMap(({ space, shape }) => (space === 'local' && shape) || []),
  );
  const { group, workItem } = program.kernels[0].terms;
  const places = new Map(run?.launches.map((launch) => [launch.span.start, launch]));
  return [...places.values()].flatMap(({ local, span: launchSpan }) => {
    const [[size = 0, ...otherSides], [origin, ...others]] = [local?.value ?? [], local?.origins ?? []];
    if (!local || !origin || others.length + otherSides.length > 0) return [];
    const isRefused = run?.faults.some(({ span }) => span.start === launchSpan.start);
    const rounded = [Math.ceil, Math.floor].map((round) => 2 ** round(Math.log2(size)));
    return [...new Set([...arrays.filter((length) => length > 32), ...(isRefused ? USUAL_GROUP_SIZES : rounded)])]
      .filter((other) => other !== size)
      .map((other) => ({
        span: local.span,
        title: `The host launches ${group}s of ${size} ${workItem}s, which this kernel cannot take. It works with ${other}.`,
        remedy: `Launch ${group}s of ${other}`,
        edits: [{ start: origin.start, end: origin.end, text: String(other) }],
      }));
  });
}

/** All the chains of a program, with what is wrong in them and in the host. */
interface ProgramState {
  /** What stays the same about each finding when lines move. */
  readonly troubles: ReadonlySet<string>;
  readonly understood: number;
  readonly inputCells: number;
}

function troubleOf(source: string, { kind, span }: Finding): string {
  return `${kind} ${source.split('\n')[span.line - 1]}`;
}

function stateOf(source: string, run: ProgramRun, chains: readonly Examined[]): ProgramState {
  const findings = [
    ...hostFindings(run),
    ...chains.flatMap((chain) => [...chain.examination.findings, ...unusedResults(chain)]),
  ];
  return {
    troubles: new Set(findings.map((finding) => troubleOf(source, finding))),
    understood: chains.filter(({ examination }) => examination.findings.length === 0 && examination.meaning.grounds)
      .length,
    inputCells: Math.max(
      0,
      ...run.launches
        .slice(0, 1)
        .flatMap(({ args }) =>
          args.map((each) => (each?.kind === 'buffer' && each.isFilled?.value && each.bytes?.value) || 0),
        ),
    ),
  };
}

function* stateAfter(experiment: Experiment): Generator<void, ProgramState | undefined> {
  const run = prepare(experiment).prepared?.run;
  if (!run || run.obstacle || run.chains.length === 0) return undefined;
  const chains: Examined[] = [];
  for (const chain of run.chains.keys()) {
    yield;
    const each = examined({ ...experiment, chain }, { explain: false });
    if (!each) return undefined;
    chains.push(each);
  }
  return stateOf(experiment.source, run, chains);
}

export type TracedFinding = Finding & { readonly fix?: Fix };

/**
 * Runs the program with each slip mended. Where that cures a finding and adds none, the finding moves to the slip's
 * line, and the edit is its fix.
 */
export function* slipTracer(
  experiment: Experiment,
  prepared: Prepared,
  chains: readonly Examined[],
): Generator<void, (finding: Finding) => TracedFinding> {
  const { guess, chain, ...own } = experiment;
  const { source } = own;
  const { run } = prepared;
  if (!run) return (finding) => finding;
  const before = stateOf(source, run, chains);
  // Another launch only hides a kernel's race or its divergent barrier.
  const isKernels = (trouble: string): boolean =>
    chains.some(({ examination }) =>
      examination.findings.some((each) => /race|barrier/.test(each.kind) && troubleOf(source, each) === trouble),
    );
  const open = new Set([...before.troubles].filter((trouble) => !isKernels(trouble)));
  const cures = new Map<string, { slip: HostSlip; fix?: Fix }>();
  const sizeSlips = groupSizeSlips(prepared);
  for (const slip of [...run.slips, ...together(run.slips), ...sizeSlips].slice(0, MOST_SLIPS_TRIED)) {
    if (open.size === 0) break;
    const mended = { ...own, source: applyEdits(source, slip.edits) };
    const after = yield* stateAfter(mended);
    if (!after || [...after.troubles].some((trouble) => !before.troubles.has(trouble))) continue;
    for (const trouble of [...open].filter((each) => !after.troubles.has(each))) {
      // A wrong result that turns into no known shape has only been hidden.
      if (trouble.startsWith('wrong-result') && run.faults.length === 0 && after.understood <= before.understood)
        continue;
      // A number that sizes the data too is to blame, and is not ours to change.
      const keepsData = !sizeSlips.includes(slip) || after.inputCells === before.inputCells || run.small !== undefined;
      cures.set(trouble, { slip, fix: keepsData ? { title: slip.remedy, experiment: mended } : undefined });
      open.delete(trouble);
    }
  }
  return (finding) => {
    const cure = cures.get(troubleOf(source, finding));
    if (!cure) return finding;
    const {
      slip: { span, title },
      fix,
    } = cure;
    if (span.line === finding.span.line) return { ...finding, fix };
    const related = [{ span: finding.span, message: 'It shows here.' }, ...finding.related];
    return { ...finding, span, title, explanation: `${finding.title} ${finding.explanation}`, related, fix };
  };
}

/** Who counts one size in cells often counts them all so. */
function together(slips: readonly HostSlip[]): HostSlip[] {
  return [...new Set(slips.map(({ remedy }) => remedy))]
    .map((remedy) => slips.filter((slip) => slip.remedy === remedy))
    .filter((alike) => alike.length > 1 && new Set(alike.map(({ edits }) => edits[0].start)).size === alike.length)
    .map((alike) => ({ ...alike[0], edits: alike.flatMap(({ edits }) => edits) }));
}
