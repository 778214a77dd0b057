/** Names, types and declarators. */
import { words } from '../../../c/keywords';
import { type HostCursor, UNREADABLE } from './cursor';
import { assignment, bracedList, expression, templateValue } from './expressions';
import type { CppExpression, CppExpressionOf, HostDeclarator, NamePart } from './syntax';

const QUALIFIERS: ReadonlySet<string> = new Set(
  words(`const constexpr volatile static extern inline register mutable explicit virtual friend typename struct class
    enum union restrict __restrict __restrict__ __global__ __device__ __host__ __constant__ __managed__ __shared__
    __forceinline__ __inline__ __noinline__ __grid_constant__`),
);
const BASIC_WORDS: ReadonlySet<string> = new Set(words('unsigned signed char short int long float double'));
const NO_NAMES: ReadonlySet<string> = new Set(
  words('return new delete throw goto else case sizeof if for while do switch using typedef template namespace'),
);

/** Passes any qualifiers and attributes, and adds them to `found`. */
export function qualifiers(cursor: HostCursor, found = new Set<string>()): Set<string> {
  for (;;) {
    if (QUALIFIERS.has(cursor.peek().text)) found.add(cursor.next().text);
    else if (cursor.take('__attribute__') || cursor.take('alignas') || cursor.at('[', '[')) cursor.skip();
    else return found;
  }
}

export function startsType(cursor: HostCursor): boolean {
  let ahead = 0;
  while (cursor.peek(ahead + 1).text === '::' && cursor.names.namespaces.has(cursor.peek(ahead).text)) ahead += 2;
  const { text } = cursor.peek(ahead);
  return QUALIFIERS.has(text) || BASIC_WORDS.has(text) || cursor.names.types.has(text);
}

// qualified-name: "::"? name-part ("::" name-part)*
export function qualifiedName(cursor: HostCursor, isType = false): CppExpressionOf<'name'> {
  const { span } = cursor.peek();
  cursor.take('::');
  const parts = [namePart(cursor, isType)];
  while (cursor.take('::')) parts.push(namePart(cursor, isType));
  return { kind: 'name', parts, span: cursor.since(span) };
}

// name-part: name ("<" template-argument, … ">")? | "operator" operator
export function namePart(cursor: HostCursor, isType = false): NamePart {
  cursor.take('template');
  if (cursor.take('~')) return { text: `~${cursor.name().text}` };
  const { text } = cursor.name();
  if (NO_NAMES.has(text)) throw UNREADABLE;
  if (text === 'operator') return { text: operatorName(cursor) };
  if (!cursor.at('<')) return { text };
  const args = cursor.attempt(() => {
    cursor.next();
    const found = cursor.nested(() => cursor.list('>', () => templateArgument(cursor)));
    // After any other name, `<` is a comparison unless what follows could not be an operand.
    return isType || cursor.names.templates.has(text) || /^(?:\(|::|<<)$/.test(cursor.peek().text) ? found : undefined;
  });
  return { text, args };
}

export const CONVERTS = 'operator cast';

function operatorName(cursor: HostCursor): string {
  let text = cursor.next().text;
  const converts = /^\w/.test(text);
  while (!cursor.at('(')) text += cursor.next().text;
  return converts ? CONVERTS : `operator${text}`;
}

function templateArgument(cursor: HostCursor): CppExpression {
  const type = cursor.attempt(() => {
    const found = typeId(cursor);
    if (cursor.at('(') && found.kind === 'name' && cursor.names.types.has(found.parts[0].text)) cursor.skip();
    return cursor.at(',') || cursor.at('>') ? found : undefined;
  });
  return type ?? templateValue(cursor);
}

// base-type: qualifier* (basic-word+ | "decltype" "(" expression ")" | qualified-name) qualifier*
export function baseType(cursor: HostCursor, found = new Set<string>()): CppExpression {
  qualifiers(cursor, found);
  const { span } = cursor.peek();
  const basic: string[] = [];
  for (; BASIC_WORDS.has(cursor.peek().text); qualifiers(cursor, found)) basic.push(cursor.next().text);
  if (basic.length > 0) {
    const core = ['double', 'float', 'char', 'short', 'long'].find((word) => basic.includes(word)) ?? 'int';
    return {
      kind: 'name',
      parts: [{ text: basic.includes('unsigned') ? `u${core}` : core }],
      span: cursor.since(span),
    };
  }
  if (cursor.take('decltype', '(')) {
    const of = expression(cursor);
    cursor.expect(')');
    return { kind: 'decltype', of, span };
  }
  const type = qualifiedName(cursor, true);
  qualifiers(cursor, found);
  return type;
}

export function typeId(cursor: HostCursor): CppExpression {
  const { name, type } = declarator(cursor, baseType(cursor));
  if (name) throw UNREADABLE;
  return type;
}

/** The stars and ampersands before a name. */
export function indirection(cursor: HostCursor, base: CppExpression): HostDeclarator {
  let type = base;
  for (; cursor.take('*'); qualifiers(cursor)) type = { kind: 'pointer-to', of: type, span: cursor.since(base.span) };
  const isReference = cursor.take('&') || cursor.take('&&');
  qualifiers(cursor);
  return { name: '', span: base.span, type, isReference };
}

// declarator: indirection (name? | "(" ("*" | "&") name? dimension* ")" parameters?) dimension*
export function declarator(cursor: HostCursor, base: CppExpression): HostDeclarator {
  const outer = indirection(cursor, base);
  if (cursor.at('(', '*') || cursor.at('(', '&')) {
    cursor.next();
    const isReference = cursor.next().text === '&';
    const { text: name, span } = cursor.peek().kind === 'name' ? cursor.next() : { text: '', span: base.span };
    const pointer: CppExpression = { kind: 'name', parts: [{ text: 'function' }], span };
    const functions = dimensions(cursor, pointer);
    cursor.expect(')');
    if (cursor.at('(')) {
      cursor.skip();
      return { name, span, type: functions };
    }
    if (!cursor.at('[')) throw UNREADABLE;
    const of = dimensions(cursor, outer.type);
    return { name, span, isReference, type: isReference ? of : { kind: 'pointer-to', of, span } };
  }
  const named = cursor.peek().kind === 'name' ? cursor.next() : undefined;
  return { ...outer, name: named?.text ?? '', span: named?.span ?? base.span, type: dimensions(cursor, outer.type) };
}

function dimensions(cursor: HostCursor, element: CppExpression): CppExpression {
  if (!cursor.take('[')) return element;
  const length = cursor.at(']') ? undefined : expression(cursor);
  cursor.expect(']');
  return { kind: 'array-of', of: cursor.nested(() => dimensions(cursor, element)), length, span: element.span };
}

// initial-value: "=" assignment | "(" assignment, … ")" | braced-list
export function initialValue(cursor: HostCursor): CppExpression | undefined {
  const { span } = cursor.peek();
  if (cursor.take('=')) return assignment(cursor);
  if (cursor.at('{')) return bracedList(cursor);
  if (!cursor.take('(')) return undefined;
  const args = cursor.list(')', () => assignment(cursor));
  return {
    kind: 'call',
    callee: { kind: 'name', parts: [{ text: CONSTRUCTS }], span },
    args,
    span: cursor.since(span),
  };
}

/** Stands for the type in `T x(a, b)`, which a vector tells from `T x{a, b}`. */
export const CONSTRUCTS = '(arguments)';
