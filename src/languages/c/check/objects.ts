/** Expressions that name memory: where they live, and whether they may be written. */

import type { Span } from '../../../base/diagnostic';
import type { Dialect } from '../dialect';
import { CompileError, type DiagnosticLog } from '../log';
import type { CExpression } from '../tree';
import type { AddressSpace } from '../types';

interface Home {
  readonly space: AddressSpace;
  readonly readOnly: boolean;
  readonly isVolatile?: boolean;
}

/** The whole of which `expression` is a member or lane. */
export function wholeOf(expression: CExpression): CExpression {
  if (expression.kind === 'member') return wholeOf(expression.record);
  return expression.kind === 'swizzle' || expression.kind === 'lane' ? wholeOf(expression.vector) : expression;
}

/** Undefined for a value that lives nowhere, such as a sum. */
export function homeOf(expression: CExpression): Home | undefined {
  const whole = wholeOf(expression);
  switch (whole.kind) {
    case 'variable':
      return whole.variable.isReference ? { ...whole.variable, space: 'generic' } : whole.variable;
    case 'index':
    case 'dereference':
      return whole.pointer.type.kind === 'pointer' ? whole.pointer.type : undefined;
    case 'compoundLiteral':
      return { space: 'private', readOnly: false };
    case 'string':
      return { space: 'constant', readOnly: true };
    default:
      return undefined;
  }
}

/** Whether it outlives the expression that it is in. */
export function isObject(expression: CExpression): boolean {
  return homeOf(expression) !== undefined && wholeOf(expression).kind !== 'compoundLiteral';
}

/** An array used as a value becomes a pointer to its first element. */
export function decayed(operand: CExpression): CExpression {
  if (operand.type.kind !== 'array') return operand;
  const { space, readOnly, isVolatile }: Home = homeOf(operand) ?? { space: 'private', readOnly: true };
  const type = { kind: 'pointer', target: operand.type.element, space, readOnly, isVolatile } as const;
  return { kind: 'decay', operand, type, span: operand.span };
}

export function addressOf(operand: CExpression, span: Span, log: DiagnosticLog): CExpression {
  const home = homeOf(operand);
  if (!home) throw new CompileError(`${log.quote(operand.span)} is not stored anywhere, so it has no address.`, span);
  if (operand.kind === 'swizzle' || operand.kind === 'lane') {
    throw new CompileError("A vector's lane has no address. Copy it to a variable first.", span);
  }
  const whole = wholeOf(operand);
  if (whole.kind === 'variable') whole.variable.addressTaken = true;
  const type = {
    kind: 'pointer',
    target: operand.type,
    space: home.space,
    readOnly: home.readOnly,
    isVolatile: home.isVolatile,
  } as const;
  return { kind: 'address', operand, type, span };
}

export function requireWritable(target: CExpression, log: DiagnosticLog): void {
  const obstacle = obstacleToWriting(log.dialect, target);
  if (obstacle) throw new CompileError(`${log.quote(target.span)} cannot be changed: ${obstacle}.`, target.span);
}

function obstacleToWriting(dialect: Dialect, target: CExpression): string | undefined {
  const home = homeOf(target);
  if (!home) return 'it is a value, not a variable';
  if (target.type.kind === 'array') return 'it is an array, whose elements must be set one by one';
  if (home.space === 'constant') return `it is in \`${dialect.vocabulary.spaceWord(home.space)}\` memory`;
  if (home.readOnly) return 'it is `const`';
  if (target.kind === 'swizzle' && new Set(target.lanes).size < target.lanes.length) return 'it names a lane twice';
  return undefined;
}
