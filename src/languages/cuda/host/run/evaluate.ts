import { isFloat } from '../../../../base/scalar';
import { launch } from '../library/launch';
import { onStream } from '../library/streams';
import { onText, textMethod } from '../library/strings';
import type { CppExpression, CppExpressionOf, NamePart } from '../parse/syntax';
import { CONSTRUCTS, CONVERTS } from '../parse/types';
import { callMethod, callUnknown, callValue, chooseOverload, invoke, LITERAL } from './calls';
import { type HostMachine, ProgramEnd } from './machine';
import { HostBlock, load } from './memory';
import { assign, converted, declared, IN_CLASS, recordFrom, typeFrom } from './objects';
import { asScalar, binaryValue, commonType, truthOf, unaryValue } from './operators';
import type { HostScope } from './scope';
import {
  addressOf,
  bytesOf,
  fieldOf,
  type HostUnknown,
  number,
  type RunValue,
  SCALAR_TYPES,
  typeOfValue,
  ZERO,
} from './values';

const ONE = number('int', 1);

export function loaded(machine: HostMachine, scope: HostScope, node: CppExpression): RunValue {
  return load(machine, evaluate(machine, scope, node));
}

export function tested(machine: HostMachine, scope: HostScope, node: CppExpression): boolean | HostUnknown {
  const value = loaded(machine, scope, node);
  return truthOf(value.kind === 'place' ? converted(machine, value, SCALAR_TYPES.bool) : value);
}

/** What names an object gives its place. */
export function evaluate(machine: HostMachine, scope: HostScope, node: CppExpression): RunValue {
  switch (node.kind) {
    case 'literal':
      return { kind: 'number', scalar: node.scalar, value: node.value, from: { node, operands: [], depth: 0 } };
    case 'string':
      return stringLiteral(machine, node.text);
    case 'name':
      return named(machine, scope, node);
    case 'pointer-to':
    case 'array-of':
    case 'decltype':
      return { kind: 'type', type: typeFrom(machine, scope, node) };
    case 'sizeof':
      return sizeOfOperand(machine, scope, node);
    case 'prefix':
    case 'postfix':
      return unary(machine, scope, node);
    case 'binary':
      return binary(machine, scope, node);
    case 'assign':
      return assignment(machine, scope, node);
    case 'choose':
      return choice(machine, scope, node);
    case 'cast':
      return converted(machine, evaluate(machine, scope, node.of), typeFrom(machine, scope, node.type));
    case 'index': {
      const [of, index] = [loaded(machine, scope, node.of), loaded(machine, scope, node.index)];
      if (of.kind === 'place') return subscript(machine, of, index);
      return pointee(machine, binaryValue(machine, '+', of, index));
    }
    case 'member':
      return member(machine, scope, loaded(machine, scope, node.of), node.name);
    case 'list':
      return { kind: 'list', items: node.items.map((item) => loaded(machine, scope, item)) };
    case 'lambda':
      return { kind: 'functions', overloads: [node.definition], scope };
    case 'new': {
      const place = declared(
        machine,
        typeFrom(machine, scope, node.type),
        '',
        node.initial && evaluate(machine, scope, node.initial),
      );
      return addressOf(place.type.kind === 'array' ? { ...place, type: place.type.of } : place);
    }
    case 'call':
      return call(machine, scope, node);
    case 'launch': {
      const [callee, shape] = [
        loaded(machine, scope, node.callee),
        node.shape.map((each) => loaded(machine, scope, each)),
      ];
      const args = node.args.map((each) => loaded(machine, scope, each));
      return launch(machine, node, { callee, shape, args });
    }
  }
}

export function stringLiteral(machine: HostMachine, text: string): RunValue {
  const bytes = new TextEncoder().encode(`${text}\0`);
  const block = new HostBlock(machine, LITERAL, bytes.length);
  if (!block.unknown) {
    block.bytes.set(bytes);
    block.written.fill(1);
  }
  return { kind: 'pointer', type: SCALAR_TYPES.char, block, offset: 0 };
}

function named(machine: HostMachine, scope: HostScope, { parts }: CppExpressionOf<'name'>): RunValue {
  let within = scope;
  let found: RunValue | undefined;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    const isLast = index === parts.length - 1;
    // Namespaces are not kept apart, but for the library's.
    if (!isLast && machine.namespaces.has(part.text)) {
      within = part.text === 'std' || within === machine.library ? machine.library : machine.global;
      continue;
    }
    found = lookUp(machine, within, part.text);
    if (found?.kind === 'template' && !part.args) found = within.find(`(${part.text})`) ?? found;
    if (found && part.args) found = withArguments(machine, scope, found, part.args);
    if (isLast) break;
    if (found?.kind !== 'type' || found.type.kind !== 'record') {
      found = undefined;
      break;
    }
    within = found.type.scope;
  }
  if (found?.kind === 'functions' && !found.self && found.scope.own(IN_CLASS)) return { ...found, self: scope.object };
  return found ?? machine.unknown(`\`${parts.map(({ text }) => text).join('::')}\` is not known here.`);
}

function lookUp(machine: HostMachine, scope: HostScope, name: string): RunValue | undefined {
  const found = scope.find(name);
  if (found) return found;
  if (name === 'this') return scope.object && addressOf(scope.object);
  if (machine.natives.has(name)) return { kind: 'native', name };
  const inCuda = name.replace(/^hip/, 'cuda');
  return inCuda === name ? undefined : lookUp(machine, machine.library, inCuda);
}

function withArguments(
  machine: HostMachine,
  scope: HostScope,
  found: RunValue,
  written: readonly CppExpression[],
): RunValue {
  const explicit = written.map((each) => loaded(machine, scope, each));
  if (found.kind === 'template') return { kind: 'type', type: recordFrom(machine, found, explicit) };
  return found.kind === 'functions' ? { ...found, explicit } : found;
}

function member(machine: HostMachine, scope: HostScope, object: RunValue, { text, args }: NamePart): RunValue {
  if (object.kind === 'unknown') return object;
  if (object.kind === 'place' && object.type.kind === 'record') {
    const found = fieldOf(object, text) ?? object.type.scope.find(text);
    if (found?.kind === 'functions') return withArguments(machine, scope, { ...found, self: object }, args ?? []);
    if (found) return found;
  }
  return machine.unknown(`The member \`${text}\` is not known here.`);
}

function subscript(machine: HostMachine, object: RunValue & { kind: 'place' }, index: RunValue): RunValue {
  // The library's containers are indexed in nearly every loop, so that takes no call.
  const cells = fieldOf(object, '__cells');
  if (cells) return pointee(machine, binaryValue(machine, '+', load(machine, cells), index));
  return callMethod(machine, object, 'operator[]', [index]) ?? machine.unknown('This subscript is not understood.');
}

function pointee(machine: HostMachine, pointer: RunValue): RunValue {
  if (pointer.kind === 'unknown' || pointer.kind === 'functions') return pointer;
  if (pointer.kind === 'place')
    return callMethod(machine, pointer, 'operator*', []) ?? machine.unknown('This is no pointer.');
  if (pointer.kind !== 'pointer') return machine.unknown('This is no pointer.');
  if (!pointer.block) throw new ProgramEnd({ span: machine.at, reason: 'It uses a null pointer.' });
  return { kind: 'place', type: pointer.type, block: pointer.block, offset: pointer.offset };
}

function sizeOfOperand(
  machine: HostMachine,
  scope: HostScope,
  node: CppExpressionOf<'sizeof' | 'pointer-to' | 'decltype'>,
): RunValue {
  // `sizeof *p` does not follow `p`, which may have no value yet.
  const pointer =
    (node.of.kind === 'prefix' && node.of.operator === '*') || node.of.kind === 'index'
      ? typeOfValue(evaluate(machine, scope, node.of.of))
      : undefined;
  const value =
    pointer?.kind === 'pointer' ? ({ kind: 'type', type: pointer.to } as const) : evaluate(machine, scope, node.of);
  const type = typeOfValue(value);
  const size = type.kind === 'opaque' ? Number.NaN : bytesOf(type);
  if (Number.isNaN(size)) return value.kind === 'unknown' ? value : machine.unknown('This size is not known.');
  return { ...number('ulong', size), from: { node, operands: [], depth: 0 } };
}

function unary(
  machine: HostMachine,
  scope: HostScope,
  { kind, operator, of }: CppExpressionOf<'prefix' | 'postfix'>,
): RunValue {
  if (operator === '!') {
    const truth = tested(machine, scope, of);
    return typeof truth === 'boolean' ? number('bool', Number(!truth)) : truth;
  }
  const operand = evaluate(machine, scope, of);
  if (operator === '&') return operand.kind === 'place' ? addressOf(operand) : operand;
  const value = load(machine, operand);
  if (operator === 'delete') return ZERO;
  if (operator === '*') return pointee(machine, value);
  if (operand.kind === 'place' && (operator === '++' || operator === '--')) {
    assign(machine, operand, binaryValue(machine, operator[0], value, ONE));
    return kind === 'prefix' ? operand : value;
  }
  if (value.kind === 'unknown') return value;
  return (
    (value.kind === 'number' && unaryValue(operator, value)) ||
    machine.unknown(`This \`${operator}\` is not understood.`)
  );
}

function binary(machine: HostMachine, scope: HostScope, node: CppExpressionOf<'binary' | 'assign'>): RunValue {
  const { operator } = node;
  if (operator === '&&' || operator === '||') {
    const [decides, first] = [operator === '||', tested(machine, scope, node.left)];
    if (first === decides) return number('bool', Number(decides));
    const second =
      typeof first === 'boolean'
        ? tested(machine, scope, node.right)
        : machine.doubting(first, () => tested(machine, scope, node.right));
    const truth = typeof first === 'boolean' || second === decides ? (second as boolean | HostUnknown) : first;
    return typeof truth === 'boolean' ? number('bool', Number(truth)) : truth;
  }
  const left = loaded(machine, scope, node.left);
  const right = evaluate(machine, scope, node.right);
  if (operator === ',') return right;
  // As in `std::cin >> n`.
  if (operator === '>>' && left.kind === 'unknown' && right.kind === 'place' && left.reason.includes('cin'))
    right.block.forget(left);
  return operate(machine, operator, left, load(machine, right), node);
}

function operate(
  machine: HostMachine,
  operator: string,
  left: RunValue,
  right: RunValue,
  node?: CppExpression,
): RunValue {
  if (left.kind === 'text' || right.kind === 'text') {
    const result = onText(machine, operator, left, right);
    if (result) return result;
  }
  if (left.kind !== 'place' && right.kind !== 'place') return binaryValue(machine, operator, left, right, node);
  const own =
    (left.kind === 'place' && callMethod(machine, left, `operator${operator}`, [right])) ||
    (operator === '<<' && onStream(machine, left, right));
  if (own) return own;
  const free = machine.global.find(`operator${operator}`);
  const chosen = free?.kind === 'functions' ? chooseOverload(machine, free, [left, right]) : undefined;
  if (chosen) return invoke(machine, chosen, [left, right]);
  const plain = (value: RunValue): RunValue =>
    (value.kind === 'place' && callMethod(machine, value, CONVERTS, [])) || value;
  return binaryValue(machine, operator, plain(left), plain(right));
}

function assignment(machine: HostMachine, scope: HostScope, node: CppExpressionOf<'binary' | 'assign'>): RunValue {
  const { operator } = node;
  const value = loaded(machine, scope, node.right);
  const target = evaluate(machine, scope, node.left);
  if (target.kind !== 'place') return target;
  if (operator && callMethod(machine, target, `operator${operator}=`, [value])) return target;
  if (operator && target.block.isBlank && target.block.size <= 8)
    machine.fault({
      kind: 'uninitialized',
      title: `\`${target.block.name}\` has no value before \`${operator}=\` uses it.`,
      explanation: `It is declared on line ${target.block.span.line} without one.`,
    });
  assign(machine, target, operator ? operate(machine, operator, load(machine, target), value, node) : value);
  return target;
}

function choice(machine: HostMachine, scope: HostScope, { test, arms }: CppExpressionOf<'choose'>): RunValue {
  const truth = tested(machine, scope, test);
  if (typeof truth !== 'boolean') {
    for (const arm of arms) machine.doubting(truth, () => evaluate(machine, scope, arm));
    return truth;
  }
  const [taken, other] = truth ? arms : arms.toReversed();
  const value = evaluate(machine, scope, taken);
  // The arm that is not taken has a say in the type, as in `c ? 1 : 0.5`.
  if (value.kind !== 'number' || other.kind !== 'literal' || !isFloat(other.scalar)) return value;
  return asScalar(value, commonType(value, number(other.scalar, 0)));
}

function call(machine: HostMachine, scope: HostScope, node: CppExpressionOf<'call'>): RunValue {
  const { callee } = node;
  const name = callee.kind === 'name' ? callee.parts[0].text : undefined;
  if (name === 'hipLaunchKernelGGL' && node.args.length >= 5) {
    const [kernel, ...rest] = node.args;
    return evaluate(machine, scope, {
      kind: 'launch',
      span: node.span,
      callee: kernel,
      shape: rest.slice(0, 4),
      args: rest.slice(4),
    });
  }
  const object = callee.kind === 'member' ? loaded(machine, scope, callee.of) : undefined;
  const args = node.args.map((each) => evaluate(machine, scope, each));
  if (name === CONSTRUCTS) return { kind: 'list', items: args, isCall: true };
  if (node.span.line > 0) machine.at = node.span;
  if (object?.kind === 'text' && callee.kind === 'member') return textMethod(machine, object.text, callee.name.text);
  let target =
    object && callee.kind === 'member' ? member(machine, scope, object, callee.name) : evaluate(machine, scope, callee);
  if (target.kind === 'template') target = { kind: 'type', type: recordFrom(machine, target, []) };
  if (target.kind === 'unknown') return callUnknown(machine, target, object ? [object, ...args] : args);
  return callValue(
    machine,
    target,
    args,
    node.args.map(({ span }) => span),
  );
}
