import { isBigInt } from '../../../base/scalar';
import type { Expression } from '../../../ir/ir';
import { binary, convert } from './build';

/** The low 32 bits of a 64-bit integer. Those of a sum or product depend only on its operands', and are far cheaper. */
export function lowWordOf(value: Expression): Expression {
  if (value.kind !== 'binary' || !isBigInt(value.type) || !['+', '-', '*'].includes(value.operator))
    return convert(value, 'uint');
  return { ...binary(value.operator, lowWordOf(value.left), lowWordOf(value.right)), span: value.span };
}
