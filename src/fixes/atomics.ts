import type { TextEdit } from '../base/diagnostic';
import { isFloat } from '../base/scalar';
import type { Race } from '../findings/cause';
import type { CExpression, CStatement } from '../languages/c/tree';
import type { Candidate, Scene } from './candidate';
import { bare, bodyOf, insert, type Range, replace, type SourceCode } from './code';
import type { Lines, Typist } from './typist';

/** The statement in `range` folds `amount` into `target`. Without an amount, it counts by one. */
interface SharedUpdate {
  readonly range: Range;
  readonly target: string;
  readonly operation: string;
  readonly amount?: string;
}

const OPERATIONS = new Map([
  ['+', 'add'],
  ['-', 'sub'],
  ['&', 'and'],
  ['|', 'or'],
  ['^', 'xor'],
  ['min', 'min'],
  ['fmin', 'min'],
  ['max', 'max'],
  ['fmax', 'max'],
]);

const FLOAT_UPDATES = new Map([
  ['add', 'as_float(seen) + amount'],
  ['sub', 'as_float(seen) - amount'],
  ['min', 'fmin(as_float(seen), amount)'],
  ['max', 'fmax(as_float(seen), amount)'],
]);

/** `total += x` as one indivisible step. */
export function* updateAtomically({ code, typist }: Scene, races: readonly Race[]): Generator<Candidate> {
  const address = races.flatMap(({ earlier, later }) => [later, earlier]).find(({ kind }) => kind === 'write')?.address;
  const statement = address && code.statementAt(address.span);
  const update = statement && updateIn(code, statement);
  if (!address || !update) return;

  const { range, target, operation, amount } = update;
  const cell = target.startsWith('*') ? target.slice(1) : `&${target}`;
  const call = (name: string, ...args: string[]): TextEdit => replace(range, `${name}(${[cell, ...args].join(', ')});`);
  if (!isFloat(address.type)) {
    const name = `atomic_${amount ? operation : operation === 'add' ? 'inc' : 'dec'}`;
    // The barrier before a total is read is often missing too, as nobody was thinking of other work-items.
    yield { title: `Use \`${name}\``, edits: [amount ? call(name, amount) : call(name)], leaves: ['race'] };
  }
  const [start, next] = [code.functionAt(address.span)?.extent.start, FLOAT_UPDATES.get(operation)];
  if (address.type !== 'float' || !next || start === undefined) return;
  const name = code.freshName(`atomic_${operation}_float`);
  const helper = floatUpdater(typist, name, address.memory.space === 'local' ? 'local' : 'global', next);
  yield {
    title: `${operation === 'add' ? 'Add' : 'Update it'} atomically, with a compare-and-exchange loop`,
    edits: [
      insert(typist.startWithComment(start), [...helper, '', ''].join(typist.newline)),
      call(name, amount ?? '1'),
    ],
    leaves: ['race'],
  };
}

function updateIn(code: SourceCode, statement: CStatement): SharedUpdate | undefined {
  const change = statement.kind === 'expression' ? bare(statement.expression) : undefined;
  if (change?.kind !== 'update' && change?.kind !== 'assign') return undefined;
  const textOf = ({ span }: CExpression): string => code.text(span);
  const [target, value] = [textOf(change.target), bare(change.value)];
  const made = (name: string, amount?: string, range: Range = statement.span): SharedUpdate | undefined => {
    const operation = OPERATIONS.get(name);
    return operation ? { range, target, operation, amount } : undefined;
  };
  if (change.kind === 'update')
    return made(change.operator, /^(\+\+|--)|(\+\+|--)$/.test(textOf(change)) ? undefined : textOf(value));

  const [left, right] = (
    value.kind === 'binary' ? [value.left, value.right] : value.kind === 'builtinCall' ? value.args : []
  ).map(textOf);
  const name = value.kind === 'binary' ? value.operator : value.kind === 'builtinCall' ? value.builtin.name : '';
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

function floatUpdater(typist: Typist, name: string, space: 'local' | 'global', next: string): Lines {
  const pointer = (type: string): string => `volatile ${typist.qualifier(space)} ${type} *`;
  const attempt = ['seen = found;', `found = atomic_cmpxchg((${pointer('uint')})cell, seen, as_uint(${next}));`];
  const loop = [...typist.braced('do', attempt).slice(0, -1), '} while (found != seen);'];
  return typist.braced(`void ${name}(${pointer('float')}cell, float amount)`, ['uint seen, found = 0;', ...loop]);
}
