import { READ, SIZE_OF, zeroOf } from '../base/scalar';
import { conversion, reinterpretation, unaryOperation } from '../ir/builtins/operators';
import type { Address, Expression, ExpressionOf } from '../ir/ir';
import type { GroupState } from './group-state';
import type { Access, Column } from './observer';
import { binaryPass, copy, map1, map3, type Pass, runPasses } from './passes';

/** Appends the passes that evaluate the expression, and gives the column in which they leave its values. */
export function evaluate(state: GroupState, expression: Expression, passes: Pass[]): Column {
  const column = evaluateKind(state, expression, passes);
  state.results.set(expression, column);
  return column;
}

function evaluateKind(state: GroupState, expression: Expression, passes: Pass[]): Column {
  if (expression.kind === 'constant') return state.registers.constant(expression.value);
  if (expression.kind === 'variable') return state.variable(expression.variable);
  const out = state.registers.scratch(expression.type);
  const operand = (child: Expression): Column => evaluate(state, child, passes);
  switch (expression.kind) {
    case 'workItem':
      passes.push(workItem(state, expression, out));
      break;
    case 'load':
      read(state, expression.address, [out], passes);
      break;
    case 'unary':
      passes.push(map1(unaryOperation(expression.operator, expression.operand.type), operand(expression.operand), out));
      break;
    case 'convert':
    case 'bitcast': {
      const change = expression.kind === 'convert' ? conversion : reinterpretation;
      passes.push(map1(change(expression.operand.type, expression.type), operand(expression.operand), out));
      break;
    }
    case 'binary': {
      const { operator, left, right } = expression;
      passes.push(binaryPass(operator, left.type, operand(left), operand(right), out));
      break;
    }
    case 'apply': {
      const [a, b = a, c = a] = expression.args.map(operand);
      passes.push(map3(expression.function.evaluate(expression.overload), a, b, c, out));
      break;
    }
    case 'logical': {
      const left = operand(expression.left);
      const [right, decided] = [arm(state, expression.right, out), [copy(left, out)]];
      passes.push(expression.operator === '&&' ? fork(state, left, right, decided) : fork(state, left, decided, right));
      break;
    }
    case 'choose': {
      const condition = operand(expression.condition);
      passes.push(fork(state, condition, arm(state, expression.whenTrue, out), arm(state, expression.whenFalse, out)));
      break;
    }
  }
  return out;
}

function arm(state: GroupState, expression: Expression, out: Column): Pass[] {
  const passes: Pass[] = [];
  passes.push(copy(evaluate(state, expression, passes), out));
  return passes;
}

function fork(state: GroupState, condition: Column, whenTrue: readonly Pass[], whenFalse: readonly Pass[]): Pass {
  const [yes, no] = [state.registers.masks.take(), state.registers.masks.take()];
  return (lanes) => {
    yes.setSplit(lanes, condition, no);
    if (yes.count > 0) runPasses(whenTrue, yes);
    if (no.count > 0) runPasses(whenFalse, no);
  };
}

function workItem(state: GroupState, { query, dimension }: ExpressionOf<'workItem'>, out: Column): Pass {
  const { localSize, groupCount, dimensions } = state.launch;
  const size = localSize[dimension];
  const constant = (value: number): Pass => copy(state.registers.constant(value), out);
  const localIds = state.localIds[dimension];
  switch (query) {
    case 'dimensions':
      return constant(dimensions);
    case 'localSize':
      return constant(size);
    case 'groupCount':
      return constant(groupCount[dimension]);
    case 'globalSize':
      return constant(groupCount[dimension] * size);
    case 'localId':
      return copy(localIds, out);
    case 'localLinearId':
      return ({ ids, count }) => {
        for (let i = 0; i < count; i++) out[ids[i]] = ids[i];
      };
    case 'groupId':
      return ({ ids, count }) => {
        for (let i = 0; i < count; i++) out[ids[i]] = state.groupId[dimension];
      };
    case 'globalId':
      return ({ ids, count }) => {
        const first = state.groupId[dimension] * size;
        for (let i = 0; i < count; i++) out[ids[i]] = first + localIds[ids[i]];
      };
  }
}

/** Appends the passes that work out where each lane's access lands. */
export function locate(
  state: GroupState,
  address: Address,
  details: Pick<Access, 'kind' | 'size' | 'values' | 'change'>,
  passes: Pass[],
): Access {
  const terms = address.terms.map(({ index, stride }) => ({ column: evaluate(state, index, passes), stride }));
  const storage = state.storageOf(address.memory);
  const offsets = state.registers.numbers.take();
  const positions = state.registers.positions.take();
  const { kind, size, values, change } = details;
  const last = storage.size - size;
  // An unsigned -1 steps back from a pointer that is already inside the memory, as in `(tile + 1)[me - 1]`.
  const summed = terms.length > 1 || address.offset !== 0;
  const laneStride = address.memory.space === 'private' ? storage.size : 0;
  const base = address.offset;
  // An address with no terms takes any column, at a step of 0.
  const [{ column: first = state.registers.constant(1), stride: step = 0 } = {}, ...others] = terms;
  passes.push(({ ids, count }) => {
    for (let i = 0; i < count; i++) {
      const lane = ids[i];
      // In doubles, so that a huge index cannot wrap round to a valid cell.
      let offset = base + (summed ? (first[lane] as number) | 0 : (first[lane] as number)) * step;
      for (let t = 0; t < others.length; t++) offset += ((others[t].column[lane] as number) | 0) * others[t].stride;
      offsets[lane] = offset;
      positions[lane] = offset >= 0 && offset <= last ? offset + lane * laneStride : -1;
    }
  });
  const access = { kind, address, storage, size, offsets, positions, values, change };
  state.accesses.set(address, access);
  return access;
}

export function announce(state: GroupState, access: Access): Pass {
  return (lanes) => {
    for (const observer of state.observers) observer.access?.(access, lanes);
  };
}

/** Appends the passes that read neighbouring scalars, one into each of `outs`. */
export function read(state: GroupState, address: Address, outs: readonly Column[], passes: Pass[]): void {
  const size = SIZE_OF[address.type];
  const access = locate(state, address, { kind: 'read', size: size * outs.length, values: outs[0] }, passes);
  const { positions, storage } = access;
  const [get, zero] = [READ[address.type], zeroOf(address.type)];
  outs.forEach((out, part) => {
    passes.push(({ ids, count }) => {
      for (let i = 0; i < count; i++) {
        const position = positions[ids[i]];
        out[ids[i]] = position < 0 ? zero : get(storage.view, position + part * size);
      }
    });
  });
  passes.push(announce(state, access));
}
