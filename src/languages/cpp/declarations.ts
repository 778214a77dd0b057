/** The declarations of a namespace or a class. One that cannot be read is an error only where its name is used. */
import { quote } from '../../base/quote';
import { asCondition } from '../c/check/conversions';
import { constantValue } from '../c/constants';
import { CompileError } from '../c/log';
import { typeName } from '../c/parse/declarators';
import { assignment } from '../c/parse/expressions';
import { NameScope } from '../c/parse/scope';
import { specifiers } from '../c/parse/specifiers';
import { declaration } from '../c/parse/variables';
import { INT } from '../c/types';
import { declareFunction, declareTemplate } from './declare';
import { bindingOf, type ClassInfo, entityOf, type FunctionDeclaration, type TemplateParameter } from './entities';
import { functionsIn, mayBeStandard, notFound, qualifiedName, scopeOf } from './names';
import { namesDeclaredBy, outlineAt } from './outline';
import type { CppReader } from './reader';
import { templateParameters } from './template-arguments';
import { angleCloserOf, closerOf, indexOutside, insideAngles, mentions, type Tokens } from './tokens';

/** Where declarations stand. */
export interface DeclarationSite {
  readonly scope: NameScope;
  readonly origin: FunctionDeclaration['origin'];
  /** In a class: the class, and what reads a declaration of its data. */
  readonly inClass?: { readonly info: ClassInfo; readFields(): void };
}

/** declarations = (namespace | linkage | access | template-head* (function | other) | ";")* */
export function declarations(reader: CppReader, tokens: Tokens, site: DeclarationSite): void {
  for (let at = 0; at < tokens.length; ) {
    const { text, span } = tokens[at];
    const next = tokens[at + 1];
    if (text === '}') reader.parser.log.error('This `}` closes nothing.', span);
    if (text === ';' || text === '}' || (text === 'inline' && next?.text === 'namespace')) at++;
    else if (/^(?:public|private|protected)$/.test(text) && next?.text === ':') at += 2;
    else if (text === 'extern' && next?.kind === 'string' && tokens[at + 2]?.text !== '{') at += 2;
    else at = reader.parser.nested(() => enclosed(reader, tokens, at, site) ?? templated(reader, tokens, at, site));
  }
}

/** namespace = "namespace" (name ("::" name)*)? "{" declarations "}"; linkage = "extern" string "{" declarations "}" */
function enclosed(reader: CppReader, tokens: Tokens, at: number, site: DeclarationSite): number | undefined {
  const isLinkage = tokens[at].text === 'extern' && tokens[at + 1]?.kind === 'string';
  if (tokens[at].text !== 'namespace' && !isLinkage) return undefined;
  const open = indexOutside(tokens, ['{', ';'], at);
  if (tokens[open]?.text !== '{') return undefined;
  let { scope } = site;
  for (const { text, span } of tokens.slice(at + 1, open).filter(({ kind }) => kind === 'name')) {
    const reopened = scope.names.get(text) ?? (scope === reader.global ? reader.library.names.get(text) : undefined);
    const inner = entityOf(reopened, 'namespace')?.scope ?? new NameScope(scope);
    reader.prefixes.set(inner, reader.prefixes.get(inner) ?? `${reader.prefixOf(scope)}${text}::`);
    scope.names.set(text, bindingOf({ form: 'namespace', scope: inner }, span));
    // The library's namespace cannot see the file, so what the file adds to it is read in a scope that can.
    const isLibrary = site.origin === 'source' && inner.outer === reader.library;
    scope = isLibrary ? addition(reader, inner) : inner;
  }
  const close = closerOf(tokens, open);
  const read = (): void => declarations(reader, tokens.slice(open + 1, close), { ...site, scope });
  if (site.origin === 'library' && site.scope === reader.library)
    reader.unread.set(scope, [...(reader.unread.get(scope) ?? []), read]);
  else read();
  return close + 1;
}

function addition(reader: CppReader, namespace: NameScope): NameScope {
  const scope = new NameScope(reader.global);
  reader.open(namespace);
  scope.used.push(namespace);
  namespace.used.push(scope);
  reader.prefixes.set(scope, reader.prefixOf(namespace));
  return scope;
}

/** template-head = "template" "<" parameters ">". Gives where the declaration ends. */
function templated(reader: CppReader, tokens: Tokens, from: number, site: DeclarationSite): number {
  const heads: TemplateParameter[][] = [];
  let at = from + Number(tokens[from].text === 'extern' && tokens[from + 1]?.text === 'template');
  while (tokens[at]?.text === 'template' && tokens[at + 1]?.text === '<') {
    const close = angleCloserOf(tokens, at + 1);
    if (close === undefined) break;
    heads.push(templateParameters(insideAngles(tokens, at + 1, close)));
    at = close + 1;
  }
  const { end, asFunction } = outlineAt(tokens, at, site.scope);
  const own = tokens.slice(at, end);
  if (own.length === 0) return end;
  const isKernel = mentions(own, ...reader.parser.dialect.vocabulary.kernelWords);
  const isField =
    site.inClass &&
    !asFunction &&
    heads.length === 0 &&
    !mentions(own.slice(0, indexOutside(own, ['{', '='])), ...NO_FIELD);
  const read = (): void => {
    if (asFunction) declareFunction(reader, asFunction, heads, tokens.slice(from, end), site);
    else if (heads.length > 0) declareTemplate(reader, own, heads[heads.length - 1], site);
    else if (own[0].text !== 'template' && own[0].text !== 'friend') {
      reader.within(own, site.scope, () =>
        isField ? site.inClass?.readFields() : directive(reader) || dataDeclaration(reader),
      );
    }
  };
  if (isField || isKernel || mentions(asFunction?.head ?? [], 'virtual')) reader.parser.attempt([], read);
  else if (own[0].text === 'static_assert') assertionIfReadable(reader, own, site.scope);
  else leniently(reader, asFunction ? [] : own, site.scope, read);
  return end;
}

const NO_FIELD = ['static', 'typedef', 'using', 'friend', 'static_assert'];

function leniently(reader: CppReader, tokens: Tokens, scope: NameScope, read: () => void): void {
  const known = scope.names.size;
  const errors = reader.leniently(read).diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length === 0) return;
  const { keywords, typeNames } = reader.parser.dialect.vocabulary;
  const seeming = namesDeclaredBy(tokens)
    .map(({ text }) => text)
    .filter((name) => !scope.names.has(name) && !keywords.includes(name) && !typeNames.includes(name));
  reader.spend(scope.names.size / 16, errors[0].span);
  for (const name of [...[...scope.names.keys()].slice(known), ...seeming])
    scope.names.set(name, bindingOf({ form: 'failed', errors }, errors[0].span));
}

export function dataDeclaration(reader: CppReader): void {
  const { parser } = reader;
  const { enclosing } = parser;
  parser.enclosing = undefined;
  try {
    for (const declarator of declaration(parser, specifiers(parser)).declarators) reader.globals.push(declarator);
    parser.expectSemicolon();
  } finally {
    parser.enclosing = enclosing;
  }
}

/** directive = (using | namespace-alias | static-assert) ";", which may also stand in a function. Says if there was one. */
export function directive(reader: CppReader): boolean {
  const { parser } = reader;
  if (parser.at('static_assert')) {
    const failure = assertion(reader);
    if (failure) throw failure;
  } else if (parser.accept('using')) using(reader);
  else if (parser.accept('namespace')) {
    const { text, span } = parser.expectName();
    parser.expect('=');
    parser.scope.names.set(text, bindingOf({ form: 'namespace', scope: scopeOf(reader, qualifiedName(reader)) }, span));
  } else return false;
  parser.expectSemicolon();
  return true;
}

/** using = "using" ("namespace" name | identifier "=" type-name | "typename"? name) */
function using(reader: CppReader): void {
  const { parser } = reader;
  const { scope } = parser;
  if (parser.accept('namespace')) {
    const used = scopeOf(reader, qualifiedName(reader));
    scope.used.push(...[used, ...used.used].filter((each) => !scope.used.includes(each)));
  } else if (parser.peek(1).text === '=') {
    const { text, span } = parser.expectName();
    parser.take();
    const qualified = parser.attempt([], () => typeName(parser)) ?? { type: INT, readOnly: false, broken: true };
    parser.declare(text, { kind: 'type', qualified, span });
  } else {
    parser.accept('typename');
    const resolved = qualifiedName(reader);
    const { name, binding } = resolved;
    const { findBuiltin, vocabulary } = parser.dialect;
    const declarations = entityOf(binding, 'functions')?.declarations;
    const own = functionsIn(scope, name.text);
    if (declarations)
      scope.names.set(
        name.text,
        bindingOf({ form: 'functions', declarations: [...new Set([...own, ...declarations])] }, name.span),
      );
    else if (binding) scope.names.set(name.text, binding);
    else if (!mayBeStandard(reader, resolved) || !(findBuiltin(name.text) || vocabulary.types.has(name.text)))
      throw notFound(reader, resolved, 'value');
  }
}

/** static-assert = "static_assert" "(" constant ("," string+)? ")". Gives the error, if it does not hold. */
function assertion({ parser }: CppReader): CompileError | undefined {
  parser.take();
  parser.expect('(');
  const test = asCondition(parser.dialect, assignment(parser));
  const holds = constantValue(test);
  if (holds === undefined) throw new CompileError('What `static_assert` tests must be a constant.', test.span);
  let reason = '';
  if (parser.accept(',')) while (parser.peek().kind === 'string') reason += parser.take().text.slice(1, -1);
  parser.expect(')');
  return holds
    ? undefined
    : new CompileError(`This \`static_assert\` fails${reason && `: ${quote(reason)}`}.`, test.span);
}

function assertionIfReadable(reader: CppReader, tokens: Tokens, scope: NameScope): void {
  const { result } = reader.isolated(() => reader.within(tokens, scope, () => assertion(reader)));
  if (result) reader.parser.log.absorb(result);
}
