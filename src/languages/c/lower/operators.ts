/** C's operators, lane by lane. */
import { isSigned, type ScalarType, SIZE_OF } from '../../../base/scalar';
import type { BinaryOperator } from '../../../ir/builtins/builtin';
import { isComparison } from '../../../ir/builtins/operators';
import type { Expression, Statement } from '../../../ir/ir';
import type * as tree from '../tree';
import { isArithmetic, type Type } from '../types';
import { binary, binaryWith, choose, constant, convert, laneMask, logical, promote, read, unary } from './build';
import type { Context } from './context';
import { lowerInOrder, lowerScalar, lowerValue } from './expressions';
import { leavesOf } from './layout';
import { targetSize } from './objects';
import {
  chooseByRoot,
  comparePointers,
  joinPointers,
  type Pointer,
  type PointerRoot,
  subtractPointers,
} from './pointer';
import { asPointer, asScalar, type LoweredValue, sharePointer } from './value';

export function scalarOf(type: Type): ScalarType {
  if (!isArithmetic(type)) throw new Error(`A ${type.kind} has no lanes`);
  return type.scalar;
}

function lowerLanes(context: Context, nodes: readonly tree.CExpression[]): Expression[][] {
  return lowerInOrder(context, nodes).map((value) => value.map(asScalar));
}

export function lowerUnary(context: Context, { operator, operand, type }: tree.CExpressionOf<'unary'>): LoweredValue {
  const scalar = scalarOf(type);
  return lowerLanes(context, [operand])[0].map((lane) => {
    if (operator !== '!') return convert(unary(operator, promote(lane)), scalar);
    const isZero = unary('!', convert(lane, 'bool'));
    return type.kind === 'vector' ? laneMask(isZero, scalar) : isZero;
  });
}

/** A vector's narrow lanes are computed as `int`s and wrapped again. A comparison gives a `bool`. */
export function combineLanes(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  if (isComparison(operator)) return binary(operator, promote(left), promote(right));
  if (operator !== '<<' && operator !== '>>')
    return convert(binary(operator, promote(left), promote(right)), left.type);
  const bits = SIZE_OF[left.type] * 8;
  const count = convert(right, 'uint');
  return convert(binary(operator, promote(left), bits < 32 ? binaryWith('&', count, bits - 1) : count), left.type);
}

export function lowerBinary(context: Context, node: tree.CExpressionOf<'binary'>): LoweredValue {
  const [left, right] = lowerLanes(context, [node.left, node.right]);
  const lanes = left.map((lane, at) => combineLanes(node.operator, lane, right[at]));
  const givesMask = node.type.kind === 'vector' && isComparison(node.operator);
  return givesMask ? lanes.map((lane) => laneMask(lane, scalarOf(node.type))) : lanes;
}

export function lowerLogical(context: Context, node: tree.CExpressionOf<'logical'>): LoweredValue {
  const { out } = context;
  const { operator, span } = node;
  if (node.type.kind === 'vector') {
    const [left, right] = lowerLanes(context, [node.left, node.right]);
    const both = (lane: Expression, at: number): Expression =>
      logical(operator, convert(lane, 'bool'), convert(out.loadNow(right[at]), 'bool'));
    return left.map((lane, at) => laneMask(both(lane, at), scalarOf(node.type)));
  }
  const left = lowerScalar(context, node.left);
  if (left.kind === 'constant')
    return Boolean(left.value) === (operator === '||') ? [left] : lowerValue(context, node.right);
  const [effects, right] = out.capture(() => lowerScalar(context, node.right));
  if (effects.length === 0) return [logical(operator, left, right)];
  const variable = out.variable(operator === '&&' ? 'both' : 'either', 'bool', span);
  const result = read(variable, span);
  out.emit({ kind: 'declare', variable, value: left });
  out.branch(operator === '&&' ? result : unary('!', result), () => {
    out.append(effects);
    out.emit({ kind: 'assign', variable, value: right });
  });
  return [result];
}

/** Above any buffer's index. */
const NOT_A_BUFFER = 2 ** 31;

function isBuffer({ memory }: PointerRoot): boolean {
  return memory.shape === undefined && memory.space !== 'local';
}

/** The host may give one buffer as two arguments, and their tags would not tell. */
function bufferOf({ out }: Context, pointer: Pointer): Expression {
  const { span } = pointer.tag;
  return chooseByRoot(sharePointer(out, pointer), (root) =>
    isBuffer(root) ? read(out.bufferIndex(root), span) : constant('uint', NOT_A_BUFFER + root.tag, span),
  );
}

export function lowerPointerBinary(context: Context, node: tree.CExpressionOf<'pointerBinary'>): Expression {
  const [left, right] = lowerInOrder(context, [node.left, node.right]).map(([part]) => asPointer(part));
  const size = targetSize(node.left.type) || 1;
  if (node.operator === '-') return subtractPointers(left, right, size);
  const mayAlias = left.roots.some((a) => isBuffer(a) && right.roots.some((b) => isBuffer(b) && a !== b));
  return comparePointers(node.operator, left, right, size, (pointer) =>
    mayAlias ? bufferOf(context, pointer) : pointer.tag,
  );
}

function topBitSet(lane: Expression): Expression {
  const bits = SIZE_OF[lane.type] * 8;
  if (isSigned(lane.type)) return binaryWith('<', promote(lane), 0);
  return binaryWith('!=', binaryWith('>>', promote(lane), bits - 1), 0);
}

export function lowerConditional(context: Context, node: tree.CExpressionOf<'conditional'>): LoweredValue {
  const { out } = context;
  if (node.condition.type.kind === 'vector') {
    const [mask, whenTrue, whenFalse] = lowerLanes(context, [node.condition, node.whenTrue, node.whenFalse]);
    return mask.map((lane, at) => choose(topBitSet(lane), out.loadNow(whenTrue[at]), out.loadNow(whenFalse[at])));
  }
  const condition = lowerScalar(context, node.condition);
  if (condition.kind === 'constant') return lowerValue(context, condition.value ? node.whenTrue : node.whenFalse);
  const [whenTrue, whenFalse] = [node.whenTrue, node.whenFalse].map((arm) =>
    out.capture(() => lowerValue(context, arm)),
  );
  const leaves = leavesOf(node.type, node.span);
  const joinArms = (join: (a: Expression, b: Expression) => Expression): LoweredValue =>
    leaves.map(({ pointer }, at) => {
      const [a, b] = [whenTrue[1][at], whenFalse[1][at]];
      return pointer
        ? joinPointers(asPointer(a), asPointer(b), targetSize(pointer), join)
        : join(asScalar(a), asScalar(b));
    });
  if (whenTrue[0].length + whenFalse[0].length === 0 && leaves.length > 0) {
    const test = node.type.kind === 'scalar' ? condition : out.share(condition, 'condition');
    return joinArms((a, b) => {
      const chosen = choose(test, a, b);
      return chosen.kind === 'choose' ? { ...chosen, isBranch: true } : chosen;
    });
  }
  const value = joinArms((a, b) => {
    const variable = out.variable('chosen', a.type, node.span);
    const assignIn = (arm: Statement[], value: Expression): unknown =>
      out.capture(() => out.emit({ kind: 'assign', variable, value }), arm);
    out.emit({ kind: 'declare', variable });
    assignIn(whenTrue[0], a);
    assignIn(whenFalse[0], b);
    return read(variable, node.span);
  });
  out.emit({ kind: 'if', condition, whenTrue: whenTrue[0], whenFalse: whenFalse[0] });
  return value;
}
