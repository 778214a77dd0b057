import { quote } from '../../base/quote';
import { dereference } from '../c/check/access';
import { callBuiltin, noOverload } from '../c/check/calls';
import { assignable, named } from '../c/check/conversions';
import { addressOf, decayed, homeOf, isObject } from '../c/check/objects';
import { conditional } from '../c/check/operators';
import { callCost, chooseOverload } from '../c/check/overloads';
import type { Token } from '../c/lexer';
import { CompileError, insertion } from '../c/log';
import { isPlain } from '../c/lower/usage';
import { assignment } from '../c/parse/expressions';
import type { CExpression, CStatement, CVariable } from '../c/tree';
import type { Type } from '../c/types';
import { readBody } from './bodies';
import { braced } from './construction';
import { asBase, asBuiltinOperand, bindsDirectly, RANK } from './conversions';
import type { FunctionDeclaration, FunctionInstance } from './entities';
import { folded } from './evaluate';
import { functionsIn } from './names';
import { candidateFor, candidatesFor, faultsInHeading, isCallable, type OverloadSite } from './overloads';
import { holdsAuto } from './placeholder';
import type { CppReader } from './reader';
import { copyAt, definitionOf, isKernel } from './signatures';
import { CONSTEXPR, mentions, standingAt } from './tokens';

/** arguments = "(" (argument ("," argument)*)? ")". A list in braces takes its type from the first function that has one. */
export function callArguments(
  reader: CppReader,
  declarations: readonly FunctionDeclaration[],
  closer = ')',
): CExpression[] {
  const { parser } = reader;
  const args: CExpression[] = [];
  const listed = (): CExpression | undefined => {
    const site = { args, span: parser.peek().span };
    const types = declarations.flatMap(
      (each) => candidateFor(reader, each, site).result?.instance.parameters[args.length]?.variable.type ?? [],
    );
    return types[0] && braced(reader, types[0]);
  };
  parser.take();
  while (!parser.at(closer)) {
    args.push((parser.at('{') ? listed() : undefined) ?? assignment(parser));
    if (!parser.accept(',')) break;
  }
  if (closer === ')' && parser.previous.text === ',') throw parser.unexpected('a value');
  parser.expect(closer);
  return args;
}

/** The functions of this name that are declared beside the arguments' classes. */
export function besideArguments(reader: CppReader, key: string, args: readonly CExpression[]): FunctionDeclaration[] {
  return args.flatMap(({ type }) => {
    let scope = reader.classes.get(type.kind === 'pointer' ? type.target : type)?.scope.outer;
    while (scope?.outer && scope !== reader.global && !reader.prefixes.has(scope)) scope = scope.outer;
    return scope ? functionsIn(scope, key).filter(({ owner }) => !owner) : [];
  });
}

/** A built-in is one more overload, unless a function of a namespace or a class hides it. */
export function callNamed(
  reader: CppReader,
  name: Token,
  given: readonly FunctionDeclaration[],
  site: OverloadSite,
  mayBeBuiltin: boolean,
): CExpression {
  const { dialect, log } = reader.parser;
  const builtin = mayBeBuiltin ? dialect.findBuiltin(name.text) : undefined;
  const declarations = [...new Set(given)].filter((each) => !builtin || isForDevice(reader, each));
  const [best] = candidatesFor(reader, declarations, site);
  const values = site.args.map(decayed);
  const rival = builtin && !site.explicit && chooseOverload(dialect, builtin, values);
  const own = best?.instance.declaration;
  const isRivalled = own && (own.scope === reader.global || (own.origin === 'library' && !own.owner));
  const loses =
    rival &&
    isRivalled &&
    callCost(values, rival.parameters) === 0 &&
    (own.templateParameters || best.cost >= RANK.promotion);
  if (best && !loses) return callInstance(reader, best.instance, declarations, site);
  const call = { name: name.span, args: site.args, span: site.span };
  if (builtin)
    return callBuiltin(
      builtin,
      rival ? call : { ...call, args: site.args.map((value) => asBuiltinOperand(reader, value)) },
      log,
    );
  throw mismatch(reader, name, declarations, site);
}

export function mismatch(
  reader: CppReader,
  name: Token,
  declarations: readonly FunctionDeclaration[],
  site: OverloadSite,
): CompileError {
  const callable = declarations.filter(isCallable);
  const [only] = callable;
  let hint = '';
  for (const each of callable)
    if (!each.templateParameters || callable.length === 1)
      reader.report(faultsInHeading(reader, each, site), site.span);
  if (callable.length === 1) {
    const { result, diagnostics } = candidateFor(reader, only, site);
    // Calling it says which argument is wrong, where C's rules can tell.
    if (result) argumentsFor(reader, result.instance, result.instance, site);
    hint = diagnostics[0] ? ` ${diagnostics[0].message}` : '';
  }
  const error = noOverload(
    reader.parser.dialect,
    name.text,
    { name: name.span, args: site.args, span: site.span },
    hint,
  );
  const notes = callable
    .filter(({ origin }) => origin !== 'library')
    .map((each) => ({ message: 'It is declared here.', span: each.name.span }));
  return new CompileError(error.message, site.span, { notes: notes.slice(0, 4) });
}

function isForDevice(reader: CppReader, { head, origin, body }: FunctionDeclaration): boolean {
  return reader.isOnHost || origin !== 'source' || !body || mentions(head, reader.options.deviceWord, CONSTEXPR);
}

/** What is passed for a parameter, or initialises a variable, which may be a reference. `role` names it. */
export function boundValue(
  reader: CppReader,
  given: CExpression,
  variable: CVariable,
  role: string,
  takesValues = false,
): CExpression {
  const { log, dialect } = reader.parser;
  const { type, isReference, readOnly } = variable;
  if (!isReference) return assignable(given, type, role, log);
  if (
    given.kind === 'conditional' &&
    !readOnly &&
    !takesValues &&
    isObject(given.whenTrue) &&
    isObject(given.whenFalse)
  ) {
    const [whenTrue, whenFalse] = [given.whenTrue, given.whenFalse].map((arm) =>
      addressOf(boundValue(reader, arm, variable, role), arm.span, log),
    );
    return dereference(conditional(dialect, given.condition, whenTrue, whenFalse, given.span), given.span, log);
  }
  const fits = bindsDirectly(reader, given, type);
  const obstacle = !fits
    ? `is ${named(dialect, given.type)}`
    : homeOf(given)?.readOnly
      ? 'is `const`'
      : isObject(given)
        ? ''
        : 'is not stored anywhere';
  if (obstacle && !readOnly && (!takesValues || obstacle === 'is `const`'))
    throw new CompileError(
      `${log.quote(given.span)} ${obstacle}, but ${role} is a reference to ${named(dialect, type)} that may change it.`,
      given.span,
    );
  return fits ? (asBase(reader, given, type) ?? given) : assignable(given, type, role, log);
}

function argumentsFor(
  reader: CppReader,
  chosen: FunctionInstance,
  callee: FunctionInstance,
  { object, args, span }: OverloadSite,
): CExpression[] {
  const { parser } = reader;
  const { self, parameters, definition } = callee;
  const name = quote(definition.name);
  const wrongCount = (): CompileError =>
    new CompileError(
      `${name} takes ${parameters.length} argument${parameters.length === 1 ? '' : 's'}, but is given ${args.length}.`,
      span,
    );
  if (args.length > parameters.length) throw wrongCount();
  if (self && !object) throw new CompileError(`${name} is a method, so it needs an object.`, span);
  const values = parameters.map(({ variable, isForwarded }, at) => {
    const { fallback } = chosen.parameters[at];
    if (!args[at] && !fallback) throw wrongCount();
    const tokens = chosen.declaration.origin === 'library' ? standingAt(fallback ?? [], span) : (fallback ?? []);
    const given =
      args[at] ?? reader.whole(tokens, chosen.scope, () => braced(reader, variable.type) ?? assignment(parser));
    const role = `${variable.name ? `the parameter ${quote(variable.name)}` : `parameter ${at + 1}`} of ${name}`;
    return boundValue(reader, given, variable, role, isForwarded);
  });
  return self && object ? [boundValue(reader, object, self, `the object of ${name}`, true), ...values] : values;
}

export function callInstance(
  reader: CppReader,
  chosen: FunctionInstance,
  siblings: readonly FunctionDeclaration[],
  site: OverloadSite,
): CExpression {
  const { span, object } = site;
  const defined = definitionOf(reader, chosen, siblings);
  requireCallable(reader, chosen, defined, site);
  const instance = defined.declaration.origin === 'library' ? copyAt(reader, defined, span) : defined;
  const { definition: callee } = instance;
  const args = argumentsFor(reader, chosen, instance, site);
  reader.report(readBody(reader, instance), span);
  if (holdsAuto(callee.returnType))
    throw new CompileError(`${quote(callee.name)} is used before its result's type is known.`, span);
  const call: CExpression = { kind: 'call', callee, args, type: callee.returnType, span };
  const result = instance.returnsReference ? referenceFrom(reader, instance, call) : folded(reader, instance, call);
  const hasEffects = object && !instance.self && !isPlain(object);
  return hasEffects ? { kind: 'comma', left: object, right: result, type: result.type, span } : result;
}

function requireCallable(
  reader: CppReader,
  chosen: FunctionInstance,
  { declaration }: FunctionInstance,
  { span }: OverloadSite,
): void {
  const { name, head, tail, body } = declaration;
  const subject = quote(name.text);
  if (mentions(tail, 'delete')) throw new CompileError(`${subject} is deleted, so it cannot be called.`, span);
  if (!body) throw new CompileError(`${subject} is declared on line ${name.span.line}, but never given a body.`, span);
  if (isKernel(reader, declaration))
    throw new CompileError(`${subject} is a kernel, which only the host can launch here.`, span);
  const { deviceWord } = reader.options;
  if (isForDevice(reader, declaration) || mentions(chosen.declaration.head, deviceWord)) return;
  const start = (head[0] ?? name).span;
  throw new CompileError(`${subject} is a function of the host's, as it is not marked \`${deviceWord}\`.`, span, {
    notes: [{ message: 'It is declared here.', span: name.span }],
    ...(start.macro ? {} : insertion(start.start, `${deviceWord} `, `Mark ${subject} \`${deviceWord}\``)),
  });
}

export function variableExpression(variable: CVariable, span = variable.span): CExpression {
  return { kind: 'variable', variable, type: variable.type, span };
}

export function declarationOf(variable: CVariable, value?: CExpression): CStatement {
  const { span } = variable;
  return {
    kind: 'declaration',
    specifiers: span,
    span,
    declarators: [{ variable, span, initializer: value && [{ offset: 0, value }] }],
  };
}

export function temporary(name: string, type: Type, span: CVariable['span'], isReference = false): CVariable {
  return { name, type, space: 'private', readOnly: false, isReference, span, addressTaken: false };
}

/** The object that a call's result refers to. */
function referenceFrom(
  reader: CppReader,
  { returnsParameter, definition }: FunctionInstance,
  call: CExpression & { kind: 'call' },
): CExpression {
  const { span } = call;
  let pointer: CExpression = call;
  if (returnsParameter) {
    const at = definition.parameters.indexOf(returnsParameter);
    const held = temporary(returnsParameter.name, returnsParameter.type, span, true);
    const value = addressOf(variableExpression(held), span, reader.parser.log);
    const expression = { ...call, args: call.args.with(at, variableExpression(held)) };
    const body: CStatement[] = [declarationOf(held, call.args[at]), { kind: 'expression', expression, span }];
    pointer = { kind: 'statements', body, value, type: value.type, span };
  }
  const type = pointer.type.kind === 'pointer' ? pointer.type.target : pointer.type;
  const object: CExpression = { kind: 'dereference', pointer, type, span };
  reader.bareCalls.set(object, call);
  return object;
}
