import type { Span } from '../../../base/diagnostic';
import { quote } from '../../../base/quote';
import type { ScalarType } from '../../../base/scalar';
import type { Dialect } from '../dialect';
import { BASIC_TYPE_WORDS, C_INERT_WORDS, CONST_WORDS, DECLARATION_WORDS, TAG_WORDS } from '../keywords';
import type { Token } from '../lexer';
import { CompileError, insertion } from '../log';
import { INT, scalarType, type Type, VOID } from '../types';
import { type Attributes, atAttribute, attributes } from './attributes';
import { typeName } from './declarators';
import { expression } from './expressions';
import type { Parser } from './parser';
import { enumeration, record } from './records';
import type { Qualified } from './scope';
import { unknownName } from './unknown-names';

export interface Specifiers extends Qualified {
  readonly span: Span;
  readonly isTypedef: boolean;
  readonly isKernel: boolean;
  readonly isStatic: boolean;
  /** The qualifiers as they are written, for a dialect's rules. */
  readonly words?: readonly string[];
  readonly attributes: Attributes;
}

const BROKEN: Qualified = { type: INT, readOnly: false, broken: true };
const AFTER_A_NAME = ['=', ';', ',', ')', '['];

export function isQualifier(dialect: Dialect, text: string): boolean {
  const { inertWords, addressSpaces } = dialect.vocabulary;
  return [CONST_WORDS, C_INERT_WORDS, inertWords, addressSpaces].some((words) => words.has(text));
}

function isSpecifierWord(dialect: Dialect, text: string): boolean {
  if (isQualifier(dialect, text) || dialect.vocabulary.kernelWords.includes(text)) return true;
  return [DECLARATION_WORDS, TAG_WORDS, BASIC_TYPE_WORDS].some((words) => words.has(text));
}

function namedType(parser: Parser, text: string): Qualified | undefined {
  const meaning = parser.scope.find(text);
  if (meaning) return meaning.kind === 'type' ? meaning.qualified : undefined;
  const type = parser.dialect.vocabulary.types.get(text);
  return type && { type, readOnly: false };
}

export function startsType(parser: Parser, ahead = 0): boolean {
  const { kind, text } = parser.peek(ahead);
  const extended = parser.extension?.startsType(ahead);
  if (extended !== undefined || kind !== 'name') return Boolean(extended);
  return namedType(parser, text) !== undefined || (isSpecifierWord(parser.dialect, text) && !parser.scope.find(text));
}

/** Whether an undeclared name stands where only a type could, as in `T sum` or `(T *)`. */
export function startsUnknownType(parser: Parser, ahead = 0): boolean {
  const { kind, text } = parser.peek(ahead);
  if (kind !== 'name' || parser.scope.find(text) || text === 'sizeof') return false;
  const [next, third, fourth] = [1, 2, 3].map((more) => parser.peek(ahead + more));
  if (next.kind === 'name') return true;
  if (next.text !== '*') return false;
  return third.text === ')' || (third.kind === 'name' && ahead === 0 && ['=', ';'].includes(fourth.text));
}

/** specifiers = (qualifier | attributes | basic-type-word | typedef-name | record | enumeration | typeof)+ */
export function specifiers(parser: Parser): Specifiers {
  const first = parser.peek();
  const found: Attributes = {};
  const qualifiers: Token[] = [];
  const basic: string[] = [];
  let base: Qualified | undefined;
  let doubtful = false;
  for (let token = first; token.kind === 'name' || token.text === '::'; token = parser.peek()) {
    const { text } = token;
    const typed = base !== undefined || basic.length > 0;
    const extended = typed ? undefined : parser.extension?.namedType();
    if (extended) base = extended;
    else if (atAttribute(parser)) attributes(parser, found);
    else if (BASIC_TYPE_WORDS.has(text) && !base) basic.push(parser.take().text);
    else if (TAG_WORDS.has(text) && !typed) base = parser.nested(() => tagged(parser));
    else if (BASIC_TYPE_WORDS.has(text) || TAG_WORDS.has(text)) break;
    else if (isSpecifierWord(parser.dialect, text)) {
      if (typed && !text.startsWith('__') && !CONST_WORDS.has(text) && AFTER_A_NAME.includes(parser.peek(1).text))
        break;
      qualifiers.push(parser.take());
    } else if (typed) break;
    else if (qualifiers.length > 0 && lacksType(parser)) base = impliedType(parser);
    else {
      base = namedType(parser, text) ?? unknownSpecifier(parser);
      doubtful ||= base === undefined;
      parser.take();
    }
  }
  if (!base && basic.length === 0) throw parser.unexpected('a type');
  const span = parser.spanFrom(first);
  const has = (word: string): boolean => qualifiers.some(({ text }) => text === word);
  const qualified = qualify(
    parser.dialect,
    base ?? { type: basicType(parser.dialect, basic, span), readOnly: false },
    qualifiers,
  );
  return {
    type: qualified.type,
    space: qualified.space,
    readOnly: qualified.readOnly,
    isVolatile: qualified.isVolatile,
    isReference: qualified.isReference,
    broken: qualified.broken || doubtful,
    span,
    isTypedef: has('typedef'),
    isKernel: parser.dialect.vocabulary.kernelWords.some(has),
    isStatic: has('static'),
    words: qualifiers.map(({ text }) => text),
    attributes: found,
  };
}

/** As in `const me = 0` and `__kernel sum(`. */
function lacksType(parser: Parser): boolean {
  const next = parser.peek(1).text;
  const declares = next === '=' || next === ',' || (next === ')' && parser.peek(2).text === '{');
  return (
    !startsType(parser) &&
    (declares || (next === '(' && parser.dialect.vocabulary.kernelWords.includes(parser.previous.text)))
  );
}

function impliedType(parser: Parser): Qualified {
  const { text, span } = parser.peek();
  if (parser.peek(1).text !== '(') {
    parser.log.warn(`${quote(text)} has no type, so it is an \`int\`.`, span);
    return { type: INT, readOnly: false };
  }
  parser.log.error('A kernel needs `void` before its name.', span, insertion(span.start, 'void ', 'Add `void`'));
  return { type: VOID, readOnly: false };
}

/** `T const *p` and `T const x =`, as against `GLOBAL const T *p`. */
function qualifiesTypeBefore(parser: Parser): boolean {
  const qualifies = CONST_WORDS.has(parser.peek(1).text) || parser.peek(1).text === 'volatile';
  return qualifies && (parser.peek(2).text === '*' || AFTER_A_NAME.includes(parser.peek(3).text));
}

/** Reports the current name. Unless a type follows it, it stands in for one. */
function unknownSpecifier(parser: Parser): Qualified | undefined {
  const { text, span } = parser.peek();
  const next = parser.peek(1);
  const namesTypeNext = startsType(parser, 1) && !qualifiesTypeBefore(parser);
  const twoNames =
    next.kind === 'name' && !isSpecifierWord(parser.dialect, next.text) && /^[\w*]/.test(parser.peek(2).text);
  if (parser.dialect.foreign.isBorrowedWord(text) || namesTypeNext || twoNames) {
    parser.log.absorb(unknownName(parser, 'word'));
    return undefined;
  }
  if (['=', '['].includes(next.text) && !parser.dialect.foreign.refusalOf(text))
    throw new CompileError(`${quote(text)} needs a type before it.`, span);
  parser.log.absorb(unknownName(parser, 'type'));
  return BROKEN;
}

export function qualify(dialect: Dialect, base: Qualified, qualifiers: readonly Token[]): Qualified {
  const { addressSpaces, spaceWord } = dialect.vocabulary;
  let { space, readOnly } = base;
  for (const { text, span } of qualifiers) {
    const named = addressSpaces.get(text);
    if (named && space && named !== space) {
      throw new CompileError(`This cannot be both \`${spaceWord(space)}\` and \`${spaceWord(named)}\`.`, span);
    }
    space ??= named;
    readOnly ||= CONST_WORDS.has(text);
  }
  const isVolatile = base.isVolatile || qualifiers.some(({ text }) => text.includes('volatile'));
  return { type: base.type, broken: base.broken, isReference: base.isReference, space, isVolatile, readOnly };
}

/** typeof = "typeof" "(" (type-name | expression) ")" */
function tagged(parser: Parser): Qualified {
  if (parser.at('enum')) return enumeration(parser);
  if (parser.at('struct') || parser.at('union')) return record(parser);
  parser.take();
  parser.expect('(');
  const result = startsType(parser) ? typeName(parser) : { type: expression(parser).type, readOnly: false };
  parser.expect(')');
  return result;
}

function basicType(dialect: Dialect, words: readonly string[], span: Span): Type {
  const signs = words.filter((word) => word.endsWith('signed'));
  const core =
    words
      .filter((word) => !word.endsWith('signed'))
      .toSorted()
      .join(' ') || 'int';
  const integer = /^(?:(char|int)|(?:int )?(short|long)(?: long)?)$/.exec(core);
  if (integer && signs.length <= 1) {
    return scalarType(`${signs[0] === 'unsigned' ? 'u' : ''}${integer[1] ?? integer[2]}` as ScalarType);
  }
  if (words.length === 1) return core === 'void' ? VOID : scalarType(core as ScalarType);
  throw new CompileError(`${quote(words.join(' '))} is not a type in ${dialect.name}.`, span);
}
