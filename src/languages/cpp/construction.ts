/** Makes objects: by a constructor, from a list in braces, or with their members' own initialisers. */
import type { Span } from '../../base/diagnostic';
import { quote } from '../../base/quote';
import { zeroOf } from '../../base/scalar';
import { assignable, cast, named } from '../c/check/conversions';
import { CompileError } from '../c/log';
import { requireStorable } from '../c/parse/declarators';
import { assignment } from '../c/parse/expressions';
import { initializer } from '../c/parse/initializers';
import type { CExpression, CStatement, Initializer } from '../c/tree';
import { type Field, sizeOf, type Type } from '../c/types';
import { callArguments, callInstance, declarationOf, mismatch, temporary, variableExpression } from './calls';
import { asBase } from './conversions';
import {
  type ClassInfo,
  CONSTRUCTOR,
  DESTRUCTOR,
  entityOf,
  type FunctionDeclaration,
  type FunctionInstance,
} from './entities';
import { functionsIn, qualifiedName, typeOfName } from './names';
import { candidatesFor } from './overloads';
import { holdsAuto } from './placeholder';
import type { CppReader } from './reader';
import { indexOutside, mentions, splitAtCommas, standingAt, type Tokens } from './tokens';

/** Those that do something: not `= default`. */
function constructorsOf(reader: CppReader, type: Type): FunctionDeclaration[] {
  const info = reader.classes.get(type);
  return info ? functionsIn(info.scope, CONSTRUCTOR).filter(({ tail }) => !mentions(tail, 'default')) : [];
}

export function isAggregate(reader: CppReader, type: Type): boolean {
  return constructorsOf(reader, type).length === 0;
}

export function refuseDestructor(reader: CppReader, type: Type, span: Span): void {
  const info = reader.classes.get(type);
  if (info && functionsIn(info.scope, DESTRUCTOR).some(({ body = [] }) => body.length > 2))
    throw new CompileError(`${quote(info.name)} has a destructor, which is not supported.`, span);
}

export function constructWith(
  reader: CppReader,
  info: ClassInfo,
  chosen: FunctionInstance,
  args: readonly CExpression[],
  span: Span,
): CExpression {
  refuseDestructor(reader, info.type, span);
  const made = temporary(info.name, info.type, span);
  const value = variableExpression(made);
  const expression = callInstance(reader, chosen, functionsIn(info.scope, CONSTRUCTOR), { object: value, args, span });
  return {
    kind: 'statements',
    body: [declarationOf(made), { kind: 'expression', expression, span }],
    value,
    type: info.type,
    span,
  };
}

function literal(type: Type, parts: Initializer, span: Span): CExpression {
  return { kind: 'compoundLiteral', initializer: parts, type, span };
}

/** `T(args)`. */
export function constructed(reader: CppReader, type: Type, args: readonly CExpression[], span: Span): CExpression {
  const { dialect, log } = reader.parser;
  const info = reader.classes.get(type);
  const constructors = constructorsOf(reader, type);
  const isCopy = args.length === 1 && args[0].type === type;
  const [best] = isCopy ? [] : candidatesFor(reader, constructors, { args, span });
  if (info && best) return constructWith(reader, info, best.instance, args, span);
  if (args.length === 1 && (isCopy || constructors.length === 0 || args[0].type.kind === 'record')) {
    const isMember = type.kind === 'record' && !type.convert && args[0].type.kind !== 'record';
    if (!isMember) return cast(dialect, args[0], type, span);
  }
  const isDefaulted = info && args.length === 0 && functionsIn(info.scope, CONSTRUCTOR).length > constructors.length;
  if (constructors.length > 0 && !isDefaulted)
    throw mismatch(reader, constructors[0].name, constructors, { args, span });
  requireStorable(dialect, type, span);
  if (args.length > (type.kind === 'record' ? type.fields.length : 0))
    throw new CompileError(`There are too many values for ${named(dialect, type)}.`, span);
  if (type.kind === 'scalar' || type.kind === 'pointer')
    return { kind: 'constant', value: type.kind === 'scalar' ? zeroOf(type.scalar) : 0, type, span };
  const fields = type.kind === 'record' ? type.fields : [];
  const given = args.map((value, at) => ({
    offset: fields[at].offset,
    value: assignable(value, fields[at].type, quote(fields[at].name), log),
  }));
  return literal(type, [...memberDefaults(reader, type, span, given), ...given], span);
}

/** The values that the type gives its parts unasked, other than those in `given`. None, for a type of C's. */
export function defaultParts(reader: CppReader, type: Type, span: Span, given: Initializer = []): Initializer {
  if (isAggregate(reader, type)) return memberDefaults(reader, type, span, given);
  if (given.length > 0) return [];
  const value = constructed(reader, type, [], span);
  return value.kind === 'compoundLiteral' ? value.initializer : [{ offset: 0, value }];
}

function memberDefaults(reader: CppReader, type: Type, span: Span, given: Initializer): Initializer {
  const inPart = (offset: number, size: number, make: (inner: Initializer) => Initializer): Initializer => {
    reader.spend(1 + given.length / 16, span);
    const inner = given
      .filter((part) => part.offset >= offset && part.offset < offset + size)
      .map((part) => ({ ...part, offset: part.offset - offset }));
    return make(inner).map((part) => ({ ...part, offset: part.offset + offset }));
  };
  if (type.kind === 'array') {
    const size = sizeOf(type.element);
    if (!hasDefaults(reader, type.element)) return [];
    return Array.from({ length: type.length }, (_, at) =>
      inPart(at * size, size, (inner) => defaultParts(reader, type.element, span, inner)),
    ).flat();
  }
  const info = reader.classes.get(type);
  if (!info || given.some(({ value }) => value.type === type)) return [];
  refuseDestructor(reader, type, span);
  return info.type.fields.flatMap((field) =>
    inPart(field.offset, sizeOf(field.type), (inner) => {
      const value = inner.length === 0 ? declaredValue(reader, info, field, span) : undefined;
      return value ? [{ offset: 0, value }] : defaultParts(reader, field.type, span, inner);
    }),
  );
}

function hasDefaults(reader: CppReader, type: Type): boolean {
  if (type.kind === 'array') return hasDefaults(reader, type.element);
  const info = reader.classes.get(type);
  return (
    info !== undefined &&
    (info.defaults.size > 0 ||
      !isAggregate(reader, type) ||
      info.type.fields.some((field) => hasDefaults(reader, field.type)))
  );
}

/** From the initialiser that the member is declared with. In a constructor, it may name the other members. */
function declaredValue(
  reader: CppReader,
  info: ClassInfo,
  { name, type }: Field,
  span: Span,
  scope = info.scope,
): CExpression | undefined {
  const { parser } = reader;
  const written = info.defaults.get(name);
  if (!written) return undefined;
  const tokens: Tokens = written[0]?.span.end === 0 ? standingAt(written, span) : written;
  return parser.nested(() =>
    reader.whole(
      tokens,
      scope,
      () => braced(reader, type) ?? assignable(assignment(parser), type, quote(name), parser.log),
      '`;`',
    ),
  );
}

/** braces = "{" (argument ("," argument)* ","?)? "}" */
export function braced(reader: CppReader, type: Type): CExpression | undefined {
  const { parser } = reader;
  const open = parser.peek();
  if (open.text !== '{') return undefined;
  if (holdsAuto(type)) throw new CompileError('Nothing says what type this list has.', open.span);
  return parser.nested(() => {
    if (!isAggregate(reader, type) || (type.kind !== 'record' && type.kind !== 'array')) {
      const args = callArguments(reader, constructorsOf(reader, type), '}');
      return constructed(reader, type, args, parser.spanFrom(open));
    }
    const { position } = parser;
    const isAlone = parser.peek(1).kind === 'name' && parser.peek(2).text === '}';
    if (isAlone && type.kind === 'record') {
      const [value] = callArguments(reader, [], '}');
      if (value.type === type) return value;
      parser.position = position;
    }
    const filled = initializer(parser, type, 'its place in the list');
    const span = parser.spanFrom(open);
    return literal(filled.type, [...memberDefaults(reader, filled.type, span, filled.parts), ...filled.parts], span);
  });
}

/** initialisation = "(" arguments ")" | braces */
export function initialisation(reader: CppReader, type: Type, first = reader.parser.peek()): CExpression {
  const { parser } = reader;
  const listed = braced(reader, type);
  if (listed) return { ...listed, span: parser.spanFrom(first) };
  if (!parser.at('(')) throw parser.unexpected('`(`');
  const args = callArguments(reader, constructorsOf(reader, type));
  return constructed(reader, type, args, parser.spanFrom(first));
}

/** initialisers = ":" name initialisation ("," name initialisation)*. They run in the order of the members. */
export function memberInitialisers(reader: CppReader, { declaration, self }: FunctionInstance): CStatement[] {
  const { parser } = reader;
  const { owner, tail, name } = declaration;
  if (!owner || !self) return [];
  const object = variableExpression(self);
  const assigned = (target: CExpression, value: CExpression): CStatement => {
    const { span } = value;
    return {
      kind: 'expression',
      span,
      expression: { kind: 'assign', target: { ...target, span }, value, type: target.type, span },
    };
  };
  const written = new Map<string | Type, CExpression>();
  for (const tokens of splitAtCommas(tail.slice(indexOutside(tail, [':']) + 1))) {
    reader.whole(tokens, parser.scope, () => {
      const first = parser.peek();
      const isField = entityOf(owner.scope.names.get(first.text), 'field');
      const field = isField && owner.type.fields.find((each) => each.name === first.text);
      if (field) parser.take();
      const type = field?.type ?? typeOfName(reader, qualifiedName(reader))?.type;
      if (!type || (!field && !asBase(reader, object, type)))
        throw new CompileError(`${quote(first.text)} is no member or base of ${quote(owner.name)}.`, first.span);
      written.set(field?.name ?? type, initialisation(reader, type, first));
    });
  }
  const delegated = written.get(owner.type);
  if (delegated) return [assigned(object, delegated)];
  return owner.type.fields.flatMap((field) => {
    const target: CExpression = { kind: 'member', record: object, field, type: field.type, span: name.span };
    const value = written.get(field.name || field.type) ?? declaredValue(reader, owner, field, name.span, parser.scope);
    if (value) return [assigned(target, value)];
    const parts = defaultParts(reader, field.type, name.span);
    return parts.length > 0 ? [assigned(target, literal(field.type, parts, name.span))] : [];
  });
}
