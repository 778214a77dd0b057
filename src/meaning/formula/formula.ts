/** The normal form of a traced value, in which the order and grouping of a fold no longer show. */
import type { Operation } from '../../ir/operations';
import type { GraphNode, InputCell } from '../trace/node';

/** Equal formulas are one object. */
export type Formula = FormulaKind & {
  readonly id: number;
  /** Its spelling without its indices, which its siblings share. */
  readonly template: string;
  /** The inputs that it takes directly, and not through a fold. Each once, in a fixed order. */
  readonly anchors: readonly GraphNode[];
  /** The folds in it, outermost only. A fold holds itself. */
  readonly folds: readonly Combination[];
  /** The first value that was found to be it. */
  readonly node?: GraphNode;
};

export type FormulaKind =
  | { readonly kind: 'constant'; readonly value: number }
  | { readonly kind: 'input'; readonly cell: InputCell }
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly Formula[] }
  | {
      readonly kind: 'combination';
      readonly operation: Operation;
      readonly parts: readonly FoldPart[];
      /** The constants in it that are not neutral. */
      readonly pads: readonly Pad[];
      /** It joins several like terms, as `x[0] + x[1]` does and `x[0] + y[0]` does not. */
      readonly isFold: boolean;
      /** Where it subtracts partial sums that have had others subtracted from them. */
      readonly flipping?: GraphNode;
    };

export type Combination = Formula & { readonly kind: 'combination' };

export interface FoldPart {
  readonly formula: Formula;
  /** Its factor in a sum, and its power in a product. */
  readonly weight: number;
  /** How many times it is taken, less the times that it is taken back. */
  readonly times: number;
}

export interface Pad {
  readonly value: number;
  readonly times: number;
  /** The operation that takes it in. */
  readonly taker: GraphNode;
}

export function cellOf(anchor: GraphNode): InputCell {
  return anchor.cell as InputCell;
}

export function childrenOf(formula: Formula): readonly Formula[] {
  if (formula.kind === 'call') return formula.args;
  return formula.kind === 'combination' ? formula.parts.map((part) => part.formula) : [];
}

/** The formula and all that it is made of, each once. */
export function formulasIn(
  roots: readonly Formula[],
  passes: (formula: Formula) => boolean = () => true,
): Set<Formula> {
  const found = new Set(roots);
  for (const formula of found) if (passes(formula)) for (const child of childrenOf(formula)) found.add(child);
  return found;
}

/** The terms of a mean all have one weight. */
let lastRounded = { value: 0, result: 0 };

export function rounded(value: number): number {
  if (Number.isInteger(value) && Math.abs(value) < 1e5) return value + 0;
  if (value !== lastRounded.value) lastRounded = { value, result: Number(value.toPrecision(5)) };
  return lastRounded.result;
}

export function isClose(a: number, b: number, tolerance = 1e-5): boolean {
  return a === b || Math.abs(a - b) <= tolerance * Math.min(Math.abs(a), Math.abs(b));
}

/** Makes each formula once. */
export class Formulas {
  private readonly known = new Map<number | GraphNode | string, Formula>();
  private readonly templates = new Map<string, string>();
  private longTemplates = 0;

  constant(value: number): Formula {
    return this.made(value, (id) => ({
      id,
      kind: 'constant',
      template: `${rounded(value)}`,
      anchors: NONE,
      folds: NONE,
      value,
    }));
  }

  input(node: GraphNode): Formula {
    const cell = cellOf(node);
    return this.made(node, (id) => ({
      id,
      kind: 'input',
      template: this.short(`$${cell.series}`),
      anchors: [node],
      folds: NONE,
      node,
      cell,
    }));
  }

  call(name: string, args: readonly Formula[], node: GraphNode): Formula {
    // The number of its bin sets a term apart from its siblings no more than its index does.
    const shown = name === 'bin' ? args.slice(0, 1) : args;
    return this.made(`${name}(${args.map(({ id }) => id).join()})`, (id) => ({
      id,
      kind: 'call',
      template: this.short(`${name}(${shown.map(({ template }) => template).join()})`),
      anchors: anchorsAmong(args),
      folds: foldsAmong(args),
      node,
      name,
      args,
    }));
  }

  combination(
    operation: Operation,
    given: readonly FoldPart[],
    pads: readonly Pad[],
    node: GraphNode,
    flipping?: GraphNode,
  ): Formula {
    const parts = given.toSorted(
      ({ formula: a }, { formula: b }) =>
        (a.template === b.template ? 0 : a.template < b.template ? -1 : 1) ||
        firstIndexOf(a) - firstIndexOf(b) ||
        a.id - b.id,
    );
    const spelled = pads.map(({ value, times }) => `${rounded(value)}*${times}`).sort();
    let key = `${operation} ${spelled} `;
    for (const { formula, weight, times } of parts)
      key += weight === 1 && times === 1 ? `${formula.id},` : `${formula.id}*${rounded(weight)}*${times},`;
    return this.made(key, (id) => {
      const kinds = parts.map(({ formula }) => formula.template).filter((kind, i, all) => kind !== all[i - 1]);
      const isFold = kinds.length < parts.length || parts.some(({ formula }) => binOf(formula) !== undefined);
      const template = isFold
        ? `${operation}{${kinds}}`
        : `${operation}(${parts.map(({ formula, weight }) => `${rounded(weight)}*${formula.template}`)};${spelled})`;
      const held = isFold ? [] : parts.map(({ formula }) => formula);
      const itself: Combination[] = [];
      const made: Combination = {
        id,
        kind: 'combination',
        template: this.short(template),
        anchors: anchorsAmong(held),
        folds: isFold ? itself : foldsAmong(held),
        node,
        operation,
        parts,
        pads,
        isFold,
        flipping,
      };
      itself.push(made);
      return made;
    });
  }

  /** Templates nest, and would otherwise double in length at each level. Equal ones are one string, which is quick to compare. */
  private short(template: string): string {
    const known = this.templates.get(template);
    if (known) return known;
    const own = template.length < 200 ? template : `#${this.longTemplates++}`;
    this.templates.set(template, own);
    return own;
  }

  private made(key: number | GraphNode | string, make: (id: number) => Formula): Formula {
    const known = this.known.get(key);
    if (known) return known;
    const formula = make(this.known.size);
    this.known.set(key, formula);
    return formula;
  }
}

function anchorsAmong(formulas: readonly Formula[]): Formula['anchors'] {
  return unionOf(formulas.map(({ anchors }) => anchors));
}

/** The lists of folds that two others have made, so that the formulas of one row come to share theirs. */
const unions = new WeakMap<Formula['folds'], Map<Formula['folds'], Formula['folds']>>();

export function foldsAmong(formulas: readonly Formula[]): Formula['folds'] {
  const lists = formulas.map(({ folds }) => folds).filter(({ length }) => length > 0);
  if (lists.length !== 2) return unionOf(lists);
  const known = unions.get(lists[0]) ?? new Map<Formula['folds'], Formula['folds']>();
  const union = known.get(lists[1]) ?? unionOf(lists);
  unions.set(lists[0], known.set(lists[1], union));
  return union;
}

const NONE: readonly never[] = [];
/** Up to this length, a list is searched more quickly than a set is made. */
const SHORT_LIST = 8;

/** No list holds an item twice. Gives the first itself if the others add nothing. */
function unionOf<Item>(lists: readonly (readonly Item[])[]): readonly Item[] {
  let union: readonly Item[] = NONE;
  for (const list of lists) {
    if (list === union || list.length === 0) continue;
    if (union.length > SHORT_LIST) {
      const all = new Set<Item>();
      for (const each of lists) for (const item of each) all.add(item);
      return all.size === union.length ? union : [...all];
    }
    const added = union === NONE ? list : list.filter((item) => !union.includes(item));
    if (added.length > 0) union = union === NONE ? list : union.concat(added);
  }
  return union;
}

function firstIndexOf({ anchors: [first] }: Formula): number {
  return first ? cellOf(first).index : 0;
}

/** The bin that a term of a histogram fell into. */
export function binOf(formula: Formula): number | undefined {
  if (formula.kind !== 'call') return undefined;
  const [first, second] = formula.args;
  if (formula.name === 'bin') return second.kind === 'constant' ? second.value : undefined;
  return formula.name === '&&' ? (binOf(second) ?? binOf(first)) : formula.name === 'when' ? binOf(first) : undefined;
}
