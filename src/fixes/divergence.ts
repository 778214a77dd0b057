import { applyEdits } from '../base/diagnostic';
import type { Divergence } from '../findings/cause';
import type { CExpression, CStatement, CStatementOf } from '../languages/c/tree';
import { childrenOf, expressionsIn, statementsIn, subexpressionsOf } from '../languages/c/walk';
import type { Candidate, Scene } from './candidate';
import { bare, bodyOf, insert, isBuiltinCall, isUsed, replace, type SourceCode } from './code';
import { GLOBAL_ID, usesOf } from './ids';
import { type Passage, runsOf } from './runs';
import type { Lines } from './typist';
import { guardEachStride } from './warp-tail';

export function* divergenceFixes(scene: Scene, divergence: Divergence): Generator<Candidate> {
  const { code, typist } = scene;
  const { split, guard } = divergence;
  if (split.kind === 'loop') yield* loopTogether(scene, split.span);
  const branch = code.enclosing((guard ?? split).span, 'if');
  if (!branch || split.kind === 'loop') return;
  if (split.kind !== 'if') {
    yield* stayForBarriers(scene, branch);
    return;
  }
  yield* meetAfterArms(scene, branch);
  yield* guardEachStride(scene, branch);
  // A guard against the end of the data belongs on the load. Only a run can tell whether the rest can do without it.
  if (scene.isSole && !branch.whenFalse && usesOf(code, GLOBAL_ID, branch.condition).length > 0)
    yield {
      title: 'Let all work-items take part',
      edits: [
        typist.rewrite(
          branch,
          runsOf(code, typist, branch.whenTrue).flatMap(({ comments, lines }) => [...comments, ...lines]),
        ),
      ],
      leaves: ['out-of-bounds'],
      keepsResult: true,
    };
  const condition = code
    .operand(branch.condition)
    .replace(/^\((.*)\)$/s, (all, inner) => (inner.includes('||') ? all : inner));
  const otherwise = branch.whenFalse
    ? underGuard(scene, runsOf(code, typist, branch.whenFalse), negated(code, branch.condition))
    : [];
  yield {
    title: 'Move the barrier out of the `if`',
    edits: [
      typist.rewrite(branch, [...underGuard(scene, runsOf(code, typist, branch.whenTrue), condition), ...otherwise]),
    ],
    leaves: ['divergent-barrier', 'race', 'uninitialized'],
    routine: true,
  };
}

/** Each arm ends in a barrier of its own. */
function* meetAfterArms({ code, typist }: Scene, branch: CStatementOf<'if'>): Generator<Candidate> {
  const lasts = childrenOf(branch).map((arm) => (arm.kind === 'block' ? arm.body.at(-1) : undefined));
  const barriers = lasts.flatMap((last) => (last && isBuiltinCall(last, 'barrier') ? [last.span] : []));
  if (barriers.length < 2) return;
  const edits = [...barriers.map((span) => typist.remove(span)), typist.after(branch, [code.text(barriers[0])])];
  yield { title: 'Wait at one barrier, after the `if`', edits };
}

/** For a `return` or `continue` that takes some work-items away before a barrier. */
function* stayForBarriers(scene: Scene, exit: CStatementOf<'if'>): Generator<Candidate> {
  const { code, typist } = scene;
  const block = code.parentOf(exit);
  const [last, ...before] = bodyOf(exit.whenTrue).toReversed();
  if (block?.kind !== 'block' || exit.whenFalse) return;
  const leaves = ['out-of-bounds', 'uninitialized'] as const;
  const jump = last.kind;
  const rest = runsOf(code, typist, block).slice(block.body.indexOf(exit) + 1);
  if (before.length > 0) {
    const stretch = rest.slice(
      0,
      Math.max(
        0,
        rest.findIndex(({ statement }) => synchronises(statement)),
      ),
    );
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
    yield {
      title: `Replace the early \`${jump}\` with an \`else\``,
      edits: [typist.remove(last.span), otherwise],
      leaves,
      keepsResult: true,
    };
    return;
  }
  // Only a run can tell whether it is harmless for those work-items to take part.
  if (scene.isSole || scene.workload.host.check)
    yield { title: `Remove the early \`${jump}\``, edits: [typist.remove(exit.span)], leaves, keepsResult: true };

  const end = code.source.slice(0, block.span.end - 1).trimEnd().length;
  const lines = underGuard(scene, rest, negated(code, exit.condition));
  const text = typist.joined(lines.slice(lines.findIndex(Boolean)), exit.span.start);
  yield {
    title: `Replace the early \`${jump}\` with guards`,
    edits: [replace({ start: exit.span.start, end }, text)],
    leaves,
  };
}

/** `for (k = me; k < n; …)` ends sooner for some; testing `k - me` makes it end for all at once. */
function* loopTogether(scene: Scene, span: CExpression['span']): Generator<Candidate> {
  const { code, typist } = scene;
  const loop = code.enclosing(span, 'for', 'while');
  const test = loop?.condition && bare(loop.condition);
  if (!loop || test?.kind !== 'binary' || test.operator !== '<') return;
  const title = 'Keep the whole group in the loop';
  const stride = code.text(test.right.span);
  const changesStride = (statement: CStatement): boolean =>
    expressionsIn(statement).some((part) => 'target' in part && code.text(part.target.span) === stride);
  if (changesStride(loop)) {
    // `for (…; me < stride; stride /= 2)`: the test belongs inside.
    const head = code.text({ start: loop.span.start, end: loop.body.span.start }).trimEnd();
    const runs = runsOf(code, typist, loop.body);
    const body = underGuard(scene, runs, code.text(test.span), changesStride);
    const lines = typist.braced(head.replace(code.text(test.span), `${stride} > 0`), body);
    yield { title, edits: [typist.rewrite(loop, lines, 'one')] };
  }
  if (loop.kind !== 'for' || !loop.start) return;
  const starts = expressionsIn(loop.start).filter((part) => part.kind === 'variable' || part.kind === 'builtinCall');
  for (const own of new Set([...starts.map((part) => code.text(part.span)), 'get_local_id(0)'])) {
    const edits = [insert(test.left.span.end, ` - ${own}`)];
    yield { title, edits, leaves: ['out-of-bounds'] };
  }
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
  scene: Scene,
  runs: readonly Passage[],
  condition: string,
  isForAll?: (statement: CStatement) => boolean,
): Lines {
  const { code, typist } = scene;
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
      lines.push(...comments, ...openedUp(scene, statement, own, condition));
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
function openedUp(scene: Scene, statement: CStatement, own: Lines, condition: string): Lines {
  const { code, typist } = scene;
  const isLoop = statement.kind === 'for' || statement.kind === 'while';
  const inner = isLoop
    ? statement.body
    : statement.kind === 'if' && !statement.whenFalse
      ? statement.whenTrue
      : undefined;
  if (!inner) return own;
  const head = code.text({ start: statement.span.start, end: inner.span.start }).trimEnd();
  return typist.braced(head, underGuard(scene, runsOf(code, typist, inner), condition));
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
