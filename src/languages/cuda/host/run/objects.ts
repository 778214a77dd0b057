/** Types from their syntax, and the making, converting and assigning of objects. */
import { enforceLimit } from '../../../../base/limits';
import { CONSTRUCTOR } from '../parse/declarations';
import type { CppExpression, CppStatementOf, HostDeclarator } from '../parse/syntax';
import { CONVERTS } from '../parse/types';
import { callMethod } from './calls';
import { evaluate, loaded } from './evaluate';
import { execute } from './execute';
import type { HostMachine } from './machine';
import { copyBytes, fillBytes, type HostSide, load, newObject, store } from './memory';
import { asScalar, truthOf } from './operators';
import { HostScope } from './scope';
import {
  AUTO,
  addressOf,
  alignmentOf,
  bytesOf,
  fieldOf,
  type HostPlace,
  type HostRecord,
  type HostType,
  NULL_POINTER,
  number,
  numberOf,
  type RunValue,
  spelledArguments,
  typeOfValue,
  ZERO,
} from './values';

export const STRING: HostType = { kind: 'opaque', name: 'string' };
/** Marks the scope of a class, whose functions need an object. */
export const IN_CLASS = '(class)';
const NO_ARGUMENTS: RunValue = { kind: 'list', items: [], isCall: true };

export function typeFrom(machine: HostMachine, scope: HostScope, syntax: CppExpression): HostType {
  if (syntax.kind === 'pointer-to') {
    const to = typeFrom(machine, scope, syntax.of);
    return to === AUTO ? AUTO : { kind: 'pointer', to };
  }
  if (syntax.kind === 'array-of') {
    const length = syntax.length && numberOf(loaded(machine, scope, syntax.length));
    return { kind: 'array', of: typeFrom(machine, scope, syntax.of), length };
  }
  const value = evaluate(machine, scope, syntax.kind === 'decltype' ? syntax.of : syntax);
  if (value.kind === 'template') return recordFrom(machine, value, []);
  return value.kind === 'type' || syntax.kind === 'decltype' ? typeOfValue(value) : AUTO;
}

/** Gives a template's parameters their arguments, or else their defaults. Returns them all. */
export function bindGenerics(
  machine: HostMachine,
  scope: HostScope,
  generics: readonly HostDeclarator[],
  given: (name: string, index: number) => RunValue | undefined,
): RunValue[] {
  return generics.map(({ name, type, initial }, index) => {
    const found =
      given(name, index) ?? (initial ? loaded(machine, scope, initial) : machine.unknown(`\`${name}\` is not known.`));
    const value = found.kind === 'number' ? converted(machine, found, typeFrom(machine, scope, type)) : found;
    scope.set(name, value);
    return value;
  });
}

export function recordFrom(
  machine: HostMachine,
  { record, scope, instances }: RunValue & { kind: 'template' },
  given: readonly RunValue[],
): HostRecord {
  const key = spelledArguments(given);
  if (!instances.has(key)) defineRecord(machine, scope, record, given, (type) => instances.set(key, type));
  return instances.get(key) as HostRecord;
}

/** `announce` comes before the members, which may name their class. */
export function defineRecord(
  machine: HostMachine,
  outer: HostScope,
  record: CppStatementOf<'record'>,
  given: readonly RunValue[],
  announce: (type: HostRecord) => void,
): void {
  enforceLimit('nesting', ++machine.depth, machine.at);
  const generics = new HostScope(outer);
  const args = bindGenerics(machine, generics, record.generics, (_, index) => given[index]);
  const found = record.base && typeFrom(machine, generics, record.base);
  const base = found?.kind === 'record' ? found : undefined;
  const scope = new HostScope(base && args.length === 0 ? base.scope : generics);
  const type: HostRecord = {
    kind: 'record',
    name: record.name,
    args,
    scope,
    fields: new Map(base?.fields),
    size: base?.size ?? 0,
    alignment: base?.alignment ?? 1,
  };
  announce(type);
  scope.set(IN_CLASS, ZERO);
  if (args.length === 0) scope.set(record.name, { kind: 'type', type });
  else scope.set(`(${record.name})`, { kind: 'type', type });
  const roundedUp = (size: number, to: number): number => Math.ceil(size / to) * to;
  for (const member of record.members) {
    if (member.kind === 'unread') continue;
    if (member.kind !== 'variables' || member.words.has('static')) execute(machine, scope, member);
    else
      for (const declared of member.declarators) {
        const field = typeFrom(machine, scope, declared.type);
        const offset = record.isUnion ? 0 : roundedUp(type.size, alignmentOf(field));
        type.fields.set(declared.name, { offset, type: field, declared });
        type.size = Math.max(type.size, offset + bytesOf(field));
        type.alignment = Math.max(type.alignment, alignmentOf(field));
      }
  }
  type.size = roundedUp(type.size || 1, type.alignment);
  machine.depth--;
}

/** A variable or a parameter. `auto` takes the value's type, and `T x[]` its length. */
export function declared(
  machine: HostMachine,
  written: HostType,
  name: string,
  value?: RunValue,
  side?: HostSide,
): HostPlace {
  const given = written === AUTO && value ? load(machine, only(value)) : value;
  let type = written === AUTO && given ? typeOfValue(given) : written;
  if (type.kind === 'array' && type.length === undefined) {
    const length =
      given?.kind === 'list' ? given.items.length : given?.kind === 'pointer' ? given.block?.size : undefined;
    type = { ...type, length };
  }
  const place = newObject(machine, type, name, side);
  initialise(machine, place, given);
  return place;
}

function only(value: RunValue): RunValue {
  return value.kind === 'list' && value.items.length === 1 ? value.items[0] : value;
}

export function initialise(machine: HostMachine, place: HostPlace, value?: RunValue): void {
  const { type, block } = place;
  machine.spend(0.25);
  if (type.kind === 'record') construct(machine, place, type, value);
  else if (type.kind === 'array') initialiseArray(machine, place, type, value);
  else if (value || type === STRING) {
    const given = converted(machine, value ?? NO_ARGUMENTS, type);
    if (block.side === 'device') block.put(place.offset, bytesOf(type), given);
    else store(machine, place, given);
  }
}

function initialiseArray(
  machine: HostMachine,
  place: HostPlace,
  type: HostType & { kind: 'array' },
  value?: RunValue,
): void {
  const stride = bytesOf(type.of);
  const cell = (index: number): HostPlace => ({ ...place, type: type.of, offset: place.offset + index * stride });
  if (value) fillBytes(machine, addressOf(place), 0, bytesOf(type));
  if (value?.kind === 'pointer')
    copyBytes(machine, addressOf(place), value, Math.min(bytesOf(type), value.block?.size ?? 0));
  let items = value?.kind === 'list' ? value.items : [];
  // Inner braces may be left out.
  if (type.of.kind === 'array' && items[0]?.kind === 'number') {
    const { of, length = 1 } = type.of;
    return void initialiseArray(machine, place, { kind: 'array', of, length: length * (type.length ?? 1) }, value);
  }
  items = items.slice(0, type.length);
  for (const [index, item] of items.entries()) initialise(machine, cell(index), item);
  if (type.of.kind === 'record' && type.of.scope.own(CONSTRUCTOR) && !place.block.unknown)
    for (let index = items.length; index < (type.length ?? 0); index++) initialise(machine, cell(index));
}

function construct(machine: HostMachine, place: HostPlace, type: HostRecord, value?: RunValue): void {
  const args = value?.kind === 'list' ? value.items : value ? [value] : [];
  const [first] = args;
  if (args.length === 1 && first.kind === 'place' && first.type === type) {
    if (!callMethod(machine, place, CONSTRUCTOR, args, true))
      copyBytes(machine, addressOf(place), addressOf(first), type.size);
    return;
  }
  const takesList = value?.kind === 'list' && !value.isCall && args.length > 0 && type.scope.own('push_back');
  if (callMethod(machine, place, CONSTRUCTOR, takesList ? [] : args)) {
    if (takesList) for (const item of args) callMethod(machine, place, 'push_back', [item]);
    return;
  }
  if (value && value.kind !== 'list') {
    const given = load(machine, value);
    return void place.block.forget(given.kind === 'unknown' ? given : machine.unknown(`This is no \`${type.name}\`.`));
  }
  if (value) fillBytes(machine, addressOf(place), 0, type.size);
  const [{ type: inner } = { type }] = type.fields.values();
  const isElided = type.fields.size === 1 && inner.kind === 'array' && first?.kind !== 'list';
  initialiseFields(machine, place, type.scope, (_, index) => (isElided ? value : args[index]));
}

export function initialiseFields(
  machine: HostMachine,
  place: HostPlace,
  scope: HostScope,
  given: (name: string, index: number) => RunValue | undefined,
): void {
  if (place.type.kind !== 'record') return;
  for (const [index, [name, { declared: field }]] of [...place.type.fields].entries())
    initialise(
      machine,
      fieldOf(place, name) as HostPlace,
      given(name, index) ?? (field.initial && evaluate(machine, scope, field.initial)),
    );
}

export function converted(machine: HostMachine, given: RunValue, type: HostType): RunValue {
  if (type.kind === 'record' || type.kind === 'array') return declared(machine, type, '', given);
  const value = load(machine, type === AUTO ? given : only(given));
  if (type.kind === 'opaque') {
    if (type !== STRING || value.kind === 'unknown') return value;
    const [count, letter] = value.kind === 'list' ? value.items.map((item) => numberOf(load(machine, item))) : [];
    return {
      kind: 'text',
      text: textOf(value) ?? String.fromCharCode(letter).repeat(Math.min(Math.max(count || 0, 0), 1000)),
    };
  }
  if (value.kind === 'list') return converted(machine, ZERO, type);
  if (value.kind === 'place') {
    const cast = callMethod(machine, value, CONVERTS, []);
    return cast ? converted(machine, cast, type) : machine.unknown('This conversion is not understood.');
  }
  if (type.kind === 'pointer') {
    if (value.kind === 'number') return { ...NULL_POINTER, type: type.to };
    return value.kind === 'pointer' && value.type !== type.to ? { ...value, type: type.to } : value;
  }
  if (value.kind === 'number') return asScalar(value, type.scalar);
  if (value.kind === 'unknown') return value;
  return type.scalar === 'bool'
    ? number('bool', Number(truthOf(value)))
    : machine.unknown('An address is used as a number.');
}

export function assign(machine: HostMachine, place: HostPlace, value: RunValue): void {
  const { type } = place;
  if (type.kind !== 'record') return void store(machine, place, converted(machine, value, type));
  const source = value.kind === 'place' && value.type === type ? value : declared(machine, type, '', value);
  if (callMethod(machine, place, 'operator=', [source])) return;
  if (place.offset + type.size > place.block.size || place.block.side === 'device') store(machine, place, ZERO);
  copyBytes(machine, addressOf(place), addressOf(source), type.size);
}

/** A `std::string`, or the characters at a pointer. */
export function textOf(value: RunValue | undefined): string | undefined {
  if (value?.kind === 'text') return value.text;
  if (value?.kind !== 'pointer' || !value.block || value.block.unknown) return undefined;
  const { bytes } = value.block;
  const end = bytes.indexOf(0, value.offset);
  return new TextDecoder().decode(bytes.subarray(value.offset, end < 0 ? undefined : end));
}
