/** What the launches in host code say of a kernel's template arguments, as far as can be told without running it. */
import { homeOf } from '../c/check/objects';
import { declarator } from '../c/parse/declarators';
import { assignment } from '../c/parse/expressions';
import { NameScope } from '../c/parse/scope';
import { specifiers, startsType } from '../c/parse/specifiers';
import { declaration } from '../c/parse/variables';
import type { FunctionDefinition } from '../c/tree';
import { VOID } from '../c/types';
import { temporary } from './calls';
import { directive } from './declarations';
import { Deduction } from './deduce';
import { bindingOf, type FunctionDeclaration, type TemplateArgument } from './entities';
import { namesDeclaredBy } from './outline';
import { holdsAuto } from './placeholder';
import type { CppReader } from './reader';
import { type GivenArguments, templateArgument, typeArgument } from './template-arguments';
import {
  angleCloserOf,
  closerOf,
  indexOutside,
  insideAngles,
  mentions,
  splitAtCommas,
  splitAtEquals,
  type Tokens,
} from './tokens';

const MOST_LAUNCHES_READ = 32;

/** For each launch, the arguments that it gives or that can be deduced. None that has a default is left unknown. */
export function launchesOf(reader: CppReader, kernel: FunctionDeclaration): GivenArguments[] {
  const sites = reader.functions.flatMap((host) =>
    (host.body ?? []).flatMap(({ text }, at, body) =>
      text === kernel.key && body[at + 1]?.text.startsWith('<') ? [{ host, body, at }] : [],
    ),
  );
  return sites.slice(0, MOST_LAUNCHES_READ).flatMap(({ host, body, at }) => {
    const close = body[at + 1].text === '<' ? angleCloserOf(body, at + 1) : at;
    if (close === undefined) return [];
    const written = close > at ? splitAtCommas(insideAngles(body, at + 1, close)) : [];
    const open = body.findIndex(
      ({ text }, place) => place > close && text === '(' && body[place - 1].text.endsWith('>'),
    );
    const passed =
      body[close + 1]?.text.startsWith('<<') && open > 0
        ? splitAtCommas(body.slice(open + 1, closerOf(body, open)))
        : [];
    return [argumentsAt(reader, kernel, written, passed, scopeAt(reader, host, at))];
  });
}

function argumentsAt(
  reader: CppReader,
  kernel: FunctionDeclaration,
  written: readonly Tokens[],
  passed: readonly Tokens[],
  scope: NameScope,
): GivenArguments {
  const { templateParameters: parameters = [], name } = kernel;
  const read = <Result>(tokens: Tokens, rule: () => Result): Result | undefined =>
    reader.leniently(() => reader.whole(tokens, scope, rule)).result;
  const given: GivenArguments = new Map();
  for (const [at, tokens] of written.entries()) {
    const parameter = parameters[Math.min(at, parameters.length - 1)];
    const argument = read(tokens, () => templateArgument(reader));
    if (parameter) given.set(parameter.name, argument ? [...(given.get(parameter.name) ?? []), argument] : []);
  }
  const deduction = new Deduction(
    reader,
    parameters.filter((each) => !given.get(each.name)?.length),
    new Map(),
    kernel.scope,
    name.span,
  );
  for (const [at, tokens] of passed.slice(0, kernel.parameters.length).entries()) {
    const value = read(tokens, () => assignment(reader.parser));
    const type: TemplateArgument | undefined =
      value && typeArgument({ type: value.type, readOnly: Boolean(homeOf(value)?.readOnly) }, value.span);
    if (type) deduction.matchAll([splitAtEquals(kernel.parameters[at]).declared], [type], true);
  }
  return new Map([...given, ...deduction.found]);
}

/** The host function's names at a place in its body: each with its type if that can be read, and a constant's value. */
function scopeAt(reader: CppReader, host: FunctionDeclaration, place: number): NameScope {
  const body = host.body ?? [];
  let scope = new NameScope(host.scope);
  const hide = (name: string): void => {
    const errors = [
      { severity: 'error', span: host.name.span, message: 'This is known only when the host runs.' },
    ] as const;
    scope.names.set(name, bindingOf({ form: 'failed', errors }, host.name.span));
  };
  const declare = (tokens: Tokens): void => {
    const inner = new NameScope(scope);
    const { result } = reader.leniently(() => reader.within(tokens, inner, () => localDeclaration(reader, host)));
    if (result) for (const [name, binding] of inner.names) scope.names.set(name, binding);
    else if (result === undefined)
      for (const { text } of tokens[1]?.text === '(' ? [] : namesDeclaredBy(tokens)) hide(text);
    scope.used.push(...inner.used);
  };
  for (const { name } of host.templateParameters ?? []) hide(name);
  for (const tokens of host.parameters) declare(splitAtEquals(tokens).declared);
  for (let at = 1; at < place; ) {
    const end = indexOutside(body, [';', '{', '}'], at);
    if (end > place) break;
    if (body[end].text === ';') declare(body.slice(at, end + 1));
    const skips = body[end].text === '{' && closerOf(body, end) < place;
    if (body[end].text === '{' && !skips) scope = new NameScope(scope);
    at = skips ? closerOf(body, end) + 1 : end + 1;
  }
  return scope;
}

/** Whether the statement is one. Only constants and what `auto` needs have their initialisers read. */
function localDeclaration(reader: CppReader, { name, extent }: FunctionDeclaration): boolean {
  const { parser } = reader;
  const { span } = name;
  const definition: FunctionDefinition = {
    name: name.text,
    returnType: VOID,
    isKernel: false,
    span,
    extent,
    parameters: [],
    body: { kind: 'block', body: [], span },
  };
  parser.enclosing = { definition, scope: parser.scope, brokenResult: false, loops: 0, switches: 0 };
  if (directive(reader)) return true;
  if (!startsType(parser)) return false;
  const base = specifiers(parser);
  if (
    base.isTypedef ||
    holdsAuto(base.type) ||
    (base.readOnly && !mentions(parser.tokens, '*') && mentions(parser.tokens, '=', '{'))
  ) {
    declaration(parser, base);
    return true;
  }
  do {
    const declared = declarator(parser, base);
    const { text = '' } = declared.name ?? {};
    if (declared.qualified.broken) return false;
    parser.scope.names.set(text, { kind: 'variable', variable: temporary(text, declared.qualified.type, span), span });
    parser.position = Math.min(indexOutside(parser.tokens, [',', ';'], parser.position), parser.tokens.length - 1);
  } while (parser.accept(','));
  return true;
}
