/** Takes back what WebGPU's own checks cost a shader that is timed. The algorithm stays as it is. */
import type { Expression, Memory, Statement, StatementOf } from '../ir/ir';
import type { Constants } from './constants';
import { exitUnless, jumpsTo, mapLists, read, temporary } from './nodes';

const PASSES_PER_GUARD = 4;

/**
 * A browser guards every loop that it cannot see the end of with a 64-bit counter, and it sees only steps of 1. That
 * costs more than an addition does, so a loop whose passes are known counts them, and a short one makes several at a time.
 * A tree is never unrolled: its strides would become constants, and a slow rung as fast as the one that mends it.
 */
export function spareGuards(statements: readonly Statement[], constants: Constants): Statement[] {
  return statements.flatMap((original, index) => {
    const statement = mapLists(original, (list) => spareGuards(list, constants));
    if (statement.kind !== 'loop' || jumpsTo(statement.body, 'continue', statement.label)) return statement;
    const passes = constants.passesOf(statement, statements[index - 1]);
    return passes ? counted(statement, passes) : lengthened(statement);
  });
}

/** Each pass keeps its test, so no load moves ahead of another. */
function lengthened(loop: StatementOf<'loop'>): Statement {
  const { condition, body, continuing } = loop;
  if (!condition || body.length !== 1 || [...body, ...continuing].some(({ kind }) => kind !== 'assign')) return loop;
  const another = [...continuing, exitUnless(condition, loop), ...body];
  return { ...loop, body: [...body, ...Array.from({ length: PASSES_PER_GUARD - 1 }, () => another).flat()] };
}

function counted(loop: StatementOf<'loop'>, passes: number): Statement[] {
  const { span } = loop;
  const variable = temporary('nth_pass', 'uint', span);
  const uint = (value: number): Expression => ({ kind: 'constant', value, type: 'uint', span });
  const left = read(variable);
  const next: Expression = { kind: 'binary', operator: '+', left, right: uint(1), type: 'uint', span };
  return [
    { kind: 'declare', variable, value: uint(0), span },
    {
      ...loop,
      condition: { kind: 'binary', operator: '<', left, right: uint(passes), type: 'bool', span },
      body: [...loop.body, ...loop.continuing],
      continuing: [{ kind: 'assign', variable, value: next, span }],
    },
  ];
}

/** WebGPU checks the index in `i < n ? in[i] : 0` itself, so the load needs no branch and can start sooner. */
export function loadEarly(statements: readonly Statement[], isInput: (memory: Memory) => boolean): Statement[] {
  return statements.flatMap((original) => {
    const statement = mapLists(original, (list) => loadEarly(list, isInput));
    if (statement.kind !== 'declare' && statement.kind !== 'assign' && statement.kind !== 'store') return statement;
    const { value, span } = statement;
    if (value?.kind !== 'choose' || value.whenTrue.kind !== 'load') return statement;
    const { memory, terms } = value.whenTrue.address;
    if (!isInput(memory) || terms.length !== 1 || !isBoundOn(terms[0].index, value.condition)) return statement;
    const variable = temporary('loaded', value.type, span);
    return [
      { kind: 'declare', variable, value: value.whenTrue, span },
      { ...statement, value: { ...value, whenTrue: read(variable) } },
    ];
  });
}

function isBoundOn(index: Expression, test: Expression): boolean {
  if (test.kind !== 'binary' || test.operator !== '<') return false;
  return index.kind === 'variable' && test.left.kind === 'variable' && test.left.variable === index.variable;
}
