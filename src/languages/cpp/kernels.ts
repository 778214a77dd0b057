/** Which kernels a file has: its plain ones, and the instances of its templates that something names. */
import { type Diagnostic, START_OF_FILE } from '../../base/diagnostic';
import { quote } from '../../base/quote';
import type { Token } from '../c/lexer';
import { CompileError } from '../c/log';
import { parameter } from '../c/parse/functions';
import type { NameScope } from '../c/parse/scope';
import { variableExpression } from './calls';
import { entityOf, type FunctionDeclaration, type FunctionInstance, type TemplateArgument } from './entities';
import { guessedInstance, plainest } from './guess';
import { launchesOf } from './launches';
import { functionsIn, qualifiedName } from './names';
import { candidatesFor, isCallable } from './overloads';
import type { CppReader, Isolated } from './reader';
import { definitionOf, isKernel, signatureOf } from './signatures';
import {
  argumentsUpToAngle,
  bindArguments,
  byParameter,
  type GivenArguments,
  spelledArguments,
} from './template-arguments';
import { tokensAt } from './tokens';

export interface KernelInstance extends Isolated<FunctionInstance> {
  /** As a launch would spell it. */
  readonly name: string;
  readonly declaration: FunctionDeclaration;
  /** Whether it was asked for by name, and so has a launch of its own. */
  readonly isAsked?: boolean;
}

/** A sample that picks among twenty block sizes would otherwise be twenty kernels. Any other can be asked for. */
const MOST_UNASKED = 4;

export function kernelInstances(reader: CppReader, asked: readonly string[]): KernelInstance[] {
  const kernels = reader.functions.filter((each) => isKernel(reader, each) && isCallable(each));
  const requested = [...new Set(asked)].flatMap((name) => requestedKernel(reader, kernels, name) ?? []);
  const instances = kernels.flatMap((declaration) => {
    const own = requested.filter((each) => each.declaration === declaration);
    if (!declaration.templateParameters) return own.length > 0 ? own : [instanceOf(reader, declaration, new Map())];
    const partial = launchesOf(reader, declaration);
    const launched = partial.map((given) => instanceOf(reader, declaration, given)).filter(({ result }) => result);
    const named = distinct([...own, ...explicitInstances(reader, declaration), ...launched], own.length);
    return named.length > 0
      ? named.slice(0, own.length + MOST_UNASKED)
      : [assumedInstance(reader, declaration, plainest(partial))];
  });
  const withBodies = instances.filter(({ result, declaration }) => (result?.declaration ?? declaration).body);
  return withBodies.filter(
    (kernel, at) => withBodies.findIndex(({ name, result }) => name === kernel.name && result === kernel.result) === at,
  );
}

/** The first `kept` stay, as two spellings of one instance are two names. */
function distinct(instances: readonly KernelInstance[], kept: number): KernelInstance[] {
  return instances.filter(
    ({ result }, at) => at < kept || instances.findIndex((other) => other.result === result) === at,
  );
}

function plainName(reader: CppReader, { scope, name }: FunctionDeclaration): string {
  return reader.prefixOf(scope) + name.text;
}

function described(
  reader: CppReader,
  declaration: FunctionDeclaration,
  { result: chosen, diagnostics }: Isolated<FunctionInstance>,
): KernelInstance {
  const result = chosen && definitionOf(reader, chosen, functionsIn(declaration.scope, declaration.key));
  const args = chosen && declaration.templateParameters ? spelledArguments(reader, chosen.args) : '';
  return { name: plainName(reader, declaration) + args, declaration, result, diagnostics };
}

export function instanceOf(reader: CppReader, declaration: FunctionDeclaration, given: GivenArguments): KernelInstance {
  const { templateParameters = [], scope, name } = declaration;
  const bound = reader.isolated(() => bindArguments(reader, templateParameters, given, scope, name.span));
  return described(
    reader,
    declaration,
    bound.result ? signatureOf(reader, declaration, bound.result) : { diagnostics: bound.diagnostics },
  );
}

function assumedInstance(reader: CppReader, declaration: FunctionDeclaration, known: GivenArguments): KernelInstance {
  const instance = guessedInstance(reader, declaration, known);
  const { name } = declaration;
  const note: Diagnostic = {
    severity: 'warning',
    span: name.span,
    message: `The text does not give all the arguments of the template ${quote(name.text)}, so \`${instance.name}\` is assumed. To choose others, instantiate it, or name them in a host file.`,
    subject: { kind: 'assumption' },
  };
  return { ...instance, diagnostics: [...instance.diagnostics, ...(instance.result ? [note] : [])] };
}

/** As in `template __global__ void sum<int>(const int *, int *);`, and explicit specialisations. */
function explicitInstances(reader: CppReader, declaration: FunctionDeclaration): KernelInstance[] {
  const specialisations = functionsIn(declaration.scope, declaration.key).filter((each) => !isCallable(each));
  return [...reader.explicitInstantiations, ...specialisations]
    .filter(({ key }) => key === declaration.key)
    .flatMap(({ pattern = [], parameters, scope, name }) => {
      const { result } = reader.isolated(() => {
        const explicit = reader.whole(pattern, scope, () => argumentsUpToAngle(reader));
        const args = parameters.map((tokens) =>
          variableExpression(reader.whole(tokens, scope, () => parameter(reader.parser, false).variable)),
        );
        return candidatesFor(reader, [declaration], { explicit, args, span: name.span })[0]?.instance;
      });
      return result ? [described(reader, declaration, { result, diagnostics: [] })] : [];
    });
}

/** Undefined if the name is no kernel's. Its namespace may be left out. */
function requestedKernel(
  reader: CppReader,
  kernels: readonly FunctionDeclaration[],
  spelled: string,
): KernelInstance | undefined {
  const base = /^[^<]*?(\w+)\s*(?:<|$)/.exec(spelled)?.[1];
  const named = kernels.filter(({ key }) => key === base);
  const inError = (declaration: FunctionDeclaration, [{ message }]: readonly Diagnostic[]): KernelInstance => ({
    name: spelled,
    declaration,
    diagnostics: [
      {
        severity: 'error',
        span: declaration.name.span,
        message: `${quote(spelled)} cannot be made from this kernel. ${message}`,
      },
    ],
  });
  const attempts = named.map((declaration) => {
    const { templateParameters = [], scope } = declaration;
    const { result: given, diagnostics } = reader.isolated(() =>
      byParameter(templateParameters, argumentsIn(reader, tokensAt(spelled), scope, declaration), START_OF_FILE),
    );
    if (!given) return inError(declaration, diagnostics);
    const isComplete = templateParameters.every(({ name, fallback, isPack }) => given.has(name) || fallback || isPack);
    const instance = isComplete ? instanceOf(reader, declaration, given) : assumedInstance(reader, declaration, given);
    const isMisspelled = !instance.result && instance.diagnostics[0].span.end === START_OF_FILE.end;
    return isMisspelled ? inError(declaration, instance.diagnostics) : { ...instance, name: spelled, isAsked: true };
  });
  return attempts.find(({ result }) => result) ?? attempts.find(({ declaration }) => declaration.body);
}

function argumentsIn(
  reader: CppReader,
  tokens: readonly Token[],
  scope: NameScope,
  kernel: FunctionDeclaration,
): readonly TemplateArgument[] {
  const { binding, explicit = [] } = reader.whole(tokens, scope, () => qualifiedName(reader), 'nothing more');
  if (entityOf(binding, 'functions')?.declarations.includes(kernel)) return explicit;
  throw new CompileError('It names something else.', kernel.name.span);
}
