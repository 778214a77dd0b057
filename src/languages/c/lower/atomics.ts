import { isFloat, SIZE_OF } from '../../../base/scalar';
import type { BuiltinEffect } from '../../../ir/builtins/builtin';
import type { Expression, StatementOf } from '../../../ir/ir';
import { RELAXED } from '../../../ir/ordering';
import type * as tree from '../tree';
import { load, store, throughPointer } from './access';
import { binary, bitcast, constant, read } from './build';
import type { Context } from './context';
import { leavesOf, UNSIGNED_OF_SIZE } from './layout';
import { alignmentAt, type Pointer } from './pointer';
import { asPointer, asScalar, constantsAmong, type LoweredValue, sharePointer } from './value';

type AtomicStep = Pick<StatementOf<'atomic'>, 'operation' | 'order' | 'only' | 'value' | 'expected'>;

export function lowerAtomic(
  context: Context,
  call: tree.CExpressionOf<'builtinCall'>,
  { operation, operand, only, order: rule }: BuiltinEffect & { readonly kind: 'atomic' },
  args: readonly LoweredValue[],
  used: boolean,
): LoweredValue {
  const { out } = context;
  const { overload, span } = call;
  // Only an addition, and an exchange of `float`s, are operations of their own; the others work on the bits.
  const onBits = isFloat(overload) && operation !== 'add' && (operation !== 'exchange' || overload === 'double');
  const type = onBits ? UNSIGNED_OF_SIZE[SIZE_OF[overload]] : overload;
  const [[cell], first, second] = args;
  const bitsOf = ([part]: LoweredValue): Expression => bitcast(asScalar(part), type);
  const order = rule?.(constantsAmong(args)) ?? RELAXED;
  const perform = (step: Pick<AtomicStep, 'value' | 'expected'>, wantsOld: boolean): Expression[] =>
    emitAtomic(context, asPointer(cell), { ...step, operation, order, only }, call, wantsOld);

  if (first?.[0].kind !== 'pointer') {
    const step =
      operation === 'compareExchange'
        ? { expected: bitsOf(first), value: bitsOf(second) }
        : { value: operand === undefined ? bitsOf(first) : constant(type, operand, span) };
    return perform(step, used && call.type.kind !== 'void').map((old) => bitcast(old, overload));
  }

  // OpenCL 2.0 passes the expected value by pointer, and stores the old one there.
  const place = sharePointer(out, first[0]);
  const leaves = leavesOf({ kind: 'scalar', scalar: overload }, span);
  const manner = { span: call.args[1].span };
  const expected = out.save(bitsOf(load(context, place, leaves, manner)), 'expected');
  const [old] = perform({ expected, value: bitsOf(second) }, true);
  out.branch(binary('!=', old, expected), () => store(context, place, leaves, [bitcast(old, overload)], manner));
  return [binary('==', old, expected)];
}

export function lowerInitialisation(
  { out }: Context,
  { args: [cell], builtin, overload }: tree.CExpressionOf<'builtinCall'>,
  [[pointer], [given]]: readonly LoweredValue[],
): void {
  const value = asScalar(given);
  throughPointer(out, asPointer(pointer), overload, { span: cell.span }, (address) =>
    out.emit({ kind: 'store', callee: builtin.name, address, value }),
  );
}

/** Gives the old value, if it is wanted. */
function emitAtomic(
  { out }: Context,
  given: Pointer,
  step: AtomicStep,
  { args: [cell], builtin, span }: tree.CExpressionOf<'builtinCall'>,
  wantsOld: boolean,
): Expression[] {
  const { type } = step.value;
  const several = given.roots.length > 1;
  const share = (operand: Expression): Expression => (several ? out.share(operand) : operand);
  const pointer = several ? sharePointer(out, given) : given;
  const [expected, value] = [step.expected && share(step.expected), share(step.value)];
  const old = wantsOld ? out.variable('old', type, span) : undefined;
  if (old && several) out.emit({ kind: 'declare', variable: old });
  throughPointer(
    out,
    pointer,
    type,
    { span: cell.span, alignment: alignmentAt(pointer, SIZE_OF[type], type) },
    (address) => {
      const result = old && several ? out.variable('old', type, span) : old;
      out.emit({ kind: 'atomic', callee: builtin.name, ...step, address, value, expected, result });
      if (old && result && several) out.emit({ kind: 'assign', variable: old, value: read(result, span) });
    },
  );
  return old ? [read(old, span)] : [];
}
