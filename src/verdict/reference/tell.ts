import { formatScalar, type Scalar, type ScalarType } from '../../base/scalar';
import type { CausedFinding, Touch } from '../../findings/cause';
import { markOf, placeOf, touch } from '../../findings/sighting';
import {
  cellName,
  cellOf,
  counted,
  fullName,
  listed,
  onePerLine,
  type Related,
  type Subject,
  sentences,
} from '../../findings/words';
import { OPERATIONS } from '../../ir/operations';
import type { Workload } from '../../launch/workload';
import type { Origin, Written } from '../../lineage/origin';
import { recordLineage } from '../../lineage/record';
import type { Lockstep } from '../../simulator/lockstep';
import type { Watcher } from '../../simulator/observer';
import { simulate } from '../../simulator/simulate';
import type { VariedInput } from './inputs';
import type { Match, Mismatch } from './match';
import type { Truth } from './truth';

const VALUES_SHOWN = 6;
const STEPS_BACK = 3;
const MOST_VISITED = 2000;

function shown(value: Scalar, type: ScalarType): string {
  return formatScalar(type === 'float' ? Math.fround(Number(value)) : value, type);
}

function nameOf({ output, wanted }: Mismatch, { buffers, launches }: Workload): string {
  const memory = { id: 0, space: 'global', span: launches[0].kernel.span } as const;
  return cellName({ ...memory, name: buffers[output.buffer].name, element: output.layout }, wanted.offset);
}

/** One sentence with the cell and both values. */
export function headlineOf(mismatch: Mismatch, truth: Truth, workload: Workload): string {
  const { output, reading, wanted, got, offsets } = mismatch;
  const theirs = `${truth.name} has ${shown(wanted.value, wanted.type)}`;
  if (got === undefined) return `Nothing is stored in ${nameOf(mismatch, workload)}, but ${theirs} there.`;
  const partials = `the ${offsets.length} partial results in \`${workload.buffers[output.buffer].name}\``;
  const ours = reading === 'cells' ? nameOf(mismatch, workload) : `The ${OPERATIONS[reading].noun} of ${partials}`;
  return `${ours} is ${shown(got, wanted.type)}, but ${theirs}.`;
}

/** Runs once more, to see who stored the first cell that differs and what it was made from. */
export function tellDifference(
  subject: Subject,
  truth: Truth,
  { mismatches, judged }: Match,
  { input, lockstep }: { input?: VariedInput; lockstep?: Lockstep },
): CausedFinding {
  const { workload } = subject;
  const [first] = mismatches;
  const { buffer } = first.output;
  const { stored, nearest, origin } = traceCell(workload, buffer, first.offsets[0], lockstep);
  const who = stored && `${fullName(subject, stored)} stores ${cellOf(stored)}.`;
  const missed =
    nearest && `line ${nearest.statement.span.line} stores other cells of that buffer, and never this one.`;
  const culprit = stored ?? nearest;
  const span = culprit?.address.span ?? workload.launches[workload.launches.length - 1].kernel.span;
  return {
    kind: 'wrong-result',
    span,
    related: onePerLine(span, stepsBack(origin)).slice(0, STEPS_BACK),
    title: headlineOf(first, truth, workload),
    explanation: sentences(
      input ? `That is with ${input.name}: ${contentsOf(input)}.` : "That is with this launch's own input.",
      judged > 1 &&
        `${mismatches.length.toLocaleString('en')} of ${counted(judged, 'cell')} differ${mismatches.length > 1 ? '' : 's'}.`,
      who ?? missed ?? `No ${workload.terms.workItem} writes to \`${workload.buffers[buffer].name}\`.`,
    ),
    place: culprit && placeOf(culprit, stored ? [markOf(stored, 'differs')] : []),
    cause: { kind: 'wrong-result', reason: 'unexplained', culprit },
  };
}

function contentsOf({ varied, workload: { host } }: VariedInput): string {
  return listed(
    varied.map((name) => {
      const { values = [], length } = host.buffers[name];
      return `\`${name}\` = ${values.slice(0, VALUES_SHOWN).join(', ')}${length > VALUES_SHOWN ? ', …' : ''}`;
    }),
  );
}

function traceCell(
  workload: Workload,
  buffer: number,
  offset: number,
  lockstep?: Lockstep,
): { stored?: Touch; nearest?: Touch; origin?: Origin } {
  let [stored, nearest]: (Touch | undefined)[] = [];
  const watcher: Watcher = (machine) => ({
    access(access, { ids, count }) {
      if (access.kind === 'read' || access.storage.id !== buffer) return;
      for (const lane of ids.subarray(0, count)) {
        const distance = offset - access.positions[lane];
        if (access.positions[lane] >= 0 && distance >= 0 && distance < access.size)
          stored = touch(machine, access, lane);
        else if (!stored && (!nearest || Math.abs(distance) < Math.abs(offset - nearest.offset)))
          nearest = touch(machine, access, lane);
      }
    },
  });
  const lineage = recordLineage();
  simulate(workload, { lockstep, watchers: [lineage.watcher, watcher] });
  return { stored, nearest, origin: lineage.truncated ? undefined : lineage.originAt(buffer, offset) };
}

/** The named values that went into it, nearest first, for the user to hold against the reference's. */
function stepsBack(origin: Origin | undefined): Related[] {
  const visited = new Set(origin ? [origin] : []);
  const steps: Written[] = [];
  for (const each of visited) {
    if (each.kind !== 'written' || visited.size > MOST_VISITED) continue;
    if (each !== origin && each.fromMemory && each.variable?.role !== 'temporary') steps.push(each);
    for (const operand of each.operands) visited.add(operand);
  }
  return steps.flatMap(({ statement: { span }, variable, address, offset, value, type }) => {
    const name = address ? cellOf({ address, offset }) : variable && `\`${variable.name}\``;
    return name ? [{ span, message: `It is made from ${name}, which is ${formatScalar(value, type)} here.` }] : [];
  });
}
