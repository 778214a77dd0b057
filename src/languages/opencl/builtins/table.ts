import { NUMBER_TYPES } from '../../../base/scalar';
import type { BuiltinEffect } from '../../../ir/builtins/builtin';
import type { Builtin } from '../../c/builtin';
import { ATOMIC_ROWS } from './atomics';
import { COLLECTIVE_ROWS } from './collectives';
import { COMMON_ROWS } from './common';
import { findConversion } from './conversions';
import { GEOMETRIC_ROWS } from './geometric';
import { HALF_ROWS } from './half';
import { INTEGER_ROWS } from './integer';
import { MATHS_ROWS } from './maths';
import { MEMORY_ROWS } from './memory';
import { RELATIONAL_ROWS } from './relational';
import { WORK_ITEM_ROWS } from './work-item';

function withoutSignatures(name: string, meaning: BuiltinEffect, summary: string): Builtin {
  return { name, summary, signatures: [], types: NUMBER_TYPES, widths: [2, 4, 8, 16], meaning };
}

/** Every built-in function, and of the conversions the plain scalar ones. `findBuiltin` knows the rest of those. */
export const BUILTINS: readonly Builtin[] = [
  ...WORK_ITEM_ROWS,
  ...MEMORY_ROWS,
  ...HALF_ROWS,
  ...ATOMIC_ROWS,
  ...COLLECTIVE_ROWS,
  ...COMMON_ROWS,
  ...INTEGER_ROWS,
  ...MATHS_ROWS,
  ...RELATIONAL_ROWS,
  ...GEOMETRIC_ROWS,
  ...NUMBER_TYPES.flatMap((type) => [`convert_${type}`, `as_${type}`]).flatMap((name) => findConversion(name) ?? []),
  withoutSignatures(
    'shuffle',
    { kind: 'shuffle', sources: 1 },
    '`shuffle(x, mask)` picks the lanes of `x` that `mask` numbers.',
  ),
  withoutSignatures(
    'shuffle2',
    { kind: 'shuffle', sources: 2 },
    '`shuffle2(x, y, mask)` picks from the lanes of `x` and then `y`.',
  ),
  withoutSignatures(
    'printf',
    { kind: 'printf' },
    'Prints as in C; `%v4hlf` prints a `float4`. Work-items print in any order.',
  ),
];

const BY_NAME = new Map(BUILTINS.map((builtin) => [builtin.name, builtin]));

export function findBuiltin(name: string): Builtin | undefined {
  return BY_NAME.get(name) ?? findConversion(name);
}
