import { quote } from '../../../base/quote';
import { constantValue, isConstant } from '../constants';
import type { Token } from '../lexer';
import { ALREADY_REPORTED, CompileError } from '../log';
import type { CStatementOf, CVariable, Declarator, Initializer } from '../tree';
import { attributes } from './attributes';
import { type Declared, declarator, requireStorable } from './declarators';
import { assignment } from './expressions';
import { initializer } from './initializers';
import type { Parser } from './parser';
import type { Qualified } from './scope';
import type { Specifiers } from './specifiers';

/** A declarator that has been read, and its first token. */
export interface Head extends Declared {
  readonly first: Token;
}

export function head(parser: Parser, base: Qualified): Head {
  return { first: parser.peek(), ...declarator(parser, base) };
}

/** declaration = specifiers (declarator attributes ("=" initializer)? ("," ...)*)? */
export function declaration(
  parser: Parser,
  base: Specifiers,
  firstHead?: Head,
): Omit<CStatementOf<'declaration'>, 'span'> {
  const declarators: Declarator[] = [];
  if (firstHead || !parser.at(';')) {
    for (let next = firstHead ?? head(parser, base); ; next = head(parser, base)) {
      const { name, qualified, first } = next;
      if (!name) throw base.broken ? ALREADY_REPORTED : parser.unexpected('a name');
      if (parser.at('(') && !parser.extension)
        throw new CompileError('A function must be declared on its own, outside any other.', name.span);
      attributes(parser);
      if (base.isTypedef) typedef(parser, name, qualified);
      else {
        const declared = parser.attempt(
          [','],
          () => parser.extension?.variable(name, qualified, base) ?? variable(parser, name, qualified, base),
        );
        if (declared) declarators.push({ ...declared, span: parser.spanFrom(first) });
        else if (!parser.scope.names.has(name.text)) parser.declare(name.text, { kind: 'broken', span: name.span });
      }
      if (!parser.accept(',')) break;
    }
  }
  return { kind: 'declaration', specifiers: base.span, declarators };
}

function typedef(parser: Parser, { text, span }: Token, qualified: Qualified): void {
  const { type } = qualified;
  if (type.kind === 'record' && /^(?:struct|union)\b/.test(type.name)) type.name = text;
  parser.declare(text, { kind: 'type', qualified, span });
}

/** `given` is its value, if that has been read already. */
export function variable(
  parser: Parser,
  name: Token,
  qualified: Qualified,
  base: Specifiers,
  given?: Initializer,
): Omit<Declarator, 'span'> {
  if (qualified.broken) {
    // The initialiser may hold errors of its own, which are worth seeing now.
    if (parser.accept('=') && !parser.at('{')) assignment(parser);
    throw ALREADY_REPORTED;
  }
  const { type, readOnly } = qualified;
  const { text, span } = name;
  const { rules, hints, terms, vocabulary } = parser.dialect;
  const space = rules.spaceOf(parser, name, qualified, base);
  const initialised = given !== undefined || parser.at('=');
  const isSymbol = space === 'global' || (space === 'constant' && !initialised && rules.leavesVariablesToHost);
  if (!initialised && type.kind === 'array' && type.length === 0 && space === 'local') {
    if (!rules.leavesVariablesToHost || !base.words?.includes('extern'))
      throw new CompileError(`${quote(text)} needs a length. ${hints.missingLength}`, span);
    requireStorable(parser.dialect, type.element, span);
  } else if (!initialised || type.kind !== 'array') requireStorable(parser.dialect, type, span);
  if (!initialised && space === 'constant' && !isSymbol)
    throw new CompileError(`${quote(text)} is \`${vocabulary.spaceWord(space)}\`, so it needs a value.`, span);
  const declared: CVariable = {
    name: text,
    type,
    space,
    isSymbol,
    readOnly: readOnly || space === 'constant',
    isVolatile: qualified.isVolatile,
    span,
    addressTaken: false,
  };
  parser.declare(text, { kind: 'variable', variable: declared, span });
  if (!given && !parser.accept('=')) return { variable: declared };
  if (space === 'local') {
    const remedy = `Have one ${terms.workItem} assign it, and then add a barrier.`;
    throw new CompileError(
      `${quote(text)} is \`${vocabulary.spaceWord(space)}\`, so it cannot have an initialiser. ${remedy}`,
      span,
    );
  }
  return { variable: declared, initializer: initialise(parser, declared, given) };
}

function initialise(parser: Parser, variable: CVariable, given?: Initializer): Initializer {
  const { parts, type } = given
    ? { parts: given, type: variable.type }
    : initializer(parser, variable.type, quote(variable.name));
  variable.type = type;
  const varying =
    variable.space === 'constant' && parts.find(({ value }) => value.type.kind !== 'pointer' && !isConstant(value));
  if (varying)
    throw new CompileError(
      `${quote(variable.name)} is \`${parser.dialect.vocabulary.spaceWord(variable.space)}\`, so its value must be a constant.`,
      varying.value.span,
    );
  if (variable.readOnly && type.kind === 'scalar' && parts.length === 1) variable.value = constantValue(parts[0].value);
  return parts;
}
