/** What the lanes of a warp do together. */
import { isFloat, type NumberType } from '../../../base/scalar';
import type { Composer } from '../../../ir/builtins/builtin';
import { composed, constant, integerOfSize } from '../../../ir/builtins/compose';
import {
  ballot,
  type Crew,
  fetched,
  folded,
  maskTypeOf,
  matching,
  type ShuffleMode,
  sourceLane,
} from '../../../ir/builtins/masked';
import { type Builtin, family } from '../../c/builtin';
import type { Device } from '../device';

type CrewComposition = <V>(crew: Crew<V>, args: readonly (readonly V[])[], type: NumberType) => V[];

const TYPES = ['int', 'uint', 'long', 'ulong', 'float', 'double'] as const;

const SHUFFLES: readonly (readonly [suffix: string, ShuffleMode, operand: string, whose: string])[] = [
  ['', 'index', 'lane', 'any lane'],
  ['_up', 'up', 'by', 'the lane `by` places lower, or its own if there is none'],
  ['_down', 'down', 'by', 'the lane `by` places higher, or its own if there is none'],
  ['_xor', 'xor', 'bits', 'the lane whose number is this one’s XOR `bits`'],
];

const RESULTS = { add: 'sum', min: 'smallest', max: 'largest', and: 'AND', or: 'OR', xor: 'XOR' } as const;

export function warpRows({ warpSize: width }: Device): Builtin[] {
  const maskType = maskTypeOf(width);
  const whoever = <V>(c: Composer<V>): Crew<V> => ({ c, width, mask: constant(c, maskType, 0) });

  /** The `_sync` form, and then the old one that has no mask. */
  function bothForms(
    types: readonly NumberType[],
    signatures: readonly string[],
    summary: string,
    compose: CrewComposition,
  ): Builtin[] {
    const row = family(types, [1]);
    return [
      row(
        signatures.map((text) => text.replace('(', `_sync(${maskType} mask, `)),
        `${summary} Every lane in \`mask\` must call it.`,
        composed((c, [[mask], ...args], type) => compose({ c, width, mask }, args, type)),
      ),
      row(
        signatures,
        `${summary} The lanes that are active take part.`,
        composed((c, args, type) => compose(whoever(c), args, type)),
      ),
    ];
  }

  const shuffles = SHUFFLES.flatMap(([suffix, mode, operand, whose]) =>
    bothForms(
      TYPES,
      ['T', 'half2', 'nv_bfloat162'].flatMap((type) =>
        ['', ', uint width'].map((rest) => `${type} __shfl${suffix}(${type} value, uint ${operand}${rest})`),
      ),
      `The \`value\` of ${whose}. With \`width\`, each run of that many lanes acts as a warp.`,
      (crew, [lanes, [by], run]) => lanes.map((value) => fetched(crew, value, sourceLane(crew, mode, by, run?.[0]))),
    ),
  );
  const vote = (name: string, combiner: 'min' | 'max', whose: string): Builtin[] =>
    bothForms(
      ['int'],
      [`int __${name}(bool condition)`],
      `Whether \`condition\` holds in ${whose} lane.`,
      (crew, [[holds]]) => [folded(crew, combiner, crew.c.convert(holds, 'int'))],
    );

  return [
    ...shuffles,
    ...vote('all', 'min', 'every'),
    ...vote('any', 'max', 'any'),
    ...bothForms(
      ['int'],
      [`${maskType} __ballot(bool condition)`],
      'A bit for each lane in which `condition` holds.',
      (crew, [[holds]]) => [ballot(crew, holds)],
    ),
    bothForms(
      TYPES,
      [`${maskType} __match_any(T value)`],
      'A bit for each lane that has the same `value`.',
      (crew, [[value]], type) => [
        matching(crew, isFloat(type) ? crew.c.bitcast(value, integerOfSize(type === 'float' ? 4 : 8, false)) : value),
      ],
    )[0],
    ...Object.entries(RESULTS).map(
      ([combiner, result]) =>
        bothForms(
          ['int', 'uint'],
          [`T __reduce_${combiner}(T value)`],
          `The ${result} of the lanes’ \`value\`.`,
          (crew, [[value]]) => [folded(crew, combiner as keyof typeof RESULTS, value)],
        )[0],
    ),
    family(['int'], [1])(
      `${maskType} __activemask()`,
      'A bit for each lane that happens to be here now. It makes nobody wait.',
      composed((c) => [ballot(whoever(c), c.constant('bool', 1))]),
    ),
  ];
}
