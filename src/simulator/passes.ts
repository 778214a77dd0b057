import { isFloat, type Scalar, type ScalarType } from '../base/scalar';
import type { BinaryOperator } from '../ir/builtins/builtin';
import { binaryOperation } from '../ir/builtins/operators';
import type { Column, Lanes } from './observer';

/** One operation, done for all the given lanes before the next begins. */
export type Pass = (lanes: Lanes) => void;

export function runPasses(passes: readonly Pass[], lanes: Lanes): void {
  for (let i = 0; i < passes.length; i++) passes[i](lanes);
}

/** Below this, a loop is quicker than a call of the engine's own. */
const WIDE = 24;

export function copy(from: Column, to: Column): Pass {
  return ({ ids, count }) => {
    if (count >= WIDE && to instanceof Float64Array && count === to.length) to.set(from as Float64Array);
    else for (let i = 0; i < count; i++) to[ids[i]] = from[ids[i]];
  };
}

export function map1(operation: (a: Scalar) => Scalar, a: Column, out: Column): Pass {
  return ({ ids, count }) => {
    for (let i = 0; i < count; i++) out[ids[i]] = operation(a[ids[i]]);
  };
}

function map2(operation: (a: Scalar, b: Scalar) => Scalar, a: Column, b: Column, out: Column): Pass {
  return ({ ids, count }) => {
    for (let i = 0; i < count; i++) {
      const lane = ids[i];
      out[lane] = operation(a[lane], b[lane]);
    }
  };
}

export function map3(
  operation: (a: Scalar, b: Scalar, c: Scalar) => Scalar,
  a: Column,
  b: Column,
  c: Column,
  out: Column,
): Pass {
  return ({ ids, count }) => {
    for (let i = 0; i < count; i++) {
      const lane = ids[i];
      out[lane] = operation(a[lane], b[lane], c[lane]);
    }
  };
}

/** A call for each lane is most of what an operation costs, so those that fill loop headers and indices avoid it. */
export function binaryPass(operator: BinaryOperator, type: ScalarType, a: Column, b: Column, out: Column): Pass {
  if (operator === '<') return less(a, b, out);
  if (operator === '>') return less(b, a, out);
  if (operator === '+' && (type === 'int' || type === 'uint')) return addWords(type === 'int', a, b, out);
  const operation = binaryOperation(operator, type);
  return isFloat(type) ? map2(operation, a, b, out) : mapRuns(operation, a, b, out);
}

function less(a: Column, b: Column, out: Column): Pass {
  return ({ ids, count }) => {
    for (let i = 0; i < count; i++) {
      const lane = ids[i];
      out[lane] = a[lane] < b[lane] ? 1 : 0;
    }
  };
}

function addWords(signed: boolean, a: Column, b: Column, out: Column): Pass {
  return ({ ids, count }) => {
    for (let i = 0; i < count; i++) {
      const lane = ids[i];
      const sum = (a[lane] as number) + (b[lane] as number);
      out[lane] = signed ? sum | 0 : sum >>> 0;
    }
  };
}

/** Computes once for each run of lanes with equal operands, as with a stride. Not for floats, where 0 equals -0. */
function mapRuns(operation: (a: Scalar, b: Scalar) => Scalar, a: Column, b: Column, out: Column): Pass {
  return ({ ids, count }) => {
    if (count === 0) return;
    let left = a[ids[0]];
    let right = b[ids[0]];
    let result = operation(left, right);
    for (let i = 0; i < count; i++) {
      const lane = ids[i];
      if (a[lane] !== left || b[lane] !== right) {
        left = a[lane];
        right = b[lane];
        result = operation(left, right);
      }
      out[lane] = result;
    }
  };
}
