import type { CollectiveOperation, Combiner, Scope } from '../../../ir/builtins/builtin';
import {
  combined,
  fromLane,
  fromLocalId,
  fromNeighbour,
  fromOneLane,
  fromWindow,
  voted,
} from '../../../ir/builtins/collectives';
import { type Builtin, family, plainRow, renamed } from '../../c/builtin';

const TYPES = ['int', 'uint', 'long', 'ulong', 'float', 'double'] as const;
const scalarRow = family(TYPES, [1]);
const vectorRow = family(TYPES);

const RESULTS = { add: 'sum', min: 'smallest', max: 'largest' };

function combining(scope: Scope, prefix: string, group: string): Builtin[] {
  const together = `Every work-item of the ${group} must call it.`;
  const row = (name: string, operation: CollectiveOperation, whose: string): Builtin[] =>
    (['add', 'min', 'max'] as const).map((combiner) =>
      scalarRow(
        `T ${prefix}_${name}_${combiner}(T x)`,
        `The ${RESULTS[combiner]} of \`x\` over ${whose}. ${together}`,
        combined(scope, operation, combiner),
      ),
    );
  const vote = (name: string, combiner: Combiner, whose: string): Builtin =>
    plainRow(
      `int ${prefix}_${name}(int condition)`,
      `Whether \`condition\` holds for ${whose} of the ${group}. ${together}`,
      voted(scope, combiner),
    );
  return [
    ...row('reduce', 'reduce', `the whole ${group}`),
    ...row('scan_inclusive', 'scanInclusive', 'this work-item and those before it'),
    ...row('scan_exclusive', 'scanExclusive', 'the work-items before this one'),
    vote('all', 'min', 'all'),
    vote('any', 'max', 'any'),
  ];
}

const SHUFFLES: readonly Builtin[] = [
  vectorRow('T sub_group_shuffle(T x, uint lane)', 'The `x` of any lane of the sub-group.', fromLane),
  vectorRow(
    'T sub_group_shuffle_xor(T x, uint mask)',
    'The `x` of the lane whose number is this one’s XOR `mask`.',
    fromNeighbour('^'),
  ),
];

export const COLLECTIVE_ROWS: readonly Builtin[] = [
  ...combining('group', 'work_group', 'group'),
  ...combining('subGroup', 'sub_group', 'sub-group'),
  scalarRow(
    ['size_t x', 'size_t x, size_t y', 'size_t x, size_t y, size_t z'].map(
      (id) => `T work_group_broadcast(T value, ${id})`,
    ),
    'Gives the whole group the `value` of the work-item with that local id.',
    fromLocalId,
  ),
  vectorRow('T sub_group_broadcast(T x, uint lane)', 'Gives the whole sub-group the `x` of one lane.', fromOneLane),
  ...SHUFFLES,
  ...SHUFFLES.map((shuffle) => renamed(shuffle, `intel_${shuffle.name}`)),
  vectorRow('T sub_group_shuffle_down(T x, uint by)', 'The `x` of the lane `by` places higher.', fromNeighbour('+')),
  vectorRow('T sub_group_shuffle_up(T x, uint by)', 'The `x` of the lane `by` places lower.', fromNeighbour('-')),
  vectorRow(
    'T intel_sub_group_shuffle_down(T x, T next, uint by)',
    'The `x` of the lane `by` places higher, reading on into `next` past the last lane.',
    fromWindow('+'),
  ),
  vectorRow(
    'T intel_sub_group_shuffle_up(T previous, T x, uint by)',
    'The `x` of the lane `by` places lower, reading back into `previous` before the first lane.',
    fromWindow('-'),
  ),
];
