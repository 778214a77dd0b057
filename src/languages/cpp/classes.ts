/** Classes and enumerations. A base is an anonymous member. */
import { START_OF_FILE } from '../../base/diagnostic';
import { quote } from '../../base/quote';
import { conversion } from '../../ir/builtins/operators';
import { named } from '../c/check/conversions';
import { CompileError } from '../c/log';
import { type Attributes, attributes } from '../c/parse/attributes';
import { declarator, requireStorable, requireWithinLimits } from '../c/parse/declarators';
import { constantInteger } from '../c/parse/expressions';
import { layOut, type Member } from '../c/parse/records';
import { NameScope, type Qualified } from '../c/parse/scope';
import { specifiers } from '../c/parse/specifiers';
import { type RecordType, scalarType, type Type } from '../c/types';
import { userConversion } from './conversions';
import { declarations } from './declarations';
import { bindingOf, type ClassInfo } from './entities';
import { qualifiedName, typeOfName } from './names';
import type { CppReader } from './reader';
import { closerOf, indexOutside } from './tokens';

export function newClass(
  reader: CppReader,
  name: string,
  fullName: string,
  isUnion: boolean,
  outer: NameScope,
  instanceOf?: ClassInfo['instanceOf'],
): ClassInfo {
  const type: RecordType = {
    kind: 'record',
    isUnion,
    name: fullName,
    complete: false,
    fields: [],
    size: 0,
    alignment: 1,
  };
  type.convert = (value, to, explicit) => userConversion(reader, type, value, to, explicit);
  const info: ClassInfo = { type, name, scope: new NameScope(outer), bases: [], defaults: new Map(), instanceOf };
  info.scope.names.set(name, { kind: 'type', qualified: { type, readOnly: false }, span: reader.parser.peek().span });
  reader.classes.set(type, info);
  reader.prefixes.set(info.scope, `${fullName}::`);
  return info;
}

/** class = ("struct" | "class" | "union") attributes name? class-body? */
export function classSpecifier(reader: CppReader): Qualified {
  const { parser } = reader;
  const { scope } = parser;
  const keyword = parser.take();
  const found = attributes(parser);
  const tag = parser.peek().kind === 'name' ? parser.peek() : undefined;
  const defines = !tag || /^(?:[{:]|final)$/.test(parser.peek(1).text);
  if (!defines && parser.peek(1).text !== ';') {
    const { position } = parser;
    const known = typeOfName(reader, qualifiedName(reader));
    if (known) return known;
    parser.position = position;
  }
  if (tag) parser.take();
  const earlier = tag && scope.names.get(tag.text);
  let info = earlier?.kind === 'type' ? reader.classes.get(earlier.qualified.type) : undefined;
  if (tag && info?.type.complete && defines) throw new CompileError(`${quote(tag.text)} is already defined.`, tag.span);
  info ??= newClass(
    reader,
    tag?.text ?? '',
    tag ? reader.prefixOf(scope) + tag.text : keyword.text.replace('class', 'struct'),
    keyword.text === 'union',
    scope,
  );
  const qualified = { type: info.type, readOnly: false };
  if (tag) parser.declare(tag.text, { kind: 'type', qualified, span: tag.span });
  if (defines) classBody(reader, info, found);
  if (defines && tag && tag.span !== START_OF_FILE) reader.declaredClasses.push(info);
  return qualified;
}

/** class-body = attributes "final"? (":" base ("," base)*)? "{" declarations "}" attributes */
export function classBody(reader: CppReader, info: ClassInfo, found: Attributes = {}): void {
  const { parser } = reader;
  const { type, scope } = info;
  attributes(parser, found);
  parser.accept('final');
  const bases: Type[] = [];
  if (parser.accept(':')) {
    do bases.push(base(reader, info));
    while (parser.accept(','));
  }
  const isEmpty = (each: Type): boolean =>
    each.kind === 'record' && each.fields.every((field) => !field.name && isEmpty(field.type));
  const members: Member[] = bases
    .filter((each) => !isEmpty(each))
    .map((each) => ({ type: each, readOnly: false, name: '' }));
  const open = parser.expect('{');
  const close = closerOf(parser.tokens, parser.position - 1);
  const origin = open.span === START_OF_FILE ? 'library' : 'source';
  const inClass = { info, readFields: () => fields(reader, info, members) };
  declarations(reader, parser.tokens.slice(parser.position, close), { scope, origin, inClass });
  parser.position = Math.max(close, parser.position);
  parser.expect('}');
  if (type.complete) throw new CompileError(`${quote(type.name)} is defined inside itself.`, open.span);
  layOut(type, members, attributes(parser, found));
  type.size ||= type.alignment;
  type.fields = [...bases.filter(isEmpty).map((each) => ({ name: '', type: each, offset: 0 })), ...type.fields];
  requireWithinLimits(type, open.span);
}

/** base = ("public" | "protected" | "private")? name */
function base(reader: CppReader, derived: ClassInfo): Type {
  const { parser } = reader;
  if (/^(?:public|protected|private)$/.test(parser.peek().text)) parser.take();
  const { type, span } = specifiers(parser);
  if (type.kind !== 'record') throw new CompileError(`${named(parser.dialect, type)} is not a class.`, span);
  requireStorable(parser.dialect, type, span);
  const info = reader.classes.get(type);
  derived.bases.push(...(info ? [info, ...info.bases].filter((each) => !derived.bases.includes(each)) : []));
  derived.scope.used.splice(0, Infinity, ...derived.bases.map(({ scope }) => scope));
  if (!info) bindFields(derived, type, span);
  return type;
}

function bindFields(owner: ClassInfo, inner: RecordType, span: Qualified['span'] & object): void {
  for (const { name, type } of inner.fields) {
    if (name) owner.scope.names.set(name, bindingOf({ form: 'field', owner }, span));
    else if (type.kind === 'record') bindFields(owner, type, span);
  }
}

/** fields = "mutable"? specifiers (declarator attributes ("=" initializer | braces)? ("," …)*)? ";" */
function fields(reader: CppReader, owner: ClassInfo, members: Member[]): void {
  const { parser } = reader;
  parser.accept('mutable');
  const shared = specifiers(parser);
  if (parser.accept(';')) {
    if (shared.type.kind !== 'record' || reader.classes.get(shared.type)?.name !== '') return;
    members.push({ ...shared, name: '' });
    bindFields(owner, shared.type, shared.span);
    return;
  }
  do {
    const { name, qualified } = declarator(parser, shared);
    if (!name) throw parser.unexpected("a member's name");
    if (parser.at(':')) throw new CompileError('A bit-field is not supported. Use a whole integer.', name.span);
    if (qualified.isReference)
      throw new CompileError('A member that is a reference is not supported. Use a pointer.', name.span);
    requireStorable(parser.dialect, qualified.type, name.span);
    parser.declare(name.text, bindingOf({ form: 'field', owner }, name.span));
    members.push({ ...qualified, ...attributes(parser, { ...shared.attributes }), name: name.text });
    if (parser.accept('=') || parser.at('{')) {
      const end = Math.min(indexOutside(parser.tokens, [',', ';'], parser.position), parser.tokens.length - 1);
      owner.defaults.set(name.text, parser.tokens.slice(parser.position, end));
      parser.position = end;
    }
  } while (parser.accept(','));
  parser.expectSemicolon();
}

/** enumeration = "enum" ("class" | "struct")? name? (":" specifiers)? ("{" enumerator ("," enumerator)* ","? "}")? */
export function enumSpecifier(reader: CppReader): Qualified {
  const { parser } = reader;
  const outer = parser.scope;
  parser.take();
  const isScoped = parser.accept('class') || parser.accept('struct');
  const tag = parser.peek().kind === 'name' ? parser.take() : undefined;
  const known = tag && outer.find(tag.text);
  if (known?.kind === 'type' && !parser.at('{') && !parser.at(':')) return known.qualified;
  const underlying = parser.accept(':') ? specifiers(parser).type : undefined;
  const type = scalarType(underlying?.kind === 'scalar' ? underlying.scalar : 'int');
  const scope = new NameScope(outer);
  const name = reader.prefixOf(outer) + (tag?.text ?? '');
  if (tag) {
    reader.enumerations.set(type, { name, scope });
    reader.prefixes.set(scope, `${name}::`);
    parser.declare(tag.text, { kind: 'type', qualified: { type, readOnly: false }, span: tag.span });
  }
  if (!parser.accept('{')) return { type, readOnly: false };
  parser.scope = scope;
  try {
    for (let next = 0n; !parser.at('}'); next++) {
      const { text, span } = parser.expectName();
      if (parser.accept('=')) next = BigInt(constantInteger(parser, 'An enumerator').value);
      const own = underlying || next < 2n ** 31n ? type : scalarType(next < 2n ** 32n ? 'uint' : 'long');
      const value = conversion('long', own.scalar)(BigInt.asIntN(64, next));
      const binding = bindingOf({ form: 'value', value: { kind: 'constant', value, type: own, span } }, span);
      for (const each of isScoped ? [scope] : [scope, outer]) each.names.set(text, binding);
      if (!parser.accept(',')) break;
    }
  } finally {
    parser.scope = outer;
  }
  parser.expect('}');
  return { type, readOnly: false };
}
