/** Reads a function's body, when something first needs it. */
import type { Diagnostic } from '../../base/diagnostic';
import { quote } from '../../base/quote';
import { assignable, named } from '../c/check/conversions';
import { addressOf, isObject } from '../c/check/objects';
import { CompileError } from '../c/log';
import { expression } from '../c/parse/expressions';
import type { Enclosing } from '../c/parse/parser';
import { type Bare, block } from '../c/parse/statements';
import { reportStrays } from '../c/strays';
import type { CExpression, CVariable } from '../c/tree';
import { VOID } from '../c/types';
import { braced, memberInitialisers } from './construction';
import { CONSTRUCTOR, type FunctionInstance } from './entities';
import { deducedFrom, holdsAuto } from './placeholder';
import type { CppReader } from './reader';
import type { Tokens } from './tokens';

/** Gives what is wrong in it, or in anything that it calls. */
export function readBody(reader: CppReader, instance: FunctionInstance): readonly Diagnostic[] {
  const { parser } = reader;
  const { declaration, definition, scope } = instance;
  const { body } = declaration;
  if (instance.diagnostics || !body) return instance.diagnostics ?? [];
  instance.diagnostics = [];
  instance.returnsParameter = instance.returnsReference ? parameterReturned(body, definition.parameters) : undefined;
  if (instance.returnsParameter) definition.returnType = VOID;
  const read = (): void =>
    parser.scoped((own) => {
      reportStrays(body, parser.log);
      if (parser.log.failed) return;
      for (const variable of definition.parameters)
        if (variable.name) parser.declare(variable.name, { kind: 'variable', variable, span: variable.span });
      const enclosing = { definition, scope: own, brokenResult: false, loops: 0, switches: 0 };
      parser.enclosing = enclosing;
      const prologue = declaration.key === CONSTRUCTOR ? memberInitialisers(reader, instance) : [];
      const written = block(parser, enclosing);
      definition.body = { ...written, body: [...prologue, ...written.body] };
    });
  instance.diagnostics = reader.instantiating(definition.span, () => reader.within(body, scope, read)).diagnostics;
  if (holdsAuto(definition.returnType)) definition.returnType = VOID;
  return instance.diagnostics;
}

/** As in `return *this`, which then need not force the object into memory. */
function parameterReturned(body: Tokens, parameters: readonly CVariable[]): CVariable | undefined {
  const returned = body.flatMap(({ text }, at) => {
    if (text !== 'return') return [];
    const nameAt = at + (body[at + 2]?.text === 'this' && body[at + 1].text === '*' ? 2 : 1);
    return [body[nameAt + 1]?.text === ';' ? body[nameAt].text : ''];
  });
  return new Set(returned).size === 1
    ? parameters.find(({ name, isReference }) => isReference && name === returned[0])
    : undefined;
}

/** return = "return" (expression | braces) ";", where C's rule will not do. */
export function returnStatement(reader: CppReader, { definition }: Enclosing): Bare | undefined {
  const { parser } = reader;
  const instance = reader.instances.get(definition);
  const deduces = holdsAuto(definition.returnType);
  if (deduces && parser.peek(1).text === ';') definition.returnType = VOID;
  if (parser.peek(1).text === ';' || !(deduces || instance?.returnsReference || parser.peek(1).text === '{'))
    return undefined;
  parser.take();
  const given = braced(reader, definition.returnType) ?? expression(parser);
  parser.expectSemicolon();
  if (instance?.returnsParameter) return { kind: 'return' };
  const value = instance?.returnsReference ? pointerTo(reader, given) : given;
  if (deduces) definition.returnType = deducedFrom(definition.returnType, value);
  return {
    kind: 'return',
    value: assignable(value, definition.returnType, `the result of ${quote(definition.name)}`, parser.log),
  };
}

function pointerTo({ parser }: CppReader, object: CExpression): CExpression {
  if (isObject(object)) return addressOf(object, object.span, parser.log);
  throw new CompileError(
    `This is a passing ${named(parser.dialect, object.type)}, so no reference to it can be returned.`,
    object.span,
  );
}
