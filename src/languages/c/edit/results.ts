import type { RepairOf, Spelling } from '../../repair';
import { isConstant } from '../constants';
import type { CExpression } from '../tree';
import { scalarType, UINT } from '../types';
import { expressionsIn, expressionsOf, statementsIn } from '../walk';
import { bare, contains, replace } from './code';
import { changeConstant, neutralText, spoken } from './constants';
import type { Workbench } from './typist';

/** Counts the cells that are left, and folds the upper half of them, rounded down, onto the lower. */
export function* roundStrideUp(
  { code, typist }: Workbench,
  { loop, update }: RepairOf<'round-stride-up'>,
): Generator<Spelling> {
  const { variable } = update;
  const written = code.enclosing(loop, 'for', 'while', 'do');
  const declared = code.declarationAt(variable.span);
  if (!declared || !written?.condition) return;
  const start =
    written.kind === 'for' && written.start?.kind === 'expression' ? bare(written.start.expression) : undefined;
  const value = start?.kind === 'assign' ? start.value : declared.declarator.initializer?.[0].value;
  const step = written.kind === 'for' ? written.step : code.enclosing(update.span, 'expression')?.expression;
  if (!value || !step) return;

  const first = bare(value);
  const stride = variable.name;
  const left = code.freshName('left', 'remaining');
  const halved = first.kind === 'binary' && (first.operator === '/' || first.operator === '>>');
  const size = halved ? code.operand(first.left) : `2 * ${code.operand(first)}`;
  const tests = expressionsIn(written.body).flatMap((test) => {
    if (test.kind !== 'binary' || (test.operator !== '<' && test.operator !== '>')) return [];
    const [lane, limit] = test.operator === '<' ? [test.left, test.right] : [test.right, test.left];
    return code.text(limit.span) === stride
      ? [replace(test.span, `${code.text(lane.span)} + ${stride} < ${left}`)]
      : [];
  });
  const halving = code.enclosing(update.span, 'expression');
  if (halving && tests.some(({ start }) => start > halving.span.start)) {
    // The loop halves first, so its variable counts the cells until then.
    const lines = [
      `${code.phrases.typeName(declared.declarator.variable.type)} ${left} = ${stride};`,
      `${stride} = (${stride} + 1) / 2;`,
    ];
    yield { edits: [typist.rewrite(halving, lines), ...tests] };
  }
  yield {
    edits: [
      ...(start ? [typist.after(declared.statement, [`${code.phrases.typeName(UINT)} ${left};`])] : []),
      replace(first.span, `(${size} + 1) / 2, ${left} = ${size}`),
      replace(written.condition.span, `${left} > 1`),
      replace(step.span, `${left} = ${stride}, ${stride} = (${stride} + 1) / 2`),
      ...tests,
    ],
  };
}

export function* neutralConstant(
  bench: Workbench,
  { at, operation, type }: RepairOf<'neutral-constant'>,
): Generator<Spelling> {
  const written = bench.code.statementAt(at);
  if (!written) return;
  const neutral = neutralText(bench.code, operation, type);
  const values = [
    ...(written.kind === 'declaration' ? expressionsOf(written) : []),
    ...expressionsIn(written).flatMap(valuesGiven),
  ];
  for (const value of values.filter(isConstant))
    yield { ...changeConstant(bench, value.span, neutral), words: [spoken(neutral)] };
}

function valuesGiven(expression: CExpression): CExpression[] {
  if (expression.kind === 'conditional') return [expression.whenTrue, expression.whenFalse];
  if (expression.kind === 'call')
    return statementsIn(expression.callee.body).flatMap((inner) =>
      inner.kind === 'return' ? expressionsOf(inner) : [],
    );
  return expression.kind === 'assign' ? [expression.value] : [];
}

export function* retype({ code }: Workbench, { holder, type }: RepairOf<'retype'>): Generator<Spelling> {
  const specifiers = code.declarationAt(holder.span)?.statement.specifiers;
  if (!specifiers) return;
  const name = code.phrases.typeName(scalarType(type));
  const text = code.text(specifiers).replace(/\b((un)?signed\s+)?u?(char|short|int)(\s+int)?\b|\w+$/, name);
  yield { edits: [replace(specifiers, text)], words: [name] };
}

export function* stepBySize(
  { code }: Workbench,
  { loop, update, size: query }: RepairOf<'step-by-size'>,
): Generator<Spelling> {
  const written = code.enclosing(loop, 'for', 'while', 'do');
  const step =
    written && expressionsIn(written).find((part) => part.kind === 'update' && contains(update.span, part.span));
  const size = code.phrases.id(query);
  if (step?.kind === 'update' && code.text(step.value.span) !== size)
    yield { edits: [replace(step.value.span, size)], words: [size] };
}
