/** Arguments for a kernel's template that nothing gives: the likeliest with which it compiles. */
import { scalarType } from '../c/types';
import { readBody } from './bodies';
import {
  bindingOf,
  type ClassInfo,
  entityOf,
  type FunctionDeclaration,
  type Template,
  type TemplateArgument,
  type TemplateParameter,
} from './entities';
import { instantiate } from './instantiate';
import { instanceOf, type KernelInstance } from './kernels';
import { functionsIn } from './names';
import { AUTO } from './placeholder';
import type { CppReader } from './reader';
import { type GivenArguments, templateArgument, typeArgument } from './template-arguments';
import { mentions, tokensAt } from './tokens';

const MOST_TRIES = 48;
const NUMBER_TYPES_TRIED = ['float', 'int', 'uint'] as const;

/** If no guess compiles, it gives the first, whose errors are then the kernel's. */
export function guessedInstance(reader: CppReader, kernel: FunctionDeclaration, known: GivenArguments): KernelInstance {
  const open = (kernel.templateParameters ?? []).filter(
    ({ name, fallback, isPack }) => !known.get(name)?.length && (known.has(name) || !fallback) && !isPack,
  );
  let first: KernelInstance | undefined;
  let tries = 0;
  const search = (
    given: GivenArguments,
    [parameter, ...rest]: readonly TemplateParameter[],
  ): KernelInstance | undefined => {
    if (!parameter) {
      const instance = instanceOf(reader, kernel, given);
      first ??= instance;
      tries++;
      return instance.result && readBody(reader, instance.result).every(({ severity }) => severity !== 'error')
        ? instance
        : undefined;
    }
    for (const argument of guessesFor(reader, kernel, parameter, given)) {
      const found = tries < MOST_TRIES && search(new Map([...given, [parameter.name, [argument]]]), rest);
      if (found) return found;
    }
    return undefined;
  };
  // Types change last in the search, and so are settled by what compiles before a size is given up.
  const order = open.toSorted(
    (a, b) =>
      Number(a.kind !== 'value') - Number(b.kind !== 'value') ||
      Number(isUsedAsClass(kernel, a)) - Number(isUsedAsClass(kernel, b)),
  );
  return search(known, order) ?? first ?? instanceOf(reader, kernel, known);
}

/** Of the launches that give only some arguments, one that asks least of the data and has a block of a middling size. */
export function plainest(launches: readonly GivenArguments[]): GivenArguments {
  const isPlain = (argument: TemplateArgument): boolean =>
    [0, 128, 256].includes(Number(entityOf(argument, 'value')?.value.value));
  const score = (given: GivenArguments): number => [...given.values()].flat().filter(isPlain).length;
  return launches.toSorted((a, b) => score(b) - score(a))[0] ?? new Map();
}

/** As in `Op::identity`, `Op()(a, b)`, and `Op op` with a later `op(a, b)`. */
function isUsedAsClass({ body = [], parameters }: FunctionDeclaration, { name }: TemplateParameter): boolean {
  const tokens = [...parameters.flat(), ...body];
  const after = tokens.flatMap(({ text }, at) => (text === name && tokens[at + 1] ? [tokens[at + 1].text] : []));
  const isCalled = (variable: string): boolean =>
    body.some(({ text }, at) => text === variable && body[at + 1]?.text === '(' && body[at - 1].text !== name);
  return after.includes('::') || after.some((text) => /^\w/.test(text) && isCalled(text));
}

function guessesFor(
  reader: CppReader,
  kernel: FunctionDeclaration,
  parameter: TemplateParameter,
  given: GivenArguments,
): TemplateArgument[] {
  const { span } = kernel.name;
  const spelled = (text: string): TemplateArgument[] => {
    const { result } = reader.isolated(() =>
      reader.whole(tokensAt(text), kernel.scope, () => templateArgument(reader)),
    );
    return result ? [result] : [];
  };
  if (parameter.kind === 'value') return valuesFor(reader, kernel, parameter).flatMap(spelled);
  const classes = reader.declaredClasses.toSorted((a, b) => Number(isFunctor(b)) - Number(isFunctor(a)));
  const templates = classes.flatMap((template) =>
    'primary' in template ? [bindingOf({ form: 'template', template }, span)] : [],
  );
  if (parameter.kind === 'template') return [...templates, ...spelled('std::plus')];
  const numbers = NUMBER_TYPES_TRIED.map((scalar) => typeArgument({ type: scalarType(scalar), readOnly: false }, span));
  const element = [...given.values()].flat().find(({ kind }) => kind === 'type') ?? numbers[0];
  const records = classes.flatMap((each) =>
    'primary' in each
      ? (reader.isolated(() =>
          instantiate(
            reader,
            each,
            each.primary.parameters.filter(({ fallback }) => !fallback).map(() => element),
            kernel.name,
          ),
        ).result ?? [])
      : typeArgument({ type: each.type, readOnly: false }, span),
  );
  const functors = [...records, ...spelled('std::plus<>')];
  return isUsedAsClass(kernel, parameter) ? [...functors, ...numbers] : [...numbers, ...functors];
}

function isFunctor(declared: ClassInfo | Template): boolean {
  return 'primary' in declared
    ? mentions(declared.primary.tokens, 'operator')
    : functionsIn(declared.scope, 'operator()').length > 0;
}

function valuesFor(reader: CppReader, kernel: FunctionDeclaration, { name, type }: TemplateParameter): string[] {
  const { body = [] } = kernel;
  const binding = kernel.scope.find(type.at(-1)?.text ?? '');
  if (mentions(type, 'auto') || (binding?.kind === 'type' && binding.qualified.type === AUTO)) {
    const helpers = reader.functions.filter(({ head }) => mentions(head, reader.options.deviceWord));
    return [...helpers.map((each) => reader.prefixOf(each.scope) + each.key), '128'];
  }
  if (mentions(type, 'bool')) return ['false', 'true'];
  const isEnumeration = [...reader.enumerations.values()].some(
    (each) => each.name.split('::').at(-1) === type.at(-1)?.text,
  );
  if (isEnumeration) return ['0', '1'];
  if (reader.options.isGroupSize(name, kernel)) return ['128', '256', '64', '32', '1024'];
  if (/warp|wave/i.test(name) && !/warps|per/i.test(name)) return ['32', '64'];
  const sizesArray = body.some(
    ({ text }, at) => text === name && body[at - 1].text === '[' && body[at + 1].text === ']',
  );
  return sizesArray && !/per|item|unroll|vec|pack/i.test(name) ? ['128', '32', '4'] : ['4', '32', '128', '1'];
}
