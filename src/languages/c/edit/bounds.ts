import type { TextEdit } from '../../../base/diagnostic';
import type { Variable } from '../../../ir/ir';
import type { IdBounds, RepairOf, Spelling, StrayAccess } from '../../repair';
import type { CExpression, CStatement } from '../tree';
import { UINT } from '../types';
import { expressionsIn, expressionsOf } from '../walk';
import { bare, contains, replace, type SourceCode } from './code';
import { changeConstant, neutralText, spoken } from './constants';
import { nameFor } from './ids';
import { addParameter } from './sharing';
import type { Workbench } from './typist';

/** How the source can say where a memory ends. */
interface WrittenBound {
  readonly text: string;
  /** Set when the kernel has to be told. */
  readonly added?: { readonly edit: TextEdit; readonly parameter: Spelling['parameter'] };
}

/** What keeps one access inside its memory. */
interface BoundTest extends WrittenBound {
  readonly access: CExpression;
  readonly stray: StrayAccess;
}

export function* resizeArray(bench: Workbench, { memory, length }: RepairOf<'resize-array'>): Generator<Spelling> {
  const dimension = bench.code.dimensionOf(memory.span);
  if (dimension) yield changeConstant(bench, dimension, String(length));
}

function boundOf(bench: Workbench, { address: { memory, span }, kernel, end }: StrayAccess): WrittenBound | undefined {
  const { code } = bench;
  if (end.kind === 'group-size') return { text: code.phrases.id('localSize') };
  if (end.kind === 'argument') return { text: end.name };
  if (end.kind === 'dimension') {
    const dimension = code.dimensionOf(memory.span);
    return dimension && { text: code.text(dimension) };
  }
  const defines = [...code.source.matchAll(/#\s*define\s+(\w+)\s+(\d+)/g)].map(([, name, value]) => [name, value]);
  const define = [...Object.entries(bench.defines), ...defines].find(([, value]) => Number(value) === end.cells);
  if (define) return { text: define[0] };
  const name = code.freshName('n', 'count', 'length');
  const declaration = `const ${code.phrases.typeName(UINT)} ${name}`;
  const edit = code.functionAt(span)?.isKernel && addParameter(bench, kernel, declaration);
  return edit ? { text: name, added: { edit, parameter: { name, cells: end.cells } } } : undefined;
}

function testsIn(bench: Workbench, statement: CStatement, strays: readonly StrayAccess[]): BoundTest[] {
  const { code } = bench;
  return strays.flatMap((stray) => {
    const [access, bound] = [code.subscriptAt(stray.address.span), boundOf(bench, stray)];
    if (!access || !bound || code.statementAt(access.span) !== statement) return [];
    const text = stray.isBelow
      ? `(int)(${code.text(access.index.span)}) >= 0`
      : `${code.operand(access.index)} < ${bound.text}`;
    return [{ stray, access, text, added: bound.added }];
  });
}

function withParameter(tests: readonly BoundTest[], spelling: Spelling): Spelling {
  const added = tests.find((test) => test.added)?.added;
  return added ? { ...spelling, edits: [added.edit, ...spelling.edits], parameter: added.parameter } : spelling;
}

export function* guardAccesses(bench: Workbench, { at, strays }: RepairOf<'guard-accesses'>): Generator<Spelling> {
  const statement = bench.code.statementAt(at);
  const tests = statement ? testsIn(bench, statement, strays) : [];
  if (!statement || tests.length === 0 || !(tests.some(({ stray }) => stray.writes) || accumulates(statement))) return;
  // The test of the furthest access usually covers the others.
  const conditions = [...new Set(tests.map(({ text }) => text))].sort((a, b) => b.length - a.length);
  for (const condition of new Set([conditions[0], conditions.join(' && ')]))
    yield withParameter(tests, { edits: [bench.typist.guard(statement, condition)], words: [condition] });
}

export function* padLoads(bench: Workbench, { at, strays, operation }: RepairOf<'pad-loads'>): Generator<Spelling> {
  const { code } = bench;
  const statement = code.statementAt(at);
  const tests = statement ? testsIn(bench, statement, strays) : [];
  if (!statement || tests.length === 0) return;
  const loads = new Map(tests.map((test) => [test.access.span.start, test]));
  const neutral = neutralText(code, operation, tests[0].stray.address.type);
  yield withParameter(tests, padded(code, statement, [...loads.values()], neutral));
}

export function* guardByIds({ code, typist }: Workbench, repair: RepairOf<'guard-by-ids'>): Generator<Spelling> {
  const statement = code.statementAt(repair.at);
  if (!statement || !accessIn(code, statement, repair)) return;
  const condition = idsBelow(code, repair, repair.reach);
  yield { edits: [typist.guard(statement, condition)], words: [condition] };
}

export function* padByIds({ code }: Workbench, repair: RepairOf<'pad-by-ids'>): Generator<Spelling> {
  const statement = code.statementAt(repair.at);
  const access = statement && accessIn(code, statement, repair);
  if (!statement || !access || access.type.kind === 'void') return;
  const neutral = neutralText(code, repair.operation, repair.address.type);
  yield padded(code, statement, [{ access, text: idsBelow(code, repair) }], neutral);
}

/** The access itself, or the call that leads to it. */
function accessIn(code: SourceCode, statement: CStatement, { at, address }: IdBounds): CExpression | undefined {
  return contains(at, address.span)
    ? code.expressionAt(address.span)
    : expressionsIn(statement).find((part) => part.kind === 'call');
}

function idsBelow(code: SourceCode, { at, sides }: IdBounds, reach?: Variable): string {
  const further = reach ? ` + ${reach.name}` : '';
  return sides.map(({ name }, axis) => `${nameFor(code, 'globalId', at, axis)}${further} < ${name}`).join(' && ');
}

function padded(
  code: SourceCode,
  statement: CStatement,
  loads: readonly { access: CExpression; text: string }[],
  neutral: string,
): Spelling {
  const edits = loads.map(({ access, text }) => {
    const choice = `${text} ? ${code.text(access.span)} : ${neutral}`;
    return replace(access.span, isWholeValue(statement, access) ? choice : `(${choice})`);
  });
  return { edits, words: [spoken(neutral)] };
}

function accumulates(statement: CStatement): boolean {
  const update = statement.kind === 'expression' ? bare(statement.expression) : undefined;
  return update?.kind === 'update' && bare(update.value).kind === 'index';
}

function isWholeValue(statement: CStatement, load: CExpression): boolean {
  const assigned = expressionsIn(statement).flatMap((part) =>
    part.kind === 'assign' ? [part.value] : 'args' in part ? part.args : [],
  );
  return [...(statement.kind === 'declaration' ? expressionsOf(statement) : []), ...assigned].some(
    (value) => bare(value) === load,
  );
}
