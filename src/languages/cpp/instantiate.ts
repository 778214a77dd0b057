/** Makes a class, an alias or a variable from its template, by reading its tokens with the parameters bound. */
import { quote } from '../../base/quote';
import type { Token } from '../c/lexer';
import { CompileError } from '../c/log';
import { typeName } from '../c/parse/declarators';
import { type NameBinding, NameScope } from '../c/parse/scope';
import { classBody, newClass } from './classes';
import { dataDeclaration } from './declarations';
import { Deduction } from './deduce';
import { bindingOf, type Template, type TemplateArgument, type TemplateBody } from './entities';
import { usable } from './names';
import type { CppReader } from './reader';
import { argumentsUpToAngle, bindArguments, byParameter, keyOfArguments, spelledArguments } from './template-arguments';
import { splitAtCommas, type Tokens } from './tokens';

export function instantiate(
  reader: CppReader,
  template: Template,
  given: readonly TemplateArgument[],
  use: Token,
): NameBinding {
  const { parameters } = template.primary;
  const primary = bindArguments(reader, parameters, byParameter(parameters, given, use.span), template.scope, use.span);
  const key = keyOfArguments(reader, primary.args);
  if (!template.instances.has(key)) {
    const { result, diagnostics } = reader.instantiating(use.span, () => {
      const special = specialisationFor(reader, template, primary.args, use);
      return readInstance(
        reader,
        template,
        primary.args,
        special?.tokens ?? template.primary.tokens,
        special?.scope ?? primary.scope,
      );
    });
    template.instances.set(key, result ?? bindingOf({ form: 'failed', errors: diagnostics }, use.span));
  }
  return usable(reader, template.instances.get(key), use) as NameBinding;
}

function specialisationFor(
  reader: CppReader,
  template: Template,
  args: readonly TemplateArgument[],
  { span }: Token,
): { tokens: Tokens; scope: NameScope } | undefined {
  const match = ({ parameters, pattern = [], tokens }: TemplateBody) => {
    const deduction = new Deduction(reader, parameters, new Map(), template.scope, span);
    if (!deduction.matchAll(splitAtCommas(pattern), args)) return undefined;
    const { scope } = bindArguments(reader, parameters, deduction.found, template.scope, span);
    const written = reader.whole(pattern, scope, () => argumentsUpToAngle(reader));
    const own = template.primary.parameters;
    const filled = bindArguments(reader, own, byParameter(own, written, span), template.scope, span).args;
    const demands = parameters.length === 0 ? Number.MAX_VALUE : deduction.demands;
    return keyOfArguments(reader, filled) === keyOfArguments(reader, args) ? { tokens, scope, demands } : undefined;
  };
  return template.specialisations
    .flatMap((body) => reader.isolated(() => match(body)).result ?? [])
    .sort((a, b) => b.demands - a.demands)[0];
}

function readInstance(
  reader: CppReader,
  template: Template,
  args: readonly TemplateArgument[],
  tokens: Tokens,
  outer: NameScope,
): NameBinding {
  const { parser } = reader;
  const { text, span } = template.name;
  if (template.kind === 'alias')
    return { kind: 'type', span, qualified: reader.whole(tokens, outer, () => typeName(parser), '`;`') };
  if (template.kind === 'variable') {
    const scope = new NameScope(outer);
    reader.within(tokens, scope, () => dataDeclaration(reader));
    const variable = scope.names.get(text);
    if (!variable) throw new CompileError(`${quote(text)} is not declared here.`, span);
    return variable;
  }
  const name = reader.prefixOf(template.scope) + text + spelledArguments(reader, args);
  const info = newClass(reader, text, name, tokens[0].text === 'union', outer, { template, args });
  const binding: NameBinding = { kind: 'type', span, qualified: { type: info.type, readOnly: false } };
  // Its members may name it.
  template.instances.set(keyOfArguments(reader, args), binding);
  reader.within(tokens.slice(1), outer, () => parser.at(';') || classBody(reader, info));
  return binding;
}
