/**
 * What WGSL's uniformity analysis will make of the code that we write. It errs towards "varying": a value called
 * uniform here is one that the browser can prove to be the same for the whole group.
 */

import type { Expression, Label, Memory, Statement, Variable } from '../ir/ir';
import { childrenOf, expressionsOf, operandsOf, targetsOf } from '../ir/walk';
import type { Launch } from '../launch/workload';
import { isJump } from './nodes';

/** Each round of an analysis may learn about one more variable only. After this many, it assumes the worst. */
export const MOST_ROUNDS = 8;

/** What is known at one point of the code. */
export class Uniformity {
  varying = new Set<Variable>();
  /** The loops that the whole group provably goes round together. */
  readonly uniformLoops = new Set<Label>();

  constructor(
    private readonly launch: Launch,
    private readonly isReadOnly: (memory: Memory) => boolean,
  ) {}

  varies(expression: Expression): boolean {
    if (expression.kind === 'variable') return this.varying.has(expression.variable);
    if (expression.kind === 'workItem') {
      const { query, dimension } = expression;
      if (query === 'localLinearId') return true;
      return (query === 'localId' || query === 'globalId') && this.launch.localSize[dimension] > 1;
    }
    if (expression.kind === 'load' && !this.isReadOnly(expression.address.memory)) return true;
    return operandsOf(expression).some((operand) => this.varies(operand));
  }

  include(variables: Iterable<Variable>): void {
    for (const variable of variables) this.varying.add(variable);
  }

  /**
   * Steps over a statement that holds no barrier, and says whether its jumps are uniform. `divergent` is for one that
   * only part of the group may reach.
   */
  passOver(statement: Statement, divergent: boolean): boolean {
    for (let round = 1; ; round++) {
      const known = this.varying.size;
      const jumpsApart = this.spread(statement, divergent);
      if (this.varying.size === known && (divergent || !jumpsApart)) return !jumpsApart;
      divergent ||= jumpsApart || round === MOST_ROUNDS;
    }
  }

  /** Marks what the statement makes varying, and says whether it holds a jump that only some take. */
  private spread(statement: Statement, divergent: boolean): boolean {
    if (isJump(statement)) return divergent;
    const apart =
      divergent || expressionsOf(statement).some((each) => this.varies(each)) || this.givesVarying(statement);
    if (apart) this.include(targetsOf(statement));
    if (statement.kind === 'loop') this.uniformLoops[apart ? 'delete' : 'add'](statement.label);
    return childrenOf(statement)
      .map((child) => this.spread(child, apart))
      .includes(true);
  }

  private givesVarying(statement: Statement): boolean {
    if (statement.kind === 'loadVector') return !this.isReadOnly(statement.address.memory);
    return statement.kind === 'atomic' || statement.kind === 'collective';
  }
}
