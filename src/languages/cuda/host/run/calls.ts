/** Choosing among overloads, and calling. */
import type { Span } from '../../../../base/diagnostic';
import { enforceLimit } from '../../../../base/limits';
import { isFloat } from '../../../../base/scalar';
import { CONSTRUCTOR } from '../parse/declarations';
import type { CppExpression, HostFunction } from '../parse/syntax';
import { evaluate } from './evaluate';
import { execute } from './execute';
import type { HostMachine } from './machine';
import { load } from './memory';
import { bindGenerics, converted, declared, initialiseFields, STRING, typeFrom } from './objects';
import { HostScope } from './scope';
import {
  AUTO,
  firstUnknown,
  type HostFunctions,
  type HostPlace,
  type HostType,
  type HostUnknown,
  number,
  type RunValue,
  spelledType,
  typeOfValue,
  VOID,
  ZERO,
} from './values';

export interface ChosenFunction {
  readonly definition: HostFunction;
  /** With its template's parameters bound to `generics`. */
  readonly scope: HostScope;
  readonly generics: readonly RunValue[];
  readonly types: readonly HostType[];
  readonly fit: number;
}

const EXACT = 3;
/** The most that a native function needs. */
const NATIVE_ARGUMENTS = 4;

export function chooseOverload(
  machine: HostMachine,
  callee: HostFunctions,
  args: readonly RunValue[],
): ChosenFunction | undefined {
  let best: ChosenFunction | undefined;
  for (const definition of callee.overloads) {
    const { parameters, isVariadic } = definition;
    if (
      args.length > parameters.length
        ? !isVariadic
        : args.length < parameters.length && !parameters[args.length].initial
    )
      continue;
    const scope = new HostScope(callee.scope, callee.self);
    const generics =
      definition.generics.length > 0 ? deduce(machine, scope, definition, callee.explicit ?? [], args) : [];
    const types = parameters.map(({ type }) => typeFrom(machine, scope, type));
    const fit = types.reduce(
      (sum, type, index) => sum + (args[index] ? fitOf(type, args[index]) : 0),
      generics.length > 0 ? -0.5 : 0,
    );
    // Of equals the last is taken, as a definition follows its prototype.
    if (fit > -Infinity && (!best || fit > best.fit || (fit === best.fit && definition.body)))
      best = { definition, scope, generics, types, fit };
  }
  return best;
}

function decayed(value: RunValue): HostType {
  const type = typeOfValue(value);
  return type.kind === 'array' ? { kind: 'pointer', to: type.of } : type;
}

function fitOf(wanted: HostType, value: RunValue): number {
  const given = decayed(value);
  if (wanted === given) return EXACT;
  if (wanted.kind === 'opaque' || given.kind === 'opaque' || wanted.kind === 'array') return 1;
  if (wanted.kind === 'scalar' && given.kind === 'scalar')
    return isFloat(wanted.scalar) === isFloat(given.scalar) ? 2 : 1;
  if (wanted.kind === 'pointer' && given.kind === 'pointer')
    return spelledType(wanted) === spelledType(given) ? EXACT : 1;
  if (wanted.kind === 'record') return wanted.scope.own(CONSTRUCTOR) || given.kind === 'record' ? -2 : -Infinity;
  return -1;
}

function deduce(
  machine: HostMachine,
  scope: HostScope,
  { generics, parameters }: HostFunction,
  explicit: readonly RunValue[],
  args: readonly RunValue[],
): RunValue[] {
  const found = new Map<string, RunValue>();
  function match(pattern: CppExpression, given: RunValue | undefined): void {
    const type = given?.kind === 'type' ? given.type : undefined;
    if (pattern.kind === 'pointer-to' && type?.kind === 'pointer') match(pattern.of, { kind: 'type', type: type.to });
    if (pattern.kind === 'array-of' && type?.kind === 'array') {
      match(pattern.of, { kind: 'type', type: type.of });
      if (pattern.length) match(pattern.length, number('int', type.length ?? 0));
    }
    if (pattern.kind !== 'name' || !given) return;
    const { text, args: inner } = pattern.parts[pattern.parts.length - 1];
    if (inner && type?.kind === 'record') for (const [index, each] of inner.entries()) match(each, type.args[index]);
    else if (!found.has(text)) found.set(text, given);
  }
  for (const [index, { type, isReference }] of parameters.slice(0, args.length).entries())
    match(type, { kind: 'type', type: isReference ? typeOfValue(args[index]) : decayed(args[index]) });
  return bindGenerics(machine, scope, generics, (name, index) => explicit[index] ?? found.get(name));
}

export function invoke(
  machine: HostMachine,
  { definition, scope, types }: ChosenFunction,
  args: readonly RunValue[],
): RunValue {
  const { parameters, body, result, name } = definition;
  if (!body) return callUnknown(machine, machine.unknown(`\`${name}\` is not defined here.`), args);
  enforceLimit('nesting', ++machine.depth, machine.at);
  const { at } = machine;
  for (const [index, { name: own, isReference, initial }] of parameters.entries()) {
    const value = args[index] ?? evaluate(machine, scope, initial as CppExpression);
    const type = types[index];
    const refers =
      isReference &&
      value.kind === 'place' &&
      (type === AUTO || type.kind === value.type.kind) &&
      (type.kind !== 'scalar' || type === value.type);
    scope.set(own, refers ? value : declared(machine, type, own, value));
  }
  if (name === CONSTRUCTOR && scope.self)
    initialiseFields(machine, scope.self, scope, (field) => {
      const written = definition.initialisers.get(field);
      return written && evaluate(machine, scope, written);
    });
  const jump = execute(machine, scope, body());
  const returned = jump?.doubt ?? jump?.value ?? ZERO;
  const type = result ? typeFrom(machine, scope, result.type) : AUTO;
  const isKept =
    result?.isReference ||
    type === VOID ||
    (returned.kind === 'place' && returned.type === type && type.kind === 'record');
  const value = isKept ? returned : converted(machine, returned, type);
  machine.depth--;
  machine.at = at;
  return value;
}

/** Undefined if the class has no such method for these arguments, or with `exactly`, none for their very types. */
export function callMethod(
  machine: HostMachine,
  self: HostPlace,
  name: string,
  args: readonly RunValue[],
  exactly = false,
): RunValue | undefined {
  const method = self.type.kind === 'record' ? self.type.scope.own(name) : undefined;
  const chosen = method?.kind === 'functions' ? chooseOverload(machine, { ...method, self }, args) : undefined;
  if (!chosen?.definition.body || (exactly && chosen.fit < EXACT * args.length)) return undefined;
  return invoke(machine, chosen, args);
}

export function callValue(
  machine: HostMachine,
  given: RunValue,
  args: readonly RunValue[],
  spans: readonly Span[] = [],
): RunValue {
  const callee = load(machine, given);
  let result: RunValue | undefined;
  if (callee.kind === 'functions') {
    const chosen = chooseOverload(machine, callee, args);
    const { name } = callee.overloads[0];
    // The user's overloads of `max` stand beside the library's.
    const other =
      callee.scope === machine.library
        ? undefined
        : (machine.library.own(name) ?? (machine.natives.has(name) && ({ kind: 'native', name } as const)));
    if (other && (!chosen || chosen.fit < 0)) return callValue(machine, other, args, spans);
    result = chosen && invoke(machine, chosen, args);
  } else if (callee.kind === 'native') {
    // A call that lacks arguments would not compile, and must only not stop us.
    const missing = Array.from({ length: Math.max(0, NATIVE_ARGUMENTS - args.length) });
    const values = [...args.map((each) => load(machine, each)), ...missing.map(() => ZERO)];
    const places = values.map((_, index) => spans[index] ?? machine.at);
    result = machine.natives.get(callee.name)?.(machine, values, { spans: places }) ?? firstUnknown(values);
  } else if (callee.kind === 'type') {
    const items: RunValue = { kind: 'list', items: args, isCall: true };
    result = converted(
      machine,
      args.length === 1 && callee.type.kind !== 'record' && callee.type !== STRING ? args[0] : items,
      callee.type,
    );
  } else if (callee.kind === 'place') result = callMethod(machine, callee, 'operator()', args);
  return (
    result ??
    callUnknown(machine, callee.kind === 'unknown' ? callee : machine.unknown('This call is not understood.'), args)
  );
}

/** Code that is not here may write through any pointer that it is given, and is taken to call any lambda once. */
export function callUnknown(machine: HostMachine, unknown: HostUnknown, args: readonly RunValue[]): HostUnknown {
  // It may also wait for the device, unless it only checks the status of a call.
  if (args[0]?.kind !== 'number') machine.synchronise();
  for (const argument of args) {
    if (argument.kind === 'place' && argument.block.isBlank) argument.block.forget(unknown);
    const value = load(machine, argument);
    if (value.kind === 'functions' && value.overloads[0].name === 'operator()')
      callValue(
        machine,
        value,
        value.overloads[0].parameters.map(() => unknown),
      );
    if (value.kind === 'pointer' && value.block?.name !== LITERAL) value.block?.forget(unknown);
    if (value.kind === 'place' && value.type.kind === 'record')
      for (const { offset, type } of value.type.fields.values()) {
        const field =
          type.kind === 'pointer' && value.offset >= 0 ? value.block.get(value.offset + offset, type) : undefined;
        if (field?.kind === 'pointer') field.block?.forget(unknown);
      }
  }
  return unknown;
}

/** The name of a string literal's block, which nothing changes. */
export const LITERAL = 'a string';
