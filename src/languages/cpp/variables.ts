/** The variables that C lacks: references, `auto`, and objects that are constructed. */
import { quote } from '../../base/quote';
import { assignable } from '../c/check/conversions';
import { homeOf, isObject } from '../c/check/objects';
import { constantValue } from '../c/constants';
import type { Token } from '../c/lexer';
import { CompileError } from '../c/log';
import { assignment } from '../c/parse/expressions';
import type { Qualified } from '../c/parse/scope';
import type { Specifiers } from '../c/parse/specifiers';
import { variable as variableInC } from '../c/parse/variables';
import type { CExpression, CVariable, Declarator, Initializer } from '../c/tree';
import { boundValue, callArguments } from './calls';
import { braced, defaultParts, initialisation, refuseDestructor } from './construction';
import { AUTO, deducedFrom, holdsAuto } from './placeholder';
import type { CppReader } from './reader';
import { CONSTEXPR } from './tokens';

type BareDeclarator = Omit<Declarator, 'span'>;

/** variable = declarator ("=" (braces | assignment) | initialisation)? */
export function variable(
  reader: CppReader,
  name: Token,
  qualified: Qualified,
  base: Specifiers,
): BareDeclarator | undefined {
  const { parser } = reader;
  const { type } = qualified;
  if (qualified.broken) return undefined;
  if (qualified.isReference || holdsAuto(type))
    return variableWith(reader, name, qualified, base, soleValue(reader, name, qualified));
  refuseDestructor(reader, type, name.span);
  const isListed = parser.at('=') && parser.peek(1).text === '{';
  if (isListed) parser.take();
  if (parser.at('(') && parser.peek(1).text === ')')
    throw new CompileError(
      `This declares ${quote(name.text)} as a function. For a variable, leave out the \`()\`.`,
      name.span,
    );
  if (parser.at('{') || parser.at('(')) {
    const value = initialisation(reader, type);
    const declared = variableInC(
      parser,
      name,
      { ...qualified, type: type.kind === 'array' ? value.type : type },
      base,
      partsOf(value),
    );
    if (base.words?.includes(CONSTEXPR)) declared.variable.parts = declared.initializer;
    return declared;
  }
  const parts = parser.at('=') || qualified.space || !parser.enclosing ? [] : defaultParts(reader, type, name.span);
  return parts.length > 0 ? variableInC(parser, name, qualified, base, parts) : undefined;
}

function partsOf(value: CExpression): Initializer {
  return value.kind === 'compoundLiteral' ? value.initializer : [{ offset: 0, value }];
}

function soleValue(reader: CppReader, { text, span }: Token, { type }: Qualified): CExpression {
  const { parser } = reader;
  if (parser.accept('=')) return braced(reader, type) ?? assignment(parser);
  const values = parser.at('(') || parser.at('{') ? callArguments(reader, [], parser.at('(') ? ')' : '}') : [];
  if (values.length !== 1) throw new CompileError(`${quote(text)} needs one value to begin with.`, span);
  return values[0];
}

/** Declares a variable whose value has been read. */
export function variableWith(
  reader: CppReader,
  name: Token,
  qualified: Qualified,
  base: Specifiers,
  given: CExpression,
): BareDeclarator {
  const { parser } = reader;
  const { text, span } = name;
  const { isReference } = qualified;
  const adopts = isReference && qualified.type === AUTO;
  const type = adopts ? given.type : holdsAuto(qualified.type) ? deducedFrom(qualified.type, given) : qualified.type;
  if (!isReference)
    return variableInC(
      parser,
      name,
      { ...qualified, type },
      base,
      partsOf(assignable(given, type, quote(text), parser.log)),
    );
  if (!parser.enclosing) throw new CompileError('A reference outside any function is not supported.', span);
  const home = adopts ? homeOf(given) : undefined;
  const readOnly = qualified.readOnly || Boolean(home?.readOnly);
  const declared: CVariable = {
    name: text,
    type,
    space: 'private',
    readOnly,
    isVolatile: qualified.isVolatile || home?.isVolatile,
    isReference,
    span,
    addressTaken: false,
  };
  const value = boundValue(reader, given, declared, quote(text), adopts);
  if (readOnly && !isObject(value)) declared.value = constantValue(value);
  parser.declare(text, { kind: 'variable', variable: declared, span });
  return { variable: declared, initializer: [{ offset: 0, value }] };
}
