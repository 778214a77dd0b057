/** The orders and scopes of the memory model, which docs/memory-model.md explains. */

/** Which work-items an atomic or a fence deals with, from the fewest to all. */
export const MEMORY_SCOPES = ['workItem', 'subGroup', 'group', 'device'] as const;
export type MemoryScope = (typeof MEMORY_SCOPES)[number];

/** How an atomic or a fence orders other accesses. With neither `acquires` nor `releases`, it is relaxed. */
export interface MemoryOrder {
  readonly scope: MemoryScope;
  /** What follows it sees all that was released into the value that it read. */
  readonly acquires?: boolean;
  /** All that came before it goes with the value that it writes. */
  readonly releases?: boolean;
  /** For a compare-and-exchange that fails, which only reads. */
  readonly acquiresOnFailure?: boolean;
}

export const RELAXED: MemoryOrder = { scope: 'device' };

/** The bits of a barrier's or a fence's `flags`. */
export const FENCE_FLAGS = { local: 1, global: 2 } as const;

export function includesScope(outer: MemoryScope, inner: MemoryScope): boolean {
  return MEMORY_SCOPES.indexOf(outer) >= MEMORY_SCOPES.indexOf(inner);
}
