/** Which ways a run takes through a kernel's code. A launch that leaves part of the kernel pointless excuses nothing there. */
import { flowOf, isArgument } from '../../ir/analysis/flow';
import { outlineOf, perKernel } from '../../ir/analysis/outline';
import type { Expression, Kernel, Statement, Variable } from '../../ir/ir';
import { expressionsOf, operandsOf } from '../../ir/walk';
import type { Watcher } from '../../simulator/observer';

/** One outcome of one test, or a loop's going round again. */
export interface Path {
  /** The same in another compilation of the source. */
  readonly key: string;
  /** The stretch of text that it decides. */
  readonly statement: Statement;
  /** The arguments that go into the test. A loop has none. */
  readonly tests: readonly string[];
}

interface Fork {
  readonly test: Expression;
  /** What must hold for it to be tested at all. */
  readonly gates: readonly { readonly condition: Expression; readonly wanted: boolean }[];
  readonly paths: readonly [Path, Path];
}

export function againKey(loop: Statement): string {
  return `${loop.span.start} again`;
}

export function watchPaths(taken: Map<string, Path>): Watcher {
  return (machine) => {
    const { kernel } = machine.launch;
    const open = new Map(forksOf(kernel));
    const passes = new Map<Statement, Uint8Array>();
    return {
      beginGroup: () => passes.clear(),
      statement(statement, { ids, count }) {
        if (statement.kind === 'loop') {
          const key = againKey(statement);
          const [counts, holds] = [
            passes.get(statement) ?? new Uint8Array(machine.groupSize),
            statement.condition && machine.valuesOf(statement.condition),
          ];
          passes.set(statement, counts);
          for (let i = 0; i < count && !taken.has(key); i++)
            if (holds && !holds[ids[i]]) counts[ids[i]] = 0;
            else if (++counts[ids[i]] > 1) taken.set(key, { key, statement, tests: [] });
        }
        const forks = open.get(statement);
        if (!forks) return;
        for (const { test, gates, paths } of forks)
          for (const lane of ids.subarray(0, count)) {
            if (gates.some(({ condition, wanted }) => Boolean(machine.valuesOf(condition)[lane]) !== wanted)) continue;
            const path = paths[Number(machine.valuesOf(test)[lane])];
            taken.set(path.key, path);
          }
        if (forks.every(({ paths }) => paths.every(({ key }) => taken.has(key)))) open.delete(statement);
      },
    };
  };
}

const forksOf = perKernel((kernel): ReadonlyMap<Statement, readonly Fork[]> => {
  const all = outlineOf(kernel)
    .statements.filter(({ kind }) => kind !== 'loop' && kind !== 'barrier')
    .map(
      (statement) =>
        [statement, expressionsOf(statement).flatMap((root) => forksIn(kernel, statement, root, []))] as const,
    );
  return new Map(all.filter(([, forks]) => forks.length > 0));
});

function forksIn(kernel: Kernel, statement: Statement, expression: Expression, gates: Fork['gates']): Fork[] {
  const inner = operandsOf(expression).flatMap((operand, position, [condition]) => {
    const isGated = position > 0 && (expression.kind === 'choose' || expression.kind === 'logical');
    const wanted = expression.kind === 'logical' ? expression.operator === '&&' : position === 1;
    return forksIn(kernel, statement, operand, isGated ? [...gates, { condition, wanted }] : gates);
  });
  const flow = flowOf(kernel);
  const isTest = expression.type === 'bool' && (expression.kind === 'binary' || expression.kind === 'convert');
  if (!isTest || flow.hasData(expression)) return inner;
  const tests = [...flow.sourcesOf(expression)].filter(isArgument).map((source) => (source as Variable).name);
  const { start, end, macro } = expression.span;
  const path = (outcome: boolean): Path => ({
    key: `${start} ${end} ${macro?.spelling?.start} ${outcome}`,
    statement,
    tests,
  });
  return [...inner, { test: expression, gates, paths: [path(false), path(true)] }];
}
