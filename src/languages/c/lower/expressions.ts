/** Lowers an expression to a value, and emits its effects as statements. */

import type { Expression } from '../../../ir/ir';
import type * as tree from '../tree';
import { sameType, widthOf } from '../types';
import { lowerAssign, lowerUpdate } from './assignments';
import { EXPRESSION_COST } from './budget';
import { constant, convert } from './build';
import { lowerBuiltinCall } from './builtin-calls';
import { lowerCall } from './calls';
import type { Context } from './context';
import { initialValue } from './declarations';
import { fitsVariables, leavesOf } from './layout';
import { rounded } from './narrow-floats';
import { addressOf, decayOf, lowerOffset, placeOf, targetSize } from './objects';
import { lowerBinary, lowerConditional, lowerLogical, lowerPointerBinary, lowerUnary } from './operators';
import { readPlace } from './place';
import { isNotNull, NULL_ROOT, type Pointer, pointerTo } from './pointer';
import { lowerStatements } from './statements';
import { asPointer, asScalar, discardValue, type LoweredValue, mapValue, valueAsAt } from './value';

/** Shader compilers bound the depth of an expression, so a deeper one is cut into temporaries. */
const DEEPEST_EXPRESSION = 40;

export function lowerValue(context: Context, node: tree.CExpression): LoweredValue {
  const { out } = context;
  const { span } = node;
  const depth = out.budget.enter(span);
  const value = inFormat(node, lowerNode(context, node)).map((part) =>
    part.kind === 'pointer' ? part : { ...part, span },
  );
  out.budget.leave();
  if (value.length > 1) out.budget.spend(value.length * EXPRESSION_COST, span);
  return depth % DEEPEST_EXPRESSION === 0 ? mapValue(value, (scalar) => out.share(scalar)) : value;
}

/** What has just been computed is rounded, where its type has 16 bits. */
function inFormat({ kind, type, span }: tree.CExpression, value: LoweredValue): LoweredValue {
  if (kind !== 'convert' && kind !== 'binary' && kind !== 'builtinCall') return value;
  const leaves = leavesOf(type, span);
  return value.map((part, at) => (part.kind === 'pointer' ? part : rounded(part, leaves[at]?.narrow)));
}

export function lowerScalar(context: Context, node: tree.CExpression): Expression {
  return asScalar(lowerValue(context, node)[0]);
}

export function lowerPointer(context: Context, node: tree.CExpression): Pointer {
  return asPointer(lowerValue(context, node)[0]);
}

/** From left to right: no value sees the effects of those after it. */
export function lowerInOrder(
  context: Context,
  nodes: readonly tree.CExpression[],
  lower: (node: tree.CExpression, at: number) => LoweredValue = (node) => lowerValue(context, node),
): LoweredValue[] {
  const { out } = context;
  const lowered = nodes.map((node, at) => {
    const [effects, value] = out.capture(() => lower(node, at));
    return { effects, value, time: out.time };
  });
  return lowered.map(({ effects, value, time }) => {
    out.append(effects);
    return valueAsAt(out, time, value);
  });
}

/** For an expression whose value nothing uses. */
export function lowerEffects(context: Context, node: tree.CExpression): void {
  if (node.kind === 'assign') lowerAssign(context, node, false);
  else if (node.kind === 'update') lowerUpdate(context, node, false);
  else if (node.kind === 'builtinCall') discardValue(context.out, lowerBuiltinCall(context, node, false));
  else if (node.kind === 'comma') {
    lowerEffects(context, node.left);
    lowerEffects(context, node.right);
  } else discardValue(context.out, lowerValue(context, node));
}

function lowerNode(context: Context, node: tree.CExpression): LoweredValue {
  const { type, span } = node;
  switch (node.kind) {
    case 'constant':
      return [type.kind === 'scalar' ? constant(type.scalar, node.value, span) : pointerTo(NULL_ROOT, span)];
    case 'compoundLiteral':
      if (fitsVariables(type)) return initialValue(context, type, node.initializer, span);
      return readPlace(context, placeOf(context, node), type, span);
    case 'string':
    case 'variable':
    case 'index':
    case 'dereference':
    case 'member':
    case 'swizzle':
    case 'lane':
      return readPlace(context, placeOf(context, node), type, span);
    case 'address':
      return [addressOf(context, node.operand)];
    case 'decay':
      return [decayOf(context, node.operand)];
    case 'convert':
      return lowerConversion(context, node);
    case 'vector':
      return lowerInOrder(context, node.parts).flat();
    case 'unary':
      return lowerUnary(context, node);
    case 'binary':
      return lowerBinary(context, node);
    case 'logical':
      return lowerLogical(context, node);
    case 'pointerOffset':
      return [lowerOffset(context, node.pointer, node.offset, targetSize(type) * (node.operator === '-' ? -1 : 1))];
    case 'pointerBinary':
      return [lowerPointerBinary(context, node)];
    case 'conditional':
      return lowerConditional(context, node);
    case 'assign':
      return lowerAssign(context, node, true);
    case 'update':
      return lowerUpdate(context, node, true);
    case 'comma':
      lowerEffects(context, node.left);
      return lowerValue(context, node.right);
    case 'statements':
      lowerStatements(context, node.body);
      return node.value ? lowerValue(context, node.value) : [];
    case 'call':
      return lowerCall(context, node);
    case 'builtinCall':
      return lowerBuiltinCall(context, node, true);
  }
}

function lowerConversion(context: Context, { type, operand }: tree.CExpressionOf<'convert'>): LoweredValue {
  if (type.kind === 'void') {
    lowerEffects(context, operand);
    return [];
  }
  const value = lowerValue(context, operand);
  const [part] = value;
  if (type.kind === 'scalar') return [convert(part.kind === 'pointer' ? isNotNull(part) : part, type.scalar)];
  // A pointer to a struct's first member may be cast to one to the struct.
  if (
    part?.kind === 'pointer' &&
    type.kind === 'pointer' &&
    type.target.kind === 'record' &&
    !sameType(type, operand.type)
  )
    return [{ ...part, members: undefined }];
  if (type.kind !== 'vector' || operand.type.kind === 'vector') return value;
  return new Array(widthOf(type)).fill(context.out.share(asScalar(part)));
}
