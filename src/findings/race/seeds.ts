import { innermost, outlineOf, perKernel } from '../../ir/analysis/outline';
import type { Address, Expression, Memory, Statement, Variable } from '../../ir/ir';
import { allExpressions } from '../../ir/walk';

/** Plain reads that give the expected value of a compare-and-exchange in a retry loop, where a stale value is harmless. */
export const seedsOf = perKernel((kernel): ReadonlySet<Address> => {
  const { statements } = outlineOf(kernel);
  const seeds = new Set<Address>();
  for (const statement of statements) {
    if (statement.kind !== 'atomic' || !statement.expected || !innermost(kernel, statement, 'loop')) continue;
    for (const address of loadsBehind(statement.expected, statements))
      if (address.memory === statement.address.memory) seeds.add(address);
  }
  return seeds;
});

/** The loads whose values can reach an expression, through variables and private memory. */
function loadsBehind(expression: Expression, statements: readonly Statement[]): Address[] {
  const loads: Address[] = [];
  const holders = new Set<Variable | Memory>();
  const follow = (value: Expression): void => {
    for (const part of allExpressions([value])) {
      if (part.kind === 'variable') holders.add(part.variable);
      else if (part.kind === 'load' && part.address.memory.space === 'private') holders.add(part.address.memory);
      else if (part.kind === 'load') loads.push(part.address);
    }
  };
  follow(expression);
  for (const holder of holders)
    for (const statement of statements) {
      const target =
        statement.kind === 'store' ? statement.address.memory : 'variable' in statement && statement.variable;
      if (target === holder && 'value' in statement && statement.value) follow(statement.value);
    }
  return loads;
}
