/** Checks the promises that ir.ts makes. Tests run it over everything that they compile. */
import { isBigInt, isFloat, SIZE_OF } from '../base/scalar';
import { isComparison } from './builtins/operators';
import type { Address, Expression, Kernel, Label, Statement, Variable } from './ir';
import { allExpressions, allStatements, expressionsOf, targetsOf } from './walk';

interface Visible {
  readonly variables: ReadonlySet<Variable>;
  readonly exits: readonly Label[];
  readonly continues: readonly Label[];
}

function isWellTyped(node: Expression): boolean {
  const { type } = node;
  switch (node.kind) {
    case 'constant':
      return (typeof node.value === 'bigint') === isBigInt(type);
    case 'variable':
      return type === node.variable.type;
    case 'load':
      return type === node.address.type;
    case 'workItem':
      return type === 'uint' && [0, 1, 2].includes(node.dimension);
    case 'unary':
      return type === node.operand.type && (node.operator === '!' ? type === 'bool' : SIZE_OF[type] >= 4);
    case 'binary': {
      const { operator, left, right } = node;
      const shifts = operator === '<<' || operator === '>>';
      const operandsFit = SIZE_OF[left.type] >= 4 && right.type === (shifts ? 'uint' : left.type);
      return operandsFit && type === (isComparison(operator) ? 'bool' : left.type);
    }
    case 'logical':
      return [type, node.left.type, node.right.type].every((each) => each === 'bool');
    case 'choose':
      return node.condition.type === 'bool' && node.whenTrue.type === type && node.whenFalse.type === type;
    case 'bitcast':
      return SIZE_OF[type] >= 4 && SIZE_OF[type] === SIZE_OF[node.operand.type];
    case 'convert':
    case 'apply':
      return true;
  }
}

function agreesWithOperands(statement: Statement): boolean {
  switch (statement.kind) {
    case 'declare':
    case 'assign':
      return (
        statement.variable.role !== 'argument' &&
        (statement.value ?? statement.variable).type === statement.variable.type
      );
    case 'store':
      return statement.value.type === statement.address.type;
    case 'loadVector':
      return statement.targets.every(({ type }) => type === statement.address.type);
    case 'atomic': {
      const { address, value, expected, result, operation } = statement;
      const sameType = [value, expected, result].every((each) => !each || each.type === address.type);
      return (
        sameType &&
        SIZE_OF[address.type] >= 4 &&
        (!isFloat(address.type) || operation === 'exchange' || operation === 'add')
      );
    }
    case 'collective':
      return statement.result.type === statement.value.type && (statement.from?.type ?? 'uint') === 'uint';
    case 'if':
    case 'loop':
      return (statement.condition?.type ?? 'bool') === 'bool';
    default:
      return true;
  }
}

/** A sentence for each broken promise. */
export function violationsIn(kernel: Kernel): string[] {
  const violations: string[] = [];
  const seen = new Set<object>();
  const labels = new Set<Label>();

  function checkStatement(statement: Statement, scope: Visible): void {
    const require = (holds: boolean, promise: string): void => {
      if (!holds) violations.push(`${kernel.name}, line ${statement.span.line}, ${statement.kind}: ${promise}`);
    };
    const requireNew = (node: object): void => require(seen.size < seen.add(node).size, 'a node stands in one place');
    const checkAddress = (address: Address): void => {
      requireNew(address);
      require(kernel.memories[address.memory.id] === address.memory, "memory is the kernel's");
      require(address.terms.every(
        ({ index }) => index.type === 'int' || index.type === 'uint',
      ), 'an index has 32 bits');
    };
    requireNew(statement);
    require(agreesWithOperands(statement), 'operands suit the statement');
    if ('address' in statement) checkAddress(statement.address);
    for (const node of allExpressions(expressionsOf(statement))) {
      requireNew(node);
      require(isWellTyped(node), `a ${node.kind} is well typed`);
      if (node.kind === 'load') checkAddress(node.address);
      if (node.kind === 'variable') require(scope.variables.has(node.variable), `${node.variable.name} is in scope`);
    }
    if (statement.kind === 'assign') require(scope.variables.has(statement.variable), 'its target is in scope');
    else targetsOf(statement).forEach(requireNew);
    if (statement.kind === 'exit') require(scope.exits.includes(statement.label), 'its label encloses it');
    if (statement.kind === 'continue') require(scope.continues.includes(statement.label), "it is in its loop's body");
    if (statement.kind === 'loop' || statement.kind === 'block') {
      require(labels.size < labels.add(statement.label).size, 'a label is unique');
    }
  }

  function checkList(statements: readonly Statement[], outer: Visible): void {
    const variables = new Set(outer.variables);
    const scope = { ...outer, variables };
    for (const statement of statements) {
      checkStatement(statement, scope);
      for (const variable of targetsOf(statement)) variables.add(variable);
      if (statement.kind === 'if') for (const arm of [statement.whenTrue, statement.whenFalse]) checkList(arm, scope);
      if (statement.kind !== 'loop' && statement.kind !== 'block') continue;
      const inner = { ...scope, exits: [...scope.exits, statement.label] };
      if (statement.kind === 'block') checkList(statement.body, inner);
      else {
        checkList(statement.body, { ...inner, continues: [...scope.continues, statement.label] });
        checkList(statement.continuing, inner);
      }
    }
  }

  const given = kernel.parameters.flatMap((parameter) =>
    parameter.kind === 'value' ? parameter.variables : (parameter.buffer ?? []),
  );
  checkList(kernel.body, { variables: new Set(given), exits: [], continues: [] });
  const declared = new Set([...given, ...allStatements(kernel.body).flatMap(targetsOf)]);
  for (const [id, variable] of kernel.variables.entries()) {
    if (variable.id !== id || !declared.has(variable))
      violations.push(`${kernel.name}: ${variable.name} is not declared`);
  }
  return violations;
}
