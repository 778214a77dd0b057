import type { Span } from '../../base/diagnostic';
import { SIZE_OF } from '../../base/scalar';
import { variablesIn } from '../../ir/analysis/loops';
import { outlineOf } from '../../ir/analysis/outline';
import type { Address, Kernel, Memory, Statement, StatementOf, Variable } from '../../ir/ir';
import { accessesOf, allStatements, childrenOf, expressionsOf, targetsOf } from '../../ir/walk';
import type { Access, Machine, Storage } from '../../simulator/observer';
import type { Setter, Touch, UnwrittenCell, UnwrittenLane, UnwrittenVariable, Waypoint } from '../cause';
import { touch } from '../sighting';

/** A declaration without a value, or an address that reads unwritten memory. */
export interface UnwrittenSource {
  readonly waypoints: Map<Span, Waypoint['kind']>;
  /** The statements already reported for using it. */
  readonly users: Set<Statement>;
  /** Indices into the notes, and how many of them this group has taken. */
  readonly notes: number[];
  taken: number;
  group: number;
}

/** One running of a source. A read keeps each lane's offset. */
type Note = { readonly source: UnwrittenSource } & (
  | { readonly declaration: StatementOf<'declare'> }
  | { readonly absence: UnwrittenLane }
  | { readonly read: Touch; readonly offsets: Int32Array }
);

/** After so many in a group, an address's last note is written over, which bounds the memory that a long loop takes. */
const NOTES_PER_SOURCE = 12;

/** Hands out taints, and says what each stands for. */
export class UnwrittenSources {
  private readonly notes: Note[] = [];
  private readonly sources = new Map<Statement | Address, UnwrittenSource>();
  private readonly machine: Machine;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  /** The taint of lane 0; each other lane adds its number. */
  declared(declaration: StatementOf<'declare'>): number {
    const source = this.sourceFor(declaration);
    source.notes[0] ??= this.notes.push({ source, declaration }) - 1;
    return this.taintOf(source.notes[0]);
  }

  /** Likewise for a shuffle from a lane that takes no part. */
  shuffled(absence: UnwrittenLane): number {
    const source = this.sourceFor(absence.shuffle);
    source.notes[absence.lane] ??= this.notes.length;
    this.notes[source.notes[absence.lane]] = { source, absence };
    return this.taintOf(source.notes[absence.lane]);
  }

  /** Likewise for a read, whose caller fills in the offsets. */
  read(access: Access, lane: number): { taint: number; offsets: Int32Array } {
    const { group, groupSize } = this.machine;
    const source = this.sourceFor(access.address);
    source.taken = source.group === group ? Math.min(source.taken + 1, NOTES_PER_SOURCE) : 1;
    source.group = group;
    source.notes[source.taken - 1] ??= this.notes.length;
    const index = source.notes[source.taken - 1];
    const old: Note | undefined = this.notes[index];
    const offsets = old && 'offsets' in old ? old.offsets : new Int32Array(groupSize);
    this.notes[index] = { source, read: touch(this.machine, access, lane), offsets };
    return { taint: this.taintOf(index), offsets };
  }

  sourceOf(taint: number): UnwrittenSource {
    return this.noteOf(taint).source;
  }

  describe(taint: number): UnwrittenVariable | UnwrittenCell | UnwrittenLane {
    const { machine } = this;
    const { kernel } = machine.launch;
    const note = this.noteOf(taint);
    const lane = (taint - 1) % machine.groupSize;
    if ('absence' in note) return note.absence;
    if ('declaration' in note) {
      const { declaration } = note;
      const { variable } = declaration;
      const setter = setterOf(kernel, declaration, machine.statement, (inner) => sets(inner, variable));
      return { kind: 'variable', variable, declaration, lane, setter };
    }

    const read = { ...note.read, lane, offset: note.offsets[lane] };
    const { memory } = read.address;
    const storage = machine.storageOf(memory);
    const isPrivate = memory.space === 'private';
    return {
      kind: 'cell',
      memory,
      read,
      ...unwrittenAround(storage, isPrivate ? lane * storage.size : 0, read),
      writtenBy: isPrivate && memory.shape?.length ? otherWriter(storage, read, machine.groupSize) : undefined,
      setter: setterOf(kernel, undefined, read.statement, (inner) => fills(inner, memory)),
    };
  }

  private taintOf(note: number): number {
    return 1 + note * this.machine.groupSize;
  }

  private noteOf(taint: number): Note {
    return this.notes[Math.floor((taint - 1) / this.machine.groupSize)];
  }

  private sourceFor(key: Statement | Address): UnwrittenSource {
    const source = this.sources.get(key) ?? { waypoints: new Map(), users: new Set(), notes: [], taken: 0, group: -1 };
    this.sources.set(key, source);
    return source;
  }
}

function unwrittenAround({ written, size }: Storage, base: number, read: Touch): { from: number; to: number } {
  let [from, to] = [read.offset, read.offset + SIZE_OF[read.address.type]];
  while (from > 0 && !written[base + from - 1]) from--;
  while (to < size && !written[base + to]) to++;
  return { from, to };
}

/**
 * A private array is meant to be shared if the cell that one work-item reads is another's own, and nobody else's,
 * or if the kernel fences local memory and has none.
 */
function otherWriter(
  { written, size }: Storage,
  { offset, lane, kernel }: Touch,
  groupSize: number,
): number | undefined {
  const writers = Array.from({ length: groupSize }, (_, other) => other).filter(
    (other) => written[other * size + offset],
  );
  const { statements, sites } = outlineOf(kernel);
  const fencesNothing =
    statements.some((statement) => statement.kind === 'barrier' && statement.local) &&
    sites.every(({ address }) => address.memory.space !== 'local');
  return writers.length === 1 || fencesNothing ? writers.find((other) => other !== lane) : undefined;
}

function sets(statement: Statement, variable: Variable): boolean {
  if (statement.kind === 'declare' || !targetsOf(statement).includes(variable)) return false;
  return !variablesIn(expressionsOf(statement)).has(variable);
}

function fills(statement: Statement, memory: Memory): boolean {
  const accesses = accessesOf(statement).filter(({ address }) => address.memory === memory);
  return statement.kind === 'store' && accesses.length > 0 && accesses.every(({ writes }) => writes);
}

/** The first statement before `user` that would have given a value, and the innermost test that can keep it from running. */
function setterOf(
  kernel: Kernel,
  declaration: Statement | undefined,
  user: Statement,
  gives: (statement: Statement) => boolean,
): Setter | undefined {
  const { statements, around, positionOf } = outlineOf(kernel);
  const statement = statements.slice(declaration ? positionOf(declaration) : 0, positionOf(user)).find(gives);
  if (!statement) return undefined;
  const guard = around(statement).findLast((outer): outer is StatementOf<'if' | 'loop'> => {
    if (allStatements(childrenOf(outer)).includes(declaration ?? user)) return false;
    if (outer.kind !== 'if') return outer.kind === 'loop';
    return ![outer.whenTrue, outer.whenFalse].every((arm) => allStatements(arm).some(gives));
  });
  return { statement, guard };
}
