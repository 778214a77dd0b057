import type { CExpression, CStatement } from './tree';

/** The expressions directly inside `expression`, from left to right. */
export function operandsOf(expression: CExpression): readonly CExpression[] {
  switch (expression.kind) {
    case 'constant':
    case 'string':
    case 'variable':
      return [];
    case 'index':
      return [expression.pointer, expression.index];
    case 'dereference':
      return [expression.pointer];
    case 'member':
      return [expression.record];
    case 'swizzle':
      return [expression.vector];
    case 'lane':
      return [expression.vector, expression.index];
    case 'compoundLiteral':
      return expression.initializer.map((part) => part.value);
    case 'address':
    case 'decay':
    case 'convert':
    case 'unary':
      return [expression.operand];
    case 'vector':
      return expression.parts;
    case 'binary':
    case 'logical':
    case 'pointerBinary':
    case 'comma':
      return [expression.left, expression.right];
    case 'pointerOffset':
      return [expression.pointer, expression.offset];
    case 'conditional':
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    case 'assign':
    case 'update':
      return [expression.target, expression.value];
    case 'statements':
      return [
        ...expression.body.flatMap(statementsIn).flatMap(expressionsOf),
        ...(expression.value ? [expression.value] : []),
      ];
    case 'call':
    case 'builtinCall':
      return expression.args;
  }
}

/** The statements directly inside `statement`. */
export function childrenOf(statement: CStatement): readonly CStatement[] {
  switch (statement.kind) {
    case 'block':
      return statement.body;
    case 'if':
      return statement.whenFalse ? [statement.whenTrue, statement.whenFalse] : [statement.whenTrue];
    case 'while':
    case 'do':
      return [statement.body];
    case 'for':
      return statement.start ? [statement.start, statement.body] : [statement.body];
    case 'switch':
      return statement.clauses.flatMap((clause) => clause.body);
    default:
      return [];
  }
}

/** The expressions that belong to `statement` itself, and not to a statement inside it. */
export function expressionsOf(statement: CStatement): readonly CExpression[] {
  switch (statement.kind) {
    case 'declaration':
      return statement.declarators.flatMap(({ initializer = [] }) => initializer.map((part) => part.value));
    case 'expression':
      return [statement.expression];
    case 'if':
    case 'while':
    case 'do':
      return [statement.condition];
    case 'for':
      return [statement.condition, statement.step].filter((clause) => clause !== undefined);
    case 'switch':
    case 'return':
      return statement.value ? [statement.value] : [];
    default:
      return [];
  }
}

/** `statement` and every statement within it, outermost first. */
export function statementsIn(statement: CStatement): CStatement[] {
  return [statement, ...childrenOf(statement).flatMap(statementsIn)];
}

/** `expression` and every expression within it, outermost first. */
export function subexpressionsOf(expression: CExpression): CExpression[] {
  return [expression, ...operandsOf(expression).flatMap(subexpressionsOf)];
}

/** Every expression within `statement`, at any depth. */
export function expressionsIn(statement: CStatement): CExpression[] {
  return statementsIn(statement).flatMap(expressionsOf).flatMap(subexpressionsOf);
}
