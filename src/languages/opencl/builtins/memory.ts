/** Barriers, fences, and functions that move data. */

import { NUMBER_TYPES } from '../../../base/scalar';
import type { BuiltinEffect, OrderRule, Scope } from '../../../ir/builtins/builtin';
import type { Builtin } from '../../c/builtin';
import { ALL_WIDTHS, family, plainRow } from '../../c/builtin';
import { orderOf, scopeOf } from './orders';

const WAITS = 'Waits until every work-item of the';
const FLAGS = '`flags` says which writes they then see: `CLK_LOCAL_MEM_FENCE`, `CLK_GLOBAL_MEM_FENCE` or both.';

const scalarRow = family(NUMBER_TYPES, [1]);
const row = family(NUMBER_TYPES);

function fence(signature: string, accesses: string, order: OrderRule): Builtin {
  const summary = `Keeps this work-item’s own ${accesses} in order around an atomic. Unlike a barrier, it waits for nobody.`;
  return plainRow(signature, summary, { kind: 'fence', flagsAt: 0, order });
}

/** With a scope beyond the work-items that meet, a barrier is a fence as well. */
function barrier(scope: Scope): BuiltinEffect {
  const order: OrderRule = (args) => ({
    scope: args.length > 1 ? scopeOf(args[1]) : scope,
    acquires: true,
    releases: true,
  });
  return { kind: 'barrier', scope, flagsAt: 0, order };
}

function withScope(name: string): string[] {
  return [`void ${name}(uint flags)`, `void ${name}(uint flags, uint scope)`];
}

export const MEMORY_ROWS: readonly Builtin[] = [
  ...[['void barrier(uint flags)'], withScope('work_group_barrier')].map((signatures) =>
    plainRow(signatures, `${WAITS} group is here; other groups do not wait. ${FLAGS}`, barrier('group')),
  ),
  plainRow(withScope('sub_group_barrier'), `${WAITS} sub-group is here. ${FLAGS}`, barrier('subGroup')),
  // OpenCL promises these only within a group. Kernels rely on them between groups, and devices oblige.
  fence('void mem_fence(uint flags)', 'reads and writes', () => ({ scope: 'device', acquires: true, releases: true })),
  fence('void read_mem_fence(uint flags)', 'reads', () => ({ scope: 'device', acquires: true })),
  fence('void write_mem_fence(uint flags)', 'writes', () => ({ scope: 'device', releases: true })),
  fence('void atomic_work_item_fence(uint flags, uint order, uint scope)', 'reads and writes', ([, order, scope]) =>
    orderOf(order, scope),
  ),
  ...ALL_WIDTHS.slice(1).flatMap((width) => [
    scalarRow(
      `S${width} vload${width}(size_t index, const S *from)`,
      `Reads ${width} neighbouring scalars, starting at \`from[index * ${width}]\`.`,
      { kind: 'vectorLoad', width },
    ),
    scalarRow(
      `void vstore${width}(S${width} value, size_t index, S *to)`,
      `Writes ${width} neighbouring scalars, starting at \`to[index * ${width}]\`.`,
      { kind: 'vectorStore', width },
    ),
  ]),
  row(
    'event_t async_work_group_copy(T *to, const T *from, size_t count, event_t event)',
    'The whole group starts a copy between global and local memory. Call `wait_group_events` before using it.',
    { kind: 'asyncCopy' },
  ),
  row(
    'event_t async_work_group_strided_copy(T *to, const T *from, size_t count, size_t stride, event_t event)',
    'Like `async_work_group_copy`, with the elements in global memory `stride` apart.',
    { kind: 'asyncCopy' },
  ),
  plainRow('void wait_group_events(int count, event_t *events)', 'The whole group waits for its copies to finish.', {
    kind: 'waitForCopies',
  }),
  row('void prefetch(const T *from, size_t count)', 'A hint that these elements will be read soon.', {
    kind: 'prefetch',
  }),
];
