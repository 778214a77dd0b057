/** A pointer in memory is one word: its offset above a few bits that number its root, with 0 for null. */

import type { Expression } from '../../../ir/ir';
import type { TypeOf } from '../types';
import { sizeOf } from '../types';
import { binary, binaryWith, constant, convert, pick } from './build';
import type { Context } from './context';
import {
  chooseByRoot,
  displacementOf,
  NULL_ROOT,
  type Pointer,
  type PointerRoot,
  plusIndex,
  pointerTo,
} from './pointer';
import { sharePointer } from './value';

function numbering(context: Context): { numbered: PointerRoot[]; bits: number } {
  const numbered = [...new Set([NULL_ROOT, ...context.facts.stored.roots])];
  return { numbered, bits: Math.ceil(Math.log2(numbered.length)) };
}

export function packPointer(context: Context, given: Pointer, type: TypeOf<'pointer'>): Expression {
  const { out, facts } = context;
  const pointer = sharePointer(out, given);
  facts.widen(facts.stored, pointer, sizeOf(type.target));
  const { numbered, bits } = numbering(context);
  const root = chooseByRoot(pointer, (root) => constant('int', numbered.indexOf(root), out.span));
  const offset = displacementOf(pointer, facts.stored.unit || 1);
  return convert(binary('+', binaryWith('<<', offset, bits), root), 'uint');
}

export function unpackPointer(context: Context, packed: Expression, type: TypeOf<'pointer'>): Pointer {
  const { out, facts } = context;
  const roots = facts.stored.roots.filter(
    (root) => root === NULL_ROOT || type.space === 'generic' || root.memory.space === type.space,
  );
  const { numbered, bits } = numbering(context);
  const word = out.share(convert(packed, 'int'), 'pointer');
  const tags = numbered.map((root) => constant('uint', root.tag, word.span));
  const only = pointerTo(roots[0] ?? NULL_ROOT, word.span);
  const start = roots.length > 1 ? { ...only, roots, tag: pick(binaryWith('&', word, 2 ** bits - 1), tags) } : only;
  return facts.stored.unit === 0 ? start : plusIndex(start, binaryWith('>>', word, bits), facts.stored.unit);
}
