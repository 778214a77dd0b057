/** Every call is inlined, so a reference is only another name for its object's place. */
import { isObject } from '../check/objects';
import type * as tree from '../tree';
import type { Context } from './context';
import { placeOf } from './objects';
import type { ObjectPlace } from './place';
import { mapPointer } from './value';

/** A reference to a value that lives nowhere is a variable that holds it. */
export function refersTo(variable: tree.CVariable, value: tree.CExpression): boolean {
  return Boolean(variable.isReference) && isObject(value);
}

/** The object's place, whatever is assigned from here on. */
export function referredPlace(context: Context, { name }: tree.CVariable, object: tree.CExpression): ObjectPlace {
  const place = placeOf(context, object);
  if (place.kind === 'slots') return place;
  return { ...place, pointer: mapPointer(place.pointer, (scalar) => context.out.freeze(scalar, `${name}.offset`)) };
}
