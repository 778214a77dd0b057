/** The device that host code is lent: it simulates each launch at once, and keeps what it takes to play it again. */
import { type Span, UserError } from '../../base/diagnostic';
import { enforceLimit } from '../../base/limits';
import { SIZE_OF } from '../../base/scalar';
import type { Kernel, Memory, Program } from '../../ir/ir';
import type { KnownLaunch } from '../../languages/facts';
import type { DeviceArgument, DeviceLaunch, DeviceMemory, LentDevice } from '../../languages/host-program';
import type { Watcher } from '../../simulator/observer';
import { simulate } from '../../simulator/simulate';
import { bindLaunch } from '../bind';
import type { HostArgument, HostLaunch } from '../host';
import { toHostNumber } from '../numbers';
import { cellTypeOf } from '../symbols';
import { volume } from '../workload';

/** What a launch can reach of an allocation: from its pointer to the end. */
export interface MemoryView {
  readonly memory: DeviceMemory;
  readonly offset: number;
  /** The kernel's side of it. */
  readonly seenAs: Memory;
}

export interface ViewUse extends MemoryView {
  /** Its contents before the launch, up to the last byte that had a value. */
  readonly before: Uint8Array;
  readonly stores: number;

  readonly isRead: boolean;
  /** If it was written: the offsets in its memory that the host went on to use. */
  readonly used?: ReadonlyMap<number, Span>;
}

export interface PlayedLaunch {
  /** Each buffer is named by its position in `views`. */
  readonly launch: HostLaunch;
  readonly facts: KnownLaunch;
  readonly views: readonly ViewUse[];
}

interface ViewEffect {
  readonly before: Uint8Array;
  readonly after: Uint8Array;
  /** 1 for each byte that the launch stored. */
  readonly stored: Uint8Array;
  isRead: boolean;
  isWritten: boolean;
}

interface LaunchEffect {
  readonly views: readonly ViewEffect[];
  readonly printed: string;
}

export class Player implements LentDevice {
  readonly played: PlayedLaunch[] = [];
  /** The latest of each launch, as a loop that times a kernel repeats it on the same contents. */
  private readonly effects = new Map<string, LaunchEffect>();
  private readonly ownSymbols = new Map<string, DeviceMemory>();
  private workItems = 0;

  constructor(private readonly programWith: (kernel: string) => Program | undefined) {}

  launch(made: DeviceLaunch): ReturnType<LentDevice['launch']> {
    const program = this.programWith(made.kernel);
    const kernel = program?.kernels.find(({ name }) => name === made.kernel);
    if (!program || !kernel) throw new UserError(`\`${made.kernel}\` cannot be run.`);
    const { launch, views } = this.described(kernel, made);
    const before = views.map(({ memory, offset }) =>
      memory.bytes.subarray(offset, Math.max(offset, memory.written.lastIndexOf(1) + 1)),
    );
    const key = JSON.stringify([launch, views.map(({ memory, offset }) => memory.size - offset)]);
    const known = this.effects.get(key);
    const isRepeat = known?.views.every((view, index) => !view.isRead || isSame(view.before, before[index]));
    const effect = known && isRepeat ? known : this.simulated(program, launch, views, before);
    this.effects.set(key, effect);
    enforceLimit('hostLaunches', this.played.length + 1);

    const wrote = new Map<DeviceMemory, Map<number, Span>>();
    const uses = views.map((view, index): ViewUse => {
      const [{ memory, offset }, { after, stored, isRead, isWritten }] = [view, effect.views[index]];
      const use = {
        ...view,
        before: effect.views[index].before,
        stores: memory.stores,

        isRead,
      };
      if (!isWritten) return use;
      const { bytes, written } = memory;
      for (let at = stored.indexOf(1); at >= 0; at = stored.indexOf(1, at + 1))
        [bytes[offset + at], written[offset + at]] = [after[at], 1];
      wrote.set(memory, wrote.get(memory) ?? new Map());
      return { ...use, used: wrote.get(memory) };
    });
    this.played.push({ launch, facts: made.facts, views: uses });
    return { printed: effect.printed, wrote };
  }

  private described(kernel: Kernel, made: DeviceLaunch): { launch: HostLaunch; views: MemoryView[] } {
    const views: MemoryView[] = [];
    function argumentFor(given: DeviceArgument, position: number): HostArgument {
      const parameter = kernel.parameters.at(position);
      if (given.kind === 'value') {
        const fields = given.scalars.map(({ value }) => toHostNumber(value));
        return fields.length === 1 ? ({ [given.scalars[0].type]: fields[0] } as HostArgument) : { fields };
      }
      const { memory, offset } = given;
      if (!memory || parameter?.kind !== 'memory' || offset < 0 || offset > memory.size)
        throw new UserError(`Argument ${position + 1} of \`${kernel.name}\` points at no memory.`);
      const index = views.findIndex((view) => view.memory === memory && view.offset === offset);
      return { buffer: String(index < 0 ? views.push({ memory, offset, seenAs: parameter.memory }) - 1 : index) };
    }
    const args = made.args.map(argumentFor);
    for (const seenAs of kernel.memories)
      if (seenAs.symbol)
        views.push({
          memory: made.symbols.get(seenAs.name) ?? this.ownSymbol(seenAs, seenAs.symbol.initial),
          offset: 0,
          seenAs,
        });
    const { global, local } = made.facts;
    const launch = { kernel: kernel.name, global: global?.value ?? [], local: local?.value ?? [], args };
    return { launch: made.sharedBytes > 0 ? { ...launch, sharedBytes: made.sharedBytes } : launch, views };
  }

  /** One that the host cannot name, such as a kernel's `static`. */
  private ownSymbol({ name, span }: Memory, initial: Uint8Array): DeviceMemory {
    const size = initial.length;
    const memory = this.ownSymbols.get(name) ?? {
      name,
      span,
      size,
      bytes: initial.slice(),
      written: new Uint8Array(size).fill(1),
      stores: 0,
    };
    this.ownSymbols.set(name, memory);
    return memory;
  }

  private simulated(
    program: Program,
    given: HostLaunch,
    views: readonly MemoryView[],
    before: readonly Uint8Array[],
  ): LaunchEffect {
    const buffers = views.map(({ memory, offset, seenAs }, index) => {
      const type = cellTypeOf(seenAs.element);
      const length = Math.floor((memory.size - offset) / SIZE_OF[type]);
      return {
        name: seenAs.symbol ? seenAs.name : String(index),
        type,
        length,
        initial: memory.bytes.subarray(offset, offset + length * SIZE_OF[type]),
      };
    });
    const launch = bindLaunch(program, buffers, given, 'launch');
    this.workItems += volume(launch.localSize) * volume(launch.groupCount);
    enforceLimit('hostWorkItems', this.workItems);
    const touches = buffers.map(({ initial }, index) => ({
      before: before[index].slice(),
      stored: new Uint8Array(initial.length),
      isRead: false,
      isWritten: false,
    }));
    const watcher: Watcher = () => ({
      access({ kind, storage, positions, size }, { ids, count }): void {
        const touch = touches.at(storage.id);
        if (!touch) return;
        touch.isRead ||= kind !== 'write';
        if (kind === 'read') return;
        touch.isWritten = true;
        for (const lane of ids.subarray(0, count))
          if (positions[lane] >= 0) touch.stored.fill(1, positions[lane], positions[lane] + size);
      },
    });
    const workload = {
      host: { buffers: {}, launches: [given] },
      terms: launch.kernel.terms,
      buffers,
      launches: [launch],
    };
    const { printed, buffers: after } = simulate(workload, { watchers: [watcher] });
    return { printed, views: touches.map((touch, index) => ({ ...touch, after: after[index].bytes })) };
  }
}

function isSame(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
