/** Binds the names of functions and templates, and keeps their tokens. */
import { quote } from '../../base/quote';
import type { Token } from '../c/lexer';
import { CompileError } from '../c/log';
import type { NameScope } from '../c/parse/scope';
import type { DeclarationSite } from './declarations';
import { endOfName } from './deduce';
import {
  bindingOf,
  CONSTRUCTOR,
  entityOf,
  type FunctionDeclaration,
  type Template,
  type TemplateParameter,
} from './entities';
import { functionsIn, qualifiedName, scopeOf } from './names';
import type { FunctionOutline } from './outline';
import { AUTO } from './placeholder';
import type { CppReader } from './reader';
import {
  angleCloserOf,
  closerOf,
  groupEnd,
  indexOutside,
  insideAngles,
  mentions,
  splitAtCommas,
  type Tokens,
} from './tokens';

export function addFunction(scope: NameScope, declaration: FunctionDeclaration): void {
  const { key, name } = declaration;
  const declarations = [...functionsIn(scope, key), declaration];
  scope.names.set(key, bindingOf({ form: 'functions', declarations }, name.span));
}

/** A parameter of type `auto` makes a template. */
export function parameterList(
  tokens: Tokens,
  scope: NameScope,
  written?: readonly TemplateParameter[],
): Pick<FunctionDeclaration, 'parameters' | 'templateParameters'> {
  const invented: TemplateParameter[] = [];
  const list = tokens.length === 1 && tokens[0].text === 'void' ? [] : splitAtCommas(tokens);
  const parameters = list.map((parameter) =>
    parameter.map((token) => {
      const binding = scope.find(token.text);
      if (token.text !== 'auto' && (binding?.kind !== 'type' || binding.qualified.type !== AUTO)) return token;
      const name = `(auto ${invented.length + 1})`;
      invented.push({ kind: 'type', name, isPack: mentions(parameter, '...'), type: [] });
      return { ...token, text: name };
    }),
  );
  return { parameters, templateParameters: invented.length > 0 ? [...(written ?? []), ...invented] : written };
}

export function declareFunction(
  reader: CppReader,
  outline: FunctionOutline,
  heads: readonly TemplateParameter[][],
  whole: Tokens,
  site: DeclarationSite,
): void {
  const { scope, origin, inClass } = site;
  const { name, head, qualifier } = outline;
  const { start, line, column } = whole[0].span;
  const extent = { start, line, column, end: Math.max(start, whole[whole.length - 1].span.end) };
  const declaration: FunctionDeclaration = {
    ...outline,
    ...parameterList(outline.parameters, scope, heads.at(-1)),
    extent,
    scope,
    origin,
  };
  if (head[0]?.text === 'template') {
    const instantiation = { ...declaration, head: head.slice(1) };
    reader.explicitInstantiations.push(
      qualifier.length > 0 ? { ...instantiation, scope: qualifyingScope(reader, qualifier, scope) } : instantiation,
    );
  } else if (qualifier.length > 0) declareElsewhere(reader, declaration, outline, heads);
  else if (!inClass) {
    addFunction(scope, declaration);
    reader.functionKeys.add(declaration.key);
    if (origin === 'source') reader.functions.push(declaration);
  } else if (mentions(head, 'friend')) {
    let namespace = scope;
    while (namespace.outer && !isNamespace(reader, namespace)) namespace = namespace.outer;
    addFunction(namespace, declaration);
    reader.functionKeys.add(declaration.key);
  } else {
    if (mentions(head, 'virtual'))
      throw new CompileError('A `virtual` method is not supported. Use a template.', name.span);
    const key = outline.key === inClass.info.name ? CONSTRUCTOR : outline.key;
    addFunction(scope, { ...declaration, key, owner: mentions(head, 'static') ? undefined : inClass.info });
  }
}

function isNamespace(reader: CppReader, scope: NameScope): boolean {
  return (
    scope === reader.global ||
    (reader.prefixes.has(scope) && ![...reader.classes.values()].some((info) => info.scope === scope))
  );
}

function qualifyingScope(reader: CppReader, qualifier: Tokens, from: NameScope): NameScope {
  return reader.within(qualifier.slice(0, -1), from, () => scopeOf(reader, qualifiedName(reader)));
}

/** As in `float Box::area() { … }`. */
function declareElsewhere(
  reader: CppReader,
  written: FunctionDeclaration,
  { qualifier, parameters }: FunctionOutline,
  heads: readonly TemplateParameter[][],
): void {
  const path = qualifier.slice(0, Math.min(indexOutside(qualifier, ['<']), qualifier.length - 1));
  const { binding } = reader.within(path, written.scope, () => qualifiedName(reader));
  const template = entityOf(binding, 'template')?.template;
  const isMethod = !entityOf(binding, 'namespace');
  const declaration = {
    ...written,
    ...(template && parameterList(parameters, written.scope, heads[1])),
    key: isMethod && written.key === path.at(-1)?.text ? CONSTRUCTOR : written.key,
    isOutsideItsClass: isMethod,
  };
  if (template && heads[0]?.length > 0) {
    template.methods.push({ parameters: heads[0], declaration });
    return;
  }
  const scope = qualifyingScope(reader, qualifier, written.scope);
  const placed = { ...declaration, scope };
  addFunction(scope, placed);
  if (!isMethod) reader.functions.push(placed);
}

/** The name that a template declares, and its tokens without that name's arguments. */
function dissect(tokens: Tokens): { kind: Template['kind']; path: Tokens; pattern?: Tokens; rest: Tokens } {
  if (tokens[0].text === 'using') return { kind: 'alias', path: tokens.slice(1, 2), rest: tokens.slice(3, -1) };
  const isClass = /^(?:struct|class|union)$/.test(tokens[0].text);
  let at = 1;
  if (isClass)
    while (/^__attribute/.test(tokens[at]?.text ?? '') && at + 1 < tokens.length) at = closerOf(tokens, at + 1) + 1;
  else {
    const end = indexOutside(tokens, ['=', '{', '[', ';']);
    for (let next = 0; next < end; next = groupEnd(tokens, next) + 1) if (tokens[next].kind === 'name') at = next;
  }
  const end = endOfName(tokens, at);
  const open = Math.min(indexOutside(tokens, ['<'], at), end);
  const close = open < end ? angleCloserOf(tokens, open) : undefined;
  return {
    kind: isClass ? 'class' : 'variable',
    path: tokens.slice(at, open),
    pattern: close === undefined ? undefined : insideAngles(tokens, open, close),
    rest: [...tokens.slice(0, isClass ? at : open), ...tokens.slice(end)],
  };
}

export function declareTemplate(
  reader: CppReader,
  tokens: Tokens,
  parameters: readonly TemplateParameter[],
  { scope, origin }: DeclarationSite,
): void {
  if (tokens[0].text === 'friend') return;
  const { kind, path, pattern, rest } = dissect(tokens);
  const name: Token = path.at(-1) ?? tokens[0];
  if (pattern) {
    const template = entityOf(reader.within(path, scope, () => qualifiedName(reader)).binding, 'template')?.template;
    if (!template) throw new CompileError(`${quote(name.text)} is not a template.`, name.span);
    template.specialisations.unshift({ parameters, pattern, tokens: rest });
    return;
  }
  const earlier = entityOf(scope.names.get(name.text), 'template')?.template;
  if (earlier) {
    const withDefaults = parameters.map((each, at) => ({
      ...each,
      fallback: each.fallback ?? earlier.primary.parameters[at]?.fallback,
    }));
    if (mentions(rest, '{')) earlier.primary = { parameters: withDefaults, tokens: rest };
    return;
  }
  const template: Template = {
    kind,
    name,
    scope,
    primary: { parameters, tokens: rest },
    specialisations: [],
    methods: [],
    instances: new Map(),
  };
  scope.names.set(name.text, bindingOf({ form: 'template', template }, name.span));
  if (kind === 'class' && origin === 'source') reader.declaredClasses.push(template);
}
