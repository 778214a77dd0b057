import { isFloat, type Scalar } from '../base/scalar';
import type { Terms } from '../base/terms';
import { outlineOf, perKernel } from '../ir/analysis/outline';
import type { Expression, ExpressionOf, Statement } from '../ir/ir';
import { expressionsOf, operandsOf } from '../ir/walk';
import type { Lanes, Machine, Watcher } from '../simulator/observer';
import type { Advice } from './finding';
import { seedsOf } from './race/seeds';

/** A call that is defined only for finite floats, and which runs only for the lanes that pass its gates. */
interface GatedCall {
  readonly call: ExpressionOf<'apply'>;
  readonly gates: readonly { readonly condition: Expression; readonly wanted: boolean }[];
}

const seedAdvice = (terms: Terms): string =>
  `This plain read races with the atomics of other ${terms.workItem}s, but harmlessly: it only seeds a compare-and-exchange, ` +
  'which tries again if the value is stale.';

/** May give the same advice again in a later launch. */
export function watchForAdvice(onAdvice: (advice: Advice) => void): Watcher {
  return (machine) => {
    const { kernel } = machine.launch;
    const { terms } = kernel;
    for (const { span } of seedsOf(kernel)) onAdvice({ span, message: seedAdvice(terms) });
    const waiting = new Map(callsOf(kernel));
    if (waiting.size === 0) return undefined;
    return {
      statement(statement, lanes) {
        for (const candidate of waiting.get(statement) ?? []) {
          const value = oddArgument(machine, candidate, lanes);
          if (value === undefined) continue;
          waiting.delete(statement);
          const { name, totalForm } = candidate.call.function;
          const given = Number.isNaN(value) ? 'NaN' : 'an infinity';
          const message = `\`${name}\` is given ${given} here, and ${terms.language} leaves it undefined for infinities and NaN. \`${totalForm}\` is defined for both.`;
          onAdvice({ span: candidate.call.span, message });
        }
      },
    };
  };
}

const callsOf = perKernel((kernel): ReadonlyMap<Statement, readonly GatedCall[]> => {
  const all = outlineOf(kernel).statements.map(
    (statement) => [statement, expressionsOf(statement).flatMap((expression) => callsIn(expression, []))] as const,
  );
  return new Map(all.filter(([, calls]) => calls.length > 0));
});

function callsIn(expression: Expression, gates: GatedCall['gates']): GatedCall[] {
  const inner = operandsOf(expression).flatMap((operand, position, [condition]) => {
    if (position === 0 || (expression.kind !== 'choose' && expression.kind !== 'logical'))
      return callsIn(operand, gates);
    const wanted = expression.kind === 'choose' ? position === 1 : expression.operator === '&&';
    return callsIn(operand, [...gates, { condition, wanted }]);
  });
  const isCall =
    expression.kind === 'apply' && isFloat(expression.overload) && expression.function.totalForm !== undefined;
  return isCall ? [{ call: expression, gates }, ...inner] : inner;
}

function oddArgument(machine: Machine, { call, gates }: GatedCall, { ids, count }: Lanes): Scalar | undefined {
  const ran = (lane: number): boolean =>
    gates.every(({ condition, wanted }) => Boolean(machine.valuesOf(condition)[lane]) === wanted);
  for (const arg of call.args) {
    const values = machine.valuesOf(arg);
    for (let i = 0; i < count; i++) if (!Number.isFinite(values[ids[i]]) && ran(ids[i])) return values[ids[i]];
  }
  return undefined;
}
