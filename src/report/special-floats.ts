import type { SpecialFloat } from '../gpu/probes';
import { allExpressions, expressionsOf } from '../ir/walk';
import type { Workload } from '../launch/workload';
import type { Watcher } from '../simulator/observer';
import { simulate } from '../simulator/simulate';

const SMALLEST_NORMAL = 2 ** -126;

const WORDS: Readonly<Record<SpecialFloat, string>> = {
  infinity: 'an infinity, which WGSL lets a GPU assume away',
  nan: 'a NaN, which WGSL lets a GPU assume away',
  subnormal: 'a subnormal float, which WGSL lets a GPU flush to zero',
};

function kindOf(value: number): SpecialFloat | undefined {
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return 'infinity';
  return value !== 0 && Math.abs(value) < SMALLEST_NORMAL ? 'subnormal' : undefined;
}

/** Why a GPU may differ through no fault of the kernel's: the first of these floats that the run computes with. */
export function floatExcuse(workload: Workload, suspects: readonly SpecialFloat[]): string | undefined {
  let excuse: string | undefined;
  // Doubles are done in integers, which WGSL does pin down.
  const watcher: Watcher = (machine) => ({
    statement(statement, { ids, count }) {
      if (excuse) return;
      for (const expression of allExpressions(expressionsOf(statement))) {
        if (expression.type !== 'float') continue;
        const values = machine.valuesOf(expression);
        for (const lane of ids.subarray(0, count)) {
          const kind = kindOf(values[lane] as number);
          if (kind && suspects.includes(kind)) excuse ??= `Line ${statement.span.line} meets ${WORDS[kind]}.`;
        }
      }
    },
  });
  if (suspects.length > 0) simulate(workload, { watchers: [watcher] });
  return excuse;
}
