import { SIZE_OF } from '../../base/scalar';
import type { Expression } from '../../ir/ir';
import { allExpressions } from '../../ir/walk';
import type { Check } from '../../launch/host';
import type { Workload } from '../../launch/workload';
import type { Initial, Origin, Written } from '../../lineage/origin';
import { type Lineage, MOST_ORIGINS, recordLineage } from '../../lineage/record';
import type { Access, Lanes, Machine, Moment, Watcher } from '../../simulator/observer';
import { type SimulationOptions, simulate } from '../../simulator/simulate';
import type { Sighting } from '../cause';
import { sight } from '../sighting';
import { type Stride, strideAt } from '../stride';

/** An `if` that looked at a value, through `operand`, whether or not anything was written because of it. */
export interface ValueTest extends Sighting {
  readonly operand: Expression;
}

/** How values flowed through a whole run into the check's output. */
export class ResultFlow {
  /** In the order of execution. */
  readonly writes: readonly Written[];
  /** The origins of the output's written cells. */
  readonly results: readonly Origin[];
  /** How many times each value counts towards the output; absent if it does not. */
  readonly weights = new Map<Origin, number>();
  /** The cells of the check's input that were read, by index. */
  readonly inputs: ReadonlyMap<number, Initial>;
  readonly lastTests: ReadonlyMap<Origin, ValueTest>;
  private readonly users = new Map<Origin, Written[]>();
  private readonly testers = new Map<Origin, Written[]>();
  private readonly workload: Workload;
  private readonly strides: ReadonlyMap<Moment, Stride | undefined>;

  constructor(workload: Workload, { writes, results, inputs, strides, lastTests }: FlowRecording) {
    this.lastTests = lastTests;
    this.workload = workload;
    this.writes = writes;
    this.results = results;
    this.strides = strides;
    this.inputs = inputs;
    for (const result of results) this.weigh(result, 1);

    for (const write of writes.toReversed()) {
      const weight = this.weights.get(write);
      if (weight) for (const operand of write.operands) this.weigh(operand, weight);
    }
    // The lanes of a collective share one list of operands, which is linked only to the first and to those that count.
    const linked = new Set<readonly Origin[]>();
    for (const write of writes) {
      if (linked.has(write.operands) && !this.weights.has(write)) continue;
      linked.add(write.operands);
      for (const operand of write.operands) link(this.users, operand, write);
      for (const tested of write.tested) link(this.testers, tested, write);
    }
  }

  /** The writes computed from a value, in order, once for each use. */
  usersOf(origin: Origin): readonly Written[] {
    return this.users.get(origin) ?? [];
  }

  testersOf(origin: Origin): readonly Written[] {
    return this.testers.get(origin) ?? [];
  }

  /** The writes that count towards the output, in order. */
  get counted(): Written[] {
    return this.writes.filter((write) => this.weights.has(write));
  }

  sight({ launch, group, lane, statement, moment }: Written): Sighting {
    const { kernel } = this.workload.launches[launch];
    return { launch, kernel, group, lane, statement, moment, stride: this.strides.get(moment) };
  }

  private weigh(origin: Origin, weight: number): void {
    this.weights.set(origin, (this.weights.get(origin) ?? 0) + weight);
  }
}

interface FlowRecording {
  readonly lastTests: ReadonlyMap<Origin, ValueTest>;
  readonly writes: readonly Written[];
  readonly results: readonly Origin[];
  readonly inputs: ReadonlyMap<number, Initial>;
  readonly strides: ReadonlyMap<Moment, Stride | undefined>;
}

/** Runs again with lineage on. Undefined for a run too large to record. */
export function traceFlow(workload: Workload, check: Check, settings: SimulationOptions): ResultFlow | undefined {
  const idOf = (name: string): number => workload.buffers.findIndex((buffer) => buffer.name === name);
  const [input, output] = [idOf(check.input), idOf(check.output)];
  if (workload.buffers[input].length > MOST_ORIGINS) return undefined;
  const writes: Written[] = [];
  const strides = new Map<Moment, Stride | undefined>();
  const inputs = new Map<number, Initial>();
  const lastTests = new Map<Origin, ValueTest>();
  let running: Machine | undefined;
  const lineage = recordLineage({
    onWrite(written) {
      writes.push(written);
      if (running && !strides.has(written.moment)) strides.set(written.moment, strideAt(running, written.lane));
    },
  });
  const watcher: Watcher = (machine) => {
    running = machine;
    return {
      access(access, lanes) {
        if (access.kind === 'write' || access.storage.id !== input || lineage.truncated) return;
        noteInputs(lineage, access, lanes, SIZE_OF[workload.buffers[input].type], inputs);
      },
      statement(statement, lanes) {
        if (statement.kind === 'if' && !lineage.truncated)
          noteTests(lineage, machine, statement.condition, lanes, lastTests);
      },
    };
  };
  const { buffers } = simulate(workload, { ...settings, watchers: [lineage.watcher, watcher] });
  if (lineage.truncated) return undefined;

  const { type, length } = buffers[output];
  const results = new Set<Origin>();
  for (let cell = 0; cell < Math.min(length, check.outputLength ?? length); cell++) {
    const origin = lineage.originAt(output, cell * SIZE_OF[type]);
    if (origin) results.add(origin);
  }
  return new ResultFlow(workload, { writes, results: [...results], inputs, strides, lastTests });
}

/** A kernel may read a buffer through a type that is wider or narrower than its own. */
function noteInputs(
  lineage: Lineage,
  access: Access,
  { ids, count }: Lanes,
  cellSize: number,
  inputs: Map<number, Initial>,
): void {
  const { storage, positions, size, address } = access;
  for (const lane of ids.subarray(0, count))
    for (let skip = 0; skip < size; skip += cellSize) {
      const origin = lineage.originAt(storage.id, positions[lane] + skip - (skip % SIZE_OF[address.type]));
      if (origin?.kind === 'initial') inputs.set(Math.floor((positions[lane] + skip) / cellSize), origin);
    }
}

function noteTests(
  lineage: Lineage,
  machine: Machine,
  condition: Expression,
  { ids, count }: Lanes,
  tests: Map<Origin, ValueTest>,
): void {
  const sighting = sight(machine, ids[0]);
  for (const operand of allExpressions([condition]))
    for (const lane of ids.subarray(0, count)) {
      const loaded = operand.kind === 'load' ? lineage.readsOf(operand.address)[lane] : undefined;
      const origin = operand.kind === 'variable' ? lineage.originOf(operand.variable, lane) : loaded;
      if (origin && (loaded || (origin.kind === 'written' && origin.fromMemory)))
        tests.set(origin, { ...sighting, lane, operand });
    }
}

function link(links: Map<Origin, Written[]>, from: Origin, to: Written): void {
  const known = links.get(from);
  if (known) known.push(to);
  else links.set(from, [to]);
}
