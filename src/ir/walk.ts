import type { Address, Expression, Meeting, Statement, Variable } from './ir';

export function indicesOf(address: Address): Expression[] {
  return address.terms.map((term) => term.index);
}

/** A load's operands are its indices. */
export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'constant':
    case 'variable':
    case 'workItem':
      return [];
    case 'load':
      return indicesOf(expression.address);
    case 'unary':
    case 'convert':
    case 'bitcast':
      return [expression.operand];
    case 'binary':
    case 'logical':
      return [expression.left, expression.right];
    case 'choose':
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    case 'apply':
      return expression.args;
  }
}

/** The statement's own expressions, without those of the statements inside it. */
export function expressionsOf(statement: Statement): readonly Expression[] {
  const all: (Expression | undefined)[] = 'address' in statement ? indicesOf(statement.address) : [];
  if ('condition' in statement) all.push(statement.condition);
  if ('expected' in statement) all.push(statement.expected);
  if ('value' in statement) all.push(statement.value);
  if ('from' in statement) all.push(statement.from);
  if ('flags' in statement) all.push(statement.flags);
  if ('mask' in statement) all.push(statement.mask);
  if ('args' in statement) all.push(...(statement.args ?? []));
  return all.filter((expression) => expression !== undefined);
}

export function isMeeting(statement: Statement): statement is Meeting {
  return statement.kind === 'barrier' || statement.kind === 'collective' || statement.kind === 'copy';
}

export function childrenOf(statement: Statement): readonly Statement[] {
  if (statement.kind === 'if') return [...statement.whenTrue, ...statement.whenFalse];
  if (statement.kind === 'loop') return [...statement.body, ...statement.continuing];
  return statement.kind === 'block' ? statement.body : [];
}

/** The variables that the statement itself declares or assigns. */
export function targetsOf(statement: Statement): readonly Variable[] {
  if ('variable' in statement) return [statement.variable];
  if ('targets' in statement) return statement.targets;
  return 'result' in statement && statement.result ? [statement.result] : [];
}

/** Every statement at any depth, in source order. */
export function allStatements(statements: readonly Statement[], into: Statement[] = []): Statement[] {
  for (const statement of statements) {
    into.push(statement);
    allStatements(childrenOf(statement), into);
  }
  return into;
}

/** The expressions and all their operands, each before its own operands. */
export function allExpressions(expressions: readonly Expression[], into: Expression[] = []): Expression[] {
  for (const expression of expressions) {
    into.push(expression);
    allExpressions(operandsOf(expression), into);
  }
  return into;
}

export function loads(expression: Expression): boolean {
  return allExpressions([expression]).some(({ kind }) => kind === 'load');
}

/** What the statement itself reads and writes, in its expressions too. */
export function accessesOf(statement: Statement): { address: Address; writes: boolean }[] {
  const accesses = allExpressions(expressionsOf(statement)).flatMap((expression) =>
    expression.kind === 'load' ? [{ address: expression.address, writes: false }] : [],
  );
  if ('address' in statement) accesses.push({ address: statement.address, writes: statement.kind !== 'loadVector' });
  return accesses;
}

/** For each statement, those that enclose it, outermost first. */
export function ancestry(
  statements: readonly Statement[],
  enclosing: readonly Statement[] = [],
  into: Map<Statement, readonly Statement[]> = new Map(),
): Map<Statement, readonly Statement[]> {
  for (const statement of statements) {
    into.set(statement, enclosing);
    const children = childrenOf(statement);
    if (children.length > 0) ancestry(children, [...enclosing, statement], into);
  }
  return into;
}
