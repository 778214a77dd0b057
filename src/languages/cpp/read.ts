/** Reads a file of C++: its declarations, and then only the functions that its kernels need. */
import type { Diagnostic } from '../../base/diagnostic';
import type { RefusedKernel } from '../../ir/ir';
import { closeBraces } from '../c/braces';
import { type CallGraph, checkCallGraph } from '../c/check/call-graph';
import type { FileReading } from '../c/dialect';
import type { DiagnosticLog } from '../c/log';
import { Parser } from '../c/parse/parser';
import { reportPlaceholders } from '../c/placeholders';
import type { FunctionDefinition, TranslationUnit } from '../c/tree';
import { expressionsIn } from '../c/walk';
import { readBody } from './bodies';
import { declarations } from './declarations';
import { entityOf, type FunctionInstance } from './entities';
import { cppGrammar } from './extension';
import { instanceOf, type KernelInstance, kernelInstances } from './kernels';
import { type CppOptions, CppReader } from './reader';
import { mentions, normalised, type Tokens } from './tokens';

/** With the reader, which can still read any function that no kernel needed. */
export interface CppUnit extends TranslationUnit {
  readonly reader: CppReader;
}

/** `asked` has kernels as a launch would spell them. An error refuses only the kernels that need what it is in. */
export function readCpp(
  options: CppOptions,
  written: Tokens,
  log: DiagnosticLog,
  asked: readonly string[],
): FileReading {
  const tokens = closeBraces(normalised(written), log);
  reportPlaceholders(tokens, log);
  const parser = new Parser(tokens, log);
  const reader = new CppReader(parser, options);
  parser.extension = cppGrammar(reader);
  declarations(reader, options.library, { scope: reader.library, origin: 'library' });
  declarations(reader, tokens.slice(0, -1), { scope: reader.global, origin: 'source' });
  const graph: CallGraph = new Map();
  const refused: RefusedKernel[] = [];
  const kernels = kernelInstances(reader, asked);
  for (const kernel of kernels.length > 0 ? kernels : helpersOf(reader)) {
    const diagnostics = admit(reader, kernel, graph);
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    if (errors.length > 0) refused.push({ name: kernel.name, span: kernel.declaration.name.span, errors });
    for (const warning of diagnostics) if (warning.severity === 'warning') log.add(warning);
  }
  if (log.failed || graph.size === 0)
    for (const error of refused.flatMap(({ errors }) => errors)) log.add(withoutMacro(error));
  const unit: CppUnit = { dialect: log.dialect, functions: [...graph.keys()], globals: reader.globals, reader };
  return { unit: log.failed ? undefined : unit, refused };
}

/** It has its note about the macro already. */
function withoutMacro({ span: { macro: _, ...span }, ...diagnostic }: Diagnostic): Diagnostic {
  return { ...diagnostic, span };
}

/** Where there is no kernel, one may be written around these. */
function helpersOf(reader: CppReader): KernelInstance[] {
  return reader.functions
    .filter(
      ({ head, body, templateParameters }) => body && !templateParameters && mentions(head, reader.options.deviceWord),
    )
    .map((declaration) => instanceOf(reader, declaration, new Map()));
}

/** Adds the kernel and all that it calls to the graph, unless there is an error among the diagnostics that it gives. */
function admit(reader: CppReader, kernel: KernelInstance, graph: CallGraph): readonly Diagnostic[] {
  const { result: instance, name, isAsked } = kernel;
  const diagnostics = [...kernel.diagnostics, ...(instance ? readBody(reader, instance) : [])];
  if (!instance || diagnostics.some(({ severity }) => severity === 'error')) return diagnostics;
  const { definition } = instance;
  const requiredGroupSize = definition.requiredGroupSize ?? (isAsked ? undefined : groupSizeOf(reader, instance));
  const own: CallGraph = new Map();
  gather(definition.isKernel ? { ...definition, name, requiredGroupSize } : definition, own, new Set());
  const recursion = reader.isolated(() => checkCallGraph(own, reader.parser.log)).diagnostics;
  if (recursion.length === 0) for (const [caller, calls] of own) graph.set(caller, calls);
  return [...diagnostics, ...recursion];
}

/** Callees come first, so that a lambda is found before the function that it is written in. */
function gather(caller: FunctionDefinition, graph: CallGraph, seen: Set<FunctionDefinition>): void {
  if (seen.has(caller)) return;
  seen.add(caller);
  const calls = expressionsIn(caller.body).flatMap((node) =>
    node.kind === 'call' ? [{ callee: node.callee, span: node.span }] : [],
  );
  for (const { callee } of calls) gather(callee, graph, seen);
  graph.set(caller, calls);
}

function groupSizeOf(
  reader: CppReader,
  { declaration, scope }: FunctionInstance,
): FunctionDefinition['requiredGroupSize'] {
  const parameter = declaration.templateParameters?.find(
    ({ kind, name }) => kind === 'value' && reader.options.isGroupSize(name, declaration),
  );
  const size = Number(parameter && entityOf(scope.find(parameter.name), 'value')?.value.value);
  return size >= 1 && size <= 1024 ? [size, 1, 1] : undefined;
}
