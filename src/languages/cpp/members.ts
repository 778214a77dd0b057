/** What may follow or combine objects of classes: members, methods and overloaded operators. */
import type { Span } from '../../base/diagnostic';
import { quote } from '../../base/quote';
import type { ArithmeticOperator, BinaryOperator } from '../../ir/builtins/builtin';
import { dereference, indexed, noSuchField, pathToField } from '../c/check/access';
import * as check from '../c/check/operators';
import type { Token } from '../c/lexer';
import { CompileError } from '../c/log';
import { PRECEDENCE } from '../c/precedence';
import type { CExpression } from '../c/tree';
import { INT } from '../c/types';
import { besideArguments, callArguments, callInstance, callNamed } from './calls';
import { asBase, asBuiltinOperand, RANK } from './conversions';
import { type ClassInfo, entityOf, type FunctionDeclaration } from './entities';
import { valueOfName } from './expressions';
import { functionsNamed, namePart, scopeOf } from './names';
import { candidatesFor } from './overloads';
import type { CppReader } from './reader';
import { mentions } from './tokens';

export function fieldOf(
  reader: CppReader,
  object: CExpression,
  owner: ClassInfo,
  name: Token,
  span: Span,
): CExpression {
  const part = asBase(reader, object, owner.type);
  const own = owner.type.fields.find((field) => field.name === name.text);
  const path = own ? [own] : pathToField(owner.type, name.text);
  if (!part || !path) throw new CompileError(`${quote(name.text)} needs an object, and there is none here.`, name.span);
  return path.reduce<CExpression>((record, field) => ({ kind: 'member', record, field, type: field.type, span }), part);
}

function methodsOf(reader: CppReader, object: CExpression, key: string): FunctionDeclaration[] {
  const found = entityOf(reader.classes.get(object.type)?.scope.findWithin(key), 'functions')?.declarations ?? [];
  return found.filter(({ tail }) => !mentions(tail, 'default'));
}

/** postfix = ("." | "->") name call? | "(" arguments ")" | "[" expression "]" | "++" | "--", after an object of a class */
export function postfix(reader: CppReader, operand: CExpression, first: Token): CExpression | undefined {
  const { parser } = reader;
  const token = parser.peek();
  const { text } = token;
  const { type } = operand;
  if (text === '->' && type.kind === 'pointer' && reader.classes.has(type.target)) {
    parser.take();
    return member(reader, pointee(reader, operand, operand.span), first);
  }
  if (type.kind !== 'record') return undefined;
  if (text === '++' || text === '--') {
    const result = operator(
      reader,
      text,
      [operand, { kind: 'constant', value: 0, type: INT, span: token.span }],
      operand.span,
    );
    if (result) parser.take();
    return result;
  }
  const pointed = text === '(' && reader.functionValues.get(type);
  if (pointed) {
    const args = callArguments(reader, pointed.declarations);
    return callNamed(
      reader,
      pointed.name,
      pointed.declarations,
      { args, explicit: pointed.explicit, span: parser.spanFrom(first) },
      false,
    );
  }
  if (!reader.classes.has(type)) return undefined;
  if (parser.accept('.')) return member(reader, operand, first);
  if (text !== '(' && text !== '[') return undefined;
  const closer = text === '(' ? ')' : ']';
  const name = { ...token, text: `operator${text}${closer}` };
  const methods = methodsOf(reader, operand, name.text);
  if (methods.length === 0 && text === '(') return undefined;
  const args = callArguments(reader, methods, closer);
  const span = parser.spanFrom(first);
  if (methods.length === 0 && args.length === 1)
    return indexed(asBuiltinOperand(reader, operand), args[0], span, parser.log);
  return callNamed(reader, name, methods, { object: operand, args, span }, false);
}

/** `*this` is the object itself, which then need not be in memory. */
function pointee({ parser }: CppReader, pointer: CExpression, span: Span): CExpression {
  return pointer.kind === 'address' ? { ...pointer.operand, span } : dereference(pointer, span, parser.log);
}

function member(reader: CppReader, object: CExpression, first: Token): CExpression {
  const { parser } = reader;
  let resolved = namePart(reader, reader.classes.get(object.type)?.scope);
  while (parser.accept('::')) resolved = namePart(reader, scopeOf(reader, resolved));
  const value = resolved.binding && valueOfName(reader, resolved, first, object);
  if (!value) throw noSuchField(parser.dialect, object.type, resolved.name);
  return value;
}

export function operator(
  reader: CppReader,
  text: string,
  operands: readonly CExpression[],
  span: Span,
): CExpression | undefined {
  const { parser } = reader;
  const [object, ...args] = operands;
  if (text === '*' && args.length === 0 && object.kind === 'address') return pointee(reader, object, span);
  if (!operands.some(({ type }) => type.kind === 'record')) return undefined;
  if (reader.functionValues.has(object.type) && text === '=')
    throw new CompileError(
      'A pointer to a function cannot be changed here. Choose between the calls with an `if`.',
      span,
    );
  if (reader.functionValues.has(object.type) && args.length === 0 && '*&'.includes(text)) return { ...object, span };
  const key = `operator${text}`;
  const methods = methodsOf(reader, object, key);
  const free = [...new Set([...functionsNamed(key, parser.scope), ...besideArguments(reader, key, operands)])].filter(
    ({ owner }) => !owner,
  );
  const [best] = [
    { declarations: methods, site: { object, args, span } },
    { declarations: free, site: { args: operands, span } },
  ]
    .flatMap((way) =>
      candidatesFor(reader, way.declarations, way.site)
        .slice(0, 1)
        .map((candidate) => ({ ...way, ...candidate })),
    )
    .sort((a, b) => a.cost - b.cost);
  const isCopy = text === '=' && object.type === args[0].type;
  if (best && !(isCopy && best.cost >= RANK.promotion))
    return callInstance(reader, best.instance, best.declarations, best.site);
  return byConversion(reader, text, operands, span);
}

/** C's operator, on what the operands convert to. */
function byConversion(
  reader: CppReader,
  text: string,
  operands: readonly CExpression[],
  span: Span,
): CExpression | undefined {
  const { dialect, log } = reader.parser;
  if (/^(?:=|!|&&|\|\||\+\+|--)$/.test(text) || (text === '&' && operands.length === 1)) return undefined;
  const isUpdate = operands.length === 2 && !PRECEDENCE.has(text);
  const [left, right] = operands.map((value, at) => (isUpdate && at === 0 ? value : asBuiltinOperand(reader, value)));
  if (left === operands[0] && right === operands[1]) return undefined;
  if (isUpdate)
    return check.update(
      { operator: text.slice(0, -1) as ArithmeticOperator, target: left, postfix: false, span },
      right,
      log,
    );
  if (right) return check.binary(dialect, text as BinaryOperator, left, right, span);
  return text === '*' ? dereference(left, span, log) : check.unary(dialect, text as '+' | '-' | '~', left, span);
}
