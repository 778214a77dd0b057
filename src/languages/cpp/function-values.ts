/**
 * A function that is passed or stored is an empty functor with a class of its own, and a pointer to a function is an
 * `auto`. So the callee is always known, and can be inlined; a pointer that is aimed anew does not compile.
 */
import type { Span } from '../../base/diagnostic';
import type { Token } from '../c/lexer';
import type { CExpression } from '../c/tree';
import type { Type } from '../c/types';
import { newClass } from './classes';
import type { FunctionDeclaration, TemplateArgument } from './entities';
import type { CppReader } from './reader';
import { spelledArguments } from './template-arguments';

export interface FunctionValue {
  readonly name: Token;
  readonly declarations: readonly FunctionDeclaration[];
  readonly explicit?: readonly TemplateArgument[];
}

export function functionValue(reader: CppReader, value: FunctionValue, span: Span): CExpression {
  const { name, declarations, explicit } = value;
  const spelled =
    reader.prefixOf(declarations[0].scope) + name.text + (explicit ? spelledArguments(reader, explicit) : '');
  let type: Type | undefined = [...reader.functionValues.keys()].find(
    (known) => known.kind === 'record' && known.name === spelled,
  );
  if (!type) {
    type = Object.assign(newClass(reader, '(function)', spelled, false, reader.global).type, {
      complete: true,
      size: 1,
    });
    reader.functionValues.set(type, value);
  }
  return { kind: 'compoundLiteral', initializer: [], type, span };
}
