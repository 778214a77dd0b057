import type { Span } from '../../../base/diagnostic';
import { enforceLimit } from '../../../base/limits';
import { quote } from '../../../base/quote';
import { asInteger, named } from '../check/conversions';
import { constantValue } from '../constants';
import type { Dialect } from '../dialect';
import { BASIC_TYPE_WORDS } from '../keywords';
import type { Token } from '../lexer';
import { ALREADY_REPORTED, CompileError } from '../log';
import { sizeOf, type Type } from '../types';
import { atAttribute, attributes } from './attributes';
import { assignment } from './expressions';
import type { Parser } from './parser';
import type { Qualified } from './scope';
import { isQualifier, qualify, specifiers } from './specifiers';
import { unknownName } from './unknown-names';

export interface Declared {
  /** Undefined in a cast, and for a prototype's unnamed parameter. */
  readonly name?: Token;
  readonly qualified: Qualified;
}

type Derivation = (base: Qualified) => Qualified;

/** type-name = specifiers declarator */
export function typeName(parser: Parser): Qualified {
  const { name, qualified } = declarator(parser, specifiers(parser));
  if (qualified.broken) throw ALREADY_REPORTED;
  if (name) throw new CompileError(`Expected \`)\`, but found ${quote(name.text)}.`, name.span);
  return qualified;
}

export function declarator(parser: Parser, base: Qualified): Declared {
  const { span } = parser.peek();
  const { name, steps } = derivations(parser);
  enforceLimit('nesting', steps.length, span);
  const { type, space, readOnly, isVolatile, isReference, broken } = base;
  const qualified = steps.reduce<Qualified>((inner, step) => step(inner), {
    type,
    space,
    readOnly,
    isVolatile,
    isReference,
    broken,
    span: base.span,
  });
  requireWithinLimits(qualified.type, name?.span ?? span);
  return { name, qualified };
}

/**
 * declarator = ("*" qualifier*)* (name | "(" declarator ")")? ("[" constant? "]")*
 *
 * Gives the steps from the specifiers' type to the declared one, in the order in which they apply.
 */
function derivations(parser: Parser): { name?: Token; steps: Derivation[] } {
  const pointers: Derivation[] = [];
  while (parser.accept('*')) pointers.push(pointer(parser));
  const atReference = (ahead: number): boolean => Boolean(parser.extension) && /^&&?$/.test(parser.peek(ahead).text);
  if (atReference(0)) {
    do parser.take();
    while (isQualifier(parser.dialect, parser.peek().text));
    pointers.push((base) => ({ ...base, isReference: true }));
  }
  let inner: { name?: Token; steps: Derivation[] } = { steps: [] };
  if (parser.at('(') && (parser.peek(1).text === '*' || atReference(1))) {
    parser.take();
    inner = parser.nested(() => derivations(parser));
    parser.expect(')');
    if (parser.at('('))
      throw new CompileError(`${parser.dialect.name} has no pointers to functions.`, parser.peek().span);
  } else if (parser.peek().kind === 'name' && !atAttribute(parser)) {
    inner.name = declaredName(parser);
  }
  const arrays: Derivation[] = [];
  while (parser.at('[')) arrays.push(array(parser));
  return { name: inner.name, steps: [...pointers, ...arrays.reverse(), ...inner.steps] };
}

/** A reserved word is reported and then accepted, so that its uses raise nothing more. */
function declaredName(parser: Parser): Token {
  const name = parser.take();
  const { keywords, reservedWords } = parser.dialect.vocabulary;
  if (!keywords.includes(name.text) && !reservedWords.includes(name.text) && !BASIC_TYPE_WORDS.has(name.text))
    return name;
  const message = `${quote(name.text)} is a reserved word in ${parser.dialect.name}, so it cannot be a name.`;
  if (!['=', ';', ',', ')', '[', '('].includes(parser.peek().text)) {
    throw new CompileError(`Expected a name, but found ${quote(name.text)}.`, name.span);
  }
  if (!parser.unknownNames.has(name.text)) {
    const text = `${name.text}_`;
    const isUse = (token: Token, at: number): boolean =>
      token.text === name.text && !token.span.macro && !/^[\p{L}_]/u.test(parser.tokens[at + 1].text);
    const starts = new Set(parser.tokens.filter(isUse).map(({ span }) => span.start));
    const edits = [...starts].map((start) => ({ start, end: start + name.text.length, text }));
    parser.log.error(message, name.span, { suggestion: { title: `Rename it to \`${text}\``, edits } });
  }
  parser.unknownNames.add(name.text);
  return name;
}

function pointer(parser: Parser): Derivation {
  const qualifiers: Token[] = [];
  const namesVariable = (): boolean =>
    parser.dialect.vocabulary.addressSpaces.has(parser.peek().text) &&
    !parser.peek().text.startsWith('__') &&
    parser.peek(1).kind !== 'name';
  for (attributes(parser); isQualifier(parser.dialect, parser.peek().text) && !namesVariable(); attributes(parser)) {
    qualifiers.push(parser.take());
  }
  if (/^[A-Z_]+$/.test(parser.peek().text) && parser.peek(1).kind === 'name') {
    parser.log.absorb(unknownName(parser, 'word'));
    parser.take();
  }
  return (base) => qualify(parser.dialect, pointerTo(parser, base), qualifiers);
}

export function pointerTo(
  parser: Parser,
  { type: target, space = 'generic', readOnly, isVolatile, broken, span }: Qualified,
): Qualified {
  const privateAt = space === 'generic' && !parser.hasGenericPointers ? span : undefined;
  const { isWide } = parser.dialect;
  return {
    type: { kind: 'pointer', target, space, readOnly: readOnly || space === 'constant', isVolatile, privateAt, isWide },
    readOnly: false,
    broken,
  };
}

function array(parser: Parser): Derivation {
  const open = parser.expect('[');
  while (isQualifier(parser.dialect, parser.peek().text) || parser.at('static')) parser.take();
  const length = parser.at(']') ? 0 : parser.attempt([']'], () => arrayLength(parser));
  if (length === undefined && !parser.at(']')) throw ALREADY_REPORTED;
  parser.expect(']');
  return (base) => {
    requireStorable(parser.dialect, base.type, open.span);
    return {
      ...base,
      type: { kind: 'array', element: base.type, length: length ?? 1 },
      broken: base.broken || length === undefined,
    };
  };
}

function arrayLength(parser: Parser): number {
  const length = asInteger(parser.dialect, assignment(parser), "An array's length");
  const value = constantValue(length);
  if (value === undefined) {
    const remedy = parser.dialect.hints.varyingLength;
    const message = `An array's length must be a constant, but ${parser.log.quote(length.span)} is known only when the kernel runs. ${remedy}`;
    throw new CompileError(message, length.span);
  }
  if (value < 1) throw new CompileError(`An array's length must be at least 1, but this is ${value}.`, length.span);
  return Number(value);
}

/** Only a type of known size can be that of a variable, member or element. */
export function requireStorable(dialect: Dialect, type: Type, span: Span): void {
  if (type.kind === 'void') throw new CompileError('Nothing can be stored as `void`.', span);
  if (type.kind === 'record' && !type.complete)
    throw new CompileError(`${named(dialect, type)} is not defined yet.`, span);
  if (type.kind === 'array' && type.length === 0) throw new CompileError('This array needs a length.', span);
}

const depths = new WeakMap<Type, number>();

function depthOf(type: Type): number {
  if (type.kind === 'pointer') return 1 + (type.target.kind === 'record' ? 0 : depthOf(type.target));
  if (type.kind === 'array') return 1 + depthOf(type.element);
  if (type.kind !== 'record' || !type.complete) return 0;
  const depth = depths.get(type) ?? 1 + type.fields.reduce((most, field) => Math.max(most, depthOf(field.type)), 0);
  depths.set(type, depth);
  return depth;
}

/** Typedefs can build a type far deeper or larger than any one declaration. */
export function requireWithinLimits(type: Type, span: Span): void {
  enforceLimit('nesting', depthOf(type), span);
  enforceLimit('typeBytes', sizeOf(type), span);
}
