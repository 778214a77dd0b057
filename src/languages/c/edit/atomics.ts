import type { TextEdit } from '../../../base/diagnostic';
import { operationNamed } from '../../../ir/operations';
import type { RepairOf, Spelling } from '../../repair';
import type { CExpression } from '../tree';
import { bare, bodyOf, insert, type Range, replace, type SourceCode } from './code';
import type { FoldingAtomic } from './phrasebook';
import type { Workbench } from './typist';

/** The statement in `range` folds `amount` into `target`. Without an amount, it counts by one. */
interface SharedUpdate {
  readonly range: Range;
  readonly target: string;
  readonly operation: FoldingAtomic;
  readonly amount?: string;
}

export function* atomicUpdate({ code }: Workbench, { address }: RepairOf<'atomic-update'>): Generator<Spelling> {
  const update = updateAt(code, address.span);
  const atomic = update && code.phrases.atomic(update.operation, address.type, update.amount);
  if (atomic) yield { edits: [asCall(update, atomic.name, atomic.args)], words: [atomic.name] };
}

export function* retriedUpdate(
  { code, typist }: Workbench,
  { address }: RepairOf<'retried-update'>,
): Generator<Spelling> {
  const [update, start] = [updateAt(code, address.span), code.functionAt(address.span)?.extent.start];
  if (!update || start === undefined) return;
  const space = address.memory.space === 'local' ? 'local' : 'global';
  const helper = code.phrases.retryHelper(code, typist, update.operation, address.type, space);
  if (!helper) return;
  yield {
    edits: [
      insert(typist.startWithComment(start), [...helper.lines, '', ''].join(typist.newline)),
      asCall(update, helper.name, [update.amount ?? '1']),
    ],
    words: [update.operation],
  };
}

function asCall({ range, target }: SharedUpdate, name: string, args: readonly string[]): TextEdit {
  const cell = target.startsWith('*') ? target.slice(1) : `&${target}`;
  return replace(range, `${name}(${[cell, ...args].join(', ')});`);
}

function atomicNamed(name: string): FoldingAtomic | undefined {
  const operation = operationNamed(name);
  if (name === '-') return 'sub';
  return operation === 'sum' ? 'add' : operation === 'product' ? undefined : operation;
}

function updateAt(code: SourceCode, access: Range): SharedUpdate | undefined {
  const statement = code.statementAt(access);
  if (!statement) return undefined;
  const change = statement.kind === 'expression' ? bare(statement.expression) : undefined;
  if (change?.kind !== 'update' && change?.kind !== 'assign') return undefined;
  const textOf = ({ span }: CExpression): string => code.text(span);
  const [target, value] = [textOf(change.target), bare(change.value)];
  const made = (name: string, amount?: string, range: Range = statement.span): SharedUpdate | undefined => {
    const operation = atomicNamed(name);
    return operation ? { range, target, operation, amount } : undefined;
  };
  if (change.kind === 'update')
    return made(change.operator, /^(\+\+|--)|(\+\+|--)$/.test(textOf(change)) ? undefined : textOf(value));

  const [left, right] = (
    value.kind === 'binary' ? [value.left, value.right] : value.kind === 'builtinCall' ? value.args : []
  ).map(textOf);
  const meaning = value.kind === 'builtinCall' ? value.builtin.meaning : undefined;
  const name = value.kind === 'binary' ? value.operator : meaning?.kind === 'lanewise' ? meaning.function.name : '';
  if (left === target) return made(name, right);
  if (right === target && name !== '-') return made(name, left);

  // `if (x > best) best = x;`
  const branch = code.enclosing(statement.span, 'if');
  if (!branch || branch.whenFalse || bodyOf(branch.whenTrue).length > 1) return undefined;
  const test = bare(branch.condition);
  if (test.kind !== 'binary' || !/^[<>]=?$/.test(test.operator)) return undefined;
  const sides = [test.left, test.right].map(textOf);
  if (!sides.includes(target) || !sides.includes(textOf(value))) return undefined;
  const keepsLarger = test.operator.startsWith('>') === (sides[1] === target);
  return made(keepsLarger ? 'max' : 'min', textOf(value), branch.span);
}
