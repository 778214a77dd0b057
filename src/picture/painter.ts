/** Lays out each round's strips, and joins every written cell to the cells that it came from. */
import { numberIn } from '../base/narrow-float';
import type { Scalar } from '../base/scalar';
import { accessesOf } from '../ir/walk';
import type { Origin, Written } from '../lineage/origin';
import type { Bands, Spot } from './bands';
import { ascending, type CellUsage, isOutside, Ledger, MOST_COLUMNS, type StripDraft, windowOf } from './ledger';
import { type Node, nodesOf, type Reference, type RoundNodes } from './nodes';
import { MARK } from './picture';
import type { RacedAccesses } from './raced';
import { forEachSpot, isSetUp, type Round, throughCopies } from './rounds';
import type { Trace } from './trace';

/** A node, and where its value came from. */
export interface Linked {
  readonly node: Node;
  readonly sources: Set<Reference>;
  readonly tested: Set<Reference>;
  readonly untimely: Set<Reference>;
  /** What is wrong with the values that it read itself. */
  marks: number;
}

export interface Painting {
  readonly strips: readonly StripDraft[];
  readonly links: readonly Linked[];
  readonly rows: readonly { readonly inputs: number[]; readonly outputs: number[] }[];
  /** Some cells or arrows were left out. */
  readonly partial: boolean;
}

/** For each row, shared among its cells. */
const MOST_VISITS = 70_000;

export class Painter implements Painting {
  readonly strips: StripDraft[] = [];
  readonly links: Linked[] = [];
  readonly rows: { inputs: number[]; outputs: number[] }[] = [];
  partial = false;
  /** Of the bands that last from row to row. A buffer that is not read after it is written is shown piece by piece. */
  private readonly ledgers = new Map<number, Ledger>();
  private readonly homes = new Map<Origin, Node>();
  /** For the value of a variable, the cell that it was stored in. */
  private readonly copies = new Map<Origin, Node>();
  private readonly absorbed = new Set<Origin>();
  /** By band, then element: what the current row reads of buffers. */
  private inputs = new Map<number, Map<number, Reference>>();
  private readonly references: Reference[] = [];
  private cells = 0;

  constructor(
    rounds: readonly Round[],
    private readonly bands: Bands,
    private readonly usages: ReadonlyMap<number, CellUsage>,
    private readonly trace: Trace,
    private readonly raced: RacedAccesses,
  ) {
    const all = rounds.map((round) => nodesOf(round, bands));
    for (const { nodes } of all)
      for (const cells of nodes.values())
        for (const node of cells.values()) if (node.effect.written) this.homes.set(node.effect.written, node);
    rounds.forEach((round, row) => {
      this.paint(round, all[row]);
    });
  }

  private get row(): number {
    return this.rows.length - 1;
  }

  private paint(round: Round, { nodes, stored }: RoundNodes): void {
    this.rows.push({ inputs: [], outputs: [] });
    this.inputs = new Map();
    this.setUp(round);
    const total = [...nodes.values()].reduce((sum, cells) => sum + cells.size, 0);
    const visits = Math.max(64, MOST_VISITS / total);
    const linked = new Map([...nodes].map(([band, cells]) => [band, this.linkAll([...cells.values()], visits)]));
    this.paintInputs(round);
    for (const band of this.bands.inOrder(nodes.keys())) this.paintOutput(band, linked.get(band) ?? []);
    for (const [written, node] of stored) {
      this.copies.set(written, node);
      this.absorbed.add(written);
    }
    for (const cells of nodes.values()) for (const node of cells.values()) this.noteCopy(node);
  }

  private noteCopy(node: Node): void {
    const { written } = node.effect;
    const [source, ...others] = written?.address ? written.operands : [];
    if (source?.kind === 'written' && source.variable && others.length === 0 && Object.is(source.value, written?.value))
      this.copies.set(source, node);
  }

  private setUp({ events }: Round): void {
    for (const event of events)
      for (const origin of isSetUp(event, this.bands) ? event.written : []) {
        const spot = this.bands.spotOf(origin, origin.lane);
        const ledger = spot && this.ledgerOf(spot.band);
        if (ledger?.band.indexing !== 'workItem') break;
        if (ledger.holding[origin.lane] === throughCopies(origin)) continue;
        ledger.put(origin.lane, origin, origin.value);
        ledger.writes[origin.lane] = -1;
      }
  }

  private ledgerOf(band: number): Ledger | undefined {
    const usage = this.usages.get(band);
    const { space } = this.bands.all[band];
    if ((space === 'global' || space === 'constant') && !usage?.readBack) return undefined;
    const ledger =
      this.ledgers.get(band) ?? this.newLedger(band, windowOf(this.bands.all[band], usage?.elements ?? new Set()));
    this.ledgers.set(band, ledger);
    return ledger;
  }

  private newLedger(index: number, elements: readonly number[]): Ledger {
    const band = this.bands.all[index];
    const buffer = this.bands.launch.memories[band.memories[0]]?.buffer;
    this.partial ||= elements.length > MOST_COLUMNS;
    const before = (element: number): Scalar | undefined =>
      buffer === undefined ? undefined : this.trace.before(buffer, band.offset + element * band.stride);
    return new Ledger(band, elements.slice(0, MOST_COLUMNS), before);
  }

  private addStrip(band: number, ledger: Ledger, side: 'inputs' | 'outputs', byWorkItem = false): StripDraft {
    const strip = ledger.strip({ band, row: this.row, firstCell: this.cells, byWorkItem });
    this.cells += strip.elements.length;
    this.rows[this.row][side].push(this.strips.push(strip) - 1);
    return strip;
  }

  private paintInputs({ events }: Round): void {
    for (const touches of events.flatMap((event) => event.touches))
      if (touches.kind === 'read' && touches.address.memory.space === 'global')
        forEachSpot(this.bands, touches, (spot) => {
          const telling = this.inputs.has(spot.band) || isOutside(this.bands.all[spot.band], spot.element);
          if (telling && !this.ledgerOf(spot.band)) this.inputAt(spot);
        });
    for (const band of this.bands.inOrder(this.inputs.keys())) {
      const cells = this.inputs.get(band) ?? new Map<number, Reference>();
      const ledger = this.newLedger(band, ascending(cells.keys()));
      const { firstCell } = this.addStrip(band, ledger, 'inputs');
      for (const [element, reference] of cells)
        if (ledger.columnOf(element) >= 0) reference.cell = firstCell + ledger.columnOf(element);
    }
  }

  private inputAt({ band, element }: Spot): Reference {
    const cells = this.inputs.get(band) ?? new Map<number, Reference>();
    const reference = cells.get(element) ?? { cell: -1 };
    this.inputs.set(band, cells.set(element, reference));
    return reference;
  }

  private paintOutput(band: number, links: readonly Linked[]): void {
    const lasting = this.ledgerOf(band);
    const byWorkItem = lasting ? undefined : this.elementsByWorkItem(links);
    const ledger = lasting ?? this.newLedger(band, byWorkItem ?? ascending(links.map(({ node }) => node.element)));
    const shown = links.filter(({ node }) => ledger.columnOf(node.element) >= 0);
    for (const link of shown) {
      const { element, effect, finalValue } = link.node;
      const column = ledger.columnOf(element);
      if (effect.written) ledger.put(column, effect.written, finalValue ?? effect.written.value);
      else if (finalValue !== undefined) ledger.values[column] = numberIn(finalValue, ledger.band.narrow);
      ledger.writes[column] = this.links.push(link) - 1;
    }
    const strip = this.addStrip(band, ledger, 'outputs', byWorkItem !== undefined);
    const loads = shown.some(({ sources }) => sources.size > 0) || shown.slice(0, 1).some(couldLoad);
    for (const { node, sources, tested, marks } of shown) {
      const column = ledger.columnOf(node.element);
      node.cell = strip.firstCell + column;
      if (strip.states[column] === 'outside') continue;
      const pads = loads && sources.size + tested.size + marks === 0;
      strip.states[column] = node.effect.written ? (pads ? 'padding' : 'active') : 'kept';
    }
  }

  /** Where work-items write one element each, in order, a column for every work-item shows who stood idle. */
  private elementsByWorkItem(links: readonly Linked[]): number[] | undefined {
    const cooperates = this.rows.some(
      ({ outputs }, row) => row < this.row && outputs.some((strip) => !this.strips[strip].byWorkItem),
    );
    if (cooperates && links.length * 2 <= this.bands.groupSize) return undefined;
    const elements = new Array<number>(this.bands.groupSize).fill(Number.NaN);
    for (const { node } of links) {
      if (node.writers.size > 1 || !Number.isNaN(elements[node.effect.lane])) return undefined;
      elements[node.effect.lane] = node.element;
    }
    return elements;
  }

  private linkAll(nodes: readonly Node[], visits: number): Linked[] {
    let pool: { node: Node; operands: readonly Origin[] } | undefined;
    return nodes.map((node) => {
      const link: Linked = { node, sources: new Set(), tested: new Set(), untimely: new Set(), marks: 0 };
      const { written } = node.effect;
      const pooled = written && this.pooledValues(written);
      if (this.raced.has('write', node, this.row)) link.marks |= MARK.raced;
      if (pooled) {
        // Each result of a collective builds on the one before, which keeps the arrows few.
        const shared = pool && pool.operands.length > 0 && pool.operands[0] === pooled[0] ? pool : undefined;
        if (shared) link.sources.add(shared.node);
        this.follow(link, pooled.slice(shared?.operands.length), [], MOST_VISITS);
        if (shared?.operands.length !== pooled.length) pool = { node, operands: pooled };
        return link;
      }
      const compared = node.comparisons.flatMap((comparison) => comparison.compared ?? []);
      const kept = written ? undefined : this.currentCell(node);
      if (kept) link.sources.add(kept);
      const operands = written ? [...written.operands, ...written.pickers] : [];
      this.follow(link, operands, written ? [...written.tested, ...compared] : compared, visits);
      return link;
    });
  }

  private pooledValues(written: Written): readonly Origin[] | undefined {
    const source = throughCopies(written);
    if (source.kind !== 'written' || source.statement.kind !== 'collective') return undefined;
    const drawnElsewhere = source !== written && this.homes.has(source);
    return source.statement.operation === 'shuffle' || drawnElsewhere ? undefined : source.operands;
  }

  /** Walks back through the values that are not drawn, until it reaches those that are. */
  private follow(link: Linked, operands: readonly Origin[], tested: readonly Origin[], visits: number): void {
    const seen = new Set<Origin>();
    const used = operands.toReversed();
    const looked = tested.toReversed();
    for (const stack of [used, looked])
      for (let origin = stack.pop(); origin; origin = stack.pop()) {
        if (seen.has(origin)) continue;
        if (seen.add(origin).size > visits) {
          this.partial = true;
          return;
        }
        const reference = this.drawnAs(origin, link);
        if (reference) {
          if (stack === used) link.sources.add(reference);
          else if (!link.sources.has(reference)) link.tested.add(reference);
        } else if (origin.kind === 'written') {
          for (let i = origin.operands.length - 1; i >= 0; i--) stack.push(origin.operands[i]);
          for (const picker of origin.pickers) stack.push(picker);
          for (const guard of origin.tested) looked.push(guard);
        }
      }
  }

  private drawnAs(origin: Origin, link: Linked): Reference | undefined {
    const { band, effect } = link.node;
    if (origin.kind === 'unwritten' || origin.kind === 'outside') link.marks |= MARK.unknown;
    const copy = this.copies.get(origin);
    // An accumulator lives in the cell that it was stored in; any other variable only for that array's own tree.
    const standsIn = copy && (copy.band === band || this.absorbed.has(origin));
    const copied = standsIn && copy.effect.written && this.cellHolding(copy, copy.effect.written);
    if (copied) return copied;
    const spot = this.bands.spotOf(origin, effect.lane);
    if (!spot || (origin.kind === 'unwritten' && origin.variable)) return undefined;
    const raced = this.raced.has(effect.lane, spot, this.row);
    if (raced) link.marks |= MARK.raced;
    if (origin.kind !== 'written' && !this.ledgerOf(spot.band)) return this.inputAt(spot);
    const home = this.homes.get(origin);
    if (origin.kind === 'written' && (!home || home === link.node)) return undefined;
    const current = this.cellHolding(spot, origin.kind === 'written' ? origin : undefined);
    // A cell read before its first write has no strip that shows it so, and the arrow starts at that write.
    const reference = current ?? home ?? this.firstCell(spot) ?? (raced ? this.currentCell(spot) : undefined);
    if (reference && raced && !current) link.untimely.add(reference);
    return reference;
  }

  /** The cell in the band's latest strip, if it holds that value there. */
  private cellHolding(spot: Spot, origin: Origin | undefined): Reference | undefined {
    const ledger = this.ledgerOf(spot.band);
    return ledger && ledger.holding[ledger.columnOf(spot.element)] === origin ? this.currentCell(spot) : undefined;
  }

  private currentCell({ band, element }: Spot): Reference | undefined {
    const ledger = this.ledgerOf(band);
    if (!ledger || ledger.columnOf(element) < 0 || (!ledger.latest && ledger.band.indexing === 'workItem'))
      return undefined;
    const strip = ledger.latest ?? this.addStrip(band, ledger, 'inputs');
    return this.referenceTo(strip.firstCell + ledger.columnOf(element));
  }

  private firstCell({ band, element }: Spot): Reference | undefined {
    const ledger = this.ledgerOf(band);
    const column = ledger?.columnOf(element) ?? -1;
    return ledger?.first?.writes[column] === -1 ? this.referenceTo(ledger.first.firstCell + column) : undefined;
  }

  private referenceTo(cell: number): Reference {
    this.references[cell] ??= { cell };
    return this.references[cell];
  }
}

function couldLoad({ node }: Linked): boolean {
  return accessesOf(node.effect.event.statement).some(
    ({ address, writes }) => !writes && address.memory.space === 'global',
  );
}
