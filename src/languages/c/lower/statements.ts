import type { Expression, Label, Statement } from '../../../ir/ir';
import type * as tree from '../tree';
import { unary } from './build';
import type { Context } from './context';
import { lowerDeclarator } from './declarations';
import { endsInJump } from './emitter';
import { lowerEffects, lowerScalar, lowerValue } from './expressions';
import { emitBlock } from './jumps';
import { writePlace } from './place';
import { lowerSwitch } from './switch';

/** Leaves out what follows a jump. */
export function lowerStatements(context: Context, statements: readonly tree.CStatement[]): void {
  for (const statement of statements) {
    if (endsInJump(context.out.statements)) return;
    lowerStatement(context, statement);
  }
}

export function lowerStatement(context: Context, statement: tree.CStatement): void {
  const { out } = context;
  out.budget.enter(statement.span);
  out.within(statement.span, () => lowerKind(context, statement));
  out.budget.leave();
}

function lowerKind(context: Context, statement: tree.CStatement): void {
  const { out } = context;
  switch (statement.kind) {
    case 'block':
      lowerStatements(context, statement.body);
      break;
    case 'declaration':
      for (const declarator of statement.declarators) lowerDeclarator(context, declarator);
      break;
    case 'expression':
      lowerEffects(context, statement.expression);
      break;
    case 'if':
      out.branch(
        lowerScalar(context, statement.condition),
        () => lowerStatement(context, statement.whenTrue),
        () => statement.whenFalse && lowerStatement(context, statement.whenFalse),
        true,
      );
      break;
    case 'for':
      if (statement.start) lowerStatement(context, statement.start);
      lowerTestFirst(context, statement.body, statement.condition, statement.step);
      break;
    case 'while':
      lowerTestFirst(context, statement.body, statement.condition);
      break;
    case 'do':
      lowerTestLast(context, statement.body, statement.condition);
      break;
    case 'switch':
      lowerSwitch(context, statement);
      break;
    case 'return':
      lowerReturn(context, statement.value);
      break;
    case 'break':
    case 'continue': {
      const jump = statement.kind === 'break' ? context.onBreak : context.onContinue;
      if (jump) out.emit(jump);
      break;
    }
  }
}

function lowerReturn(context: Context, value?: tree.CExpression): void {
  const { out, onReturn } = context;
  if (value && onReturn) writePlace(context, onReturn.result, value.type, lowerValue(context, value), value.span);
  else if (value) lowerEffects(context, value);
  out.emit(onReturn ? { kind: 'exit', label: onReturn.label } : { kind: 'return' });
}

interface LoweredTest {
  readonly effects: readonly Statement[];
  readonly condition: Expression;
}

function lowerTest(context: Context, node: tree.CExpression): LoweredTest {
  const { out } = context;
  const [effects, condition] = out.capture(() => out.within(node.span, () => lowerScalar(context, node)));
  return { effects, condition };
}

function neverHolds({ effects, condition }: LoweredTest): boolean {
  return effects.length === 0 && condition.kind === 'constant' && !condition.value;
}

function exitUnless({ out }: Context, { effects, condition }: LoweredTest, label: Label): void {
  out.append(effects);
  out.within(condition.span, () => out.branch(unary('!', condition), () => out.emit({ kind: 'exit', label })));
}

function lowerBody(context: Context, body: tree.CStatement, label: Label, onContinue: 'continue' | 'exit'): void {
  lowerStatements({ ...context, onBreak: { kind: 'exit', label }, onContinue: { kind: onContinue, label } }, [body]);
}

function lowerTestFirst(
  context: Context,
  body: tree.CStatement,
  condition?: tree.CExpression,
  step?: tree.CExpression,
): void {
  const { out } = context;
  const test = condition && lowerTest(context, condition);
  if (test && neverHolds(test)) return;
  const label = out.label();
  const plain = test?.effects.length === 0 && test.condition.kind !== 'constant';
  out.emit({
    kind: 'loop',
    label,
    condition: plain ? test.condition : undefined,
    body: out.nested(() => {
      if (test && !plain) exitUnless(context, test, label);
      lowerBody(context, body, label, 'continue');
    }),
    continuing: out.nested(() => step && out.within(step.span, () => lowerEffects(context, step))),
  });
}

function lowerTestLast(context: Context, body: tree.CStatement, condition: tree.CExpression): void {
  const { out } = context;
  const test = lowerTest(context, condition);
  const label = out.label();
  const once = neverHolds(test);
  const statements = out.nested(() => lowerBody(context, body, label, once ? 'exit' : 'continue'));
  if (once) emitBlock(out, label, statements);
  else
    out.emit({ kind: 'loop', label, body: statements, continuing: out.nested(() => exitUnless(context, test, label)) });
}
