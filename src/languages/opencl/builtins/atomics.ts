/** Atomics, under the names of OpenCL 1.0, 1.1 and 2.0. */

import type { AtomicOperation, OrderRule } from '../../../ir/builtins/builtin';
import type { Builtin } from '../../c/builtin';
import { family, renamed } from '../../c/builtin';
import { orderOf } from './orders';

const INTEGERS = ['int', 'uint', 'long', 'ulong'] as const;
const row = family(['int', 'uint'], [1]);
const anyType = family([...INTEGERS, 'float', 'double'], [1]);
const withFloat = family(['int', 'uint', 'float'], [1]);

const EFFECTS = {
  add: 'Adds `value` to the cell',
  sub: 'Subtracts `value` from the cell',
  min: 'Lowers the cell to `value` if that is smaller',
  max: 'Raises the cell to `value` if that is larger',
  and: 'ANDs `value` into the cell',
  or: 'ORs `value` into the cell',
  xor: 'XORs `value` into the cell',
};

function atomic(signature: string, effect: string, operation: AtomicOperation, operand?: number): Builtin {
  const summary = `${effect}, in one indivisible step${signature.startsWith('T') ? ', and gives what it held before' : ''}.`;
  return (operation === 'exchange' ? withFloat : row)(signature, summary, { kind: 'atomic', operation, operand });
}

/** OpenCL 2.0's atomics take an order and a scope after their operands. Without them they have the strongest of each. */
function withExplicitForm(given: Builtin): Builtin[] {
  const operands = given.signatures[0].split(',').length;
  const order: OrderRule = (args) => {
    const [first, second, third] = args.slice(operands);
    return given.name.includes('compare') ? orderOf(first, third, second) : orderOf(first, second);
  };
  const plain = { ...given, meaning: { ...given.meaning, order } };
  const explicit = renamed(plain, `${plain.name}_explicit`);
  const orders = plain.name.includes('compare') ? 'uint on_success, uint on_failure' : 'uint order';
  const signatures = [`, ${orders})`, `, ${orders}, uint scope)`].map((end) =>
    explicit.signatures[0].replace(')', end),
  );
  return [plain, { ...explicit, signatures }];
}

const UPDATES = Object.entries(EFFECTS).map(([operation, effect]) =>
  atomic(`T atomic_${operation}(T *cell, T value)`, effect, operation as AtomicOperation),
);
const EXCHANGE = atomic('T atomic_xchg(T *cell, T value)', 'Stores `value` in the cell', 'exchange');

const VERSION_1 = [
  ...UPDATES,
  EXCHANGE,
  atomic('T atomic_inc(T *cell)', 'Adds 1 to the cell', 'add', 1),
  atomic('T atomic_dec(T *cell)', 'Subtracts 1 from the cell', 'sub', 1),
  atomic(
    'T atomic_cmpxchg(T *cell, T expected, T value)',
    'Stores `value` if the cell holds `expected`',
    'compareExchange',
  ),
];

function with64Bits(builtin: Builtin): Builtin {
  return { ...builtin, types: [...new Set([...builtin.types, ...INTEGERS])] };
}

const STORE = { kind: 'atomic', operation: 'exchange' } as const;

const VERSION_2 = [
  ...UPDATES.map((update) => with64Bits(renamed(update, update.name.replace('_', '_fetch_')))),
  anyType('T atomic_exchange(T *cell, T value)', EXCHANGE.summary, STORE),
  anyType('void atomic_store(T *cell, T value)', 'Stores `value` in the cell, in one indivisible step.', {
    ...STORE,
    only: 'store',
  }),
  ...['strong', 'weak'].map((strength) =>
    anyType(
      `bool atomic_compare_exchange_${strength}(T *cell, T *expected, T value)`,
      'Stores `value` if the cell holds `*expected`, and says whether it did. `*expected` gets what the cell held.',
      { kind: 'atomic', operation: 'compareExchange' },
    ),
  ),
  anyType('T atomic_load(T *cell)', 'Reads a cell that other work-items update atomically.', {
    kind: 'atomic',
    operation: 'or',
    operand: 0,
    only: 'load',
  }),
];

export const ATOMIC_ROWS: readonly Builtin[] = [
  ...VERSION_1,
  ...VERSION_1.map((builtin) => with64Bits(renamed(builtin, builtin.name.replace('atomic', 'atom')))),
  anyType(
    'void atomic_init(T *cell, T value)',
    'Gives an atomic variable its first value, by a plain store that is not itself atomic.',
    { kind: 'initialise' },
  ),
  ...VERSION_2.flatMap(withExplicitForm),
];
