import type { Span } from '../../../base/diagnostic';
import { quote } from '../../../base/quote';
import { isFloat, NUMBER_TYPES, type NumberType, type ScalarType, SIZE_OF } from '../../../base/scalar';
import { constantValue } from '../constants';
import type { Dialect } from '../dialect';
import { CompileError, type DiagnosticLog, insertion } from '../log';
import type { CExpression } from '../tree';
import { BOOL, isArithmetic, laneOf, sameType, scalarType, type Type, type TypeOf, typeName, widthOf } from '../types';
import { decayed } from './objects';

export function named(dialect: Dialect, type: Type): string {
  return quote(typeName(dialect, type));
}

function promoted(scalar: ScalarType): NumberType {
  return scalar === 'bool' || SIZE_OF[scalar] < 4 ? 'int' : scalar;
}

/** C's usual arithmetic conversions. `NUMBER_TYPES` is in order of rank, each signed type before its unsigned one. */
export function commonScalar(a: ScalarType, b: ScalarType): NumberType {
  return NUMBER_TYPES[Math.max(NUMBER_TYPES.indexOf(promoted(a)), NUMBER_TYPES.indexOf(promoted(b)))];
}

export function isInteger(type: Type): type is TypeOf<'scalar'> {
  return type.kind === 'scalar' && !isFloat(type.scalar);
}

/** Makes the node for a conversion that is known to be allowed. */
export function converted(operand: CExpression, type: Type): CExpression {
  if (sameType(operand.type, type)) return operand;
  const lane = type.kind === 'vector' && operand.type.kind !== 'vector' ? converted(operand, laneOf(type)) : operand;
  return { kind: 'convert', operand: lane, type, span: operand.span, explicit: false };
}

/** By a conversion that the source defines. */
function convertedByRecord(value: CExpression, to: Type, explicit: boolean): CExpression | undefined {
  if (sameType(value.type, to)) return undefined;
  const by = (type: Type): CExpression | undefined =>
    type.kind === 'record' ? type.convert?.(value, to, explicit) : undefined;
  return by(value.type) ?? by(to) ?? (to.kind === 'pointer' ? by(to.target) : undefined);
}

export function promote(operand: CExpression): CExpression {
  return operand.type.kind === 'scalar' && !operand.type.narrow
    ? converted(operand, scalarType(promoted(operand.type.scalar)))
    : operand;
}

/** `role` begins a sentence, as in "An index". */
export function asInteger(dialect: Dialect, operand: CExpression, role: string): CExpression {
  if (isInteger(operand.type)) return promote(operand);
  throw new CompileError(`${role} must be an integer, but this is ${named(dialect, operand.type)}.`, operand.span);
}

export function asCondition(dialect: Dialect, expression: CExpression): CExpression {
  const operand = convertedByRecord(expression, BOOL, true) ?? decayed(expression);
  if (operand.type.kind === 'scalar' || operand.type.kind === 'pointer') return converted(operand, BOOL);
  const hint = operand.type.kind === 'vector' ? ` ${dialect.hints.vectorCondition}` : '';
  throw new CompileError(
    `A condition must be a scalar, but this is ${named(dialect, operand.type)}.${hint}`,
    operand.span,
  );
}

export function isNull(expression: CExpression): boolean {
  if (expression.type.kind === 'pointer') return expression.kind === 'constant';
  return isInteger(expression.type) && Number(constantValue(expression)) === 0;
}

export function nullPointer(type: Type, span: Span): CExpression {
  return { kind: 'constant', value: 0, type, span };
}

export function spacesOverlap(a: TypeOf<'pointer'>, b: TypeOf<'pointer'>): boolean {
  return a.space === b.space || a.space === 'generic' || b.space === 'generic';
}

/** Converts as `=` does. `role` names what receives the value, as in "the parameter `from` of `add_up`". */
export function assignable(expression: CExpression, type: Type, role: string, log: DiagnosticLog): CExpression {
  const value = convertedByRecord(expression, type, false) ?? decayed(expression);
  const from = value.type;
  if (sameType(from, type) || (from.kind === 'scalar' && isArithmetic(type))) return converted(value, type);
  if (from.kind === 'pointer' && sameType(type, BOOL)) return converted(value, type);
  if (type.kind === 'pointer' && isNull(value)) return nullPointer(type, value.span);
  const mismatch = `${log.quote(value.span)} is ${named(log.dialect, from)}, but ${role} is ${named(log.dialect, type)}.`;
  if (from.kind !== 'pointer' || type.kind !== 'pointer' || !spacesOverlap(from, type)) {
    throw new CompileError(mismatch + remedy(log.dialect, from, type), value.span);
  }
  requireQualifier(log.dialect, from, type, mismatch, value.span);
  if (from.target.kind !== 'void' && type.target.kind !== 'void' && !sameType(from.target, type.target)) {
    log.warn(`${mismatch} The same bytes will be read as another type.`, value.span);
  }
  return converted(value, type);
}

/** Refuses to mix shared memory with a pointer that is private only for want of a qualifier. */
function requireQualifier(
  dialect: Dialect,
  from: TypeOf<'pointer'>,
  to: TypeOf<'pointer'>,
  problem: string,
  span: Span,
): void {
  const [{ privateAt }, { space }] = to.privateAt ? [to, from] : [from, to];
  if (!privateAt || space === 'generic' || space === 'private') return;
  const qualifier = dialect.vocabulary.spaceWord(space);
  throw new CompileError(
    `${problem} ${dialect.hints.missingSpace(qualifier)}`,
    span,
    privateAt.macro ? {} : insertion(privateAt.start, `${qualifier} `, `Add \`${qualifier}\` to the pointer`),
  );
}

function remedy(dialect: Dialect, from: Type, to: Type): string {
  if (from.kind === 'pointer' && to.kind === 'pointer') return ' A pointer cannot change its address space.';
  if (from.kind === 'pointer' && isArithmetic(to)) return ' Is an index or a `*` missing?';
  if (to.kind === 'pointer' && sameType(from, to.target)) return ' Is a `&` missing?';
  if (from.kind === 'vector' && widthOf(to) === from.width)
    return ` ${dialect.hints.vectorConversion(typeName(dialect, to))}`;
  return '';
}

export function cast(dialect: Dialect, expression: CExpression, type: Type, span: Span): CExpression {
  const operand = convertedByRecord(expression, type, true) ?? decayed(expression);
  const from = operand.type;
  if (type.kind === 'pointer' && isNull(operand)) return nullPointer(type, span);
  if (from.kind === 'scalar' && isArithmetic(type)) {
    const lane = type.kind === 'vector' ? converted(operand, laneOf(type)) : operand;
    return { kind: 'convert', operand: lane, type, span, explicit: true };
  }
  const problem = `${named(dialect, from)} cannot be cast to ${named(dialect, type)}.`;
  const betweenPointers = from.kind === 'pointer' && type.kind === 'pointer' && spacesOverlap(from, type);
  if (betweenPointers) requireQualifier(dialect, from, type, problem, span);
  if (betweenPointers || type.kind === 'void' || (from.kind === 'pointer' && sameType(type, BOOL))) {
    return { kind: 'convert', operand, type, span, explicit: true };
  }
  if (sameType(from, type)) return { ...operand, span };
  if ([from, type].some(isInteger) && (from.kind === 'pointer' || type.kind === 'pointer')) {
    throw new CompileError('Casts between pointers and integers are not supported, as WebGPU has no addresses.', span);
  }
  throw new CompileError(problem + remedy(dialect, from, type), span);
}

/** `(float4)(a, b.xy, c)`. One scalar fills every lane. */
export function vectorOf(
  dialect: Dialect,
  type: TypeOf<'vector'>,
  values: readonly CExpression[],
  span: Span,
): CExpression {
  if (values.length === 1) return cast(dialect, values[0], type, span);
  const parts = values.map((value) => {
    if (value.type.kind === 'scalar') return converted(value, laneOf(type));
    if (value.type.kind === 'vector' && sameType(laneOf(value.type), laneOf(type))) return value;
    throw new CompileError(`${named(dialect, value.type)} cannot be part of ${named(dialect, type)}.`, value.span);
  });
  const lanes = parts.reduce((sum, part) => sum + widthOf(part.type), 0);
  if (lanes !== type.width)
    throw new CompileError(`${named(dialect, type)} has ${type.width} lanes, but is given ${lanes}.`, span);
  return { kind: 'vector', parts, type, span };
}
