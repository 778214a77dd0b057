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

export function rounded(value: number): number {
  return Number(value.toPrecision(5));
}

export function isClose(a: number, b: number, tolerance = 1e-5): boolean {
  return a === b || Math.abs(a - b) <= tolerance * Math.min(Math.abs(a), Math.abs(b));
}

/** Makes each formula once. */
export class Formulas {
  private readonly known = new Map<string, Formula>();
  private readonly templates = new Map<string, string>();

  constant(value: number): Formula {
    return this.made(`${value}`, () => ({
      kind: 'constant',
      value,
      template: `${rounded(value)}`,
      anchors: [],
      folds: [],
    }));
  }

  input(node: GraphNode): Formula {
    const cell = cellOf(node);
    return this.made(`$${node.id}`, () => ({
      kind: 'input',
      cell,
      template: `$${cell.series}`,
      anchors: [node],
      folds: [],
      node,
    }));
  }

  call(name: string, args: readonly Formula[], node: GraphNode): Formula {
    // The number of its bin sets a term apart from its siblings no more than its index does.
    const shown = name === 'bin' ? args.slice(0, 1) : args;
    return this.made(`${name}(${args.map(({ id }) => id)})`, () => ({
      kind: 'call',
      name,
      args,
      template: this.short(`${name}(${shown.map(({ template }) => template)})`),
      ...joined(args),
      node,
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
        (a.template < b.template ? -1 : Number(a.template > b.template)) ||
        firstIndexOf(a) - firstIndexOf(b) ||
        a.id - b.id,
    );
    const spelled = pads.map(({ value, times }) => `${rounded(value)}*${times}`).sort();
    const key = `${operation} ${parts.map(({ formula, weight, times }) => `${formula.id}*${rounded(weight)}*${times}`)} ${spelled}`;
    return this.made(key, () => {
      const kinds = parts.map(({ formula }) => formula.template);
      const isFold = new Set(kinds).size < kinds.length || parts.some(({ formula }) => binOf(formula) !== undefined);
      const template = isFold
        ? `${operation}{${[...new Set(kinds)]}}`
        : `${operation}(${parts.map(({ formula, weight }) => `${rounded(weight)}*${formula.template}`)};${spelled})`;
      const held = isFold ? { anchors: [], folds: [] } : joined(parts.map(({ formula }) => formula));
      return {
        kind: 'combination',
        operation,
        parts,
        pads,
        isFold,
        flipping,
        template: this.short(template),
        ...held,
        node,
      };
    });
  }

  /** Templates nest, and would otherwise double in length at each level. */
  private short(template: string): string {
    if (template.length < 200) return template;
    if (!this.templates.has(template)) this.templates.set(template, `#${this.templates.size}`);
    return this.templates.get(template) as string;
  }

  private made(key: string, make: () => FormulaKind & Omit<Formula, 'id' | 'kind'>): Formula {
    const known = this.known.get(key);
    if (known) return known;
    const formula = Object.assign(make(), { id: this.known.size }) as Formula;
    if (formula.kind === 'combination' && formula.isFold) Object.assign(formula, { folds: [formula] });
    this.known.set(key, formula);
    return formula;
  }
}

function joined(formulas: readonly Formula[]): Pick<Formula, 'anchors' | 'folds'> {
  return {
    anchors: [...new Set(formulas.flatMap(({ anchors }) => anchors))],
    folds: [...new Set(formulas.flatMap(({ folds }) => folds))],
  };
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
