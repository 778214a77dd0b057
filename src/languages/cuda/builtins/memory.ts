/** Barriers, fences and atomics. */
import type { NumberType } from '../../../base/scalar';
import type { AtomicOperation, Combiner } from '../../../ir/builtins/builtin';
import type { MemoryScope } from '../../../ir/ordering';
import { type Builtin, family, plainRow } from '../../c/builtin';

const SCOPES: readonly (readonly [suffix: string, MemoryScope, who: string])[] = [
  ['', 'device', 'any thread'],
  ['_block', 'group', 'the threads of its block'],
  ['_system', 'device', 'any thread'],
];

const INTEGERS = ['int', 'uint', 'long', 'ulong'] as const;
const NUMBERS = [...INTEGERS, 'float', 'double'] as const;

const ATOMICS: readonly (readonly [name: string, AtomicOperation, readonly NumberType[], effect: string])[] = [
  ['Add', 'add', NUMBERS, 'Adds `value` to the cell'],
  ['Sub', 'sub', ['int', 'uint'], 'Subtracts `value` from the cell'],
  ['Min', 'min', INTEGERS, 'Lowers the cell to `value` if that is smaller'],
  ['Max', 'max', INTEGERS, 'Raises the cell to `value` if that is larger'],
  ['And', 'and', INTEGERS, 'ANDs `value` into the cell'],
  ['Or', 'or', INTEGERS, 'ORs `value` into the cell'],
  ['Xor', 'xor', INTEGERS, 'XORs `value` into the cell'],
  ['Exch', 'exchange', [...INTEGERS, 'float'], 'Stores `value` in the cell'],
  ['Inc', 'countUp', ['uint'], 'Adds 1 to the cell, or sets it to 0 if it has reached `value`'],
  ['Dec', 'countDown', ['uint'], 'Subtracts 1 from the cell, or sets it to `value` if it is 0 or above that'],
  ['CAS', 'compareExchange', INTEGERS, 'Stores `value` if the cell holds `expected`'],
];

/** An atomic acquires, as NVIDIA's own last-block pattern has a fence only before it. */
const ATOMIC_ROWS = SCOPES.flatMap(([suffix, scope]) =>
  ATOMICS.map(([name, operation, types, effect]) =>
    family(types, [1])(
      `T atomic${name}${suffix}(T *cell, ${operation === 'compareExchange' ? 'T expected, ' : ''}T value)`,
      `${effect}, in one indivisible step, and gives what it held before.`,
      { kind: 'atomic', operation, order: () => ({ scope, acquires: true, acquiresOnFailure: true }) },
    ),
  ),
);

const WAITS = 'Waits until every thread of the block is here, and sees what they wrote.';

function counting(name: string, combiner: Combiner, answer: string): Builtin {
  return plainRow(`int __syncthreads_${name}(bool condition)`, `${WAITS} Gives ${answer}.`, {
    kind: 'barrier',
    scope: 'group',
    gives: (c, [[holds]]) => [
      c.collective('group', 'reduce', c.convert(holds, 'int'), { combiner, mask: c.constant('uint', 0) }),
    ],
  });
}

export const CUDA_MEMORY_ROWS: readonly Builtin[] = [
  plainRow('void __syncthreads()', `${WAITS} Other blocks do not wait.`, { kind: 'barrier', scope: 'group' }),
  counting('count', 'add', 'the number of threads in which `condition` holds'),
  counting('and', 'min', 'whether `condition` holds in every thread'),
  counting('or', 'max', 'whether `condition` holds in any thread'),
  plainRow(
    ['void __syncwarp()', 'void __syncwarp(uint mask)'],
    'Waits until every lane in `mask`, or of the warp, is here, and sees what they wrote.',
    { kind: 'barrier', scope: 'subGroup', maskAt: 0 },
  ),
  ...SCOPES.map(([suffix, scope, who]) =>
    plainRow(
      `void __threadfence${suffix}()`,
      `Keeps this thread’s reads and writes in order, as seen by ${who}. Unlike a barrier, it waits for nobody.`,
      { kind: 'fence', order: () => ({ scope, acquires: true, releases: true }) },
    ),
  ),
  ...ATOMIC_ROWS,
];
