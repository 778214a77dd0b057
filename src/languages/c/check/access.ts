/** Indexing, members and swizzles. */

import type { Span } from '../../../base/diagnostic';
import { quote } from '../../../base/quote';
import { constantValue } from '../constants';
import type { Dialect } from '../dialect';
import type { Token } from '../lexer';
import { CompileError, type DiagnosticLog, replacement } from '../log';
import { didYouMean } from '../spelling';
import type { CExpression } from '../tree';
import { type Field, laneOf, numberType, type RecordType, type Type, type TypeOf, VECTOR_WIDTHS } from '../types';
import { asInteger, named } from './conversions';
import { decayed } from './objects';

function targetOf(pointer: CExpression, action: string, span: Span, log: DiagnosticLog): Type {
  const { type } = pointer;
  const usable = type.kind === 'pointer' && type.target.kind !== 'void';
  if (usable && (type.target.kind !== 'record' || type.target.complete)) return type.target;
  throw new CompileError(`${log.quote(pointer.span)} is ${named(log.dialect, type)}, which cannot be ${action}.`, span);
}

export function dereference(operand: CExpression, span: Span, log: DiagnosticLog): CExpression {
  const pointer = decayed(operand);
  return { kind: 'dereference', pointer, type: targetOf(pointer, 'dereferenced', span, log), span };
}

export function indexed(base: CExpression, subscript: CExpression, span: Span, log: DiagnosticLog): CExpression {
  if (base.type.kind === 'vector')
    return lane(log.dialect, base, base.type, asInteger(log.dialect, subscript, 'An index'), span);
  const reversed = base.type.kind === 'scalar' && decayed(subscript).type.kind === 'pointer';
  const pointer = decayed(reversed ? subscript : base);
  const type = targetOf(pointer, 'indexed', span, log);
  return { kind: 'index', pointer, index: asInteger(log.dialect, reversed ? base : subscript, 'An index'), type, span };
}

function lane(
  dialect: Dialect,
  vector: CExpression,
  from: TypeOf<'vector'>,
  index: CExpression,
  span: Span,
): CExpression {
  const type = laneOf(from);
  const known = constantValue(index);
  if (known === undefined) return { kind: 'lane', vector, index, type, span };
  if (known < 0 || known >= from.width)
    throw new CompileError(`${named(dialect, from)} has no lane ${known}.`, index.span);
  return { kind: 'swizzle', vector, lanes: [Number(known)], type, span };
}

/** The fields that lead to `name`: more than one where it lies in an anonymous struct or union. */
export function pathToField(record: RecordType, name: string): Field[] | undefined {
  for (const field of record.fields) {
    if (field.name === name) return [field];
    const rest = field.name === '' && field.type.kind === 'record' && pathToField(field.type, name);
    if (rest) return [field, ...rest];
  }
  return undefined;
}

export function noSuchField(dialect: Dialect, type: Type, name: Token): CompileError {
  const { hint, detail } = didYouMean(name, type.kind === 'record' ? type.fields.map((field) => field.name) : []);
  return new CompileError(`${named(dialect, type)} has no member ${quote(name.text)}.${hint}`, name.span, detail);
}

/** `operator` is `.` or `->`. */
export function member(
  operand: CExpression,
  operator: Token,
  name: Token,
  span: Span,
  log: DiagnosticLog,
): CExpression {
  const { type: given } = decayed(operand);
  if ((given.kind === 'pointer') !== (operator.text === '->') && given.kind !== 'scalar') {
    const meant = operator.text === '.' ? '->' : '.';
    const message = `${log.quote(operand.span)} is ${named(log.dialect, given)}, so its members are reached with \`${meant}\`.`;
    throw new CompileError(message, operator.span, replacement(operator.span, meant));
  }
  const whole = operator.text === '->' ? dereference(operand, operand.span, log) : operand;
  if (whole.type.kind === 'vector') {
    const lanes = lanesNamed(log.dialect, name, whole.type);
    return {
      kind: 'swizzle',
      vector: whole,
      lanes,
      type: numberType(whole.type.scalar, lanes.length, whole.type.narrow),
      span,
    };
  }
  const path = whole.type.kind === 'record' && pathToField(whole.type, name.text);
  if (!path) throw noSuchField(log.dialect, whole.type, name);
  return path.reduce<CExpression>(
    (record, field) => ({ kind: 'member', record, field, type: field.type, span }),
    whole,
  );
}

function lanesNamed(dialect: Dialect, { text, span }: Token, type: TypeOf<'vector'>): number[] {
  const half = Array.from({ length: Math.ceil(type.width / 2) }, (_, at) => at);
  if (text === 'lo') return half;
  if (text === 'hi') return half.map((at) => at + half.length);
  if (text === 'even' || text === 'odd') return half.map((at) => 2 * at + Number(text === 'odd'));
  const numbered = /^s[\da-f]+$/i.test(text);
  const alphabet = numbered ? '0123456789abcdef' : /^[rgba]/.test(text) ? 'rgba' : 'xyzw';
  const lanes = [...(numbered ? text.slice(1).toLowerCase() : text)].map((letter) => alphabet.indexOf(letter));
  if (lanes.some((at) => at < 0 || at >= type.width)) {
    const known =
      type.width <= 4 ? `\`x\` to \`${'xyzw'[type.width - 1]}\`` : `\`s0\` to \`s${(type.width - 1).toString(16)}\``;
    throw new CompileError(`${named(dialect, type)} has no lane ${quote(text)}. Its lanes are ${known}.`, span);
  }
  if (lanes.length > 1 && !VECTOR_WIDTHS.includes(lanes.length)) {
    throw new CompileError(`${quote(text)} names ${lanes.length} lanes, and no vector has that many.`, span);
  }
  return lanes;
}
