import type { Address, Expression, Memory, Statement, Variable } from '../ir/ir';
import { coordinatesOf, type Launch, type Triple, volume } from '../launch/workload';
import type { Access, Column, Machine, Moment, Observer, Storage } from './observer';
import { Registers } from './registers';
import { erase, newStorage } from './storage';

/** Where a wave stands in the code. */
export interface Cursor {
  readonly statement: Statement;
  moment(): Moment;
}

/** The variables and memory of the running group. Groups run one after another, so one state serves a launch. */
export class GroupState implements Machine {
  readonly launch: Launch;
  readonly launchIndex: number;
  readonly reversed: boolean;
  readonly groupSize: number;
  readonly registers: Registers;
  /** By dimension, then lane. */
  readonly localIds: readonly Float64Array[];
  readonly results = new Map<Expression, Column>();
  readonly accesses = new Map<Address, Access>();
  observers: readonly Observer[] = [];
  group = 0;
  copiesBegun = 0;
  groupId: Triple = [0, 0, 0];
  cursor?: Cursor;
  private readonly storages: readonly Storage[];
  private readonly variables: readonly Column[];

  constructor(launch: Launch, launchIndex: number, reversed: boolean, storages: Storages) {
    this.launch = launch;
    this.launchIndex = launchIndex;
    this.reversed = reversed;
    this.groupSize = volume(launch.localSize);
    this.registers = new Registers(this.groupSize, launch.kernel);
    this.localIds = [0, 1, 2].map((dimension) =>
      new Float64Array(this.groupSize).map((_, lane) => coordinatesOf(lane, launch.localSize)[dimension]),
    );
    this.storages = launch.kernel.memories.map(({ id, space, span, contents }) => {
      const { bytes, buffer } = launch.memories[id];
      if (buffer !== undefined) return storages.buffers[buffer];
      if (space === 'private') this.registers.reserve(bytes, span);
      return newStorage(storages.nextId++, bytes, space === 'private' ? this.groupSize : 1, contents);
    });
    this.variables = launch.kernel.variables.map((variable) => {
      const argument = launch.values.get(variable);
      return argument === undefined ? this.registers.column(variable.type) : this.registers.constant(argument);
    });
  }

  begin(group: number): void {
    this.group = group;
    this.groupId = coordinatesOf(group, this.launch.groupCount);
    for (const { id, space, contents } of this.launch.kernel.memories)
      if ((space === 'local' || space === 'private') && !contents) erase(this.storages[id]);
  }

  get statement(): Statement {
    return present(this.cursor).statement;
  }

  moment(): Moment {
    return this.cursor?.moment() ?? [];
  }

  storageOf(memory: Memory): Storage {
    return this.storages[memory.id];
  }

  variable(variable: Variable): Column {
    return this.variables[variable.id];
  }

  valuesOf(expression: Expression): Column {
    return present(this.results.get(expression));
  }

  accessOf(address: Address): Access {
    return present(this.accesses.get(address));
  }
}

export interface Storages {
  readonly buffers: readonly Storage[];
  nextId: number;
}

function present<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('An observer asked about code that is not running');
  return value;
}
