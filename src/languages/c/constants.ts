import { fromNarrowBits, toNarrowBits } from '../../base/narrow-float';
import type { Scalar } from '../../base/scalar';
import { binaryOperation, conversion, unaryOperation } from '../../ir/builtins/operators';
import type { CExpression, CExpressionOf } from './tree';
import { sizeOf, type TypeOf } from './types';
import { operandsOf } from './walk';

/** The value of a scalar expression that is known without running the kernel, `const` variables included. */
export function constantValue(expression: CExpression): Scalar | undefined {
  const { type } = expression;
  if (type.kind !== 'scalar') return undefined;
  switch (expression.kind) {
    case 'constant':
      return expression.value;
    case 'variable':
      return expression.variable.value;
    case 'index':
    case 'member':
      return partValue(expression, 0);
    case 'convert': {
      const from = expression.operand.type;
      const value = constantValue(expression.operand);
      return value === undefined || from.kind !== 'scalar'
        ? undefined
        : inFormat(type, conversion(from.scalar, type.scalar)(value));
    }
    case 'unary': {
      const value = constantValue(expression.operand);
      return value === undefined ? undefined : unaryOperation(expression.operator, type.scalar)(value);
    }
    case 'binary':
      return inFormat(type, binaryValue(expression));
    case 'logical': {
      const left = constantValue(expression.left);
      return left === undefined || Boolean(left) === (expression.operator === '||')
        ? left
        : constantValue(expression.right);
    }
    case 'conditional': {
      const condition = constantValue(expression.condition);
      return condition === undefined
        ? undefined
        : constantValue(condition ? expression.whenTrue : expression.whenFalse);
    }
    default:
      return undefined;
  }
}

function inFormat({ narrow }: TypeOf<'scalar'>, value: Scalar | undefined): Scalar | undefined {
  return narrow && value !== undefined ? fromNarrowBits(narrow, toNarrowBits(narrow, Number(value))) : value;
}

function partValue(whole: CExpression, offset: number): Scalar | undefined {
  if (whole.kind === 'member') return partValue(whole.record, offset + whole.field.offset);
  if (whole.kind === 'index' && whole.pointer.kind === 'decay')
    return partValue(whole.pointer.operand, offset + Number(constantValue(whole.index)) * sizeOf(whole.type));
  const part = whole.kind === 'variable' ? whole.variable.parts?.findLast((each) => each.offset === offset) : undefined;
  return part && constantValue(part.value);
}

function binaryValue({ operator, left, right }: CExpressionOf<'binary'>): Scalar | undefined {
  const a = constantValue(left);
  const b = a === undefined ? undefined : constantValue(right);
  if (a === undefined || b === undefined || left.type.kind !== 'scalar') return undefined;
  const shifts = operator === '<<' || operator === '>>';
  return binaryOperation(operator, left.type.scalar)(a, shifts ? Number(BigInt(b) & 63n) : b);
}

const CONSTANT_KINDS: ReadonlySet<CExpression['kind']> = new Set([
  'constant',
  'convert',
  'unary',
  'binary',
  'logical',
  'conditional',
  'vector',
  'compoundLiteral',
] as const);

/** Whether the expression, of any type, may initialise `__constant` data. */
export function isConstant(expression: CExpression): boolean {
  if (expression.kind === 'variable') return expression.variable.value !== undefined;
  return CONSTANT_KINDS.has(expression.kind) && operandsOf(expression).every(isConstant);
}
