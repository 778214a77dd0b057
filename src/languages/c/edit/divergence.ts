import { applyEdits } from '../../../base/diagnostic';
import type { RepairOf, Spelling } from '../../repair';
import { isConstant } from '../constants';
import type { CExpression, CStatement, CStatementOf } from '../tree';
import { childrenOf, expressionsIn, statementsIn, subexpressionsOf } from '../walk';
import { barrierFor } from './barriers';
import { bare, bodyOf, insert, isBuiltinCall, isUsed, type Range, replace, type SourceCode } from './code';
import { type Passage, runsOf } from './runs';
import type { Lines, Workbench } from './typist';

export function* dropGuard({ code, typist }: Workbench, repair: RepairOf<'drop-guard'>): Generator<Spelling> {
  const branch = code.enclosing(repair.branch, 'if');
  if (!branch || branch.whenFalse) return;
  const body = runsOf(code, typist, branch.whenTrue).flatMap(({ comments, lines }) => [...comments, ...lines]);
  yield { edits: [typist.rewrite(branch, body)] };
}

export function* barrierOutOfBranch(bench: Workbench, repair: RepairOf<'barrier-out-of-branch'>): Generator<Spelling> {
  const { code, typist } = bench;
  const branch = code.enclosing(repair.branch, 'if');
  if (!branch) return;
  const condition = code
    .operand(branch.condition)
    .replace(/^\((.*)\)$/s, (all, inner) => (inner.includes('||') ? all : inner));
  const otherwise = branch.whenFalse
    ? underGuard(bench, runsOf(code, typist, branch.whenFalse), negated(code, branch.condition))
    : [];
  yield {
    edits: [
      typist.rewrite(branch, [...underGuard(bench, runsOf(code, typist, branch.whenTrue), condition), ...otherwise]),
    ],
  };
}

/** Each arm ends in a barrier of its own. */
export function* meetAfterArms({ code, typist }: Workbench, repair: RepairOf<'meet-after-arms'>): Generator<Spelling> {
  const branch = code.enclosing(repair.branch, 'if');
  if (!branch) return;
  const lasts = childrenOf(branch).map((arm) => (arm.kind === 'block' ? arm.body.at(-1) : undefined));
  const barriers = lasts.flatMap((last) => (last && isBuiltinCall(last, 'barrier') ? [last.span] : []));
  if (barriers.length < 2) return;
  const edits = [...barriers.map((span) => typist.remove(span)), typist.after(branch, [code.text(barriers[0])])];
  yield { edits };
}

/** An `if` that ends in a `return` or `continue`, which takes some work-items away before a barrier. */
interface EarlyExit {
  readonly exit: CStatementOf<'if'>;
  readonly block: CStatement;
  readonly jump: CStatement;
  /** Whether the jump is all that the `if` does. */
  readonly isBare: boolean;
  readonly rest: readonly Passage[];
}

function earlyExitAt({ code, typist }: Workbench, branch: Range): EarlyExit | undefined {
  const exit = code.enclosing(branch, 'if');
  const block = exit && code.parentOf(exit);
  if (!exit || block?.kind !== 'block' || exit.whenFalse) return undefined;
  const [jump, ...before] = bodyOf(exit.whenTrue).toReversed();
  const rest = runsOf(code, typist, block).slice(block.body.indexOf(exit) + 1);
  return { exit, block, jump, isBare: before.length === 0, rest };
}

export function* exitToElse(bench: Workbench, { branch }: RepairOf<'exit-to-else'>): Generator<Spelling> {
  const { typist } = bench;
  const early = earlyExitAt(bench, branch);
  if (!early || early.isBare) return;
  const { exit, jump, rest } = early;
  const barrier = rest.findIndex(({ statement }) => synchronises(statement));
  const stretch = rest.slice(0, Math.max(0, barrier));
  const end = stretch.at(-1)?.statement;
  if (!end) return;
  const arm = typist.braced(
    'else',
    stretch.flatMap(({ comments, lines }) => [...comments, ...lines]),
  );
  const otherwise = replace(
    { start: exit.span.end, end: typist.endWithComment(end.span) },
    ` ${typist.joined(arm, exit.span.start)}`,
  );
  yield { edits: [typist.remove(jump.span), otherwise], words: [jump.kind] };
}

export function* removeExit(bench: Workbench, { branch }: RepairOf<'remove-exit'>): Generator<Spelling> {
  const early = earlyExitAt(bench, branch);
  if (early?.isBare) yield { edits: [bench.typist.remove(early.exit.span)], words: [early.jump.kind] };
}

export function* exitToGuards(bench: Workbench, { branch }: RepairOf<'exit-to-guards'>): Generator<Spelling> {
  const { code, typist } = bench;
  const early = earlyExitAt(bench, branch);
  if (!early?.isBare) return;
  const { exit, block, jump, rest } = early;
  const end = code.source.slice(0, block.span.end - 1).trimEnd().length;
  const lines = underGuard(bench, rest, negated(code, exit.condition));
  const text = typist.joined(lines.slice(lines.findIndex(Boolean)), exit.span.start);
  yield { edits: [replace({ start: exit.span.start, end }, text)], words: [jump.kind] };
}

/** `for (…; me < stride; stride /= 2)`: the test belongs inside. */
export function testInsideLoop(bench: Workbench, { loop }: RepairOf<'test-inside-loop'>): Iterable<Spelling> {
  return withTestInside(bench, loop, []);
}

export function meetInLoop(bench: Workbench, { loop, spaces }: RepairOf<'meet-in-loop'>): Iterable<Spelling> {
  return withTestInside(bench, loop, [barrierFor(bench.code, spaces)]);
}

/** `me < stride` leaves the loop's header for its body, which `ending` closes. The loop then runs until the stride is 0. */
function* withTestInside(bench: Workbench, at: Range, ending: Lines): Generator<Spelling> {
  const { code, typist } = bench;
  const loop = code.enclosing(at, 'for', 'while');
  if (!loop?.condition) return;
  const tests = conjunctsOf(loop.condition);
  for (const test of tests) {
    if (test.kind !== 'binary' || (test.operator !== '<' && test.operator !== '>')) continue;
    const [lane, limit] = test.operator === '<' ? [test.left, test.right] : [test.right, test.left];
    const stride = code.text(limit.span);
    const changesStride = (statement: CStatement): boolean =>
      expressionsIn(statement).some((part) => 'target' in part && code.text(part.target.span) === stride);
    if (isConstant(lane) || !changesStride(loop)) continue;
    const others = tests.filter((other) => other !== test).map(({ span }) => code.text(span));
    const ends = others.some((other) => other.split(/\W+/).includes(stride)) ? others : [...others, `${stride} > 0`];
    const head =
      code.text({ start: loop.span.start, end: loop.condition.span.start }) +
      ends.join(' && ') +
      code.text({ start: loop.condition.span.end, end: loop.body.span.start }).trimEnd();
    const body = underGuard(bench, runsOf(code, typist, loop.body), code.text(test.span), changesStride);
    yield { edits: [typist.rewrite(loop, typist.braced(head, [...body, ...ending]), 'one')] };
  }
}

function conjunctsOf(condition: CExpression): CExpression[] {
  const test = bare(condition);
  return test.kind === 'logical' && test.operator === '&&' ? [test.left, test.right].flatMap(conjunctsOf) : [test];
}

/** `for (k = me; k < n; …)` ends sooner for some; testing `k - me` makes it end for all at once. */
export function* endLoopTogether({ code }: Workbench, repair: RepairOf<'end-loop-together'>): Generator<Spelling> {
  const loop = code.enclosing(repair.loop, 'for', 'while');
  const test = loop?.condition && bare(loop.condition);
  if (loop?.kind !== 'for' || !loop.start || test?.kind !== 'binary' || test.operator !== '<') return;
  const starts = expressionsIn(loop.start).filter((part) => part.kind === 'variable' || part.kind === 'builtinCall');
  for (const own of new Set([...starts.map((part) => code.text(part.span)), code.phrases.id('localId')]))
    yield { edits: [insert(test.left.span.end, ` - ${own}`)] };
}

const OPPOSITES = new Map([
  ['<', '>='],
  ['>=', '<'],
  ['>', '<='],
  ['<=', '>'],
  ['==', '!='],
  ['!=', '=='],
]);

function negated(code: SourceCode, condition: CExpression): string {
  const test = bare(condition);
  if (test.kind === 'unary' && test.operator === '!') return code.operand(test.operand);
  const opposite = test.kind === 'binary' && OPPOSITES.get(test.operator);
  return opposite ? `${code.operand(test.left)} ${opposite} ${code.operand(test.right)}` : `!(${code.text(test.span)})`;
}

/** Whether every work-item of the group must run the statement, or some part of it. */
function synchronises(statement: CStatement): boolean {
  return (
    statementsIn(statement).some((inner) => isBuiltinCall(inner, 'barrier')) ||
    expressionsIn(statement).some((part) => part.kind === 'call' && synchronises(part.callee.body))
  );
}

/** The statements with `condition` guarding each stretch between barriers, and the barriers themselves outside it. */
function underGuard(
  bench: Workbench,
  runs: readonly Passage[],
  condition: string,
  isForAll?: (statement: CStatement) => boolean,
): Lines {
  const { code, typist } = bench;
  const lines: string[] = [];
  let stretch: string[] = [];
  const flush = (): void => {
    const first = stretch.findIndex(Boolean);
    if (first >= 0) lines.push(...stretch.slice(0, first), ...typist.guarded(condition, stretch.slice(first)));
    stretch = [];
  };
  runs.forEach(({ statement, comments, lines: own }, at) => {
    const nextBarrier = runs.findIndex((run, i) => i > at && synchronises(run.statement));
    if (synchronises(statement) || isForAll?.(statement)) {
      flush();
      lines.push(...comments, ...openedUp(bench, statement, own, condition));
    } else if (
      statement.kind === 'declaration' &&
      nextBarrier >= 0 &&
      isUsed(
        statement,
        runs.slice(nextBarrier).map((run) => run.statement),
      )
    ) {
      const { declaration, assignments } =
        stretch.some(Boolean) || readsMemory(statement)
          ? parted(code, statement)
          : { declaration: own, assignments: [] };
      lines.push(...declaration);
      stretch.push(...comments, ...assignments);
    } else stretch.push(...comments, ...own);
  });
  flush();
  return lines;
}

/** Carries the guard into a loop or branch that holds a barrier. */
function openedUp(bench: Workbench, statement: CStatement, own: Lines, condition: string): Lines {
  const { code, typist } = bench;
  const isLoop = statement.kind === 'for' || statement.kind === 'while';
  const inner = isLoop
    ? statement.body
    : statement.kind === 'if' && !statement.whenFalse
      ? statement.whenTrue
      : undefined;
  if (!inner) return own;
  const head = code.text({ start: statement.span.start, end: inner.span.start }).trimEnd();
  return typist.braced(head, underGuard(bench, runsOf(code, typist, inner), condition));
}

function readsMemory({ declarators }: CStatementOf<'declaration'>): boolean {
  const parts = declarators.flatMap(({ initializer = [] }) =>
    initializer.flatMap(({ value }) => subexpressionsOf(value)),
  );
  return parts.some(({ kind }) => ['index', 'dereference', 'call', 'assign', 'update'].includes(kind));
}

/** `const int a = x[i];` as `int a;` and `a = x[i];`. */
function parted(
  code: SourceCode,
  { span, declarators }: CStatementOf<'declaration'>,
): { declaration: Lines; assignments: Lines } {
  const valued = declarators.filter(({ initializer }) => initializer);
  const cuts = valued.map((one) =>
    replace({ start: one.variable.span.end - span.start, end: one.span.end - span.start }, ''),
  );
  return {
    declaration: [applyEdits(code.text(span), cuts).replace(/^const /, '')],
    assignments: valued.map((one) => `${code.text({ start: one.variable.span.start, end: one.span.end })};`),
  };
}

export function* narrowMask({ code }: Workbench, { mask, lanes }: RepairOf<'narrow-mask'>): Generator<Spelling> {
  const text = `0x${lanes.toString(16)}`;
  // A mask that a library's function gives, or that lies inside a macro, stands at the whole call.
  if (/^[~\w-]+$/.test(code.text(mask))) yield { edits: [replace(mask, text)], words: [text] };
}
