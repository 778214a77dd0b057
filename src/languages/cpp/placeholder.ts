/** `auto`, and the type that takes its place. */
import { decayed } from '../c/check/objects';
import type { CExpression } from '../c/tree';
import type { RecordType, Type } from '../c/types';

export const AUTO: RecordType = {
  kind: 'record',
  isUnion: false,
  name: 'auto',
  complete: true,
  fields: [],
  size: 1,
  alignment: 1,
};

export function holdsAuto(type: Type): boolean {
  return type === AUTO || (type.kind === 'pointer' && holdsAuto(type.target));
}

/** A variable's type says nothing of where it points. */
export function general(type: Type): Type {
  return type.kind === 'pointer' ? { ...type, space: 'generic', isWide: true } : type;
}

/** `declared`, which holds `auto`, with the type of `value` in its place. */
export function deducedFrom(declared: Type, value: CExpression): Type {
  const type = general(decayed(value).type);
  if (declared.kind !== 'pointer') return type;
  return type.kind === 'pointer' ? { ...type, readOnly: type.readOnly || declared.readOnly } : declared;
}
