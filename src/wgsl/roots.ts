import type { Address, Memory, Statement } from '../ir/ir';
import { accessesOf, allStatements } from '../ir/walk';
import type { Launch } from '../launch/workload';
import type { Module } from './module';
import { readsIn } from './nodes';

export interface RootUse {
  readonly address: Address;
  readonly kind: 'read' | 'write' | 'atomic' | 'vector';
  readonly statement: Statement;
}

/** What becomes one WGSL variable: a memory, or all the arguments that were given one buffer. */
export interface Root {
  /** The first of them, which gives the name. */
  readonly memory: Memory;
  readonly bytes: number;
  readonly buffer?: number;
  readonly uses: RootUse[];
  /** A snapshot copies it. */
  watched: boolean;
  /** Its atomics only add, and what they give back is never read. */
  isTally: boolean;
}

export function findRoots({ kernel, memories }: Launch, watched: readonly number[]): Map<Memory, Root> {
  const byBuffer = new Map<number | undefined, Root>();
  const roots = new Map<Memory, Root>();
  for (const memory of kernel.memories) {
    const { bytes, buffer } = memories[memory.id];
    const root = byBuffer.get(buffer) ?? { memory, bytes, buffer, uses: [], watched: false, isTally: true };
    if (buffer !== undefined) byBuffer.set(buffer, root);
    root.watched ||= watched.includes(memory.id);
    roots.set(memory, root);
  }
  const reads = readsIn(kernel.body);
  for (const statement of allStatements(kernel.body)) {
    if (
      statement.kind === 'atomic' &&
      (statement.operation !== 'add' || (statement.result && reads.has(statement.result)))
    )
      (roots.get(statement.address.memory) as Root).isTally = false;
    for (const { address, writes } of accessesOf(statement)) {
      roots.get(address.memory)?.uses.push({ address, kind: kindOf(statement, address, writes), statement });
    }
  }
  return roots;
}

function kindOf(statement: Statement, address: Address, writes: boolean): RootUse['kind'] {
  if (writes) return statement.kind === 'atomic' ? 'atomic' : 'write';
  return statement.kind === 'loadVector' && statement.address === address ? 'vector' : 'read';
}

/** Declared so that WGSL knows that nothing writes it. */
export function isReadOnly({ memory, uses }: Root): boolean {
  const isBound = memory.space === 'global' || memory.space === 'constant';
  return isBound && uses.every(({ kind }) => kind === 'read' || kind === 'vector');
}

/** `length` and `bytes` do not apply to a buffer. Other memory without a `length` is a single element. */
export function declareRoot(
  module: Module,
  root: Root,
  name: string,
  element: string,
  length: number | undefined,
  bytes: number,
): void {
  const { buffer, memory } = root;
  const source = memory.span.line;
  const type = length === undefined ? element : `array<${element}, ${length}>`;
  if (buffer !== undefined)
    module.bind(name, `array<${element}>`, { kind: 'buffer', buffer, writable: !isReadOnly(root) }, source);
  else if (memory.space === 'local') module.declareShared(name, type, bytes, source);
  else module.declarePrivate(name, type, bytes, source);
}
