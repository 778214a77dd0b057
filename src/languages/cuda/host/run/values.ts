import type { Span } from '../../../../base/diagnostic';
import { type Scalar, type ScalarType, SIZE_OF } from '../../../../base/scalar';
import { conversion } from '../../../../ir/builtins/operators';
import type { CppExpression, CppStatementOf, HostDeclarator, HostFunction } from '../parse/syntax';
import type { HostBlock } from './memory';
import type { HostScope } from './scope';

export type HostType =
  | { readonly kind: 'scalar'; readonly scalar: ScalarType }
  | { readonly kind: 'pointer'; readonly to: HostType }
  | { readonly kind: 'array'; readonly of: HostType; readonly length?: number }
  | HostRecord
  /** It holds any value as it is: `auto`, `void`, a string, a function, or a type that is not here. */
  | { readonly kind: 'opaque'; readonly name: string };

export interface HostRecord {
  readonly kind: 'record';
  readonly name: string;
  /** Its template's arguments. */
  readonly args: readonly RunValue[];
  readonly fields: Map<string, { readonly offset: number; readonly type: HostType; readonly declared: HostDeclarator }>;
  /** Its methods, and the other names that it declares. */
  readonly scope: HostScope;
  size: number;
  alignment: number;
}

export interface HostScalar {
  readonly kind: 'number';
  readonly scalar: ScalarType;
  readonly value: Scalar;
  /** How an integer was made from the text's constants, while that is short. */
  readonly from?: { readonly node: CppExpression; readonly operands: readonly HostScalar[]; readonly depth: number };
}

/** An object, or an address. The offset is NaN where it is not known. */
export interface HostPlace {
  readonly kind: 'place';
  readonly type: HostType;
  readonly block: HostBlock;
  readonly offset: number;
}

export interface HostPointer {
  readonly kind: 'pointer';
  readonly type: HostType;
  readonly block?: HostBlock;
  readonly offset: number;
}

/** What could not be worked out. It spreads to all that is made of it, and stops nothing. */
export interface HostUnknown {
  readonly kind: 'unknown';
  readonly span: Span;
  readonly reason: string;
}

export interface HostFunctions {
  readonly kind: 'functions';
  readonly overloads: readonly HostFunction[];
  readonly scope: HostScope;
  readonly explicit?: readonly RunValue[];
  readonly self?: HostPlace;
}

export type RunValue =
  | HostScalar
  | HostPlace
  | HostPointer
  | HostUnknown
  | HostFunctions
  | { readonly kind: 'native'; readonly name: string }
  | { readonly kind: 'text'; readonly text: string }
  /** `isCall` tells `(a, b)` from `{a, b}`. */
  | { readonly kind: 'list'; readonly items: readonly RunValue[]; readonly isCall?: boolean }
  | { readonly kind: 'type'; readonly type: HostType }
  | {
      readonly kind: 'template';
      readonly record: CppStatementOf<'record'>;
      readonly scope: HostScope;
      readonly instances: Map<string, HostRecord>;
    };

export const POINTER_BYTES = 8;
export const AUTO: HostType = { kind: 'opaque', name: 'auto' };
export const VOID: HostType = { kind: 'opaque', name: 'void' };
export const NULL_POINTER: HostPointer = { kind: 'pointer', type: VOID, offset: 0 };
export const SCALAR_TYPES = Object.fromEntries(
  Object.keys(SIZE_OF).map((scalar) => [scalar, { kind: 'scalar', scalar }]),
) as Readonly<Record<ScalarType, HostType>>;

export function number(scalar: ScalarType, value: number): HostScalar {
  return { kind: 'number', scalar, value: conversion('double', scalar)(value) };
}

export const ZERO = number('int', 0);

export function bytesOf(type: HostType): number {
  if (type.kind === 'scalar') return SIZE_OF[type.scalar];
  if (type.kind === 'array') return bytesOf(type.of) * (type.length ?? Number.NaN);
  return type.kind === 'record' ? type.size : type === VOID ? 1 : POINTER_BYTES;
}

export function alignmentOf(type: HostType): number {
  return type.kind === 'array' ? alignmentOf(type.of) : type.kind === 'record' ? type.alignment : bytesOf(type);
}

export function typeOfValue(value: RunValue): HostType {
  if (value.kind === 'number') return SCALAR_TYPES[value.scalar];
  if (value.kind === 'pointer') return { kind: 'pointer', to: value.type };
  return value.kind === 'place' || value.kind === 'type' ? value.type : AUTO;
}

const WIDE_NAMES: Partial<Record<ScalarType, string>> = { long: 'long long', ulong: 'unsigned long long' };

/** As CUDA writes it. */
export function spelledType(type: HostType): string {
  if (type.kind === 'scalar') return WIDE_NAMES[type.scalar] ?? type.scalar.replace(/^u/, 'unsigned ');
  if (type.kind === 'pointer') return `${spelledType(type.to)} *`;
  if (type.kind === 'array') return `${spelledType(type.of)}[${type.length}]`;
  return type.name.trim() + (type.kind === 'record' ? spelledArguments(type.args) : '');
}

export function spelledArguments(args: readonly RunValue[]): string {
  const spelled = (value: RunValue): string => {
    if (value.kind === 'number') return String(value.scalar === 'bool' ? Boolean(value.value) : value.value);
    return value.kind === 'functions' ? value.overloads[0].name : spelledType(typeOfValue(value));
  };
  return args.length > 0 ? `<${args.map(spelled).join(', ')}>` : '';
}

/** NaN if it is no known number. */
export function numberOf(value: RunValue | undefined): number {
  return value?.kind === 'number' ? Number(value.value) : Number.NaN;
}

export function firstUnknown(values: readonly (RunValue | undefined)[]): HostUnknown | undefined {
  return values.find((value) => value?.kind === 'unknown');
}

export function fieldOf({ type, block, offset }: HostPlace, name: string): HostPlace | undefined {
  const field = type.kind === 'record' ? type.fields.get(name) : undefined;
  return field && { kind: 'place', type: field.type, block, offset: offset + field.offset };
}

export function addressOf({ type, block, offset }: HostPlace): HostPointer {
  return { kind: 'pointer', type, block, offset };
}
