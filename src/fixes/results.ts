import type { ScalarType } from '../base/scalar';
import type { Sighting, WrongResultCause } from '../findings/cause';
import { loopVariableOf } from '../findings/stride';
import type { StatementOf } from '../ir/ir';
import { isConstant } from '../languages/c/constants';
import type { CExpression } from '../languages/c/tree';
import { typeName } from '../languages/c/types';
import { expressionsIn, expressionsOf, statementsIn } from '../languages/c/walk';
import { OPENCL_C } from '../languages/opencl/dialect';
import type { Candidate, Scene } from './candidate';
import { bare, contains, replace } from './code';
import { changeConstant } from './constants';
import { neutralText, spoken, withFilledBuffer } from './neutral';
import { makeLocal } from './unwritten';

export function* resultFixes(scene: Scene, { reason, culprit, loop }: WrongResultCause): Generator<Candidate> {
  if (reason === 'odd-stride' && loop) yield* roundStrideUp(scene, loop);
  if (reason === 'padding' && culprit) yield* padNeutrally(scene, culprit);
  if (reason === 'unshared' && culprit && 'address' in culprit.statement)
    yield* makeLocal(scene, [culprit.statement.address.memory.span]);
  if ((reason === 'overflow' || reason === 'truncation') && culprit)
    yield* widen(scene, culprit, reason === 'truncation');
  if (reason === 'doubled' && loop) yield* strideByGrid(scene, loop);
  if (reason === 'stale') yield* clearOutput(scene);
}

/** Counts the cells that are left, and folds the upper half of them, rounded down, onto the lower. */
function* roundStrideUp({ code, typist }: Scene, loop: StatementOf<'loop'>): Generator<Candidate> {
  const { variable, update } = loopVariableOf(loop) ?? {};
  const written = code.enclosing(loop.span, 'for', 'while', 'do');
  const declared = variable && code.declarationAt(variable.span);
  if (!variable || !update || !declared || !written?.condition) return;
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
      `${typeName(OPENCL_C, declared.declarator.variable.type)} ${left} = ${stride};`,
      `${stride} = (${stride} + 1) / 2;`,
    ];
    yield { title: 'Round the stride up', edits: [typist.rewrite(halving, lines), ...tests] };
  }
  yield {
    title: 'Round the stride up',
    edits: [
      ...(start ? [typist.after(declared.statement, [`uint ${left};`])] : []),
      replace(first.span, `(${size} + 1) / 2, ${left} = ${size}`),
      replace(written.condition.span, `${left} > 1`),
      replace(step.span, `${left} = ${stride}, ${stride} = (${stride} + 1) / 2`),
      ...tests,
    ],
  };
}

function* padNeutrally(scene: Scene, { statement }: Sighting): Generator<Candidate> {
  const written = scene.code.statementAt(statement.span);
  if (!written || !('value' in statement) || !statement.value) return;
  const neutral = neutralText(scene.workload, statement.value.type);
  const values = [
    ...(written.kind === 'declaration' ? expressionsOf(written) : []),
    ...expressionsIn(written).flatMap(valuesGiven),
  ];
  const isStart = statement.kind === 'declare' && statement.value.kind === 'constant';
  const verb = isStart ? `Start \`${statement.variable.name}\` at` : 'Pad with';
  for (const value of values.filter(isConstant))
    yield { title: `${verb} ${spoken(neutral)}`, ...changeConstant(scene, value.span, neutral) };
}

function valuesGiven(expression: CExpression): CExpression[] {
  if (expression.kind === 'conditional') return [expression.whenTrue, expression.whenFalse];
  if (expression.kind === 'call')
    return statementsIn(expression.callee.body).flatMap((inner) =>
      inner.kind === 'return' ? expressionsOf(inner) : [],
    );
  return expression.kind === 'assign' ? [expression.value] : [];
}

const WIDER = new Map<ScalarType, string>([
  ['char', 'int'],
  ['short', 'int'],
  ['uchar', 'uint'],
  ['ushort', 'uint'],
  ['int', 'long'],
  ['uint', 'ulong'],
]);

function* widen({ code }: Scene, { statement }: Sighting, toFloat: boolean): Generator<Candidate> {
  const holder =
    'address' in statement
      ? { ...statement.address.memory, type: statement.address.type }
      : 'variable' in statement
        ? statement.variable
        : undefined;
  const specifiers = holder && code.declarationAt(holder.span)?.statement.specifiers;
  const wider = toFloat ? 'float' : holder && WIDER.get(holder.type);
  if (!holder || !specifiers || !wider) return;
  const text = code.text(specifiers).replace(/\b((un)?signed\s+)?u?(char|short|int)(\s+int)?\b|\w+$/, wider);
  yield { title: `Declare \`${holder.name}\` as \`${wider}\``, edits: [replace(specifiers, text)] };
}

function* strideByGrid({ code }: Scene, loop: StatementOf<'loop'>): Generator<Candidate> {
  const span = loopVariableOf(loop)?.update.span;
  const written = code.enclosing(loop.span, 'for', 'while', 'do');
  const update =
    span && written && expressionsIn(written).find((part) => part.kind === 'update' && contains(span, part.span));
  if (update?.kind === 'update')
    yield { title: 'Step by `get_global_size(0)`', edits: [replace(update.value.span, 'get_global_size(0)')] };
}

function* clearOutput({ workload }: Scene): Generator<Candidate> {
  const { check } = workload.host;
  if (!check || check.output === check.input) return;
  const buffer = workload.buffers.findIndex(({ name }) => name === check.output);
  yield { title: `Clear \`${check.output}\` in the host`, host: withFilledBuffer(workload, buffer) };
}
