import { type NumberType, READ, type Scalar, type ScalarType, SIZE_OF, WRITE, zeroOf } from '../base/scalar';
import type { AtomicOperation } from '../ir/builtins/builtin';
import { combinerFunction } from '../ir/builtins/common';
import { binaryOperation } from '../ir/builtins/operators';
import { formatPrintf, parseFormat } from '../ir/builtins/printf';
import type { Statement, StatementOf } from '../ir/ir';
import { collect } from './collectives';
import { announce, evaluate, locate, read } from './evaluate';
import type { GroupState } from './group-state';
import type { Access, Column } from './observer';
import { copy, type Pass } from './passes';
import { erase } from './storage';

export type EffectStatement = Exclude<
  Statement,
  { kind: 'if' | 'loop' | 'block' | 'exit' | 'continue' | 'return' | 'barrier' }
>;
export type Print = (text: string, statement: Statement) => void;

/** Appends to `reads` the passes that evaluate the statement's expressions, and gives those that have its effect. */
export function effectOf(state: GroupState, statement: EffectStatement, reads: Pass[], print: Print): Pass[] {
  switch (statement.kind) {
    case 'declare':
    case 'assign': {
      const { variable, value } = statement;
      const from = value ? evaluate(state, value, reads) : state.registers.constant(zeroOf(variable.type));
      return [copy(from, state.variable(variable))];
    }
    case 'allocate': {
      const storage = state.storageOf(statement.memory);
      return [
        ({ ids, count }) => {
          for (let i = 0; i < count; i++) erase(storage, ids[i] * storage.size, (ids[i] + 1) * storage.size);
        },
      ];
    }
    case 'store': {
      const { address, value } = statement;
      const values = evaluate(state, value, reads);
      const access = locate(state, address, { kind: 'write', size: SIZE_OF[address.type], values }, reads);
      return [announce(state, access), write(state, access, (lane) => values[lane])];
    }
    case 'loadVector': {
      const loaded = statement.targets.map(({ type }) => state.registers.scratch(type));
      read(state, statement.address, loaded, reads);
      return statement.targets.map((target, part) => copy(loaded[part], state.variable(target)));
    }
    case 'atomic':
      return atomic(state, statement, reads);
    case 'collective': {
      const values = evaluate(state, statement.value, reads);
      const from = statement.from && evaluate(state, statement.from, reads);
      const masks = statement.mask && evaluate(state, statement.mask, reads);
      return [collect(statement, state.groupSize, { values, from, masks }, state.variable(statement.result))];
    }
    case 'printf': {
      const pieces = parseFormat(statement.format);
      const args = statement.args.map((arg) => ({ type: arg.type, column: evaluate(state, arg, reads) }));
      return [
        ({ ids, count }) => {
          for (const lane of ids.subarray(0, count)) {
            const values = args.map(({ type, column }) => ({ type, value: column[lane] }));
            print(formatPrintf(pieces, values), statement);
          }
        },
      ];
    }
    case 'discard':
      evaluate(state, statement.value, reads);
      return [];
    case 'fence':
      if (statement.flags) evaluate(state, statement.flags, reads);
      return [];
    case 'copy':
      return [beginCopy(state, statement, reads)];
  }
}

function beginCopy(state: GroupState, { args, value, result }: StatementOf<'copy'>, reads: Pass[]): Pass {
  for (const arg of args) evaluate(state, arg, reads);
  const [given, events] = [evaluate(state, value, reads), state.variable(result)];
  return ({ ids, count }) => {
    const fresh = ++state.copiesBegun;
    for (let i = 0; i < count; i++) events[ids[i]] = given[ids[i]] || fresh;
  };
}

/** `valueFor` is called just before each lane's write. */
function write(state: GroupState, access: Access, valueFor: (lane: number, position: number) => Scalar): Pass {
  const { address, positions, size } = access;
  const { view, written } = access.storage;
  const set = WRITE[address.type];
  return ({ ids, count }) => {
    for (let i = 0; i < count; i++) {
      const lane = ids[state.reversed ? count - 1 - i : i];
      const position = positions[lane];
      if (position < 0) continue;
      set(view, position, valueFor(lane, position));
      for (let byte = 0; byte < size; byte++) written[position + byte] = 1;
    }
  };
}

function atomic(state: GroupState, statement: StatementOf<'atomic'>, reads: Pass[]): Pass[] {
  const { address, operation, result } = statement;
  const { type } = address;
  const expected = statement.expected && evaluate(state, statement.expected, reads);
  const values = evaluate(state, statement.value, reads);
  const [before, after] = [state.registers.scratch(type), state.registers.scratch(type)];
  const access = locate(
    state,
    address,
    { kind: 'atomic', size: SIZE_OF[type], values, change: { before, after } },
    reads,
  );
  const combine = atomicOperation(operation, type, expected);
  const update = write(state, access, (lane, position) => {
    before[lane] = READ[type](access.storage.view, position);
    after[lane] = combine(before[lane], values[lane], lane);
    return after[lane];
  });
  const clear = copy(state.registers.constant(zeroOf(type)), before);
  return [announce(state, access), clear, update, ...(result ? [copy(before, state.variable(result))] : [])];
}

const ATOMIC_OPERATORS = { add: '+', sub: '-', and: '&', or: '|', xor: '^' } as const;

function atomicOperation(
  operation: AtomicOperation,
  type: ScalarType,
  expected?: Column,
): (old: Scalar, value: Scalar, lane: number) => Scalar {
  switch (operation) {
    case 'countUp':
      return (old, limit) => (old >= limit ? 0 : Number(old) + 1);
    case 'countDown':
      return (old, limit) => (old === 0 || old > limit ? limit : Number(old) - 1);
    case 'min':
    case 'max':
      return combinerFunction(operation, type as NumberType).evaluate(type as NumberType);
    case 'exchange':
      return (_, value) => value;
    case 'compareExchange':
      return (old, value, lane) => (old === expected?.[lane] ? value : old);
    default:
      return binaryOperation(ATOMIC_OPERATORS[operation], type);
  }
}
