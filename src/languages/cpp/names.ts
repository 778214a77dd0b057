/** Looks up names that may be qualified and may have template arguments. */
import { quote } from '../../base/quote';
import type { Token } from '../c/lexer';
import { CompileError } from '../c/log';
import type { NameBinding, NameScope, Qualified } from '../c/parse/scope';
import { unknownName } from '../c/parse/unknown-names';
import { didYouMean } from '../c/spelling';
import { entityOf, type FunctionDeclaration, type TemplateArgument } from './entities';
import { instantiate } from './instantiate';
import type { CppReader } from './reader';
import { templateArguments } from './template-arguments';
import type { Tokens } from './tokens';

export interface ResolvedName {
  /** Its last part. */
  readonly name: Token;
  /** Undefined for a name that is the dialect's, or nobody's. */
  readonly binding?: NameBinding;
  /** Where it was looked for, if it is qualified. */
  readonly within?: NameScope;
  /** A function's template arguments. */
  readonly explicit?: readonly TemplateArgument[];
}

interface Resolution {
  readonly resolved: ResolvedName;
  readonly tokens: Tokens;
  readonly scope: NameScope;
  readonly end: number;
}

/** The grammar looks ahead at a name several times, and would otherwise do so again for each name inside it. */
const resolutions = new WeakMap<Token, Resolution>();

export function atName({ parser }: CppReader): boolean {
  return parser.peek(Number(parser.at('::'))).kind === 'name';
}

/** name = "::"? (part "::")* part, where part = "template"? identifier template-arguments? */
export function qualifiedName(reader: CppReader): ResolvedName {
  const { parser } = reader;
  const first = parser.peek();
  const known = resolutions.get(first);
  if (known?.tokens === parser.tokens && known.scope === parser.scope && known.end > parser.position) {
    parser.position = known.end;
    return known.resolved;
  }
  const start = parser.position;
  let resolved = namePart(reader, parser.accept('::') ? reader.global : undefined);
  while (parser.at('::')) {
    const scope = scopeOf(reader, resolved);
    parser.take();
    resolved = namePart(reader, scope);
  }
  if (parser.position > start + 1 && parser.tokens.indexOf(first, start + 1) < 0)
    resolutions.set(first, { resolved, tokens: parser.tokens, scope: parser.scope, end: parser.position });
  return resolved;
}

export function namePart(reader: CppReader, within?: NameScope): ResolvedName {
  const { parser } = reader;
  if (within) parser.accept('template');
  const name = parser.at('operator') ? operatorName(reader) : parser.expectName();
  const from = within === reader.global ? within : within ? undefined : parser.scope;
  const binding = usable(reader, from ? from.find(name.text) : within?.findWithin(name.text), name);
  if (!parser.at('<')) return { name, binding, within };
  const ownClass = binding?.kind === 'type' ? reader.classes.get(binding.qualified.type) : undefined;
  const template = entityOf(binding, 'template')?.template ?? ownClass?.instanceOf?.template;
  if (template) return { name, within, binding: instantiate(reader, template, templateArguments(reader), name) };
  const isTemplate = functionsNamed(name.text, within ?? parser.scope).some((each) => each.templateParameters);
  const explicit = entityOf(binding, 'functions') && isTemplate ? templateArguments(reader) : undefined;
  return { name, binding, within, explicit };
}

function operatorName({ parser }: CppReader): Token {
  const first = parser.take();
  const symbol = parser.take().text;
  const closer = symbol === '(' || symbol === '[' ? parser.take().text : '';
  return { ...first, text: `operator${symbol}${closer}` };
}

/** Throws if its declaration could not be read. */
export function usable(reader: CppReader, binding: NameBinding | undefined, use: Token): NameBinding | undefined {
  reader.report(entityOf(binding, 'failed')?.errors ?? [], use.span);
  return binding;
}

export function scopeOf(reader: CppReader, resolved: ResolvedName): NameScope {
  const { binding, name } = resolved;
  const type = binding?.kind === 'type' ? binding.qualified.type : undefined;
  const scope = (type ? (reader.classes.get(type) ?? reader.enumerations.get(type)) : entityOf(binding, 'namespace'))
    ?.scope;
  if (scope) return reader.open(scope);
  throw binding
    ? new CompileError(`${quote(name.text)} is not a class or a namespace, so \`::\` cannot follow it.`, name.span)
    : notFound(reader, resolved, 'value');
}

/** Whether a name that is not declared there may be one of the dialect's, as in `std::size_t` and `::max`. */
export function mayBeStandard(reader: CppReader, { binding, within }: ResolvedName): boolean {
  return !binding && (!within || within === reader.global || reader.prefixOf(within) === 'std::');
}

export function typeOfName(reader: CppReader, resolved: ResolvedName): Qualified | undefined {
  if (resolved.binding?.kind === 'type') return resolved.binding.qualified;
  const type = mayBeStandard(reader, resolved) && reader.parser.dialect.vocabulary.types.get(resolved.name.text);
  return type ? { type, readOnly: false } : undefined;
}

export function notFound(
  reader: CppReader,
  { name, within }: ResolvedName,
  role: 'value' | 'function' | 'type',
): Error {
  const { parser } = reader;
  if (!within || within === reader.global) {
    const tokens = parser.tokens.slice(Math.max(parser.tokens.indexOf(name), 0));
    return reader.within(tokens, parser.scope, () => unknownName(parser, role));
  }
  const whole = reader.prefixOf(within) + name.text;
  const { hint, detail } = didYouMean(name, within.names.keys());
  const problem = whole.startsWith('std::') ? 'is not supported in a kernel' : 'is not declared';
  return new CompileError(
    parser.dialect.foreign.refusalOf(name.text) ?? `${quote(whole)} ${problem}.${hint}`,
    name.span,
    detail,
  );
}

export function functionsIn(scope: NameScope, key: string): FunctionDeclaration[] {
  return entityOf(scope.names.get(key), 'functions')?.declarations ?? [];
}

/** Those of the innermost scope that has any, with those of the scopes that it uses. The library's count as global. */
export function functionsNamed(key: string, from: NameScope | undefined): FunctionDeclaration[] {
  if (!from) return [];
  const found = [from, ...from.used].flatMap((scope) => functionsIn(scope, key));
  return found.length > 0 && from.outer?.outer ? found : [...found, ...functionsNamed(key, from.outer)];
}
