/** Templates' parameters and arguments: reading them, binding them, and spelling them. */
import type { Span } from '../../base/diagnostic';
import { quote } from '../../base/quote';
import { converted } from '../c/check/conversions';
import { constantValue } from '../c/constants';
import { BASIC_TYPE_WORDS } from '../c/keywords';
import { CompileError } from '../c/log';
import { typeName } from '../c/parse/declarators';
import { assignment } from '../c/parse/expressions';
import { NameScope, type Qualified } from '../c/parse/scope';
import { startsType } from '../c/parse/specifiers';
import type { CExpression } from '../c/tree';
import { typeName as spelledInC, type Type } from '../c/types';
import { bindingOf, entityOf, type TemplateArgument, type TemplateParameter } from './entities';
import { atName, qualifiedName } from './names';
import { elementName } from './packs';
import { AUTO } from './placeholder';
import type { CppReader } from './reader';
import { mentions, splitAtCommas, splitAtEquals, type Tokens } from './tokens';

/** template-parameter = ("typename" | "class" | template-head "class" | type-name) "..."? name? ("=" argument)? */
export function templateParameters(tokens: Tokens): TemplateParameter[] {
  return splitAtCommas(tokens).map((written, at) => {
    const { declared, fallback } = splitAtEquals(written);
    const words = declared.filter(({ text }) => text !== '...');
    const [first, last] = [words[0]?.text, words.at(-1)];
    const isType = (first === 'typename' || first === 'class') && words.length <= 2;
    const isNamed =
      words.length > 1 && last?.kind === 'name' && words.at(-2)?.text !== '::' && !BASIC_TYPE_WORDS.has(last.text);
    return {
      kind: isType ? 'type' : first === 'template' ? 'template' : 'value',
      name: isNamed && last.text !== 'class' && last.text !== 'typename' ? last.text : `(${at})`,
      isPack: mentions(declared.slice(-2), '...'),
      type: isNamed ? words.slice(0, -1) : words,
      fallback,
    };
  });
}

/** template-arguments = "<" (argument ("," argument)*)? ">" */
export function templateArguments(reader: CppReader): TemplateArgument[] {
  const { parser } = reader;
  parser.expect('<');
  const args = parser.nested(() => (/^>/.test(parser.peek().text) ? [] : argumentsUpToAngle(reader)));
  const last = parser.peek();
  if (/^>./.test(last.text)) {
    // The tokens are a copy that `within` made.
    const halves = [
      { ...last, text: '>' },
      { ...last, text: last.text.slice(1) },
    ];
    (parser.tokens as (typeof last)[]).splice(parser.position, 1, ...halves);
  }
  parser.expect('>');
  return args;
}

export function argumentsUpToAngle(reader: CppReader): TemplateArgument[] {
  const args: TemplateArgument[] = [];
  if (reader.parser.finished) return args;
  do args.push(templateArgument(reader));
  while (reader.parser.accept(','));
  return args;
}

/** argument = template's name | type-name | constant */
export function templateArgument(reader: CppReader): TemplateArgument {
  const { parser, argumentStart } = reader;
  const { position } = parser;
  const { span } = parser.peek();
  const binding = atName(reader) && !parser.at('typename') ? qualifiedName(reader).binding : undefined;
  if (binding && entityOf(binding, 'template')) return binding;
  parser.position = position;
  if (startsType(parser)) return typeArgument(typeName(parser), span);
  reader.argumentStart = position;
  try {
    const value = assignment(parser);
    return valueArgument(reader.functionValues.has(value.type) ? { ...value, kind: 'constant', value: 0 } : value);
  } finally {
    reader.argumentStart = argumentStart;
  }
}

export function typeArgument({ type, readOnly, isVolatile, isReference }: Qualified, span: Span): TemplateArgument {
  return { kind: 'type', qualified: { type, readOnly, isVolatile, isReference }, span };
}

export function valueArgument(given: CExpression): TemplateArgument {
  const { type, span } = given;
  const value = given.kind === 'constant' ? given.value : constantValue(given);
  if (value === undefined)
    throw new CompileError(
      "A template's argument must be a constant, but this is known only when the kernel runs.",
      span,
    );
  return bindingOf({ form: 'value', value: { kind: 'constant', value, type, span } }, span);
}

export interface BoundTemplate {
  readonly scope: NameScope;
  /** With defaults filled in. */
  readonly args: readonly TemplateArgument[];
}

/** What each parameter is given: one argument, or any number for a pack. */
export type GivenArguments = Map<string, readonly TemplateArgument[]>;

export function byParameter(
  parameters: readonly TemplateParameter[],
  args: readonly TemplateArgument[],
  span: Span,
): GivenArguments {
  if (args.length > parameters.length && !parameters.some(({ isPack }) => isPack))
    throw new CompileError(`This template takes ${parameters.length} arguments, but is given ${args.length}.`, span);
  const packAt = parameters.findIndex(({ isPack }) => isPack);
  const reached = parameters.slice(0, packAt < 0 ? args.length : Math.min(args.length, packAt + 1));
  return new Map(reached.map(({ name, isPack }, at) => [name, args.slice(at, isPack ? undefined : at + 1)]));
}

export function bindArguments(
  reader: CppReader,
  parameters: readonly TemplateParameter[],
  given: GivenArguments,
  outer: NameScope,
  span: Span,
): BoundTemplate {
  const scope = new NameScope(outer);
  const args = parameters.flatMap((parameter) => {
    const { name, isPack, fallback } = parameter;
    const written =
      given.get(name) ?? (fallback ? [reader.whole(fallback, scope, () => templateArgument(reader))] : []);
    if (written.length === 0 && !isPack) throw new CompileError(`Nothing says what ${quote(name)} is here.`, span);
    const fitted = written.map((argument) => fit(reader, parameter, argument, scope));
    for (const [at, argument] of fitted.entries()) scope.names.set(isPack ? elementName(name, at) : name, argument);
    if (isPack) scope.names.set(name, bindingOf({ form: 'pack', length: fitted.length }, span));
    return fitted;
  });
  return { scope, args };
}

function fit(
  reader: CppReader,
  parameter: TemplateParameter,
  argument: TemplateArgument,
  scope: NameScope,
): TemplateArgument {
  const value = entityOf(argument, 'value')?.value;
  const kind = argument.kind === 'type' ? 'type' : value ? 'value' : 'template';
  if (kind !== parameter.kind)
    throw new CompileError(
      `${quote(parameter.name)} must be a ${parameter.kind}, but this is a ${kind}.`,
      argument.span,
    );
  if (!value) return argument;
  const { type } = reader.whole(parameter.type, scope, () => typeName(reader.parser));
  if (type === AUTO || type.kind !== 'scalar' || value.type.kind !== 'scalar') return argument;
  return valueArgument({ ...converted(value, type), type });
}

const identities = new WeakMap<object, number>();
let identified = 0;

function identityOf(thing: object): string {
  if (!identities.has(thing)) identities.set(thing, identified++);
  return `#${identities.get(thing)}`;
}

/** The same for two types only if C++ takes them for one. Address spaces do not count. */
export function keyOfType(reader: CppReader, type: Type): string {
  if (type.kind === 'record' || reader.enumerations.has(type)) return identityOf(type);
  if (type.kind === 'pointer') return `${keyOfQualified(reader, { ...type, type: type.target })}*`;
  if (type.kind === 'array') return `${keyOfType(reader, type.element)}[${type.length}]`;
  return spelledInC(reader.parser.dialect, type);
}

export function keyOfQualified(reader: CppReader, { type, readOnly, isVolatile, isReference }: Qualified): string {
  return `${keyOfType(reader, type)}${readOnly ? ' const' : ''}${isVolatile ? ' volatile' : ''}${isReference ? '&' : ''}`;
}

export function keyOfArguments(reader: CppReader, args: readonly TemplateArgument[]): string {
  const keyOf = (argument: TemplateArgument): string => {
    if (argument.kind === 'type') return keyOfQualified(reader, argument.qualified);
    const constant = entityOf(argument, 'value')?.value;
    if (constant && constant.type.kind !== 'record') return String(constant.value);
    return identityOf(constant?.type ?? entityOf(argument, 'template')?.template ?? argument);
  };
  return args.map(keyOf).join();
}

const LONGEST_SPELLING = 400;
const SCALAR_WORDS: Readonly<Record<string, string>> = {
  uchar: 'unsigned char',
  ushort: 'unsigned short',
  uint: 'unsigned int',
  ulong: 'unsigned long',
};

/** As a launch would write them, with their angle brackets. */
export function spelledArguments(reader: CppReader, args: readonly TemplateArgument[]): string {
  const spelled = args.map((argument) => spelledArgument(reader, argument)).join(', ');
  return `<${spelled.length > LONGEST_SPELLING ? '…' : spelled}>`;
}

function spelledArgument(reader: CppReader, argument: TemplateArgument): string {
  if (argument.kind === 'type') {
    const { type, readOnly } = argument.qualified;
    const name = reader.enumerations.get(type)?.name ?? spelledInC(reader.parser.dialect, type);
    return (
      (readOnly ? 'const ' : '') +
      name.replace(/\w+/, (word) => (type.kind === 'record' ? word : (SCALAR_WORDS[word] ?? word)))
    );
  }
  const template = entityOf(argument, 'template')?.template;
  if (template) return reader.prefixOf(template.scope) + template.name.text;
  const constant = entityOf(argument, 'value')?.value;
  if (constant?.type.kind === 'record') return constant.type.name;
  if (constant?.type.kind !== 'scalar') return 'nullptr';
  const enumeration = reader.enumerations.get(constant.type);
  const [enumerator] =
    [...(enumeration?.scope.names ?? [])].find(([, each]) => entityOf(each, 'value')?.value.value === constant.value) ??
    [];
  if (enumeration && enumerator) return reader.prefixOf(enumeration.scope) + enumerator;
  return String(constant.type.scalar === 'bool' ? Boolean(constant.value) : constant.value);
}
