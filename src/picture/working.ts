import { formatScalar, type Scalar, type ScalarType } from '../base/scalar';
import type { Expression, Statement, Variable } from '../ir/ir';
import type { Machine } from '../simulator/observer';

/** What one work-item worked out, with numbers in place of names. */
export interface Working {
  readonly lane: number;
  /** The outermost operator or function; none for a plain value. */
  readonly operation?: string;
  /** It has no other operation. */
  readonly isFlat: boolean;
  /** Such as "9 + 17". */
  readonly text: string;
}

export interface Calculation extends Working {
  readonly value: Scalar;
  readonly type: ScalarType;
}

const LONGEST_KEPT = 200;

export class Workings {
  /** A temporary, such as a helper's result, stands for what was worked out for it. */
  private readonly temporaries = new Map<Variable, Calculation>();

  constructor(private readonly machine: Machine) {}

  /** For the value of the running statement. */
  of(statement: Statement, value: Expression, lane: number): Calculation {
    const formula = { ...this.spell(value, lane), value: this.machine.valuesOf(value)[lane], type: value.type };
    if ('variable' in statement && statement.variable.role === 'temporary' && formula.text.length < LONGEST_KEPT)
      this.temporaries.set(statement.variable, formula);
    return formula;
  }

  private spell(expression: Expression, lane: number): Working {
    const spell = (inner: Expression): Working => this.spell(inner, lane);
    switch (expression.kind) {
      case 'convert':
        return spell(expression.operand);
      case 'choose':
        return spell(this.machine.valuesOf(expression.condition)[lane] ? expression.whenTrue : expression.whenFalse);
      case 'apply': {
        const { name } = expression.function;
        const args = expression.args.map(spell);
        return joined(name, args, `${name}(${args.map(({ text }) => text).join(', ')})`);
      }
      case 'binary': {
        const { operator } = expression;
        const [left, right] = [spell(expression.left), spell(expression.right)];
        const leftText = left.operation === operator ? left.text : bracketed(left);
        return joined(operator, [left, right], `${leftText} ${operator === '*' ? '×' : operator} ${bracketed(right)}`);
      }
      default: {
        const value = this.machine.valuesOf(expression)[lane];
        const known = expression.kind === 'variable' ? this.temporaries.get(expression.variable) : undefined;
        if (known?.lane === lane && Object.is(known.value, value)) return known;
        return { lane, isFlat: true, text: formatScalar(value, expression.type) };
      }
    }
  }
}

function joined(operation: string, parts: readonly Working[], text: string): Working {
  const isFlat = parts.every((part) => part.isFlat && (part.operation ?? operation) === operation);
  return { lane: parts[0]?.lane ?? 0, operation, isFlat, text };
}

function bracketed({ operation, text }: Working): string {
  return operation && !text.startsWith(`${operation}(`) ? `(${text})` : text;
}
