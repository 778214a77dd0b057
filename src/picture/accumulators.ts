/** Which private values deserve a place in the picture: those that gather data, and not those that only carry it. */

import { outlineOf, perKernel } from '../ir/analysis/outline';
import type { Expression, ExpressionOf, Holder, Kernel, Statement } from '../ir/ir';
import { allStatements, childrenOf, expressionsOf, indicesOf, isMeeting, operandsOf, targetsOf } from '../ir/walk';

const MOST_ACCUMULATORS = 4;

export function holderOf(statement: Statement): Holder | undefined {
  if (statement.kind === 'store' || statement.kind === 'atomic') return statement.address.memory;
  return statement.kind === 'assign' ? statement.variable : undefined;
}

export function isPrivate(holder: Holder): boolean {
  return !('space' in holder) || holder.space === 'private';
}

/** The loops in which work-items wait for each other. */
export const meetingLoopsOf = perKernel((kernel): ReadonlySet<Statement> => {
  const { statements, around } = outlineOf(kernel);
  const meetings = statements.filter(isMeeting);
  return new Set(meetings.flatMap(around).filter(({ kind }) => kind === 'loop'));
});

export const accumulatorsOf = perKernel((kernel): ReadonlySet<Holder> => {
  const { statements, around } = outlineOf(kernel);
  const feeds = feedsOf(statements);
  const steering = reach(steeringOf(kernel), feeds);
  const printed = holdersIn(statements.flatMap((statement) => (statement.kind === 'printf' ? statement.args : [])));
  const births = new Map(statements.flatMap((statement) => bornIn(statement).map((holder) => [holder, statement])));
  const accumulators = new Set<Holder>();
  for (const statement of statements) {
    const holder = holderOf(statement);
    if (!holder || !isPrivate(holder) || steering.has(holder) || ('role' in holder && holder.role !== 'declared'))
      continue;
    const birth = births.get(holder);
    const loops = around(statement).filter(
      (outer) => outer.kind === 'loop' && !(birth && around(birth).includes(outer)),
    );
    const behind = reach(holdersIn(expressionsOf(statement)), feeds);
    const fromMemory = [...behind].some((source) => 'space' in source);
    const gathers = behind.has(holder) && (fromMemory || loops.length > 0);
    const selects = loops.some((loop) => !meetingLoopsOf(kernel).has(loop));
    if (gathers || selects || (fromMemory && printed.has(holder))) accumulators.add(holder);
  }
  return new Set([...accumulators].slice(0, MOST_ACCUMULATORS));
});

/** Branches, loops and assignments that only work out indices. No data flows through them, so they need no lineage. */
export const bookkeepingOf = perKernel((kernel): ReadonlySet<Statement> => {
  const { statements } = outlineOf(kernel);
  const feeds = feedsOf(statements);
  const steering = reach(steeringOf(kernel), feeds);
  const doubtful = new Set<Holder>(
    statements.flatMap((statement) =>
      (statement.kind === 'declare' && statement.value) || statement.kind === 'assign' ? [] : targetsOf(statement),
    ),
  );
  const isIndex = (holder: Holder): boolean =>
    'role' in holder &&
    (holder.role === 'argument' || steering.has(holder)) &&
    [...reach([holder], feeds)].every((source) => 'role' in source && !doubtful.has(source));
  const indices = new Set(kernel.variables.filter(isIndex));
  return new Set(
    statements.filter(
      (statement) =>
        ['if', 'loop', 'declare', 'assign'].includes(statement.kind) &&
        [...targetsOf(statement), ...holdersIn(expressionsOf(statement))].every(
          (holder) => 'role' in holder && indices.has(holder),
        ),
    ),
  );
});

function bornIn(statement: Statement): readonly Holder[] {
  if (statement.kind === 'assign') return [];
  return statement.kind === 'allocate' ? [statement.memory] : targetsOf(statement);
}

/** The loads and variables that the expression's value is made of, which leaves out its indices. */
export function leavesOf(expression: Expression): ExpressionOf<'load' | 'variable'>[] {
  if (expression.kind === 'load' || expression.kind === 'variable') return [expression];
  return operandsOf(expression).flatMap(leavesOf);
}

function holdersIn(expressions: readonly Expression[]): Set<Holder> {
  return new Set(
    expressions.flatMap(leavesOf).map((leaf) => (leaf.kind === 'load' ? leaf.address.memory : leaf.variable)),
  );
}

/** For each private holder, those from which it takes values. */
function feedsOf(statements: readonly Statement[]): Map<Holder, Holder[]> {
  const feeds = new Map<Holder, Holder[]>();
  for (const statement of statements) {
    const sources = [...holdersIn('value' in statement && statement.value ? [statement.value] : [])];
    if (statement.kind === 'loadVector') sources.push(statement.address.memory);
    const targets: readonly Holder[] = statement.kind === 'store' ? [statement.address.memory] : targetsOf(statement);
    for (const target of targets.filter(isPrivate)) feeds.set(target, [...(feeds.get(target) ?? []), ...sources]);
  }
  return feeds;
}

function reach(start: Iterable<Holder>, feeds: ReadonlyMap<Holder, readonly Holder[]>): Set<Holder> {
  const reached = new Set(start);
  for (const holder of reached) for (const source of feeds.get(holder) ?? []) reached.add(source);
  return reached;
}

/** What picks a cell or ends a loop. */
function steeringOf(kernel: Kernel): Set<Holder> {
  const { statements, sites } = outlineOf(kernel);
  const conditions = statements.flatMap((loop) => {
    if (loop.kind !== 'loop') return [];
    const exits = allStatements(childrenOf(loop)).filter(
      (inner) =>
        inner.kind === 'if' && childrenOf(inner).some((exit) => exit.kind === 'exit' && exit.label === loop.label),
    );
    return [loop, ...exits].flatMap(expressionsOf);
  });
  return holdersIn([...conditions, ...sites.flatMap(({ address }) => indicesOf(address))]);
}
