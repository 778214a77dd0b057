import type { Address, Expression, Statement } from './ir';

type Rewrite = (expression: Expression) => Expression;

function mapIndices(address: Address, rewrite: Rewrite): Address {
  return { ...address, terms: address.terms.map(({ index, stride }) => ({ index: rewrite(index), stride })) };
}

/** A new node, with each operand rewritten. */
export function mapOperands(node: Expression, rewrite: Rewrite): Expression {
  switch (node.kind) {
    case 'constant':
    case 'variable':
    case 'workItem':
      return { ...node };
    case 'load':
      return { ...node, address: mapIndices(node.address, rewrite) };
    case 'unary':
    case 'convert':
    case 'bitcast':
      return { ...node, operand: rewrite(node.operand) };
    case 'binary':
    case 'logical':
      return { ...node, left: rewrite(node.left), right: rewrite(node.right) };
    case 'choose':
      return {
        ...node,
        condition: rewrite(node.condition),
        whenTrue: rewrite(node.whenTrue),
        whenFalse: rewrite(node.whenFalse),
      };
    case 'apply':
      return { ...node, args: node.args.map(rewrite) };
  }
}

/** A new statement, with each of its own expressions rewritten. */
export function mapExpressions(statement: Statement, rewrite: Rewrite): Statement {
  const copy = { ...statement };
  if ('address' in copy) copy.address = mapIndices(copy.address, rewrite);
  if ('condition' in copy && copy.condition) copy.condition = rewrite(copy.condition);
  if ('expected' in copy && copy.expected) copy.expected = rewrite(copy.expected);
  if ('value' in copy && copy.value) copy.value = rewrite(copy.value);
  if ('from' in copy && copy.from) copy.from = rewrite(copy.from);
  if ('flags' in copy && copy.flags) copy.flags = rewrite(copy.flags);
  if ('mask' in copy && copy.mask) copy.mask = rewrite(copy.mask);
  if ('args' in copy && copy.args) copy.args = copy.args.map(rewrite);
  return copy;
}
