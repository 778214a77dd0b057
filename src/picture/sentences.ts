/** Says in words what a row or a statement did. */

import { capitalised } from '../base/capitalised';
import { formatScalar } from '../base/scalar';
import type { Terms } from '../base/terms';
import { quote } from '../findings/quote';
import type { StatementOf } from '../ir/ir';
import { type Operation, operationNamed } from '../ir/operations';
import { type Cell, cellAt, cellName, cellsName, type Sheet, valueText } from './cells';
import type { DrawnRound } from './labels';
import { MARK, type Write } from './picture';
import { throughCopies } from './rounds';
import type { Event } from './trace';
import { count, listOf } from './words';
import type { Working } from './working';

const LONGEST_CODE = 48;
const FEW = 3;
const EXTREMES = new Map<Operation | undefined, string>([
  ['min', 'smaller'],
  ['max', 'larger'],
]);

export function describeRound(round: DrawnRound, sheet: Sheet, active: number, groupSize: number): string {
  const { terms } = sheet;
  if (round.writes.length === 0) return `This ${terms.group} writes nothing to memory.`;

  if (round.merged) return `${count(round.merged, 'step')} are drawn as one row, to keep the picture short.`;
  const cells = round.writes.map(({ cell }) => cellAt(sheet, cell));
  const { statement } = round.effects[0].event;
  const example = exampleOf(cells);
  const action =
    statement.kind === 'collective'
      ? describeCollective(terms, statement, cells, active)
      : example.write && example.write.writers > 1
        ? describeCrowd(terms, round, example, example.write)
        : `${describeWrite(round, sheet, example)} ${describeOthers(round, active, groupSize)}`;
  return [action.trim(), describeTrouble(sheet, cells)].filter(Boolean).join(' ');
}

/** The lowest work-item's work on the first array, and real work if there is any. Of bins, the busiest. */
function exampleOf(cells: readonly Cell[]): Cell {
  const first = cells.filter(({ strip }) => strip === cells[0].strip);
  const crowded = first.reduce((a, b) => ((b.write?.writers ?? 0) > (a.write?.writers ?? 0) ? b : a));
  if (crowded.write?.isBinned) return crowded;
  const telling = first.filter(
    ({ state, write }) => state !== 'padding' && state !== 'spare' && (write?.sources.length ?? 0) > 1,
  );
  return (telling.length > 0 ? telling : first).reduce((a, b) =>
    (b.write?.workItem ?? 0) < (a.write?.workItem ?? 0) ? b : a,
  );
}

function describeOthers({ events }: DrawnRound, active: number, groupSize: number): string {
  const [alike, idle] = [active - 1, groupSize - active];
  const waits = events.some(({ statement }) => statement.kind === 'barrier');
  const resting = idle === 1 ? (waits ? 'waits' : 'is idle') : waits ? 'wait' : 'are idle';
  const doing = `${alike === 1 ? 'does' : 'do'} likewise`;
  const other = (amount: number): string => (amount === 1 ? 'The other' : `The other ${amount}`);
  if (alike === 0) return idle === 0 ? '' : `${other(idle)} ${resting}.`;
  return idle === 0 ? `${other(alike)} ${doing}.` : `Another ${alike} ${doing}; ${idle} ${resting}.`;
}

function describeCollective(
  terms: Terms,
  { operation, scope }: StatementOf<'collective'>,
  cells: readonly Cell[],
  active: number,
): string {
  const team =
    scope === 'group'
      ? `All ${active} ${terms.workItem}s pool their`
      : `The ${terms.workItem}s of each ${terms.subGroup} pool their`;
  if (operation !== 'reduce') return `${team} values, and each gets the result for those up to it.`;
  return `${team} values in one call, and ${scope === 'group' ? 'each gets' : 'those of the first get'} ${valueText(cells[0])}.`;
}

function describeCrowd(terms: Terms, round: DrawnRound, cell: Cell, { writers, workItem, atomic }: Write): string {
  const crowd = `${writers} ${terms.workItem}s`;
  if (atomic)
    return `${crowd} update ${cellName(cell)} atomically, one after another, and leave ${valueText(cell)} in it.`;
  if (effectsOn(round, cell).every(({ written }) => Object.is(written?.value, cell.value)))
    return `${crowd} all write the same value to ${cellName(cell)}: ${valueText(cell)}.`;
  return `${crowd} all write ${cellName(cell)}, and only one value stays: here ${terms.workItem} ${workItem}’s ${valueText(cell)}.`;
}

function effectsOn({ effects }: DrawnRound, cell: Cell): DrawnRound['effects'] {
  return effects.filter(({ band, element }) => band === cell.strip.band && element === cell.element);
}

/** The last calculation behind the cell, looking past plain copies. */
function formulaBehind(round: DrawnRound, cell: Cell): { formula?: Working; atomic?: string; steps: number } {
  const own = effectsOn(round, cell);
  const last = own.findLast(({ written }) => written);
  if (!last?.written) return { steps: 0 };
  const { statement, formula } = last.event;
  if (statement.kind === 'atomic') return { atomic: statement.operation, steps: own.length };
  const source =
    formula?.operation || last.written.operands.length !== 1 ? last.written : throughCopies(last.written.operands[0]);
  const behind = round.events.find(({ written }) => source.kind === 'written' && written.includes(source))?.formula;
  return {
    formula: behind?.lane === last.lane ? behind : undefined,
    steps: own.filter(({ written }) => written).length,
  };
}

function describeWrite(round: DrawnRound, sheet: Sheet, cell: Cell): string {
  const { terms } = sheet;
  const { write } = cell;
  if (!write) return '';
  const who = `${capitalised(terms.workItem)} ${write.workItem}`;
  const name = (other: Cell): string => cellName(other, write.workItem);
  const names = (cells: readonly Cell[]): string => (cells.length > FEW ? cellsName(cells) : listOf(cells.map(name)));
  const isTarget = (other: Cell): boolean => other.band === cell.band && other.element === cell.element;
  const [sources, tested] = [write.sources, write.tested].map((ids) => ids.map((id) => cellAt(sheet, id)));
  const others = sources.filter((source) => !isTarget(source));
  const [target, value] = [name(cell), cell.marks & MARK.unknown ? 'an unknown value' : valueText(cell)];
  const { formula, atomic, steps } = formulaBehind(round, cell);
  const legible =
    formula?.operation && formula.text.length <= LONGEST_CODE && steps === 1 && !(cell.marks & MARK.unknown);
  const result = legible ? `${formula.text} = ${value}` : value;
  const operation = formula?.isFlat ? formula.operation : undefined;

  if (cell.state === 'outside') return `${who} writes ${target}, which is out of bounds.`;
  const rivals = [...others, ...tested.filter((other) => !isTarget(other))];
  const contest = tested.length > 0 && !legible && rivals.length > 0 && [...sources, ...tested].some(isTarget);
  if (cell.state === 'kept' || contest) {
    const rival = rivals.length === 1 ? `${name(rivals[0])} (${valueText(rivals[0])})` : names(rivals);
    return `${who} compares ${target}${rival && ` with ${rival}`} and ${others.length > 0 ? 'takes' : 'keeps'} ${value}.`;
  }
  if (others.length === 0) {
    const looking = tested.length > 0 ? ` looks at ${names(tested)} and` : '';
    return `${who}${looking} sets ${target} to ${result}.`;
  }
  const grows = others.length < sources.length || cell.band.indexing === 'workItem';
  if (atomic)
    return `${who} ${atomic === 'add' ? 'adds' : 'folds'} ${names(others)} ${atomic === 'add' ? 'to' : 'into'} ${target} atomically: ${value}.`;
  if (operation === '+') return `${who} adds ${names(others)} ${grows ? 'to' : 'into'} ${target}: ${result}.`;
  if (operation === '*' && others.length < sources.length)
    return `${who} multiplies ${target} by ${names(others)}: ${result}.`;
  const extreme = EXTREMES.get(operationNamed(operation));
  if (extreme && sources.length === 2) return `${who} keeps the ${extreme} of ${names(sources)}: ${result}.`;
  if (!formula?.operation && sources.length === 1 && Object.is(sources[0].value, cell.value))
    return `${who} copies ${name(sources[0])} to ${target}: ${value}.`;
  return `${who} works out ${target} from ${names(sources.length > FEW ? others : sources)}: ${result}.`;
}

/** The one thing most worth pointing out about the cells that a row wrote. */
function describeTrouble(sheet: Sheet, cells: readonly Cell[]): string | undefined {
  const { terms } = sheet;
  const hasty = cells.find(({ write }) => write?.untimely.length);
  if (hasty?.write) {
    const read = cellAt(sheet, hasty.write.untimely[0]);
    const early = hasty.marks & MARK.unknown ? 'before it is written' : 'before it is updated';
    const when = read.strip.row < hasty.strip.row ? early : 'after it is overwritten';
    return `${capitalised(terms.workItem)} ${hasty.write.workItem} reads ${cellName(read)} ${when}.`;
  }
  const sources = cells.flatMap(({ write, marks }) =>
    write && marks & MARK.unknown ? write.sources.slice(0, FEW) : [],
  );
  const bad = sources.map((id) => cellAt(sheet, id)).find(({ state }) => state === 'unwritten' || state === 'outside');
  if (bad)
    return `But ${cellName(bad, bad.band.owner)} ${bad.state === 'outside' ? 'is out of bounds' : 'was never written'}.`;
  const outside = cells.filter(({ state }) => state === 'outside');
  if (outside.length > 0 && outside[0] !== cells[0])
    return `But ${cellsName(outside)} ${outside.length > 1 ? 'are' : 'is'} out of bounds.`;
  const padding = cells.filter(({ state, strip }) => state === 'padding' && strip === cells[0].strip);
  if (padding.length === 0) return undefined;
  return `${count(padding.length, 'cell')} ${padding.length > 1 ? 'are' : 'is'} padded with ${valueText(padding[0])}.`;
}

/** `events` are those of one source statement. */
export function describeStatement(events: readonly Event[], source: string, groupSize: number, terms: Terms): string {
  const main = events.findLast(
    ({ statement }) => statement.kind !== 'declare' || statement.variable.role !== 'temporary',
  );
  const { statement, lanes, taken, formula, varies } = main ?? events[events.length - 1];
  const one = lanes.length === 1;
  const who = one
    ? `${capitalised(terms.workItem)} ${lanes[0]}`
    : `${lanes.length === groupSize ? 'All ' : ''}${lanes.length} ${terms.workItem}s`;
  const does = (verb: string): string => `${who} ${verb}${one ? 's' : ''}`;
  if (statement.kind === 'barrier')
    return lanes.length < groupSize && statement.scope === 'group'
      ? `Only ${lanes.length} of the ${groupSize} ${terms.workItem}s arrive at the barrier.`
      : `${does('wait')} at the barrier, until everyone is there.`;
  if ((statement.kind === 'if' || statement.kind === 'loop') && statement.condition) {
    const test = quote(source, statement.condition.span);
    if (taken.length === 0)
      return `${test} holds for no ${terms.workItem}${statement.kind === 'loop' ? ', so the loop ends' : ''}.`;
    const holders =
      taken.length === 1
        ? `${terms.workItem} ${taken[0]}`
        : `${taken.length === groupSize ? 'all ' : ''}${taken.length} ${terms.workItem}s`;
    return `${test} holds for ${holders}${taken.length < lanes.length ? `, and not for the other ${lanes.length - taken.length}` : ''}.`;
  }
  const ran = `${does('run')} ${quote(source, statement.span)}.`;
  if (!formula || !['declare', 'assign', 'store'].includes(statement.kind)) return ran;
  const value = formatScalar(formula.value, formula.type);
  const result = formula.operation && formula.text.length <= LONGEST_CODE ? `${formula.text} = ${value}` : value;
  if (!one && !varies) return `${ran} Each gets ${value}.`;
  return `${ran} ${one ? 'It' : `${capitalised(terms.workItem)} ${formula.lane}`} gets ${result}.`;
}
