/** `=`, `op=`, `++` and `--`. The right side is evaluated first, as Clang has it. */
import type * as tree from '../tree';
import { narrowOf } from '../types';
import { convert } from './build';
import type { Context } from './context';
import { lowerValue } from './expressions';
import { rounded } from './narrow-floats';
import { placeOf, targetSize } from './objects';
import { combineLanes, scalarOf } from './operators';
import { type ObjectPlace, readPlace, writePlace } from './place';
import { plusIndex } from './pointer';
import { asPointer, asScalar, followedBy, type LoweredValue, mapValue, sharePointer } from './value';

/** Gives the value written, if it is `used`, without reading memory back. */
function write(
  context: Context,
  place: ObjectPlace,
  { type, span }: tree.CExpression,
  value: LoweredValue,
  used: boolean,
): LoweredValue {
  const { out } = context;
  if (!used || place.kind === 'slots') {
    writePlace(context, place, type, value, span);
    return used ? readPlace(context, place, type, span) : [];
  }
  const shared = mapValue(value, (scalar) => out.share(scalar));
  writePlace(context, place, type, shared, span);
  return shared;
}

export function lowerAssign(context: Context, node: tree.CExpressionOf<'assign'>, used: boolean): LoweredValue {
  const [value, place] = followedBy(context.out, lowerValue(context, node.value), () => placeOf(context, node.target));
  return write(context, place, node.target, value, used);
}

export function lowerUpdate(context: Context, node: tree.CExpressionOf<'update'>, used: boolean): LoweredValue {
  const { out } = context;
  const { target } = node;
  const [operand, found] = followedBy(out, lowerValue(context, node.value), () => placeOf(context, target));
  const place = found.kind === 'memory' ? { ...found, pointer: sharePointer(out, found.pointer) } : found;
  const current = readPlace(context, place, target.type, target.span);
  if (!used || !node.postfix) return write(context, place, target, updated(node, current, operand), used);
  const old = mapValue(current, (scalar) => (scalar.kind === 'constant' ? scalar : out.save(scalar, 'old')));
  write(context, place, target, updated(node, place.kind === 'slots' ? current : old, operand), false);
  return old;
}

function updated(
  { operator, target, operationType, span }: tree.CExpressionOf<'update'>,
  old: LoweredValue,
  operand: LoweredValue,
): LoweredValue {
  if (target.type.kind === 'pointer') {
    return [plusIndex(asPointer(old[0]), asScalar(operand[0]), targetSize(target.type) * (operator === '-' ? -1 : 1))];
  }
  return old.map((lane, at) => {
    const result = combineLanes(operator, convert(asScalar(lane), scalarOf(operationType)), asScalar(operand[at]));
    return rounded(convert({ ...result, span }, scalarOf(target.type)), narrowOf(target.type));
  });
}
