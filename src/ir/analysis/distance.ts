/** Reads from a kernel's code how far apart the cells are that each step of a tree combines. */
import type { Address, Expression, Kernel, Statement, Variable } from '../ir';
import { accessesOf, operandsOf } from '../walk';
import { outlineOf, perKernel } from './outline';

/** A number of cells, the variable that holds it, or some part of a variable, as in `me + count / 2`. */
export type Distance = number | Variable | 'fraction';

/** A sum of terms with their factors. A term is a variable, `ONE`, or the spelling of anything that is not a sum. */
type Sum = Map<Variable | string, number>;
type Definitions = ReadonlyMap<Variable, Expression>;

const ONE = '1';
/** How many statements before a store can hold the load that feeds it. */
const LOOK_BACK = 64;

/** A step runs from the end of the last one to a store that is fed from another cell of the same memory. */
export const distancesOf = perKernel((kernel): ReadonlyMap<Statement, Distance> => {
  const definitions = definitionsOf(kernel);
  const distances = new Map<Statement, Distance>();
  let step: Statement[] = [];
  let last: { distance: Distance; stored: Set<number> } | undefined;
  for (const statement of outlineOf(kernel).statements) {
    if (statement.kind === 'barrier' || statement.kind === 'loop') [step, last] = [[], undefined];
    else step.push(statement);
    if (statement.kind !== 'store') continue;
    const { memory } = statement.address;
    const loads = step
      .slice(-LOOK_BACK)
      .flatMap(accessesOf)
      .filter(({ address, writes }) => !writes && address.memory === memory);
    const own = loads.map(({ address }) => distanceBetween(statement.address, address, definitions)).find(Boolean);
    // An index array follows the values that it belongs to, through an index that cannot be read from the code.
    const follows = loads.length > 0 && !last?.stored.has(memory.id);
    if (own) last = { distance: own, stored: new Set() };
    else if (!follows) last = undefined;
    last?.stored.add(memory.id);
    if (last) for (const member of step) distances.set(member, last.distance);
    if (last || memory.space !== 'private') step = [];
  }
  return distances;
});

/** The variables that keep their first value. */
function definitionsOf(kernel: Kernel): Definitions {
  const definitions = new Map<Variable, Expression>();
  for (const statement of outlineOf(kernel).statements) {
    if (statement.kind === 'declare' && statement.value) definitions.set(statement.variable, statement.value);
    if (statement.kind === 'assign') definitions.delete(statement.variable);
  }
  return definitions;
}

function distanceBetween(store: Address, load: Address, definitions: Definitions): Distance | undefined {
  const difference: Sum = new Map([[ONE, load.offset - store.offset]]);
  for (const { index, stride } of store.terms) addTo(difference, index, -stride, definitions);
  const own = new Set(difference.keys());
  for (const { index, stride } of load.terms) addTo(difference, index, stride, definitions);
  const terms = [...difference].filter(([, factor]) => factor !== 0);
  if (terms.length !== 1) return undefined;
  const [[term, factor]] = terms;
  const cells = Math.abs(factor) / store.memory.element.size;
  if (!Number.isInteger(cells)) return undefined;
  if (term === ONE) return cells;
  if (own.has(term)) return undefined;
  if (typeof term !== 'string') return cells === 1 ? term : undefined;
  return /^(\/|>>)/.test(term) ? 'fraction' : undefined;
}

function addTo(sum: Sum, expression: Expression, factor: number, definitions: Definitions, depth = 0): void {
  const add = (part: Expression, by: number): void => addTo(sum, part, by, definitions, depth + 1);
  const count = (term: Variable | string, by: number): void => void sum.set(term, (sum.get(term) ?? 0) + by);
  if (expression.kind === 'constant') count(ONE, factor * Number(expression.value));
  else if (expression.kind === 'convert' || expression.kind === 'bitcast') add(expression.operand, factor);
  else if (expression.kind === 'variable') {
    // Chains of definitions can double at every link, so only short ones are followed.
    const definition = depth < 12 ? definitions.get(expression.variable) : undefined;
    if (definition && isSum(definition)) add(definition, factor);
    else count(expression.variable, factor);
  } else if (expression.kind === 'binary' && isSum(expression)) {
    add(expression.left, factor);
    add(expression.right, expression.operator === '+' ? factor : -factor);
  } else count(spell(expression), factor);
}

function isSum(expression: Expression): boolean {
  if (expression.kind === 'convert' || expression.kind === 'bitcast') return isSum(expression.operand);
  if (expression.kind === 'binary') return expression.operator === '+' || expression.operator === '-';
  return expression.kind === 'constant' || expression.kind === 'variable';
}

function spell(expression: Expression): string {
  if (expression.kind === 'constant') return `#${expression.value}`;
  if (expression.kind === 'variable') return `$${expression.variable.id}`;
  if (expression.kind === 'workItem') return `${expression.query}${expression.dimension}`;
  const head = 'operator' in expression ? expression.operator : expression.kind;
  return `${head}(${operandsOf(expression).map(spell).join()})`;
}
