/** Corrections of a word or two. Any of them might hide a fault, so each is offered only where a run can judge it. */

import type { Overrun, Race, WrongResultCause } from '../findings/cause';
import { intrudes } from '../findings/race/causes';
import { spanInKernel } from '../findings/sighting';
import { constantValue } from '../languages/c/constants';
import type { CExpression, CExpressionOf, CStatement } from '../languages/c/tree';
import { typeName } from '../languages/c/types';
import { expressionsIn, expressionsOf, subexpressionsOf } from '../languages/c/walk';
import { OPENCL_C } from '../languages/opencl/dialect';
import { volume } from '../launch/workload';
import type { Candidate, Scene } from './candidate';
import { bare, insert, type Range, replace, type SourceCode } from './code';
import { GLOBAL_ID, GROUP_ID, LOCAL_ID, nameFor, startOf, swapId, usesOf } from './ids';

const ID_NAMES = { [LOCAL_ID]: 'local id', [GLOBAL_ID]: 'global id', [GROUP_ID]: 'group id' };
type Id = keyof typeof ID_NAMES;

const HALF_THE_GROUP = 'get_local_size(0) / 2';

const REVERSALS = [
  ['<', '>'],
  ['>', '<'],
];
const MISTYPED_GUARDS = [['<=', '<'], ['>=', '>'], ...REVERSALS];

function* otherId(code: SourceCode, within: readonly CExpression[], from: Id, to: Id): Generator<Candidate> {
  const edits = swapId(code, within, from, to);
  if (edits.length > 0) yield { title: `Use the ${ID_NAMES[to]}, not the ${ID_NAMES[from]}`, edits };
}

/** A kernel that never asks for the local id has the global id in its tests too, and needs it only for the input. */
function* localIdThroughout(code: SourceCode, place: Range, indices: readonly CExpression[]): Generator<Candidate> {
  const body = code.functionAt(place)?.body;
  const parts = body ? expressionsIn(body) : [];
  if (parts.some((part) => usesOf(code, LOCAL_ID, part).length > 0)) {
    yield* otherId(code, indices, GLOBAL_ID, LOCAL_ID);
    return;
  }
  const parameters = code.functionAt(place)?.parameters.map(({ name }) => name);
  const tests = comparisonsIn(parts).filter(
    ({ left, right }) => ![left, right].some(({ span }) => parameters?.includes(code.text(span))),
  );
  const cells = parts.flatMap((part) => (part.kind === 'index' && isLocal(part.pointer) ? part.index : []));
  yield* otherId(code, [...cells, ...tests], GLOBAL_ID, LOCAL_ID);
}

function isLocal({ type }: CExpression): boolean {
  return type.kind === 'pointer' && type.space === 'local';
}

function comparisonsIn(expressions: readonly CExpression[]): CExpressionOf<'binary'>[] {
  return expressions
    .flatMap(subexpressionsOf)
    .filter((part): part is CExpressionOf<'binary'> => part.kind === 'binary' && /^([<>=]=|[<>])$/.test(part.operator));
}

/** The comparisons that decide whether a place runs: those around it and those of earlier exits, nearest first. */
function testsBefore(code: SourceCode, place: Range): CExpressionOf<'binary'>[] {
  const deciders = code
    .pathTo(place)
    .flatMap((outer): readonly CStatement[] =>
      outer.kind === 'block'
        ? outer.body.filter(({ kind, span }) => kind === 'if' && span.end <= place.start)
        : [outer],
    );
  return comparisonsIn(deciders.flatMap(expressionsOf)).reverse();
}

function* changeOperator(
  code: SourceCode,
  test: CExpressionOf<'binary'>,
  from: string,
  to: string,
): Generator<Candidate> {
  if (test.operator !== from || test.span.macro) return;
  const gap = { start: test.left.span.end, end: test.right.span.start };
  yield { title: `Change \`${from}\` to \`${to}\``, edits: [replace(gap, code.text(gap).replace(from, to))] };
}

export function* overrunSlips(scene: Scene, overruns: readonly Overrun[]): Generator<Candidate> {
  const { code, workload } = scene;
  const [{ address, size, kind, stride, launch }] = overruns;
  const { space, element } = address.memory;
  const { localSize, groupCount, values } = workload.launches[launch];
  const tests = testsBefore(code, address.span);
  const indices = overruns.flatMap((overrun) => code.subscriptAt(overrun.address.span)?.index ?? []);
  for (const test of tests) {
    yield* changeOperator(code, test, '<=', '<');
    if (test.span.end <= address.span.start) yield* changeOperator(code, test, '>', '>=');
  }
  if (space === 'local') yield* localIdThroughout(code, address.span, indices);
  if (space === 'global' && kind === 'write' && size === volume(groupCount) * element.size)
    yield* otherId(code, indices, GLOBAL_ID, GROUP_ID);
  if (space === 'global' && scene.isChecked)
    for (const test of tests) if (test.operator !== '==') yield* otherId(code, [test], LOCAL_ID, GLOBAL_ID);

  const scalars = element.fields.length;
  for (const { right } of scalars > 1 ? tests : []) {
    const name = code.text(right.span);
    const value = [...values].find(([argument]) => argument.name === name)?.[1];
    if (Number(value) === (size / element.size) * scalars)
      yield { title: `Count in \`${element.name}\`s`, edits: [insert(right.span.end, ` / ${scalars}`)] };
  }
  const start = stride?.variable && code.declarationAt(stride.variable.span)?.declarator.initializer?.[0].value;
  if (start && stride.kind === 'stride' && stride.value >= volume(localSize))
    yield {
      title: 'Start the stride at half the group',
      edits: [replace(start.span, stride.value === volume(localSize) ? `${code.operand(start)} / 2` : HALF_THE_GROUP)],
      keepsResult: true,
    };
}

/** A step of a tree in which work-items write the cells that others are still to read. */
export function* sitOut({ code, typist, isSole }: Scene, [race]: readonly Race[]): Generator<Candidate> {
  const { stride, address } = race.earlier;
  const statement = code.statementAt(address.span);
  if (!statement || !stride || !intrudes(race)) return;
  const index = code.subscriptAt(race.later.address.span)?.index;
  const lane = index ? code.operand(index) : nameFor(code, LOCAL_ID, statement.span);
  const name = stride.variable?.name ?? String(stride.value);
  const guards = comparisonsIn(
    code.pathTo(address.span).flatMap((outer) => (outer.kind === 'if' ? outer.condition : [])),
  );
  for (const test of guards.filter(({ left, right }) => [left, right].some(({ span }) => code.text(span) === name)))
    for (const [from, to] of MISTYPED_GUARDS)
      for (const candidate of changeOperator(code, test, from, to)) yield { ...candidate, keepsResult: true };
  // A second guard could shut out every work-item, which only the result would show.
  if (guards.length > 0 && !isSole) return;
  for (const condition of [`${lane} < ${name}`, `${lane} % (2 * ${name}) == 0`])
    yield {
      title: `Guard the step with \`${condition}\``,
      edits: [typist.guard(statement, condition)],
      keepsResult: true,
    };
}

/** A cell's index that does not tell apart the rows of a two-dimensional group. */
export function* flattenIds({ code, workload }: Scene, [{ later, gap }]: readonly Race[]): Generator<Candidate> {
  const { dimensions } = workload.launches[later.launch];
  const index = code.subscriptAt(later.address.span)?.index;
  if (
    !index ||
    dimensions !== 2 ||
    gap.kind === 'different-groups' ||
    later.address.memory.space !== 'local' ||
    later.address.memory.shape?.length === 2
  )
    return;
  const { span } = startOf(code, bare(index)) ?? index;
  const [x, y] = [LOCAL_ID, 'get_local_id(1)'].map((call) => nameFor(code, call, span));
  yield { title: 'Number the work-items row by row', edits: [replace(span, `${y} * get_local_size(0) + ${x}`)] };
}

export function* resultSlips({ code, typist }: Scene, { reason, culprit }: WrongResultCause): Generator<Candidate> {
  const statement = culprit && code.statementAt(culprit.statement.span);
  const body = culprit && code.functionAt(culprit.statement.span)?.body;
  if (!statement || !body) return;
  const own = expressionsOf(statement);
  if (reason === 'lost') {
    for (const test of testsBefore(code, statement.span)) {
      if (test.operator === '>' && Number(constantValue(test.right)) === 1)
        yield { title: 'Run the last stride too', edits: [replace(test.right.span, '0')] };
    }
    const start =
      culprit.stride?.variable && code.declarationAt(culprit.stride.variable.span)?.declarator.initializer?.[0].value;
    if (start) yield { title: 'Start the stride at half the group', edits: [replace(start.span, HALF_THE_GROUP)] };
    for (const part of own.map(bare)) {
      if (part.kind !== 'assign') continue;
      const gap = { start: part.target.span.end, end: part.value.span.start };
      yield { title: 'Change `=` to `+=`', edits: [replace(gap, code.text(gap).replace('=', '+='))] };
    }
    for (const test of comparisonsIn(expressionsIn(body)))
      if (test.operator === '==') yield* otherId(code, [test], GLOBAL_ID, LOCAL_ID);
  }
  if (reason === 'miscombined')
    for (const test of testsBefore(code, statement.span).slice(0, 2))
      for (const [from, to] of REVERSALS) yield* changeOperator(code, test, from, to);
  if (reason === 'unread') {
    const loads = own.flatMap((value) => (value.kind === 'assign' || value.kind === 'update' ? value.value : value));
    const indices = loads.flatMap(subexpressionsOf).flatMap((part) => (part.kind === 'index' ? part.index : []));
    yield* otherId(
      code,
      indices.flatMap((index) => startOf(code, bare(index)) ?? []),
      LOCAL_ID,
      GLOBAL_ID,
    );
    yield* otherId(code, indices, LOCAL_ID, GLOBAL_ID);
  }
  if (reason === 'doubled')
    for (const test of testsBefore(code, statement.span)) yield* changeOperator(code, test, '<=', '<');
  const outermost = reason === 'doubled' && code.statementAt(spanInKernel(culprit));
  if (outermost) {
    const edit = typist.guard(outermost, `${nameFor(code, LOCAL_ID, outermost.span)} == 0`);
    yield { title: 'Let one work-item do it', edits: [edit] };
  }
  // Without its type in front, `(0, 1, 2, 3)` is a chain of commas, and every lane gets the last value.
  for (const part of expressionsIn(body))
    if (part.kind === 'convert' && !part.explicit && part.type.kind === 'vector' && bare(part).kind === 'comma') {
      const type = typeName(OPENCL_C, part.type);
      yield { title: `Put \`(${type})\` before the list`, edits: [insert(part.span.start, `(${type})`)] };
    }
}
