/** C's types, with OpenCL's layout. They carry no qualifiers: those belong to variables and to pointers' targets. */

import type { Span } from '../../base/diagnostic';
import type { NarrowFloat } from '../../base/narrow-float';
import { type NumberType, type ScalarType, SIZE_OF } from '../../base/scalar';
import type { Dialect } from './dialect';
import type { CExpression } from './tree';

/** `generic` is the target of an unqualified pointer, which may point into any space, as in OpenCL 2.0. */
export type AddressSpace = 'global' | 'constant' | 'local' | 'private' | 'generic';

export type Type =
  | { readonly kind: 'void' }
  /** Enums are `int`; `size_t`, `event_t` and `cl_mem_fence_flags` are `uint`. With `narrow`, a `float` has 16 bits. */
  | { readonly kind: 'scalar'; readonly scalar: ScalarType; readonly narrow?: NarrowFloat }
  | { readonly kind: 'vector'; readonly scalar: NumberType; readonly width: number; readonly narrow?: NarrowFloat }
  | {
      readonly kind: 'pointer';
      readonly target: Type;
      readonly space: AddressSpace;
      readonly readOnly: boolean;
      readonly isVolatile?: boolean;
      /** In OpenCL 1.2 an unqualified pointer reaches only private memory. This is where its qualifier would go. */
      readonly privateAt?: Span;
      /** It takes eight bytes, of which lowering uses the first four. */
      readonly isWide?: boolean;
    }
  /** `length` is 0 only while a declaration such as `int a[] = {1, 2}` is being read. */
  | { readonly kind: 'array'; readonly element: Type; readonly length: number }
  | RecordType;

export type TypeOf<Kind extends Type['kind']> = Type & { readonly kind: Kind };

/** A struct or union, equal only to itself. It is named before it is complete, so that it can point at its own kind. */
export interface RecordType {
  readonly kind: 'record';
  readonly isUnion: boolean;
  /** Its typedef's name, or `struct Tag`. */
  name: string;
  complete: boolean;
  fields: readonly Field[];
  size: number;
  alignment: number;
  /** A conversion to or from it that the source defines. */
  convert?(value: CExpression, to: Type, explicit: boolean): CExpression | undefined;
}

export interface Field {
  /** Empty for an anonymous struct or union. */
  readonly name: string;
  readonly type: Type;
  readonly offset: number;
}

export const VECTOR_WIDTHS: readonly number[] = [2, 3, 4, 8, 16];
const POINTER_SIZE = 4;

export const VOID: Type = { kind: 'void' };
export const BOOL = scalarType('bool');
export const INT = scalarType('int');
export const UINT = scalarType('uint');

export function scalarType(scalar: ScalarType): TypeOf<'scalar'> {
  return { kind: 'scalar', scalar };
}

/** A scalar at width 1, otherwise a vector. */
export function numberType(scalar: NumberType, width: number, narrow?: NarrowFloat): TypeOf<'scalar' | 'vector'> {
  const type = width === 1 ? scalarType(scalar) : ({ kind: 'vector', scalar, width } as const);
  return narrow ? { ...type, narrow } : type;
}

export function laneOf({ scalar, narrow }: TypeOf<'vector'>): Type {
  return numberType(scalar, 1, narrow);
}

export function narrowOf(type: Type): NarrowFloat | undefined {
  return isArithmetic(type) ? type.narrow : undefined;
}

export function isArithmetic(type: Type): type is TypeOf<'scalar' | 'vector'> {
  return type.kind === 'scalar' || type.kind === 'vector';
}

export function widthOf(type: Type): number {
  return type.kind === 'vector' ? type.width : 1;
}

export function sizeOf(type: Type): number {
  switch (type.kind) {
    case 'void':
      return 1;
    case 'scalar':
      return type.narrow ? 2 : SIZE_OF[type.scalar];
    case 'vector':
      return sizeOf(laneOf(type)) * (type.width === 3 ? 4 : type.width);
    case 'pointer':
      return type.isWide ? 2 * POINTER_SIZE : POINTER_SIZE;
    case 'array':
      return sizeOf(type.element) * type.length;
    case 'record':
      return type.size;
  }
}

export function alignmentOf(type: Type): number {
  if (type.kind === 'array') return alignmentOf(type.element);
  return type.kind === 'record' ? type.alignment : sizeOf(type);
}

export function sameType(a: Type, b: Type): boolean {
  switch (a.kind) {
    case 'void':
      return b.kind === 'void';
    case 'scalar':
    case 'vector':
      return isArithmetic(b) && a.scalar === b.scalar && a.narrow === b.narrow && widthOf(a) === widthOf(b);
    case 'pointer':
      return b.kind === 'pointer' && a.space === b.space && sameType(a.target, b.target);
    case 'array':
      return b.kind === 'array' && a.length === b.length && sameType(a.element, b.element);
    case 'record':
      return a === b;
  }
}

/** As a C programmer would write it: `float4`, `__global const int *`, `int[4][8]`. */
export function typeName(dialect: Dialect, type: Type): string {
  switch (type.kind) {
    case 'void':
      return 'void';
    case 'scalar':
      return type.narrow ?? type.scalar;
    case 'vector':
      return `${type.narrow ?? type.scalar}${type.width}`;
    case 'pointer': {
      const space = type.space === 'generic' ? '' : `${dialect.vocabulary.spaceWord(type.space)} `;
      const readOnly = type.readOnly && type.space !== 'constant' ? 'const ' : '';
      return `${space}${readOnly}${typeName(dialect, type.target)} *`;
    }
    case 'array':
      return typeName(dialect, type.element).replace(/\[|$/, (rest) => `[${type.length || ''}]${rest}`);
    case 'record':
      return type.name;
  }
}
