import { SIZE_OF } from '../../../base/scalar';
import type { BuiltinEffect, Scope } from '../../../ir/builtins/builtin';
import type { Expression } from '../../../ir/ir';
import type * as tree from '../tree';
import { numberType, type Type, widthOf } from '../types';
import { load, loadVector, store } from './access';
import { lowerAtomic } from './atomics';
import { apply, binary, binaryWith, constant, convert, pick, workItem } from './build';
import { lowerComposed } from './composer';
import type { Context } from './context';
import { lowerInOrder } from './expressions';
import { leavesOf } from './layout';
import { targetSize } from './objects';
import { scalarOf } from './operators';
import { type Pointer, plusIndex } from './pointer';
import { lowerPrintf } from './printing';
import { reinterpret } from './reinterpret';
import { evaluatedArguments } from './usage';
import { asPointer, asScalar, discardValue, type LoweredValue, mapPointer } from './value';

type BuiltinCall = tree.CExpressionOf<'builtinCall'>;
type MeaningOf<Kind extends BuiltinEffect['kind']> = BuiltinEffect & { readonly kind: Kind };

const LOCAL_FENCE = 1;
const GLOBAL_FENCE = 2;

export function lowerBuiltinCall(context: Context, call: BuiltinCall, used: boolean): LoweredValue {
  const { out } = context;
  const { meaning } = call.builtin;
  if (meaning.kind === 'printf') return lowerPrintf(context, call);
  const args = lowerInOrder(context, evaluatedArguments(call));
  switch (meaning.kind) {
    case 'lanewise':
      return lowerLanewise(context, call, meaning, args);
    case 'composed':
    case 'convert':
      return lowerComposed(context, call, meaning.compose, args);
    case 'reinterpret':
      return reinterpret(out, args[0].map(asScalar), meaning.to, meaning.width);
    case 'shuffle':
      return lowerShuffle(context, args);
    case 'atomic':
      return lowerAtomic(context, call, meaning, args, used);
    case 'vectorLoad':
    case 'vectorStore':
      return lowerVectorAccess(context, call, meaning, args);
    case 'asyncCopy':
      return lowerAsyncCopy(context, call, meaning.strided, args);
    case 'barrier':
      discardValue(out, args.flat());
      emitBarrier(context, call, meaning.scope, args[0] && asScalar(args[0][0]));
      return [];
    case 'waitForCopies':
      emitBarrier(context, call, 'copies');
      return [];
    case 'fence':
      out.emit({ kind: 'fence', callee: call.builtin.name });
      return [];
    case 'prefetch':
      return [];
  }
}

/** Flags that are not known here count as both. */
function emitBarrier({ out }: Context, call: BuiltinCall, scope: Scope | 'copies', flags?: Expression): void {
  const bits = flags?.kind === 'constant' ? Number(flags.value) : LOCAL_FENCE | GLOBAL_FENCE;
  out.emit({
    kind: 'barrier',
    callee: call.builtin.name,
    scope,
    local: (bits & LOCAL_FENCE) !== 0,
    global: (bits & GLOBAL_FENCE) !== 0,
  });
}

function lowerLanewise(
  { out }: Context,
  call: BuiltinCall,
  meaning: MeaningOf<'lanewise'>,
  args: readonly LoweredValue[],
): LoweredValue {
  const width = widthOf(call.type);
  const lanes = args.map((value) =>
    value.length < width ? new Array(width).fill(out.share(asScalar(value[0]))) : value,
  );
  return Array.from({ length: width }, (_, at) =>
    apply(
      meaning.function,
      call.overload,
      scalarOf(call.type),
      lanes.map((value) => asScalar(value[at])),
    ),
  );
}

function lowerShuffle({ out }: Context, args: readonly LoweredValue[]): LoweredValue {
  const options = args.slice(0, -1).flatMap((value) => value.map((lane) => out.share(asScalar(lane))));
  return args[args.length - 1].map((lane) =>
    pick(out.share(binaryWith('&', convert(asScalar(lane), 'uint'), options.length - 1), 'lane'), options),
  );
}

function targetOf(type: Type): Type {
  return type.kind === 'pointer' ? type.target : type;
}

function lowerVectorAccess(
  context: Context,
  call: BuiltinCall,
  { kind, width }: MeaningOf<'vectorLoad' | 'vectorStore'>,
  args: readonly LoweredValue[],
): LoweredValue {
  const { overload, span } = call;
  const [[offset], [base]] = args.slice(-2);
  const pointer = plusIndex(asPointer(base), asScalar(offset), width * SIZE_OF[overload]);
  const lanes = leavesOf(numberType(overload, width), span);
  if (kind === 'vectorLoad') return loadVector(context, pointer, lanes, { span }, false);
  store(context, pointer, lanes, args[0], { span });
  return [];
}

function groupSize({ out }: Context): Expression {
  return [0, 1, 2].map((at) => workItem('localSize', at, out.span)).reduce((size, side) => binary('*', size, side));
}

/** The group's work-items take the elements in turn. Of a strided copy, it is the global side that strides. */
function lowerAsyncCopy(
  context: Context,
  call: BuiltinCall,
  strided: boolean,
  args: readonly LoweredValue[],
): LoweredValue {
  const { out } = context;
  const { span } = call;
  const settle = (scalar: Expression): Expression => out.share(scalar);
  const [to, from] = args.slice(0, 2).map(([part]) => mapPointer(asPointer(part), settle));
  const rest = args.slice(2).map(([part]) => settle(convert(asScalar(part), 'uint')));
  const stride = strided ? rest[1] : constant('uint', 1, span);
  const [{ type }] = call.args;
  const leaves = leavesOf(targetOf(type), span);
  const toLocal = to.roots[0].memory.space === 'local';
  out.count(workItem('localLinearId', 0, span), rest[0], groupSize(context), (i) => {
    const element = (base: Pointer, isLocal: boolean): Pointer =>
      plusIndex(base, isLocal ? i : binary('*', i, stride), targetSize(type));
    const value = load(context, element(from, !toLocal), leaves, { span: call.args[1].span, asyncCopy: true });
    store(context, element(to, toLocal), leaves, value, { span: call.args[0].span, asyncCopy: true });
  });
  return rest.slice(-1);
}
