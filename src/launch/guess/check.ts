import { isFloat, SIZE_OF } from '../../base/scalar';
import { has, isArgument } from '../../ir/analysis/flow';
import type { Memory } from '../../ir/ir';
import type { Check } from '../host';
import { typeOf } from './buffers';
import { type Fold, foldsOf } from './fold';
import { type PlanStep, writes } from './plan';
import { groupCounts, product, withRole } from './stage';

/** A check, for any number of groups in the last launch. */
export interface Recognition extends Omit<Check, 'outputLength'> {
  readonly results: ResultCells;
}

/** Which cells of the output hold results: all that are written, or the first few, or as many for each group. */
type ResultCells = 'all' | { readonly cells: number; readonly forEachGroup: boolean };

/** The check of an inferred plan, where its code folds an input and its trial runs show that it folds all of it, once. */
export function recognise(steps: readonly PlanStep[]): Recognition | undefined {
  const [first, last] = [steps[0], steps[steps.length - 1]];
  // A right index shows that the values were right too.
  const folds = foldsOf(steps).toSorted((a, b) => Number(b.op.startsWith('arg')) - Number(a.op.startsWith('arg')));
  for (const fold of folds) {
    const results = resultsOf(last, fold.output);
    const isWhole = fold.inputs.every((input) => takesWhole(first, input));
    if (
      !results ||
      !isWhole ||
      !canHold(first, last, fold) ||
      !steps.every((step, i) => reduces(step, steps[i + 1], fold))
    )
      continue;
    const [input, other] = fold.inputs.map(({ name }) => name);
    return { op: fold.op, input, ...(other && { other }), output: last.names.get(fold.output) ?? input, results };
  }
  return steps.length > 1 && !writes(last, last.names.get(last.coverage.main as Memory))
    ? recognise(steps.slice(0, -1))
    : undefined;
}

/** A sum into bytes is a checksum, and meant to wrap. The cells of a struct are not all results. */
function canHold(first: PlanStep, last: PlanStep, { op, inputs, output }: Fold): boolean {
  const isPlain = ({ element }: Memory): boolean => new Set(element.fields.map(({ type }) => type)).size === 1;
  const [from, to] = [typeOf(first.stage.flow, inputs[0]), typeOf(last.stage.flow, output)];
  if (![...inputs, output].every(isPlain)) return false;
  if (op === 'argmin' || op === 'argmax') return output.element.fields.length === 1;
  return (isFloat(to) || !isFloat(from)) && (op === 'min' || op === 'max' || SIZE_OF[to] >= 4);
}

/** A kernel that skips cells by design, such as one that sums a column, folds something other than its input. */
function takesWhole({ stage, coverage }: PlanStep, input: Memory): boolean {
  const { flow } = stage;
  const { taken, takes, end } = coverage.trial.footprintOf(input);
  const cellSize = SIZE_OF[typeOf(flow, input)];
  const bytes = Math.max(
    end,
    coverage.bound === 'argument' ? coverage.round.units * coverage.cellsPerUnit * cellSize : 0,
  );
  const isSteered = has(
    flow.indexSources(flow.touchesOf(input)),
    (source) => isArgument(source) && withRole(stage, 'plain', 'side').some((argument) => argument === source),
  );
  const hasRun = [...taken.keys()].some((cell) => [1, 2, 3].every((next) => taken.has(cell + next * cellSize)));
  // As many reads as cells show that it meant to read them all, even if its indices miss some.
  if (coverage.trial.finished && [taken.size, takes].includes(bytes / cellSize)) return true;
  return hasRun && !isSteered && (!coverage.trial.finished || taken.size * cellSize > bytes / 4);
}

/** Tells a fold from a scan, a stencil or a total that is handed to everyone, which add as well. */
function reduces(step: PlanStep, next: PlanStep | undefined, fold: Fold): boolean {
  const { stage, coverage } = step;
  const fed = next?.coverage.main && next.names.get(next.coverage.main);
  const output = next ? [...step.names].find(([, name]) => name === fed)?.[0] : fold.output;
  if (!output || !coverage.main) return false;
  const input = coverage.trial.footprintOf(coverage.main);
  const results = coverage.trial.footprintOf(output).results.size / output.element.fields.length;
  const groups = product(groupCounts(stage, coverage.round));
  if (results <= groups && product(stage.group) > 1) return true;
  if (results > input.taken.size / coverage.main.element.fields.length / 2) return false;
  const cooperates = stage.flow.statements.some(({ kind }) => kind === 'barrier' || kind === 'collective');
  return input.takes === input.taken.size && !(cooperates && results >= groups * product(stage.group));
}

/** Where the output is also the input or scratch space, only its first cells may be results. */
function resultsOf({ stage, coverage }: PlanStep, output: Memory): ResultCells | undefined {
  const { results, written } = coverage.trial.footprintOf(output);
  if (coverage.uses.get(output) !== 'input' && results.size === written.size) return 'all';
  const cellSize = SIZE_OF[typeOf(stage.flow, output)];
  if (![...results.keys()].every((cell) => cell < results.size * cellSize)) return undefined;
  const cells = output.element.fields.length;
  const forEachGroup = results.size === cells * product(groupCounts(stage, coverage.round));
  return forEachGroup || results.size === cells ? { cells, forEachGroup } : undefined;
}
