import type { Span } from '../base/diagnostic';
import { outlineOf, perKernel } from '../ir/analysis/outline';
import { allExpressions } from '../ir/walk';
import type { Finding } from './finding';
import type { Related, Subject } from './words';

/** A finding that names a store means its value too, which may stand on a later line than its target. */
export function withStoredValues<Told extends Finding>({ workload }: Subject, finding: Told): Told {
  const named = [finding, ...finding.related].map(({ span }) => span);
  const notes = new Map<number, Related>();
  for (const { kernel } of workload.launches)
    for (const target of named) {
      const span = wrappedValuesOf(kernel).get(target.start);
      if (span && !named.some(({ line }) => line === span.line))
        notes.set(span.line, { span, message: `Line ${target.line} stores this value.` });
    }
  return { ...finding, related: [...finding.related, ...notes.values()] };
}

/** By where the store's target starts. */
const wrappedValuesOf = perKernel((kernel): ReadonlyMap<number, Span> => {
  const values = new Map<number, Span>();
  for (const statement of outlineOf(kernel).statements) {
    if (statement.kind !== 'store') continue;
    const target = statement.address.span;
    const value = allExpressions([statement.value]).find(
      ({ span }) => span.start >= target.end && span.end <= statement.span.end,
    );
    if (value && value.span.line > target.line) values.set(target.start, value.span);
  }
  return values;
});
