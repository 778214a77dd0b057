/** Inlines a call of the user's own function. */
import type * as tree from '../tree';
import type { Context } from './context';
import { assignableSlots, declareWith, keepsItsValue } from './declarations';
import { isAtom } from './emitter';
import { lowerInOrder, lowerValue } from './expressions';
import { withFewerExits } from './jumps';
import { fixedPlace, readPlace } from './place';
import { lowerStatement } from './statements';
import { isPlain } from './usage';
import { type LoweredValue, mapValue } from './value';

/**
 * A helper cannot reach its caller's variables, so a parameter that is never assigned may stand for its argument.
 * That is done for pointers and constants, and with `bare` for variables too; others keep the helper's own names.
 */
function bindParameters(
  context: Context,
  parameters: readonly tree.CVariable[],
  args: readonly LoweredValue[],
  bare: boolean,
): void {
  for (const [at, parameter] of parameters.entries()) {
    const value = args[at];
    const standsIn = value.every(
      (part) => part.kind === 'pointer' || part.kind === 'constant' || (bare && isAtom(part)),
    );
    if (standsIn && keepsItsValue(context, parameter)) {
      const shared = mapValue(value, (scalar) => context.out.share(scalar, `${parameter.name}.offset`));
      context.places.set(parameter, fixedPlace(shared));
    } else declareWith(context, parameter, value);
  }
}

/** What a helper returns, if that is all that it does. One that calls on or has effects keeps its own lines. */
function onlyReturned({ body }: tree.FunctionDefinition): tree.CExpression | undefined {
  const [first] = body.body;
  return first?.kind === 'return' && first.value && isPlain(first.value) ? first.value : undefined;
}

export function lowerCall(caller: Context, call: tree.CExpressionOf<'call'>): LoweredValue {
  const { dialect, out, facts, usage, globals, statics } = caller;
  const { callee, type, span } = call;
  const args = lowerInOrder(caller, call.args);
  const context: Context = {
    dialect,
    out,
    facts,
    usage,
    globals,
    statics,
    instance: caller.instance.inlined(call),
    places: new Map(),
  };
  out.budget.spend(1, span);
  const returned = onlyReturned(callee);
  if (returned) {
    bindParameters(context, callee.parameters, args, true);
    return lowerValue(context, returned);
  }
  const result = assignableSlots(context, call, { name: `${callee.name}_result`, type, span }, 'temporary');
  const label = out.label();
  const body = out.nested(() => {
    bindParameters(context, callee.parameters, args, false);
    lowerStatement({ ...context, onReturn: { label, result } }, callee.body);
  });
  out.within(span, () => out.emit({ kind: 'block', label, callee: callee.name, body: withFewerExits(body, label) }));
  return readPlace(context, result, type, span);
}
