/** Functions that a whole work-group or sub-group calls together. */
import { SUB_GROUP_SIZE } from '../../base/scalar';
import type { Builtin, BuiltinEffect, CollectiveOperation, Combiner, Composer, Scope } from './builtin';
import { composed, family, plainRow, renamed } from './rows';
import { linearId, subGroupLane, subGroupSize } from './work-item';

const TYPES = ['int', 'uint', 'long', 'ulong', 'float', 'double'] as const;
const scalarRow = family(TYPES, [1]);
const vectorRow = family(TYPES);

const RESULTS: Record<Combiner, string> = { add: 'sum', min: 'smallest', max: 'largest' };

function combining(scope: Scope, prefix: string, group: string): Builtin[] {
  const together = `Every work-item of the ${group} must call it.`;
  const row = (name: string, operation: CollectiveOperation, whose: string): Builtin[] =>
    (['add', 'min', 'max'] as const).map((combiner) =>
      scalarRow(
        `T ${prefix}_${name}_${combiner}(T x)`,
        `The ${RESULTS[combiner]} of \`x\` over ${whose}. ${together}`,
        composed((c, [[x]]) => [c.collective(scope, operation, x, { combiner })]),
      ),
    );
  const vote = (name: string, combiner: Combiner, whose: string): Builtin =>
    plainRow(
      `int ${prefix}_${name}(int condition)`,
      `Whether \`condition\` holds for ${whose} of the ${group}. ${together}`,
      composed((c, [[x]]) => [c.collective(scope, 'reduce', c.convert(c.convert(x, 'bool'), 'int'), { combiner })]),
    );
  return [
    ...row('reduce', 'reduce', `the whole ${group}`),
    ...row('scan_inclusive', 'scanInclusive', 'this work-item and those before it'),
    ...row('scan_exclusive', 'scanExclusive', 'the work-items before this one'),
    vote('all', 'min', 'all'),
    vote('any', 'max', 'any'),
  ];
}

function shuffled<V>(c: Composer<V>, lanes: readonly V[], from: V): V[] {
  return lanes.map((x) => c.collective('subGroup', 'shuffle', x, { from }));
}

/** OpenCL leaves a read from beyond the sub-group undefined. Here the work-item keeps its own value. */
function fromNeighbour(operator: '+' | '-' | '^'): BuiltinEffect {
  return composed((c, [lanes, [distance]]) => {
    const own = subGroupLane(c);
    const other = c.binary(operator, own, distance);
    return shuffled(c, lanes, c.choose(c.binary('<', other, subGroupSize(c)), other, own));
  });
}

/** Intel's forms read on into a second value where the first runs out. */
function fromWindow(operator: '+' | '-'): BuiltinEffect {
  return composed((c, [first, second, [distance]]) => {
    const width = c.constant('uint', SUB_GROUP_SIZE);
    const position = c.binary(operator, subGroupLane(c), distance);
    const [current, beyond] = (operator === '+' ? [first, second] : [second, first]).map((lanes) =>
      shuffled(c, lanes, c.binary('%', position, width)),
    );
    return current.map((x, lane) => c.choose(c.binary('<', position, width), x, beyond[lane]));
  });
}

const fromLane = composed((c, [lanes, [lane]]) => shuffled(c, lanes, lane));

const SHUFFLES: readonly Builtin[] = [
  vectorRow('T sub_group_shuffle(T x, uint lane)', 'The `x` of any lane of the sub-group.', fromLane),
  vectorRow(
    'T sub_group_shuffle_xor(T x, uint mask)',
    'The `x` of the lane whose number is this one’s XOR `mask`.',
    fromNeighbour('^'),
  ),
];

export const COLLECTIVES: readonly Builtin[] = [
  ...combining('group', 'work_group', 'group'),
  ...combining('subGroup', 'sub_group', 'sub-group'),
  scalarRow(
    ['size_t x', 'size_t x, size_t y', 'size_t x, size_t y, size_t z'].map(
      (id) => `T work_group_broadcast(T value, ${id})`,
    ),
    'Gives the whole group the `value` of the work-item with that local id.',
    composed((c, [[value], ...id]) => {
      const ids = id.map(([position]) => position);
      return [c.collective('group', 'shuffle', value, { from: linearId(c, ids, 'localSize') })];
    }),
  ),
  vectorRow('T sub_group_broadcast(T x, uint lane)', 'Gives the whole sub-group the `x` of one lane.', fromLane),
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
