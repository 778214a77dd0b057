/** Which atomics can hand memory from one work-item to another. */

import type { Expression, Holder, Kernel, Statement, StatementOf } from '../ir';
import { includesScope, type MemoryOrder } from '../ordering';
import { allExpressions, expressionsOf, indicesOf, targetsOf } from '../walk';
import { outlineOf, perKernel } from './outline';

/** Gives a test of whether an expression's value can come from the result of one of these atomics. */
export function fedBy(kernel: Kernel, atomics: readonly StatementOf<'atomic'>[]): (expression: Expression) => boolean {
  const fed = new Set<Holder>(atomics.flatMap(targetsOf));
  const isFed = (expression: Expression): boolean =>
    allExpressions([expression]).some((part) =>
      part.kind === 'variable' ? fed.has(part.variable) : part.kind === 'load' && fed.has(part.address.memory),
    );
  for (let known = 0; known < fed.size; ) {
    known = fed.size;
    for (const statement of outlineOf(kernel).statements) {
      if (!expressionsOf(statement).some(isFed)) continue;
      for (const target of targetsOf(statement)) fed.add(target);
      if (statement.kind === 'store') fed.add(statement.address.memory);
    }
  }
  return isFed;
}

export function steersBy(kernel: Kernel, isFed: (expression: Expression) => boolean): boolean {
  const steers = (statement: Statement): boolean =>
    (statement.kind === 'if' || statement.kind === 'loop') && expressionsOf(statement).some(isFed);
  const chooses = (part: Expression): boolean =>
    (part.kind === 'choose' && isFed(part.condition)) || (part.kind === 'logical' && isFed(part.left));
  return outlineOf(kernel).statements.some(
    (statement) => steers(statement) || allExpressions(expressionsOf(statement)).some(chooses),
  );
}

/**
 * The atomics on a memory where what some atomic reads decides a branch or an address. A kernel that heeds no such
 * value does the same whichever atomic comes first, so an order that one run happens to have proves nothing.
 */
export const heededAtomicsOf = perKernel((kernel): readonly StatementOf<'atomic'>[] => {
  const { statements, sites } = outlineOf(kernel);
  const atomics = statements.filter((statement) => statement.kind === 'atomic');
  const indices = sites.flatMap(({ address }) => indicesOf(address));
  const heeded = [...new Set(atomics.map(({ address }) => address.memory))].filter((memory) => {
    const isFed = fedBy(
      kernel,
      atomics.filter(({ address }) => address.memory === memory),
    );
    return steersBy(kernel, isFed) || indices.some(isFed);
  });
  return atomics.filter(({ address }) => heeded.includes(address.memory));
});

/** The atomics, fences and barriers that release other accesses to a heeded atomic. Most kernels have none. */
export const releasesOf = perKernel((kernel): readonly Statement[] => {
  const heeded = heededAtomicsOf(kernel);
  if (heeded.length === 0) return [];
  const fences = outlineOf(kernel).statements.filter((statement) => fenceOrderOf(statement)?.releases);
  return [...heeded.filter(({ order, only }) => order.releases && only !== 'load'), ...fences];
});

/** Of a fence, or of a barrier that is a fence for more than those who meet at it. */
export function fenceOrderOf(statement: Statement): MemoryOrder | undefined {
  if (statement.kind === 'fence') return statement.order;
  if (statement.kind !== 'barrier' || statement.scope === 'copies' || !statement.order) return undefined;
  return includesScope(statement.scope, statement.order.scope) ? undefined : statement.order;
}
