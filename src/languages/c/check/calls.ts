import type { Span } from '../../../base/diagnostic';
import { isFloat, type NumberType, SIZE_OF } from '../../../base/scalar';
import type { Builtin } from '../builtin';
import { CompileError, type DiagnosticLog, quote, replacement } from '../log';
import type { CExpression, FunctionDefinition } from '../tree';
import { INT, isArithmetic, numberType, sameType, sizeOf, type Type, typeName, widthOf } from '../types';
import { requireUnambiguous } from './ambiguity';
import { assignable, converted, named, nullPointer, promote } from './conversions';
import { decayed } from './objects';
import { chooseOverload, overloadsOf } from './overloads';
import { printfArguments } from './printf';

export interface CallSite {
  /** The function's name. */
  readonly name: Span;
  readonly args: readonly CExpression[];
  readonly span: Span;
}

function requireCount(name: string, counts: readonly number[], { args, span }: CallSite): void {
  if (counts.includes(args.length)) return;
  const wanted = [...new Set(counts)].sort().join(' or ');
  const message = `${quote(name)} takes ${wanted} argument${wanted === '1' ? '' : 's'}, but is given ${args.length}.`;
  throw new CompileError(message, span);
}

export function noOverload(name: string, { args, span }: CallSite, hint = ''): CompileError {
  const types = args.map((argument) => typeName(decayed(argument).type)).join(', ');
  return new CompileError(`${quote(name)} cannot take \`(${types})\`.${hint}`, span);
}

export function callFunction(callee: FunctionDefinition, call: CallSite, log: DiagnosticLog): CExpression {
  requireCount(callee.name, [callee.parameters.length], call);
  const args = callee.parameters.map(({ name, type }, at) => {
    const role = `${name ? `the parameter ${quote(name)}` : `parameter ${at + 1}`} of ${quote(callee.name)}`;
    return assignable(call.args[at], type, role, log);
  });
  return { kind: 'call', callee, args, type: callee.returnType, span: call.span };
}

export function callBuiltin(builtin: Builtin, call: CallSite, log: DiagnosticLog): CExpression {
  const node = (type: Type, overload: NumberType, args: readonly CExpression[]): CExpression => ({
    kind: 'builtinCall',
    builtin,
    overload,
    args,
    type,
    span: call.span,
  });
  const { meaning } = builtin;
  if (meaning.kind === 'printf') return node(INT, 'int', printfArguments(call.args, call.span, log));
  if (meaning.kind === 'shuffle') {
    const result = shuffleResult(builtin, call);
    return node(numberType(result.scalar, result.width), result.scalar, call.args);
  }
  if (meaning.kind === 'convert' || meaning.kind === 'reinterpret') {
    const type = numberType(meaning.to, meaning.width);
    const operand = conversionOperand(builtin, type, call);
    return node(type, operand.scalar, [operand.value]);
  }
  const given = call.args.map(decayed);
  const counts = overloadsOf(builtin).map(({ parameters }) => parameters.length);
  requireCount(builtin.name, counts, call);
  const overload = chooseOverload(builtin, given);
  if (!overload) throw explainMismatch(builtin, call, given);
  requireUnambiguous(builtin, given, overload, call.span);
  if (meaning.kind === 'atomic') requireSharedMemory(builtin, given[0]);
  const args = overload.parameters.map((type, at) => {
    if (type.kind !== 'pointer') return converted(given[at], type);
    return given[at].type.kind === 'pointer' ? given[at] : nullPointer(type, given[at].span);
  });
  return node(overload.result, overload.scalar, args);
}

function conversionOperand(builtin: Builtin, to: Type, call: CallSite): { value: CExpression; scalar: NumberType } {
  requireCount(builtin.name, [1], call);
  const [given] = call.args;
  const value = given.type.kind === 'scalar' && given.type.scalar === 'bool' ? promote(given) : given;
  const from = value.type;
  if (!isArithmetic(from)) throw noOverload(builtin.name, call);
  if (builtin.meaning.kind === 'reinterpret' && sizeOf(from) !== sizeOf(to)) {
    throw noOverload(builtin.name, call, ` It needs ${sizeOf(to)} bytes, and this has ${sizeOf(from)}.`);
  }
  const scalar = from.scalar as NumberType;
  if (builtin.meaning.kind === 'reinterpret') return { value, scalar };
  if (from.kind === 'vector' && from.width !== widthOf(to)) {
    throw noOverload(builtin.name, call, ' A conversion keeps the number of lanes.');
  }
  return { value: converted(value, numberType(scalar, widthOf(to))), scalar };
}

function shuffleResult({ name }: Builtin, call: CallSite): { scalar: NumberType; width: number } {
  requireCount(name, [name === 'shuffle2' ? 3 : 2], call);
  const [source, ...rest] = call.args.map((argument) => argument.type);
  const mask = rest.pop();
  if (source.kind === 'vector' && mask?.kind === 'vector' && rest.every((other) => sameType(other, source))) {
    const fits = !isFloat(mask.scalar) && SIZE_OF[mask.scalar] === SIZE_OF[source.scalar];
    if (fits) return { scalar: source.scalar, width: mask.width };
  }
  throw noOverload(name, call, ' It takes vectors, and then a mask of unsigned lanes of the same size.');
}

function requireSharedMemory({ name }: Builtin, { type, span }: CExpression): void {
  if (type.kind === 'pointer' && type.space !== 'private') return;
  throw new CompileError(
    `${quote(name)} works on \`__local\` or \`__global\` memory, but this is ${named(type)}.`,
    span,
  );
}

function explainMismatch(builtin: Builtin, call: CallSite, [first]: readonly CExpression[]): CompileError {
  const { name, meaning, signatures, types } = builtin;
  if (name === 'abs' && isArithmetic(first.type)) {
    const message = `\`abs\` takes integers. Use \`fabs\` for ${named(first.type)}.`;
    return new CompileError(message, call.span, replacement(call.name, 'fabs', 'Change `abs` to `fabs`'));
  }
  if (meaning.kind === 'atomic') return noOverload(name, call, atomicHint(first.type));
  const forms = signatures.map((signature) => `\`${signature}\``).join(' or ');
  const generic = types.length > 1 && types.length <= 4 ? `, for ${types.map(quote).join(', ')}` : '';
  return noOverload(name, call, ` It is declared as ${forms}${generic}.`);
}

function atomicHint(type: Type): string {
  if (type.kind !== 'pointer') return ' Its first argument is a pointer: is a `&` missing?';
  if (type.readOnly) return ' It cannot change `const` memory.';
  if (type.target.kind === 'scalar' && isFloat(type.target.scalar)) {
    return ' OpenCL has no atomic arithmetic on floats: reduce in a tree, or retry `atomic_cmpxchg` on the bits.';
  }
  return sizeOf(type.target) === 8 ? ' The 64-bit atomics are named `atom_*`.' : ' Atomics work on `int` and `uint`.';
}
