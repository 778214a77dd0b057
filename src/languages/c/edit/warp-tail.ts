import { spellingOf, type TextEdit } from '../../../base/diagnostic';
import { isFloat } from '../../../base/scalar';
import type { RepairOf, Spelling } from '../../repair';
import { constantValue } from '../constants';
import type { CExpression, CStatement, CStatementOf } from '../tree';
import { expressionsIn } from '../walk';
import { barrierFor, pathOf } from './barriers';
import { bare, bodyOf, isBuiltinCall, isUsed, replace, type SourceCode } from './code';
import { nameFor } from './ids';
import { runsOf } from './runs';
import type { Lines, Workbench } from './typist';

/** A statement's `x + 16` or `x + stride`. */
interface StrideReach {
  readonly lane: string;
  readonly stride: string;
}

/**
 * Runs each stride of a tail under its own `if (x < stride)`, so that the half that is read is not also written, and
 * puts a barrier after it. The `if` around the whole tail goes, as everyone must reach those barriers.
 */
export function* separateStrides(
  bench: Workbench,
  { accesses, spaces }: RepairOf<'separate-strides'>,
): Generator<Spelling> {
  const { code, typist } = bench;
  const paths = accesses.map((access) => pathOf(code, access));
  const guard = paths[0].findLast(
    (outer): outer is CStatementOf<'if'> =>
      outer.kind === 'if' &&
      !outer.whenFalse &&
      paths.filter((path) => path.includes(outer)).length > 1 &&
      isLaneTest(outer),
  );
  const barrier = barrierFor(code, spaces);
  const test = guard && bare(guard.condition);
  const { span: racing } = accesses[0].address;
  // A helper that is handed a pointer to the work-item's own cell cannot see its caller's name for the id.
  const isInHelper = guard && code.functionAt(guard.span) !== code.functionAt(racing);
  const tested = test?.kind === 'binary' ? code.text(test.left.span) : undefined;
  const lane = isInHelper ? nameFor(code, 'localId', racing) : tested;
  const blocks = new Set(paths.flatMap((path) => path.filter((outer) => outer.kind === 'block')));
  const tail = [...blocks].findLast((block) => stridesIn(code, block.body, lane).length > 1);
  const loop = paths[0].findLast((outer) => outer.kind === 'for' || outer.kind === 'while');
  const strides = tail ?? (loop && 'body' in loop ? (loop.body as CStatement) : undefined);
  if (!strides) return;

  const lines = stepLines(bench, strides, barrier, lane);
  const edits: TextEdit[] = [];
  if (guard?.whenTrue === strides) edits.push(typist.rewrite(guard, lines));
  else {
    const head = code.source.slice(0, strides.span.start).trimEnd().length;
    const owner = tail ? (code.parentOf(tail)?.span ?? code.functionAt(tail.span)?.extent) : loop?.span;
    const body = replace(
      { start: head, end: strides.span.end },
      typist.joined(typist.braced('', lines), owner?.start ?? head),
    );
    edits.push(...(guard ? withoutGuard(bench, guard, body) : [body]));
  }
  yield { edits };
}

/** The same remedy for a tail that has its barriers, but inside its `if`. */
export function* guardEachStride(bench: Workbench, { branch }: RepairOf<'guard-each-stride'>): Generator<Spelling> {
  const { code, typist } = bench;
  const tail = code.enclosing(branch, 'if');
  if (!tail) return;
  const body = bodyOf(tail.whenTrue);
  const barrier = body.find((statement) => isBuiltinCall(statement, 'barrier'));
  if (!barrier || tail.whenFalse || !isLaneTest(tail) || stridesIn(code, body).length < 2) return;
  const lines = stepLines(bench, tail.whenTrue, code.text(barrier.span));
  yield { edits: [typist.rewrite(tail, lines)] };
}

function isLaneTest({ condition }: CStatementOf<'if'>): boolean {
  const test = bare(condition);
  return test.kind === 'binary' && test.operator.startsWith('<') && constantValue(test.left) === undefined;
}

/** Unwraps the guard's body, with `edit` made inside it or in a helper that it calls. */
function withoutGuard({ code, typist }: Workbench, guard: CStatementOf<'if'>, edit: TextEdit): TextEdit[] {
  const lines = runsOf(code, typist, guard.whenTrue).flatMap(({ statement, comments, lines: own }) => {
    const { start, end } = statement.span;
    if (edit.start < start || edit.end > end) return [...comments, ...own];
    const text = code.source.slice(start, edit.start) + edit.text + code.source.slice(edit.end, end);
    return [...comments, ...typist.linesOf(statement.span, text)];
  });
  const inside = guard.span.start <= edit.start && edit.end <= guard.span.end;
  return [typist.rewrite(guard, lines), ...(inside ? [] : [edit])];
}

function reachOf(code: SourceCode, statement: CStatement, lane?: string): StrideReach | undefined {
  const parts = expressionsIn(statement);
  for (const sum of parts) {
    if (sum.kind !== 'binary' || sum.operator !== '+' || sum.type.kind !== 'scalar' || isFloat(sum.type.scalar))
      continue;
    const sides = [bare(sum.left), bare(sum.right)];
    const [own, stride] = (sides[0].kind === 'constant' ? sides.reverse() : sides).map((side) => spelled(code, side));
    if (own && stride) return { lane: own, stride };
  }
  // `p[16]`, where `p` points at the work-item's own cell.
  const stride = parts.map((part) => part.kind === 'index' && Number(constantValue(part.index))).find(Boolean);
  return lane && stride ? { lane, stride: String(stride) } : undefined;
}

/** A name, an id or a number. One that comes out of a macro has no text of its own. */
function spelled(code: SourceCode, expression: CExpression): string | undefined {
  if (expression.kind === 'variable') return expression.variable.name;
  if (expression.kind === 'constant') return String(expression.value);
  return expression.kind === 'builtinCall' ? code.text(spellingOf(expression.span)) : undefined;
}

function stridesIn(code: SourceCode, statements: readonly CStatement[], lane?: string): string[] {
  const straight = statements.filter(({ kind }) => kind !== 'for' && kind !== 'while');
  const strides = straight.flatMap((statement) => reachOf(code, statement, lane)?.stride ?? []);
  return [...new Set(strides.filter((stride) => /^\d/.test(stride)))];
}

/** A step ends with the last store before the next stride. */
function stepLines({ code, typist }: Workbench, block: CStatement, barrier: string, lane?: string): Lines {
  const runs = runsOf(code, typist, block).filter(
    ({ statement }) => !isBuiltinCall(statement, 'fence') && !isBuiltinCall(statement, 'barrier'),
  );
  const lines: string[] = [];
  let from = 0;
  runs.forEach(({ statement, comments, lines: own }, at) => {
    const reaches = runs.slice(from, at + 1).flatMap((run) => reachOf(code, run.statement, lane) ?? []);
    if (reaches.length === 0 && statement.kind === 'declaration' && at === from) {
      lines.push(...comments, ...own);
      from++;
      return;
    }
    const rest = runs.slice(at + 1).map((run) => run.statement);
    const next = rest.findIndex((later) => reachOf(code, later, lane) !== undefined);
    const sameStride = next >= 0 && reachOf(code, rest[next], lane)?.stride === reaches[0]?.stride;
    const declared = runs.slice(from, at + 1).map((run) => run.statement);
    const goesOn = rest
      .slice(0, next < 0 ? undefined : next)
      .some((later) => (stores(later) && later.kind !== 'if') || declared.some((earlier) => isUsed(earlier, [later])));
    if (rest.length > 0 && (reaches.length === 0 || sameStride || goesOn)) return;

    const [first, ...others] = runs.slice(from, at + 1);
    const body = [...first.lines, ...others.flatMap((run) => [...run.comments, ...run.lines])];
    const [reach] = reaches;
    lines.push(
      ...first.comments,
      ...(reach ? [...typist.guarded(`${reach.lane} < ${reach.stride}`, body), barrier] : body),
    );
    from = at + 1;
  });
  return lines;
}

function stores(statement: CStatement): boolean {
  return expressionsIn(statement).some(
    (part) =>
      part.kind === 'call' || ((part.kind === 'assign' || part.kind === 'update') && part.target.kind !== 'variable'),
  );
}
