/** Heads the rows that do one job: a scan's sweeps, a histogram's stages, and each fold inside a larger formula. */
import { capitalised } from '../base/capitalised';
import type { Statement } from '../ir/ir';
import { OPERATIONS, operationNamed } from '../ir/operations';
import type { Workload } from '../launch/workload';
import { type Formula, isClose, rounded } from '../meaning/formula/formula';
import { FormulaWriter } from '../meaning/formula-writer';
import type { Meaning } from '../meaning/meaning';
import { type Family, isWhole } from '../meaning/shape/families';
import { type GraphNode, nodesBehind } from '../meaning/trace/node';
import { type Cell, cellAt } from './cells';
import type { Phase, Write } from './picture';
import type { Sketch } from './sketch';
import { listOf } from './words';

/** By row: a title, a colon, and the detail. */
type Titles = readonly (string | undefined)[];

const MOST_FOLDS = 4;
const LONGEST_TERM = 44;

export function isScan({ judged = [], flaw }: Meaning): boolean {
  return flaw?.kind === 'no-prefix' || judged.some(({ scan }) => scan);
}

export function phasesOf(sketch: Sketch, workload: Workload, meaning: Meaning): Phase[] {
  const isHistogram = meaning.tracing?.steering.has('bin');
  const titles = isScan(meaning)
    ? sweepsOf(sketch)
    : isHistogram
      ? binningOf(sketch)
      : foldsOf(sketch, workload, meaning);
  return titles.flatMap((heading, firstRow) => {
    if (!heading || heading === titles[firstRow - 1]) return [];
    let lastRow = firstRow;
    while (titles[lastRow + 1] === heading) lastRow++;
    const [title, ...detail] = heading.split(': ');
    return [{ title, detail: detail.join(': '), firstRow, lastRow }];
  });
}

/** Whether the row's work-items take values from each other. */
function isStride({ picture, rounds }: Sketch, row: number): boolean {
  const reachesAcross = ({ cell, sources }: Write): boolean => {
    const { band, element } = cellAt(picture, cell);
    const others = sources.map((id) => cellAt(picture, id));
    const isKin = (other: Cell): boolean =>
      band.space === 'global' ? other.band === band : other.band.space === band.space;
    return others.some((other) => isKin(other) && other.element !== element);
  };
  return picture.rows[row].isShuffle || rounds[row].writes.some(reachesAcross);
}

/** A sweep is a run of strides in which the work halves, or doubles. */
function sweepsOf(sketch: Sketch): Titles {
  const work = sketch.picture.rows.map(({ active }, row) => (isStride(sketch, row) ? active : Number.NaN));
  const halves = (from: number, to: number): boolean => work[from] >= 2 * work[to];
  const isDown = work.map((_, row) => halves(row + 1, row) || halves(row, row - 1));
  const isUp = work.map((_, row) => halves(row, row + 1) || halves(row - 1, row));
  // Doubling the reach of every cell at once also ends with half at work, but no sweep comes down after it.
  const turn = isDown.indexOf(true, Math.max(0, isUp.indexOf(true)));
  return work.map((active, row) => {
    if (turn >= 0 && isUp[row] && !(isDown[row] && !halves(row - 1, row)))
      return 'Up-sweep: partial results climb the tree';
    if (turn >= 0 && isDown[row]) return 'Down-sweep: the prefixes come back down';
    const isAmongStrides = active > 0 && (work[row - 1] > 0 || work[row + 1] > 0);
    return isAmongStrides && turn < 0 ? 'Scan: each step reaches further back' : undefined;
  });
}

function binningOf({ picture, rounds }: Sketch): Titles {
  const bandOf = (id: number): number => cellAt(picture, id).strip.band;
  const bins = new Set(picture.writes.filter(({ isBinned }) => isBinned).map(({ cell }) => bandOf(cell)));
  return rounds.map(({ writes }) => {
    if (writes.some(({ isBinned }) => isBinned)) return 'Count: each input picks its bin';
    if (writes.some(({ sources }) => sources.some((id) => bins.has(bandOf(id)))))
      return 'Merge: the bins are handed on';
    return writes.some(({ cell }) => bins.has(bandOf(cell))) ? 'Clear: every bin starts empty' : undefined;
  });
}

/** Each statement belongs to the first fold that it goes into, and each row to the folds of its statements. */
function foldsOf(sketch: Sketch, workload: Workload, { judged = [] }: Meaning): Titles {
  const { picture, rounds } = sketch;
  const families = judged.flatMap((each) => each.families ?? []);
  const isInner = families.some(({ members }) => !isWhole(members[0]) && members[0].results.length > 1);
  if (families.length > MOST_FOLDS || (families.length < 2 && !isInner)) return [];
  const owners = new Map<Statement, string>();
  const madeAt = (family: Family): number => firstOf(family)[0]?.id ?? 0;
  for (const family of families.toSorted((a, b) => madeAt(a) - madeAt(b))) {
    const title = titleOf(family, workload);
    // `x[i] - mean` is a sum of the same terms as the mean, and no part of finding it.
    if ([...owners.values()].includes(title)) continue;
    for (const { cell, occasion } of nodesBehind(firstOf(family)))
      if (!cell && occasion.launch === picture.launch && !owners.has(occasion.statement))
        owners.set(occasion.statement, title);
  }
  const titleFor = (events: readonly { statement: Statement }[]): string =>
    listOf([...new Set(events.flatMap(({ statement }) => owners.get(statement) ?? []))]);
  const own = rounds.map(({ effects, events }) => titleFor(effects.map(({ event }) => event)) || titleFor(events));
  // Folds that share their code, or their rows, make no phases.
  if (new Set(owners.values()).size < new Set(families.map((family) => titleOf(family, workload))).size) return [];
  if (!own.some(Boolean) || (!isInner && new Set(own.filter(Boolean)).size < 2)) return [];
  const statistic = judged.find(({ recognised }) => recognised)?.recognised?.statistics[0].name;
  // A fold of other folds' results, such as a variance, is no family. Its strides still show that it is there.
  const lastStride = rounds.findLastIndex((_, row) => isStride(sketch, row));
  const lastOwned = own.findLastIndex(Boolean);
  if (lastOwned + 1 < lastStride && picture.rows[lastOwned + 1].label === 'store') own[lastOwned + 1] = own[lastOwned];
  const operation = operationNamed(rounds[lastStride]?.effects[0].event.formula?.operation);
  const further = operation ? OPERATIONS[operation].noun : 'fold';
  return own.map((_, row) => {
    const fold = own.slice(row).find(Boolean);
    if (fold) return `${fold.includes(' and ') ? 'Folds' : capitalised(fold.split(' of ')[0])}: ${fold}`;
    if (row <= lastStride) return `${capitalised(further)}: a further ${further}, which uses the last`;
    return `Result: ${statistic ? `the ${statistic}` : 'worked out from the folds'}`;
  });
}

/** The earliest value that is one of the family's folds. Later ones may have gone through other folds' statements. */
function firstOf({ members }: Family): GraphNode[] {
  const most = Math.max(...members.map(({ parts }) => parts.length));
  const nodes = members.flatMap(({ fold, parts }) => (parts.length === most && fold.node) || []);
  return nodes.sort((a, b) => a.id - b.id).slice(0, 1);
}

/** Calls an inner fold by its noun. */
class BriefWriter extends FormulaWriter {
  override write(...[formula, ...rest]: Parameters<FormulaWriter['write']>): string {
    const isFold = (each: Formula): each is Formula & { kind: 'combination' } =>
      each.kind === 'combination' && each.isFold;
    if (!isFold(formula)) return super.write(formula, ...rest);
    const { operation, parts } = formula;
    const { noun } = OPERATIONS[operation];
    if (operation !== 'sum' || parts[0].weight === 1) return noun;
    return isClose(parts[0].weight * parts.length, 1) ? 'mean' : `${rounded(parts[0].weight)}·${noun}`;
  }
}

function titleOf({ operation, members }: Family, workload: Workload): string {
  const { noun } = OPERATIONS[operation];
  const term = new BriefWriter(workload).term(members.flatMap(({ parts }) => parts)[0].formula, 'i');
  return term.length > LONGEST_TERM ? noun : `${noun} of ${term}`;
}
