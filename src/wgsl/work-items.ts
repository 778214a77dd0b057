import type { WorkItemQuery } from '../ir/builtins/builtin';
import { type Launch, type Triple, volume } from '../launch/workload';
import { binary, primary, type WgslCode } from './arithmetic';
import type { Module } from './module';
import { unsigned } from './place';

/** What every adapter allows along one dimension. */
const MOST_GROUPS = 65_535;

const BUILT_IN_VALUES = {
  local_invocation_id: { wish: 'local_id', type: 'vec3u' },
  local_invocation_index: { wish: 'local_index', type: 'u32' },
  global_invocation_id: { wish: 'global_id', type: 'vec3u' },
  workgroup_id: { wish: 'group_id', type: 'vec3u' },
  num_workgroups: { wish: 'group_count', type: 'vec3u' },
} as const;

/** Rows that divide the groups evenly spare every work-item a test. */
function rowsFor(groups: number): number {
  const fewest = Math.ceil(groups / MOST_GROUPS);
  for (let rows = fewest; rows <= Math.min(2 * fewest, MOST_GROUPS); rows++) if (groups % rows === 0) return rows;
  return fewest;
}

/** A work-item's ids and sizes. Too many groups for one dimension are dispatched as rows, and counted out again. */
export class WorkItems {
  /** The entry point's. */
  readonly parameters: string[] = [];
  /** What to dispatch. */
  readonly groups: Triple;
  readonly prologue: string[] = [];
  private readonly folded?: { readonly id: string; readonly counts: readonly WgslCode[] };

  constructor(
    private readonly module: Module,
    private readonly launch: Launch,
  ) {
    const { groupCount } = launch;
    this.groups = groupCount;
    if (Math.max(...groupCount) <= MOST_GROUPS) return;
    const rows = rowsFor(volume(groupCount));
    this.groups = [Math.ceil(volume(groupCount) / rows), rows, 1];
    this.folded = this.unfold();
  }

  query(query: WorkItemQuery, dimension: number): WgslCode {
    const size = this.launch.localSize[dimension];
    const exists = dimension < this.launch.dimensions;
    const along = (vector: string): WgslCode => primary(`${vector}.${'xyz'[dimension]}`);
    switch (query) {
      case 'dimensions':
        return unsigned(this.launch.dimensions);
      case 'localSize':
        return unsigned(size);
      case 'localLinearId':
        return primary(this.builtIn('local_invocation_index'));
      case 'localId':
        return size === 1 ? unsigned(0) : along(this.builtIn('local_invocation_id'));
      case 'groupId':
        return exists ? along(this.folded?.id ?? this.builtIn('workgroup_id')) : unsigned(0);
      case 'groupCount':
        return exists ? (this.folded?.counts[dimension] ?? along(this.builtIn('num_workgroups'))) : unsigned(1);
      case 'globalSize':
        return binary('*', 'uint', this.query('groupCount', dimension), unsigned(size));
      case 'globalId': {
        if (size === 1) return this.query('groupId', dimension);
        if (!this.folded) return along(this.builtIn('global_invocation_id'));
        const first = binary('*', 'uint', this.query('groupId', dimension), unsigned(size));
        return binary('+', 'uint', first, this.query('localId', dimension));
      }
    }
  }

  private builtIn(value: keyof typeof BUILT_IN_VALUES): string {
    return this.module.once(value, () => {
      const { wish, type } = BUILT_IN_VALUES[value];
      const name = this.module.namer.forWriter(wish, value);
      this.parameters.push(`@builtin(${value}) ${name}: ${type},`);
      return name;
    });
  }

  private unfold(): { id: string; counts: WgslCode[] } {
    const { module, launch } = this;
    const counts = launch.groupCount
      .slice(0, launch.dimensions)
      .map((count, dimension) => module.argument(`groups_${'xyz'[dimension]}`, 'uint', count));
    const [x, y = '1u'] = counts.map(({ text }) => text);
    const [cell, grid] = [this.builtIn('workgroup_id'), this.builtIn('num_workgroups')];
    const [nth, id] = [module.namer.forWriter('nth_group'), module.namer.forWriter('group')];
    const coordinates =
      counts.length === 1 ? `${nth}, 0u, 0u` : `${nth} % ${x}, ${nth} / ${x} % ${y}, ${nth} / ${x} / ${y}`;
    const hasSurplus = volume(this.groups) > volume(launch.groupCount);
    this.prologue.push(
      `// WebGPU allows ${MOST_GROUPS} groups along one dimension, so they come in rows.`,
      `let ${nth} = ${cell}.y * ${grid}.x + ${cell}.x;`,
      ...(hasSurplus ? [`if (${nth} >= ${counts.map(({ text }) => text).join(' * ')}) { return; }`] : []),
      `let ${id} = vec3u(${coordinates});`,
    );
    return { id, counts };
  }
}
