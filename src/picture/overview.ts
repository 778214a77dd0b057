/** Which cells of each buffer the groups of every launch read and write, from one run of the whole. */
import { UserError } from '../base/diagnostic';
import { formatCell } from '../base/narrow-float';
import { READ, SIZE_OF, viewOf } from '../base/scalar';
import { volume, type Workload } from '../launch/workload';
import { judge } from '../meaning/check';
import type { Lockstep } from '../simulator/lockstep';
import type { Observer, Storage, Watcher } from '../simulator/observer';
import { simulate } from '../simulator/simulate';
import { rowWidthOf } from './matrix';
import { type GroupShare, type InputBuffer, type Overview, OWN_SHARES, type Stretch } from './picture';
import { runsOf } from './words';

const MOST_VALUES = 4;
const MOST_INPUT_VALUES = 256;
const NAMED_RUNS = 3;

interface Survey {
  readonly overview?: Overview;
  /** The host's check failed. */
  readonly isWrong: boolean;
}

const known = new WeakMap<Workload, Survey>();

/** It is kept, so that a look at another group costs no second run. */
export function overviewOf(workload: Workload, lockstep?: Lockstep): Survey {
  const survey = known.get(workload) ?? surveyOf(workload, lockstep);
  known.set(workload, survey);
  return survey;
}

function surveyOf(workload: Workload, lockstep?: Lockstep): Survey {
  const surveyor = new Surveyor(workload);
  try {
    const { buffers } = simulate(workload, { lockstep, watchers: [surveyor.watcher] });
    return { overview: surveyor.overview(), isWrong: judge(workload, buffers)?.outcome === 'wrong' };
  } catch (error) {
    // The group in view may come before a limit that the whole run passes.
    if (error instanceof UserError) return { isWrong: false };
    throw error;
  }
}

/** One launch's use of one buffer: for each cell, a bit for each share. */
type Touched = Map<Storage, Uint32Array>;

class Surveyor {
  private readonly shares: GroupShare[][] = [];
  private readonly inputs = new Map<number, InputBuffer>();
  private readonly answers = new Map<number, Stretch>();
  /** By buffer: the launches that wrote it, latest first. */
  private readonly history = new Map<Storage, { launch: number; writers: Uint32Array }[]>();

  constructor(private readonly workload: Workload) {}

  readonly watcher: Watcher = (machine): Observer => {
    const { buffers } = this.workload;
    const [reads, writes]: Touched[] = [new Map(), new Map()];
    const left: Stretch[][] = [];
    const shareOf = (): number => Math.min(machine.group, OWN_SHARES);
    return {
      access: ({ kind, storage, positions, size }, { ids, count }) => {
        if (storage.id >= buffers.length) return;
        const touched = kind === 'read' ? reads : writes;
        const cells = touched.get(storage) ?? new Uint32Array(buffers[storage.id].length);
        touched.set(storage, cells);
        const [cellSize, bit] = [SIZE_OF[buffers[storage.id].type], 1 << shareOf()];
        for (let i = 0; i < count; i++) {
          const position = positions[ids[i]];
          if (position < 0) continue;
          for (let cell = Math.floor(position / cellSize); cell * cellSize < position + size; cell++)
            cells[cell] |= bit;
        }
      },
      // A later group may overwrite what this one leaves.
      endGroup: () => {
        if (machine.group < OWN_SHARES) left[machine.group] = this.stretchesOf(writes, 1 << machine.group, true);
      },
      endLaunch: () => this.finish(machine.launchIndex, reads, writes, left),
    };
  };

  overview(): Overview {
    const inputs = [...this.inputs.values()].sort((a, b) => b.length - a.length);
    const widths = new Map(this.workload.buffers.map(({ name }, id) => [name, rowWidthOf(this.workload, id)]));
    return { inputs, widths, shares: this.shares, answers: [...this.answers.values()] };
  }

  private finish(launch: number, reads: Touched, writes: Touched, left: readonly Stretch[][]): void {
    const length = Math.min(volume(this.workload.launches[launch].groupCount), OWN_SHARES + 1);
    const feeders = Array.from({ length }, () => new Map<number, number>());
    for (const [storage, readers] of reads) {
      const history = this.history.get(storage);
      if (!history) this.noteInput(storage.id, launch, readers);
      else this.answers.delete(storage.id);
      for (let cell = 0; history && cell < readers.length; cell++) {
        const from = readers[cell] ? history.find(({ writers }) => writers[cell]) : undefined;
        for (let share = 0; from && share < length; share++)
          if (readers[cell] & (1 << share))
            feeders[share].set(from.launch, (feeders[share].get(from.launch) ?? 0) | from.writers[cell]);
      }
    }
    this.shares[launch] = feeders.map((own, share) => ({
      reads: this.stretchesOf(reads, 1 << share, false),
      writes: left[share] ?? this.stretchesOf(writes, 1 << share, false),
      feeders: [...own].flatMap(([earlier, bits]) =>
        [...this.shares[earlier].keys()].flatMap((at) => (bits & (1 << at) ? [{ launch: earlier, share: at }] : [])),
      ),
    }));
    for (const [storage, writers] of writes) {
      this.history.set(storage, [{ launch, writers }, ...(this.history.get(storage) ?? [])]);
      for (const stretch of this.stretchesOf(new Map([[storage, writers]]), -1, true))
        this.answers.set(storage.id, stretch);
    }
  }

  private noteInput(id: number, launch: number, readers: Uint32Array): void {
    const buffer = this.workload.buffers[id];
    const { name, length, type, initial } = buffer;
    if (!initial || this.inputs.has(id)) return;
    const textAt = (_: unknown, cell: number): string =>
      formatCell(READ[type](viewOf(initial), cell * SIZE_OF[type]), buffer);
    const values = length <= MOST_INPUT_VALUES ? Array.from({ length }, textAt) : undefined;
    this.inputs.set(id, { name, length, readers, launch, values });
  }

  private stretchesOf(touched: Touched, bits: number, withValues: boolean): Stretch[] {
    return [...touched].flatMap(([storage, all]) => {
      const buffer = this.workload.buffers[storage.id];
      const cells: number[] = [];
      for (let cell = 0; cell < all.length; cell++) if (all[cell] & bits) cells.push(cell);
      if (cells.length === 0) return [];
      const textAt = (cell: number): string =>
        formatCell(READ[buffer.type](storage.view, cell * SIZE_OF[buffer.type]), buffer);
      const values = withValues && cells.length <= MOST_VALUES ? cells.map(textAt) : undefined;
      return [
        { buffer: buffer.name, count: cells.length, name: `${buffer.name}[${runsOf(cells, NAMED_RUNS)}]`, values },
      ];
    });
  }
}
