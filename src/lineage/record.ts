import { READ, type ScalarType, SIZE_OF } from '../base/scalar';
import type { Address, Expression, Statement, StatementOf, Variable } from '../ir/ir';
import { teamWidthOf } from '../ir/teams';
import { ancestry, indicesOf, operandsOf } from '../ir/walk';
import { teamsOf } from '../simulator/collectives';
import type { Access, Lanes, Machine, Moment, Observer, Storage, Watcher } from '../simulator/observer';
import type { Origin, Written } from './origin';

export interface LineageOptions {
  /** Records this group alone. What others wrote to buffers then counts as `initial`. */
  readonly only?: { readonly launch: number; readonly group: number };
  /** Hears every write. A temporary has no origin of its own, unless it takes the result of a collective. */
  readonly onWrite?: (written: Written) => void;
}

export interface Lineage {
  /** Put it before any watcher that asks the questions below while the simulation runs. */
  readonly watcher: Watcher;
  /** Recording stopped at its bound, so later values have no origins. */
  readonly truncated: boolean;
  /** The origin of the scalar that starts at this position, if it has been written or read. */
  originAt(storage: number, position: number): Origin | undefined;
  /** For a variable of the user's, in the running group. */
  originOf(variable: Variable, lane: number): Origin | undefined;
  /** By lane: what the latest read through this address gave; for a `loadVector`, its first scalar. */
  readsOf(address: Address): readonly (Origin | undefined)[];
}

/** About 100 MB. */
export const MOST_ORIGINS = 400_000;
/** Temporaries pass their sources on, and a loop could otherwise double the list on every pass. */
const MOST_SOURCES = 8192;
const NONE: readonly Origin[] = [];

interface Inflow {
  readonly operands: Origin[];
  readonly tested: Origin[];
}

/** What the recorders of all launches share. */
interface OriginBook extends LineageOptions {
  count: number;
  /** By storage id, then position. */
  readonly cells: Map<number, Map<number, Origin>>;
}

export function recordLineage(options: LineageOptions = {}): Lineage {
  const ledger: OriginBook = { ...options, count: 0, cells: new Map() };
  let recorder: Recorder | undefined;
  return {
    watcher(machine) {
      if (options.only && options.only.launch !== machine.launchIndex) return undefined;
      recorder = new Recorder(machine, ledger);
      return recorder;
    },
    get truncated() {
      return ledger.count > MOST_ORIGINS;
    },
    originAt: (storage, position) => ledger.cells.get(storage)?.get(position),
    originOf: (variable, lane) => recorder?.variables[variable.id][lane]?.operands[0],
    readsOf: (address) => recorder?.reads.get(address)?.[0] ?? [],
  };
}

export function isFromMemory(origin: Origin): boolean {
  return origin.kind === 'written' ? origin.fromMemory || origin.address !== undefined : !('variable' in origin);
}

class Recorder implements Observer {
  /** By variable id, then lane: the variable's one origin, or all that flowed into a temporary. */
  readonly variables: (Inflow | undefined)[][];
  /** By address, then scalar of a vector, then lane. */
  readonly reads = new Map<Address, Origin[][]>();
  /** By `if`, then lane: the values from memory that its condition tested. */
  private readonly guards = new Map<Statement, Origin[][]>();
  private readonly enclosing: ReadonlyMap<Statement, readonly Statement[]>;
  private readonly machine: Machine;
  private readonly ledger: OriginBook;
  /** By lane: what flows into the running statement, gathered before its effect changes any of it. */
  private readonly pending: Inflow[] = [];
  private moment: Moment = [];

  constructor(machine: Machine, ledger: OriginBook) {
    this.machine = machine;
    this.ledger = ledger;
    this.variables = machine.launch.kernel.variables.map(() => []);
    this.enclosing = ancestry(machine.launch.kernel.body);
  }

  private get recording(): boolean {
    const { only, count } = this.ledger;
    return count <= MOST_ORIGINS && (!only || only.group === this.machine.group);
  }

  beginGroup(): void {
    if (!this.recording) return;
    for (const memory of this.machine.launch.kernel.memories)
      if (memory.space === 'local' || memory.space === 'private') this.cellsOf(this.machine.storageOf(memory)).clear();
  }

  access(access: Access, { ids, count }: Lanes): void {
    if (access.kind === 'write' || !this.recording) return;
    const size = SIZE_OF[access.address.type];
    const parts = this.reads.get(access.address) ?? Array.from({ length: access.size / size }, (): Origin[] => []);
    this.reads.set(access.address, parts);
    parts.forEach((origins, part) => {
      for (let i = 0; i < count; i++) origins[ids[i]] = this.originRead(access, ids[i], part * size);
    });
  }

  statement(statement: Statement, { ids, count }: Lanes): void {
    if (!this.recording) return;
    if (statement.kind === 'if') {
      const guards = this.guards.get(statement) ?? [];
      this.guards.set(statement, guards);
      for (let i = 0; i < count; i++) guards[ids[i]] = this.testedBy(statement.condition, ids[i]);
    } else if ('value' in statement && statement.value) {
      for (let i = 0; i < count; i++) this.pending[ids[i]] = this.sourcesOf(statement.value, ids[i]);
    }
  }

  done(statement: Statement, lanes: Lanes): void {
    if (!this.recording) return;
    this.moment = this.machine.moment();
    if (statement.kind === 'collective') this.collective(statement, lanes);
    else
      for (let i = 0; i < lanes.count; i++)
        this.effect(statement, lanes.ids[this.machine.reversed ? lanes.count - 1 - i : i]);
  }

  private effect(statement: Statement, lane: number): void {
    switch (statement.kind) {
      case 'declare':
      case 'assign': {
        const { variable, value } = statement;
        if (value) this.assign(statement, variable, lane, this.pending[lane]);
        else this.variables[variable.id][lane] = { operands: [{ kind: 'unwritten', variable }], tested: [] };
        break;
      }
      case 'loadVector':
        this.reads.get(statement.address)?.forEach((origins, part) => {
          this.assign(statement, statement.targets[part], lane, { operands: [origins[lane]], tested: [] });
        });
        break;
      case 'store':
        this.store(statement, this.machine.accessOf(statement.address), lane, this.pending[lane]);
        break;
      case 'atomic':
        this.atomic(statement, lane);
        break;
    }
  }

  private atomic(statement: StatementOf<'atomic'>, lane: number): void {
    const { address, operation, result } = statement;
    const access = this.machine.accessOf(address);
    const found = this.reads.get(address)?.[0][lane];
    // An earlier lane of this same statement may have changed the cell since the read was heard.
    const latest = this.cellsOf(access.storage).get(access.positions[lane]);
    const old = latest?.kind === 'written' && latest.moment === this.moment ? latest : found;
    if (!old || !access.change) return;
    if (result) this.assign(statement, result, lane, { operands: [old], tested: [] });
    const { operands, tested } = this.pending[lane];
    if (statement.only === 'load') return;
    if (operation === 'compareExchange' && access.change.after[lane] !== access.values[lane]) return;
    const replaces = operation === 'exchange' || operation === 'compareExchange';
    this.store(statement, access, lane, { operands: replaces ? operands : [old, ...operands], tested });
  }

  private collective(statement: StatementOf<'collective'>, lanes: Lanes): void {
    const { operation, from, result } = statement;
    for (const team of teamsOf(statement, lanes, statement.mask && this.machine.valuesOf(statement.mask))) {
      const start = team[0] - (team[0] % teamWidthOf(statement, this.machine.groupSize));
      const given = team.map((lane) => this.pending[lane].operands);
      const all = given.flat();
      team.forEach((lane, rank) => {
        const source = from ? team.indexOf(start + Number(this.machine.valuesOf(from)[lane])) : rank;
        const [first, last] =
          operation === 'shuffle' ? [source, source] : [0, operation === 'scanInclusive' ? rank : rank - 1];
        const operands = operation === 'reduce' ? all : given.slice(first, last + 1).flat();
        this.ledger.count += operands === all ? 0 : operands.length >> 5;
        this.variables[result.id][lane] = {
          operands: [this.variableOrigin(statement, result, lane, { operands, tested: [] })],
          tested: [],
        };
      });
    }
  }

  private assign(statement: Statement, variable: Variable, lane: number, sources: Inflow): void {
    this.variables[variable.id][lane] =
      variable.role === 'temporary'
        ? { operands: sources.operands, tested: this.withGuards(statement, lane, sources.tested) }
        : { operands: [this.variableOrigin(statement, variable, lane, sources)], tested: [] };
  }

  private variableOrigin(statement: Statement, variable: Variable, lane: number, sources: Inflow): Written {
    const value = this.machine.variable(variable)[lane];
    return this.written(statement, lane, sources, { variable, offset: 0, type: variable.type, value });
  }

  private store(statement: Statement, access: Access, lane: number, sources: Inflow): void {
    const { address, storage, positions, offsets } = access;
    const value = (access.change?.after ?? access.values)[lane];
    const written = this.written(statement, lane, sources, {
      address,
      offset: offsets[lane],
      type: address.type,
      value,
    });
    if (positions[lane] < 0) return;
    const cells = this.cellsOf(storage);
    cells.set(positions[lane], written);
    for (let byte = 1; byte < access.size; byte++) cells.delete(positions[lane] + byte);
  }

  private written(
    statement: Statement,
    lane: number,
    { operands, tested }: Inflow,
    { variable, address, offset, type, value }: Pick<Written, 'variable' | 'address' | 'offset' | 'type' | 'value'>,
  ): Written {
    const written: Written = {
      kind: 'written',
      serial: this.ledger.count++,
      statement,
      launch: this.machine.launchIndex,
      group: this.machine.group,
      lane,
      moment: this.moment,
      variable,
      address,
      offset,
      type,
      value,
      operands,
      tested: this.withGuards(statement, lane, tested),
      pickers: address ? indicesOf(address).flatMap((index) => this.testedBy(index, lane)) : NONE,
      fromMemory: operands.some(isFromMemory),
    };
    this.ledger.onWrite?.(written);
    return written;
  }

  private withGuards(statement: Statement, lane: number, tested: Origin[]): Origin[] {
    const guards = this.enclosing.get(statement)?.flatMap((outer) => this.guards.get(outer)?.[lane] ?? NONE) ?? NONE;
    return tested.length < 2 && guards.length === 0 ? tested : [...new Set([...tested, ...guards])];
  }

  private cellsOf({ id }: Storage): Map<number, Origin> {
    const cells = this.ledger.cells.get(id) ?? new Map<number, Origin>();
    this.ledger.cells.set(id, cells);
    return cells;
  }

  private originRead({ address, storage, offsets, positions }: Access, lane: number, skip: number): Origin {
    const offset = offsets[lane] + skip;
    if (positions[lane] < 0) return { kind: 'outside', address, offset };
    const position = positions[lane] + skip;
    if (!storage.written[position]) return { kind: 'unwritten', address, offset };
    const cells = this.cellsOf(storage);
    const origin = cells.get(position) ?? widerWrite(cells, position) ?? this.initial(storage, position, address.type);
    if (origin.kind === 'initial') cells.set(position, origin);
    return origin;
  }

  private initial(storage: Storage, offset: number, type: ScalarType): Origin {
    this.ledger.count++;
    return { kind: 'initial', buffer: storage.id, offset, type, value: READ[type](storage.view, offset) };
  }

  private testedBy(condition: Expression, lane: number): Origin[] {
    const { operands, tested } = this.sourcesOf(condition, lane);
    return [...operands, ...tested].filter(isFromMemory);
  }

  private sourcesOf(expression: Expression, lane: number, into: Inflow = { operands: [], tested: [] }): Inflow {
    if (into.operands.length + into.tested.length > MOST_SOURCES) return into;
    if (expression.kind === 'load') {
      const origin = this.reads.get(expression.address)?.[0][lane];
      if (origin) into.operands.push(origin);
    } else if (expression.kind === 'variable') {
      const sources = this.variables[expression.variable.id][lane];
      into.operands.push(...(sources?.operands ?? NONE));
      into.tested.push(...(sources?.tested ?? NONE));
    } else if (expression.kind === 'choose') {
      into.tested.push(...this.testedBy(expression.condition, lane));
      const taken = this.machine.valuesOf(expression.condition)[lane] ? expression.whenTrue : expression.whenFalse;
      this.sourcesOf(taken, lane, into);
    } else if (expression.kind === 'logical') {
      this.sourcesOf(expression.left, lane, into);
      const undecided = Boolean(this.machine.valuesOf(expression.left)[lane]) === (expression.operator === '&&');
      if (undecided) this.sourcesOf(expression.right, lane, into);
    } else for (const operand of operandsOf(expression)) this.sourcesOf(operand, lane, into);
    return into;
  }
}

/** The write that covers a position without starting there, as when a word is read back byte by byte. */
function widerWrite(cells: ReadonlyMap<number, Origin>, position: number): Origin | undefined {
  for (let back = 1; back < 8; back++) {
    const origin = cells.get(position - back);
    if (origin) return origin.kind === 'written' && SIZE_OF[origin.type] > back ? origin : undefined;
  }
  return undefined;
}
