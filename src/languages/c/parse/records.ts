import type { Span } from '../../../base/diagnostic';
import { quote } from '../../../base/quote';
import type { Dialect } from '../dialect';
import type { Token } from '../lexer';
import { CompileError } from '../log';
import { alignmentOf, type Field, INT, type RecordType, sizeOf } from '../types';
import { type Attributes, attributes } from './attributes';
import { declarator, requireStorable, requireWithinLimits } from './declarators';
import { constantInteger } from './expressions';
import type { Parser } from './parser';
import type { Qualified } from './scope';
import { specifiers } from './specifiers';

export interface Member extends Qualified, Attributes {
  readonly name: string;
}

function optionalTag(parser: Parser): Token | undefined {
  return parser.at('{') ? undefined : parser.expectName('a name or `{`');
}

/** record = ("struct" | "union") attributes name? ("{" members* "}" attributes)? */
export function record(parser: Parser): Qualified {
  const keyword = parser.take();
  const found = attributes(parser);
  const tag = optionalTag(parser);
  const { scope } = parser;
  const known = tag && (parser.at('{') ? scope.tags.get(tag.text) : scope.findTag(tag.text));
  if (known && !parser.at('{')) return known;
  if (tag && known && (known.type.kind !== 'record' || known.type.fields.length > 0)) {
    throw new CompileError(`${quote(`${keyword.text} ${tag.text}`)} is already defined.`, tag.span);
  }
  const name = tag ? `${keyword.text} ${tag.text}` : keyword.text;
  const type: RecordType =
    known?.type.kind === 'record'
      ? known.type
      : { kind: 'record', isUnion: keyword.text === 'union', name, complete: false, fields: [], size: 0, alignment: 1 };
  if (tag) scope.tags.set(tag.text, { type, readOnly: false });
  if (!parser.at('{')) return { type, readOnly: false };

  const { members, broken } = body(parser);
  if (members.length === 0 && !broken)
    throw new CompileError(`A ${keyword.text} needs at least one member.`, keyword.span);
  if (type.complete) throw new CompileError(`${quote(name)} is defined inside itself.`, keyword.span);
  layOut(type, members, attributes(parser, found));
  requireWithinLimits(type, keyword.span);
  if (tag) scope.tags.set(tag.text, { type, readOnly: false, broken });
  return { type, readOnly: false, broken };
}

function body(parser: Parser): { members: Member[]; broken: boolean } {
  const names = new Set<string>();
  const members: Member[] = [];
  let broken = false;
  parser.expect('{');
  while (!parser.at('}') && !parser.finished) {
    if (parser.accept(';')) continue;
    const line = parser.attempt([], () => memberLine(parser, names));
    broken ||= !line || line.some((member) => member.broken);
    for (const member of line ?? []) members.push(member);
  }
  parser.expect('}');
  return { members, broken };
}

/** members = specifiers (declarator ("," declarator)*)? ";" */
function memberLine(parser: Parser, names: Set<string>): Member[] {
  const base = specifiers(parser);
  if (base.type.kind === 'record' && base.type.complete && parser.accept(';')) {
    return base.type.name === 'struct' || base.type.name === 'union' ? [{ ...base, name: '' }] : [];
  }
  const members: Member[] = [];
  do {
    const { name, qualified } = declarator(parser, base);
    if (!name) throw parser.unexpected("a member's name");
    if (parser.at(':')) throw new CompileError(`${parser.dialect.name} has no bit-fields.`, parser.peek().span);
    if (names.has(name.text)) throw new CompileError(`There is already a member ${quote(name.text)}.`, name.span);
    names.add(name.text);
    requireMember(parser.dialect, qualified, name.span);
    members.push({ ...qualified, ...attributes(parser, { ...base.attributes }), name: name.text });
  } while (parser.accept(','));
  parser.expectSemicolon();
  return members;
}

function requireMember(dialect: Dialect, { type, space }: Qualified, span: Span): void {
  requireStorable(dialect, type, span);
  if (space) throw new CompileError(`A member cannot be \`__${space}\`: it lives where its struct does.`, span);
}

export function layOut(type: RecordType, members: readonly Member[], whole: Attributes): void {
  const roundUp = (size: number, alignment: number): number => Math.ceil(size / alignment) * alignment;
  const fields: Field[] = [];
  let size = 0;
  let widest = whole.alignment ?? 1;
  for (const member of members) {
    const alignment = Math.max(whole.packed || member.packed ? 1 : alignmentOf(member.type), member.alignment ?? 1);
    const offset = type.isUnion ? 0 : roundUp(size, alignment);
    fields.push({ name: member.name, type: member.type, offset });
    size = Math.max(size, offset + sizeOf(member.type));
    widest = Math.max(widest, alignment);
  }
  Object.assign(type, { complete: true, fields, size: roundUp(size, widest), alignment: widest });
}

/** enumeration = "enum" name? ("{" name ("=" constant)? ("," name ("=" constant)?)* ","? "}")? */
export function enumeration(parser: Parser): Qualified {
  parser.expect('enum');
  attributes(parser);
  const tag = optionalTag(parser);
  const qualified = { type: INT, readOnly: false };
  if (tag && !parser.at('{')) {
    if (parser.scope.findTag(tag.text)) return qualified;
    throw new CompileError(`${quote(`enum ${tag.text}`)} is not defined.`, tag.span);
  }
  if (tag) parser.scope.tags.set(tag.text, qualified);
  parser.expect('{');
  let value = -1;
  do {
    const { text, span } = parser.expectName();
    const given = parser.accept('=')
      ? parser.attempt([','], () => constantInteger(parser, 'An enumerator'))
      : undefined;
    value = given ? Number(BigInt.asIntN(32, BigInt(given.value))) : (value + 1) | 0;
    parser.declare(text, { kind: 'enumerator', value, span });
  } while (parser.accept(',') && !parser.at('}'));
  parser.expect('}');
  return qualified;
}
