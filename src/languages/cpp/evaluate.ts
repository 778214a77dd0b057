/** Runs a `constexpr` function of numbers while compiling. What it cannot run is left to the kernel. */
import { enforceLimit, LIMITS } from '../../base/limits';
import type { Scalar } from '../../base/scalar';
import { constantValue } from '../c/constants';
import type { CExpression, CExpressionOf, CStatement, CVariable } from '../c/tree';
import type { Type } from '../c/types';
import type { FunctionInstance } from './entities';
import type { CppReader } from './reader';
import { CONSTEXPR, mentions } from './tokens';

const NOT_CONSTANT = new Error('This is known only when the kernel runs.');

type ConstantFrame = Map<CVariable, Scalar>;
type StatementEnd = 'break' | 'continue' | { readonly returned: Scalar } | undefined;

/** The call's value if it is a constant, and otherwise the call. */
export function folded(reader: CppReader, { declaration }: FunctionInstance, call: CExpression): CExpression {
  const { type, span } = call;
  if (type.kind !== 'scalar' || !mentions(declaration.head, CONSTEXPR)) return call;
  try {
    return { kind: 'constant', value: new ConstantEvaluator(reader).value(call, new Map()), type, span };
  } catch (error) {
    if (error === NOT_CONSTANT) return call;
    throw error;
  }
}

function known(value: Scalar | undefined): Scalar {
  if (value === undefined) throw NOT_CONSTANT;
  return value;
}

class ConstantEvaluator {
  private calls = 0;
  private depth = 0;

  constructor(private readonly reader: CppReader) {}

  value(node: CExpression, frame: ConstantFrame): Scalar {
    this.reader.spend(1, node.span);
    // Well within JavaScript's stack.
    if (++this.depth > 5 * LIMITS.nesting.most) throw NOT_CONSTANT;
    const value = this.valueOfKind(node, frame);
    this.depth--;
    return value;
  }

  private valueOfKind(node: CExpression, frame: ConstantFrame): Scalar {
    const { span } = node;
    const constant = (value: Scalar, type: Type): CExpression => ({ kind: 'constant', value, type, span });
    const operand = (inner: CExpression): CExpression => constant(this.value(inner, frame), inner.type);
    switch (node.kind) {
      case 'constant':
        return known(constantValue(node));
      case 'variable':
        return known(frame.get(node.variable) ?? node.variable.value);
      case 'convert':
      case 'unary':
        return known(constantValue({ ...node, operand: operand(node.operand) }));
      case 'binary':
        return known(constantValue({ ...node, left: operand(node.left), right: operand(node.right) }));
      case 'logical': {
        const left = this.value(node.left, frame);
        return Boolean(left) === (node.operator === '||') ? left : this.value(node.right, frame);
      }
      case 'conditional':
        return this.value(this.value(node.condition, frame) ? node.whenTrue : node.whenFalse, frame);
      case 'comma':
        this.value(node.left, frame);
        return this.value(node.right, frame);
      case 'assign':
        return this.store(node.target, this.value(node.value, frame), frame);
      case 'update': {
        const { operator, operationType: type, target } = node;
        const old = this.value(target, frame);
        const left: CExpression = { kind: 'convert', operand: constant(old, target.type), type, span, explicit: false };
        const result: CExpression = { kind: 'binary', operator, left, right: operand(node.value), type, span };
        const value = this.store(
          target,
          known(constantValue({ kind: 'convert', operand: result, type: target.type, span, explicit: false })),
          frame,
        );
        return node.postfix ? old : value;
      }
      case 'builtinCall': {
        const { meaning } = node.builtin;
        if (meaning.kind !== 'lanewise') throw NOT_CONSTANT;
        const [a, b, c] = node.args.map((argument) => this.value(argument, frame));
        return meaning.function.evaluate(node.overload)(a, b, c);
      }
      case 'call':
        return this.call(node, frame);
      default:
        throw NOT_CONSTANT;
    }
  }

  private store(target: CExpression, value: Scalar, frame: ConstantFrame): Scalar {
    if (target.kind !== 'variable' || target.variable.isReference || !frame.has(target.variable)) throw NOT_CONSTANT;
    frame.set(target.variable, value);
    return value;
  }

  private call({ callee, args, span }: CExpressionOf<'call'>, caller: ConstantFrame): Scalar {
    const frame: ConstantFrame = new Map();
    for (const [at, argument] of args.entries()) {
      const isInert =
        argument.type.kind === 'record' &&
        (argument.kind === 'variable' || (argument.kind === 'compoundLiteral' && argument.initializer.length === 0));
      if (!isInert) frame.set(callee.parameters[at], this.value(argument, caller));
    }
    enforceLimit('nesting', ++this.calls, span);
    const completion = this.run(callee.body, frame);
    this.calls--;
    return known(typeof completion === 'object' ? completion.returned : undefined);
  }

  private runAll(statements: readonly CStatement[], frame: ConstantFrame): StatementEnd {
    for (const statement of statements) {
      const completion = this.run(statement, frame);
      if (completion) return completion;
    }
    return undefined;
  }

  private run(statement: CStatement, frame: ConstantFrame): StatementEnd {
    this.reader.spend(1, statement.span);
    this.depth++;
    const completion = this.runKind(statement, frame);
    this.depth--;
    return completion;
  }

  private runKind(statement: CStatement, frame: ConstantFrame): StatementEnd {
    switch (statement.kind) {
      case 'block':
        return this.runAll(statement.body, frame);
      case 'declaration':
        for (const { variable, initializer } of statement.declarators) {
          if (variable.type.kind !== 'scalar' || initializer?.length !== 1) throw NOT_CONSTANT;
          frame.set(variable, this.value(initializer[0].value, frame));
        }
        return undefined;
      case 'expression':
        this.value(statement.expression, frame);
        return undefined;
      case 'if': {
        const taken = this.value(statement.condition, frame) ? statement.whenTrue : statement.whenFalse;
        return taken && this.run(taken, frame);
      }
      case 'while':
      case 'do':
      case 'for': {
        const { condition, body } = statement;
        if (statement.kind === 'for' && statement.start) this.run(statement.start, frame);
        for (
          let untested = statement.kind === 'do';
          untested || !condition || this.value(condition, frame);
          untested = false
        ) {
          const completion = this.run(body, frame);
          if (completion === 'break') break;
          if (typeof completion === 'object') return completion;
          if (statement.kind === 'for' && statement.step) this.value(statement.step, frame);
        }
        return undefined;
      }
      case 'switch': {
        const { clauses } = statement;
        const value = this.value(statement.value, frame);
        const first =
          clauses.find(({ values }) => values.includes(value)) ?? clauses.find(({ isDefault }) => isDefault);
        const completion =
          first &&
          this.runAll(
            clauses.slice(clauses.indexOf(first)).flatMap(({ body }) => body),
            frame,
          );
        return completion === 'break' ? undefined : completion;
      }
      case 'return':
        return { returned: known(statement.value && this.value(statement.value, frame)) };
      default:
        return statement.kind === 'empty' ? undefined : statement.kind;
    }
  }
}
