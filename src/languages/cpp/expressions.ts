/** The primary expressions that C lacks, and names as C++ looks them up. */
import { quote } from '../../base/quote';
import { cast } from '../c/check/conversions';
import { addressOf } from '../c/check/objects';
import { BASIC_TYPE_WORDS } from '../c/keywords';
import type { Token } from '../c/lexer';
import { characterValue } from '../c/literals';
import { CompileError } from '../c/log';
import { typeName } from '../c/parse/declarators';
import { castTo, expression } from '../c/parse/expressions';
import { specifiers, startsType } from '../c/parse/specifiers';
import type { CExpression } from '../c/tree';
import { alignmentOf, INT, scalarType, VOID } from '../c/types';
import { besideArguments, callArguments, callNamed, variableExpression } from './calls';
import { initialisation } from './construction';
import { entityOf } from './entities';
import { functionValue } from './function-values';
import { lambda } from './lambdas';
import { fieldOf } from './members';
import { atName, functionsNamed, mayBeStandard, notFound, qualifiedName, type ResolvedName, typeOfName } from './names';
import type { CppReader } from './reader';
import { CAST_WORDS } from './types';

const REFUSED: ReadonlyMap<string, string> = new Map([
  ['new', '`new` is not supported in a kernel. Use an array.'],
  ['delete', '`delete` is not supported in a kernel.'],
  ['throw', 'A kernel cannot `throw`.'],
  ['dynamic_cast', 'A kernel cannot use `dynamic_cast`.'],
]);

/** primary = "nullptr" | "this" | named-cast | lambda | type initialisation | name call? */
export function primary(reader: CppReader): CExpression | undefined {
  const { parser } = reader;
  const first = parser.peek();
  const { text, span } = first;
  const refusal = REFUSED.get(text);
  if (refusal) throw new CompileError(refusal, span);
  if (first.kind === 'character')
    return { kind: 'constant', value: characterValue(parser.take()), type: scalarType('char'), span };
  if (text === '[') return lambda(reader);
  if (!atName(reader)) return undefined;
  if (parser.accept('nullptr'))
    return {
      kind: 'constant',
      value: 0,
      type: { kind: 'pointer', target: VOID, space: 'generic', readOnly: false },
      span,
    };
  if (parser.accept('this')) return addressOf(thisObject(reader, first), span, parser.log);
  if (parser.accept('__alignas')) return alignment(reader, first);
  if (CAST_WORDS.includes(text)) return namedCast(reader);
  if (BASIC_TYPE_WORDS.has(text) || text === 'typename' || text === 'decltype')
    return initialisation(reader, specifiers(parser).type, first);
  const { position } = parser;
  const resolved = qualifiedName(reader);
  const type = typeOfName(reader, resolved);
  const value =
    type && /^[({]$/.test(parser.peek().text)
      ? initialisation(reader, type.type, first)
      : valueOfName(reader, resolved, first);
  if (!value) parser.position = position;
  return value;
}

/** alignas = "alignas" "(" (type-name | constant) ")" */
function alignment({ parser }: CppReader, { span }: Token): CExpression {
  parser.expect('(');
  const value: CExpression = startsType(parser)
    ? { kind: 'constant', value: alignmentOf(typeName(parser).type), type: INT, span }
    : expression(parser);
  parser.expect(')');
  return value;
}

function thisObject({ parser }: CppReader, use: Token): CExpression {
  const self = parser.scope.find('this');
  if (self?.kind === 'variable') return variableExpression(self.variable, use.span);
  throw new CompileError(`${quote(use.text)} needs an object, and there is none here.`, use.span);
}

/** named-cast = cast-word "<" type-name ">" "(" expression ")" */
function namedCast(reader: CppReader): CExpression {
  const { parser } = reader;
  const first = parser.take();
  parser.expect('<');
  const to = parser.nested(() => typeName(parser));
  parser.expect('>');
  parser.expect('(');
  const operand = expression(parser);
  parser.expect(')');
  const span = parser.spanFrom(first);
  const converts = first.text === 'static_cast' && to.type.kind === 'scalar' && to.readOnly;
  return converts ? cast(parser.dialect, operand, to.type, span) : castTo(parser, operand, to, span);
}

/** Undefined for an unqualified name that C's rules can read, or tell what is wrong with. */
export function valueOfName(
  reader: CppReader,
  resolved: ResolvedName,
  first: Token,
  object?: CExpression,
): CExpression | undefined {
  const { parser } = reader;
  const { name, binding, within } = resolved;
  const span = parser.spanFrom(first);
  const value = entityOf(binding, 'value')?.value;
  if (value?.type.kind === 'record') return { kind: 'compoundLiteral', initializer: [], type: value.type, span };
  if (value) return { ...value, span };
  if (binding?.kind === 'variable') return variableExpression(binding.variable, span);
  const field = entityOf(binding, 'field');
  if (field) return fieldOf(reader, object ?? thisObject(reader, name), field.owner, name, span);
  const isFunction = entityOf(binding, 'functions') !== undefined;
  if (parser.at('(') && (isFunction || !binding)) return call(reader, resolved, first, object);
  const declarations = entityOf(binding, 'functions')?.declarations;
  if (declarations?.some(({ owner }) => owner))
    throw new CompileError(`${quote(name.text)} is a method, so it needs \`()\`.`, span);
  if (declarations) return functionValue(reader, { name, declarations, explicit: resolved.explicit }, span);
  if (binding?.kind === 'extended') throw new CompileError(`Expected a value, but found ${quote(name.text)}.`, span);
  if (within) throw notFound(reader, resolved, 'value');
  return undefined;
}

function call(reader: CppReader, resolved: ResolvedName, first: Token, given?: CExpression): CExpression | undefined {
  const { parser } = reader;
  const { name, binding, within, explicit } = resolved;
  const own = entityOf(binding, 'functions')?.declarations ?? [];
  const isMember = own.some(({ scope }) => [...reader.classes.values()].some((info) => info.scope === scope));
  const visible = within || isMember ? own : functionsNamed(name.text, parser.scope);
  const isStandard = mayBeStandard(reader, { ...resolved, binding: undefined });
  const mayBeBuiltin = isStandard && !isMember && parser.dialect.findBuiltin(name.text) !== undefined;
  const mayBeBeside = !within && reader.functionKeys.has(name.text);
  if (visible.length === 0 && !mayBeBeside && !(mayBeBuiltin && (within || reader.classes.size > 0))) {
    if (within) throw notFound(reader, resolved, 'function');
    return undefined;
  }
  const args = callArguments(reader, visible);
  const declarations = [...visible, ...(within || isMember ? [] : besideArguments(reader, name.text, args))];
  if (declarations.length === 0 && !mayBeBuiltin) throw notFound(reader, resolved, 'function');
  const self = isMember && !given ? parser.scope.find('this') : undefined;
  const object = self?.kind === 'variable' ? variableExpression(self.variable, name.span) : given;
  const overloads = within && own[0]?.origin === 'library' && own.length > 0 && !isMember;
  return callNamed(
    reader,
    name,
    declarations,
    { object, args, explicit, span: parser.spanFrom(first) },
    mayBeBuiltin && !overloads,
  );
}
