import type { CppStatement, CppStatementOf } from '../parse/syntax';
import { callMethod, callUnknown } from './calls';
import { evaluate, loaded, tested } from './evaluate';
import { type HostMachine, ProgramEnd } from './machine';
import { load } from './memory';
import { declared, defineRecord, typeFrom } from './objects';
import { binaryValue } from './operators';
import { HostScope } from './scope';
import { bytesOf, type HostUnknown, number, numberOf, type RunValue, SCALAR_TYPES } from './values';

/** With `doubt` it may not have been taken, and the code after it has run as if it was not. */
export interface HostJump {
  readonly kind: 'break' | 'continue' | 'return' | 'goto';
  readonly value?: RunValue;
  readonly label?: string;
  readonly doubt?: HostUnknown;
}

/** After so many passes, a sketch gives up on what a loop computes. */
const SKETCHED_PASSES = 40;
const ZEROED: RunValue = { kind: 'list', items: [] };

export function execute(machine: HostMachine, scope: HostScope, node: CppStatement): HostJump | undefined {
  machine.spend(1);
  if (node.span.line > 0) machine.at = node.span;
  switch (node.kind) {
    case 'expression':
      if (node.value) evaluate(machine, scope, node.value);
      return undefined;
    case 'return':
      return { kind: 'return', value: node.value && evaluate(machine, scope, node.value) };
    case 'break':
    case 'continue':
      return { kind: node.kind };
    case 'goto':
      return { kind: 'goto', label: node.name };
    case 'throw':
      throw new ProgramEnd({ span: node.span, reason: 'It throws an exception.' });
    case 'block':
    case 'group':
      return sequence(machine, node.kind === 'block' ? new HostScope(scope) : scope, node.body);
    case 'if': {
      const truth = tested(machine, scope, node.test);
      if (typeof truth !== 'boolean')
        return either(
          machine,
          truth,
          node.arms.map((arm) => () => execute(machine, scope, arm)),
        );
      const arm = node.arms.at(truth ? 0 : 1);
      return arm && execute(machine, scope, arm);
    }
    case 'loop':
      return repeat(
        machine,
        (pass) => (!node.test || (node.testsLast && pass === 0) ? true : tested(machine, scope, node.test)),
        () => execute(machine, scope, node.body),
        () => node.step && evaluate(machine, scope, node.step),
      );
    case 'each':
      return each(machine, scope, node);
    case 'switch':
      return select(machine, new HostScope(scope), node);
    case 'unread': {
      const unknown = machine.unknown('This statement is not understood.');
      const mentioned = node.names
        .flatMap((name) => scope.find(name) ?? [])
        .filter((value) => value.kind !== 'place' || value.block.age > machine.libraryBlocks);
      callUnknown(machine, unknown, mentioned);
      if (scope === machine.global) return undefined;
      for (const value of mentioned) if (value.kind === 'place') value.block.forget(unknown);
      machine.obstacle ??= unknown;
      return undefined;
    }
    default:
      declare(machine, scope, node);
      return undefined;
  }
}

function sequence(
  machine: HostMachine,
  scope: HostScope,
  body: readonly CppStatement[],
  first = 0,
): HostJump | undefined {
  let possible: HostJump | undefined;
  for (let index = first; index < body.length; index++) {
    const jump = execute(machine, scope, body[index]);
    if (jump?.doubt) possible ??= jump;
    else if (jump) {
      const target = jump.label ? body.findIndex((node) => node.kind === 'label' && node.name === jump.label) : -1;
      // A value that an earlier `return` may have given instead is not known.
      if (target < 0)
        return possible?.kind === 'return' && jump.kind === 'return' ? { ...jump, value: possible.doubt } : jump;
      index = target;
    }
  }
  return possible;
}

/** Runs every arm of a branch that cannot be decided. */
function either(
  machine: HostMachine,
  doubt: HostUnknown,
  arms: readonly (() => HostJump | undefined)[],
): HostJump | undefined {
  const jump = arms.map((arm) => machine.doubting(doubt, arm)).find(Boolean);
  return jump && { ...jump, doubt };
}

function repeat(
  machine: HostMachine,
  test: (pass: number) => boolean | HostUnknown,
  body: (pass: number) => HostJump | undefined,
  step?: () => void,
): HostJump | undefined {
  let possible: HostJump | undefined;
  let doubt: HostUnknown | undefined;
  machine.loops++;
  try {
    for (let pass = 0; !doubt; pass++) {
      const truth = test(pass);
      if (truth === false) return possible;
      if (truth !== true || (!machine.device && pass >= SKETCHED_PASSES)) {
        doubt = truth === true ? machine.unknown('This loop is too long to follow.') : truth;
        break;
      }
      const jump = body(pass);
      if (jump?.kind === 'break' && jump.doubt) doubt = jump.doubt;
      else if (jump?.kind === 'break') return possible;
      else if (jump && jump.kind !== 'continue') {
        if (!jump.doubt) return jump;
        possible = jump;
      }
      step?.();
    }
    // The first of these passes makes all that the loop changes unknown, and the second has its effects with that.
    const { length } = machine.launches;
    const pass = (): HostJump | undefined => {
      machine.launches.length = length;
      const jump = body(Number.NaN);
      step?.();
      return jump;
    };
    const jump = either(machine, doubt, [pass, pass]);
    return jump?.kind === 'return' ? jump : possible;
  } finally {
    machine.loops--;
  }
}

function each(
  machine: HostMachine,
  outer: HostScope,
  { item, of, body }: CppStatementOf<'each'>,
): HostJump | undefined {
  const given = evaluate(machine, outer, of);
  const range = load(machine, given);
  const [first, last] =
    range.kind === 'place' ? ['begin', 'end'].map((name) => callMethod(machine, range, name, [])) : [range];
  const length =
    range.kind === 'list'
      ? range.items.length
      : given.kind === 'place' && given.type.kind === 'array'
        ? given.type.length
        : first && last && numberOf(binaryValue(machine, '-', last, first));
  const unknown = range.kind === 'unknown' ? range : machine.unknown('This range is not known.');
  const itemAt = (index: number): RunValue => {
    if (range.kind === 'list') return range.items[index] ?? unknown;
    if (first?.kind !== 'pointer' || !first.block) return unknown;
    return { kind: 'place', type: first.type, block: first.block, offset: first.offset + index * bytesOf(first.type) };
  };
  const type = typeFrom(machine, outer, item.type);
  return repeat(
    machine,
    (pass) => (length !== undefined && length >= 0 ? pass < length : unknown),
    (pass) => {
      const [scope, value] = [new HostScope(outer), itemAt(pass)];
      scope.set(
        item.name,
        item.isReference && value.kind === 'place' ? value : declared(machine, type, item.name, value),
      );
      return execute(machine, scope, body);
    },
  );
}

function select(
  machine: HostMachine,
  scope: HostScope,
  { test, body }: CppStatementOf<'switch'>,
): HostJump | undefined {
  const value = loaded(machine, scope, test);
  const cases = body.flatMap((node, index) => (node.kind === 'case' ? [{ index, label: node.value }] : []));
  const from = (index: number) => (): HostJump | undefined => {
    const jump = sequence(machine, scope, body, index);
    return jump?.kind === 'break' ? undefined : jump;
  };
  if (value.kind === 'unknown')
    return either(
      machine,
      value,
      cases.map(({ index }) => from(index)),
    );
  const taken =
    cases.find(({ label }) => label && numberOf(loaded(machine, scope, label)) === numberOf(value)) ??
    cases.find(({ label }) => !label);
  return taken && from(taken.index)();
}

function declare(machine: HostMachine, scope: HostScope, node: CppStatement): void {
  if (node.kind === 'variables') declareVariables(machine, scope, node);
  else if (node.kind === 'alias')
    for (const { name, type } of node.declarators)
      scope.set(name, { kind: 'type', type: typeFrom(machine, scope, type) });
  else if (node.kind === 'record' && node.generics.length > 0)
    scope.set(node.name, { kind: 'template', record: node, scope, instances: new Map() });
  else if (node.kind === 'record')
    defineRecord(machine, scope, node, [], (type) => scope.set(node.name, { kind: 'type', type }));
  else if (node.kind === 'enum') {
    scope.set(node.name, { kind: 'type', type: SCALAR_TYPES.int });
    let next = 0;
    for (const { name, initial } of node.values) {
      const value = initial ? loaded(machine, scope, initial) : number('int', next);
      scope.set(name, value);
      next = numberOf(value) + 1;
    }
  } else if (node.kind === 'function') {
    const { definition } = node;
    const owner = definition.owner ? scope.find(definition.owner) : undefined;
    const home = owner?.kind === 'type' && owner.type.kind === 'record' ? owner.type.scope : scope;
    const earlier = home.own(definition.name);
    const overloads = earlier?.kind === 'functions' ? earlier.overloads : [];
    // A definition has the default arguments of its prototype.
    const prototype = overloads.find(
      ({ body, parameters }) => !body && parameters.length === definition.parameters.length,
    );
    const parameters = definition.parameters.map((own, index) => ({
      ...own,
      initial: own.initial ?? prototype?.parameters[index].initial,
    }));
    home.set(definition.name, {
      kind: 'functions',
      overloads: [...overloads, { ...definition, parameters }],
      scope: home,
    });
  }
}

function declareVariables(machine: HostMachine, scope: HostScope, node: CppStatementOf<'variables'>): void {
  const { words, declarators } = node;
  const lasts = words.has('static') || scope === machine.global;
  const kept = lasts ? machine.statics.get(node) : undefined;
  const side = words.has('__managed__')
    ? 'mapped'
    : words.has('__device__') || words.has('__constant__')
      ? 'device'
      : 'host';
  if (lasts && !kept && !words.has('const') && !words.has('constexpr')) machine.statics.set(node, scope);
  for (const { name, type, initial, isReference } of declarators) {
    let value = kept?.own(name) ?? (initial ? evaluate(machine, scope, initial) : lasts ? ZEROED : undefined);
    if (!kept && !(isReference && value?.kind === 'place')) {
      // `#define N 1024` and `const int N = 1024` are alike to a kernel, even with `__device__`.
      const isConstant = side === 'device' && words.has('constexpr');
      value = declared(machine, typeFrom(machine, scope, type), name, value, isConstant ? 'host' : side);
      if (side !== 'host') machine.symbols.set(name, value.block);
    }
    scope.set(name, value as RunValue);
  }
}
