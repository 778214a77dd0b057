/** How well an argument fits a parameter, and the conversions that classes define. */
import { SIZE_OF } from '../../base/scalar';
import { assignable, cast, converted, isNull } from '../c/check/conversions';
import { addressOf, decayed, homeOf, isObject } from '../c/check/objects';
import type { CExpression, CVariable } from '../c/tree';
import { type Field, type RecordType, sameType, type Type } from '../c/types';
import { callInstance } from './calls';
import { constructWith } from './construction';
import { CONSTRUCTOR, CONVERSION } from './entities';
import { functionsIn } from './names';
import { candidatesFor } from './overloads';
import type { CppReader } from './reader';
import { mentions } from './tokens';

/** Each is worse than any number of those before it that a call is likely to have. */
export const RANK = { exact: 0, qualified: 0.01, promotion: 1, conversion: 10, defined: 100, none: Infinity };

function pathToBase(reader: CppReader, derived: Type, base: Type): Field[] | undefined {
  if (derived === base) return [];
  if (derived.kind !== 'record') return undefined;
  const isDerived = (type: Type): boolean =>
    Boolean(reader.classes.get(type)?.bases.some((each) => each.type === base));
  const field = derived.fields.find(({ name, type }) => !name && (type === base || isDerived(type)));
  return field && [field, ...(pathToBase(reader, field.type, base) ?? [])];
}

/** The part of `object` that is a `base`, if it has one. */
export function asBase(reader: CppReader, object: CExpression, base: Type): CExpression | undefined {
  return pathToBase(reader, object.type, base)?.reduce<CExpression>(
    (record, field) => ({ kind: 'member', record, field, type: field.type, span: object.span }),
    object,
  );
}

function standardRank(reader: CppReader, value: CExpression, to: Type): number {
  const from = decayed(value).type;
  if (from.kind === 'scalar' && to.kind === 'scalar') {
    const [own, wanted] = [from, to].map((type) => reader.enumerations.get(type));
    if (sameType(from, to) && own === wanted) return RANK.exact;
    if (from.narrow || to.narrow) return to.scalar === 'float' ? RANK.defined / 2 : RANK.defined;
    if (own && wanted) return RANK.none;
    const promoted = from.scalar === 'float' ? 'double' : SIZE_OF[from.scalar] < 4 ? 'int' : from.scalar;
    return to.scalar === promoted ? RANK.promotion : RANK.conversion;
  }
  if (to.kind === 'pointer' && isNull(value)) return RANK.conversion;
  if (from.kind === 'pointer' && to.kind === 'pointer') {
    if ((from.readOnly && !to.readOnly) || (from.isVolatile && !to.isVolatile)) return RANK.none;
    const added = Number(to.readOnly && !from.readOnly) + Number(Boolean(to.isVolatile && !from.isVolatile));
    if (sameType(from.target, to.target)) return added * RANK.qualified;
    return to.target.kind === 'void' || pathToBase(reader, from.target, to.target) ? RANK.conversion : RANK.none;
  }
  if (from.kind === 'pointer' && to.kind === 'scalar' && to.scalar === 'bool') return RANK.conversion;
  if (sameType(from, to)) return RANK.exact;
  return pathToBase(reader, from, to) ? RANK.conversion : RANK.none;
}

/** Whether a reference of this type can be another name for the value. */
export function bindsDirectly(reader: CppReader, value: CExpression, type: Type): boolean {
  const isPointer = value.type.kind === 'pointer' && type.kind === 'pointer';
  return (
    sameType(value.type, type) ||
    (isPointer && standardRank(reader, value, type) < 1) ||
    pathToBase(reader, value.type, type) !== undefined
  );
}

/** `takesValues` is for a reference that may bind to a passing value although it is not `const`. */
export function rankOf(reader: CppReader, value: CExpression, parameter: CVariable, takesValues: boolean): number {
  const { type, isReference, readOnly, isVolatile } = parameter;
  const home = homeOf(value);
  if (isReference && bindsDirectly(reader, value, type)) {
    const loses = (home?.readOnly && !readOnly) || (home?.isVolatile && !isVolatile);
    if (loses || !(readOnly || takesValues || isObject(value))) return RANK.none;
    const added = Number(readOnly && !home?.readOnly) + Number(Boolean(isVolatile && !home?.isVolatile));
    return value.type.kind === 'record' && value.type !== type ? RANK.conversion : (added * RANK.qualified) / 2;
  }
  if (isReference && !readOnly && !takesValues) return RANK.none;
  const standard = standardRank(reader, value, type);
  if (standard < RANK.none || reader.isConverting || (value.type.kind !== 'record' && type.kind !== 'record'))
    return standard;
  const { result } = reader.isolated(() => assignable(value, type, '', reader.parser.log));
  return result ? RANK.defined : RANK.none;
}

/** To or from `own`: to a base, by a conversion operator, or by a constructor. */
export function userConversion(
  reader: CppReader,
  own: RecordType,
  value: CExpression,
  to: Type,
  explicit: boolean,
): CExpression | undefined {
  const { parser } = reader;
  const { span, type: from } = value;
  const info = reader.classes.get(own);
  if (!info) return undefined;
  if (from !== own && to !== own) {
    const offset = from.kind === 'pointer' && pathToBase(reader, from.target, own)?.some((field) => field.offset > 0);
    const part = offset && asBase(reader, { kind: 'dereference', pointer: value, type: from.target, span }, own);
    if (part) return addressOf(part, span, parser.log);
    return from.kind === 'pointer' && pathToBase(reader, from.target, own) ? converted(value, to) : undefined;
  }
  const base = asBase(reader, value, to);
  if (base) return base;
  const key = from === own ? CONVERSION : CONSTRUCTOR;
  const scopes = from === own ? [info.scope, ...info.scope.used] : [info.scope];
  const allowed = scopes
    .flatMap((scope) => functionsIn(scope, key))
    .filter(({ head }) => explicit || !mentions(head, 'explicit'));
  const wasConverting = reader.isConverting;
  reader.isConverting = true;
  try {
    const site = from === own ? { object: value, args: [], span } : { args: [value], span };
    const candidates = candidatesFor(reader, allowed, site);
    if (from !== own) return candidates[0] && constructWith(reader, info, candidates[0].instance, [value], span);
    const [best] = candidates
      .map(({ instance, cost }) => {
        const { returnType } = instance.definition;
        const type = instance.returnsReference && returnType.kind === 'pointer' ? returnType.target : returnType;
        return { instance, cost: cost / 2 + standardRank(reader, { kind: 'statements', body: [], type, span }, to) };
      })
      .sort((a, b) => a.cost - b.cost);
    if (!best || best.cost === RANK.none) return undefined;
    const result = callInstance(reader, best.instance, allowed, site);
    return explicit ? cast(parser.dialect, result, to, span) : result;
  } finally {
    reader.isConverting = wasConverting;
  }
}

/** For an operator that only numbers and pointers have: the value by its class's conversion to one, if there is such. */
export function asBuiltinOperand(reader: CppReader, value: CExpression): CExpression {
  const scope = reader.classes.get(value.type)?.scope;
  const all = (scope ? [scope, ...scope.used] : []).flatMap((each) => functionsIn(each, CONVERSION));
  const site = { object: value, args: [], span: value.span };
  const [best] = candidatesFor(
    reader,
    all.filter(({ head }) => !mentions(head, 'explicit')),
    site,
  );
  return best ? callInstance(reader, best.instance, all, site) : value;
}
