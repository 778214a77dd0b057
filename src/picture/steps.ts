/** What the editor shows as the user steps: the lines that ran, and hints beside them. */

import type { Span } from '../base/diagnostic';
import { formatScalar } from '../base/scalar';
import { outlineOf } from '../ir/analysis/outline';
import type { Kernel } from '../ir/ir';
import type { Step } from './picture';
import type { Round } from './rounds';
import { describeStatement } from './sentences';
import { type Event, loopsOf } from './trace';

export const MOST_STATEMENT_STEPS = 1000;

export interface Script {
  readonly kernel: Kernel;
  readonly source: string;
  readonly groupSize: number;
}

export function stepOfRound(script: Script, round: Round, row: number, label: string, sentence: string): Step {
  const own = ownEvents(script.kernel, round);
  const moment = round.events.at(-1)?.moment ?? [];
  const effective = new Set(round.effects.map(({ event }) => event));
  const hints = hintsOf(script, own, effective);
  return { label, sentence, lines: linesOf(script.source, own), hints, row, written: true, moment };
}

/** Leaves out the bookkeeping of loops, and what only led from the round before to this one. */
function ownEvents(kernel: Kernel, { events, effects }: Round): Event[] {
  const depth = effects.reduce((least, { event }) => Math.min(least, event.moment.length), Number.POSITIVE_INFINITY);
  const pass = effects[0]?.event.moment.slice(0, depth - 1).join() ?? '';
  const start = events.findIndex(
    ({ moment }) => moment.slice(0, -1).join() === pass || moment.join().startsWith(`${pass},`),
  );
  return events.slice(Math.max(0, start)).filter(({ statement }) => {
    const loop = loopsOf(kernel).get(statement)?.at(-1);
    return statement !== loop && !loop?.continuing.includes(statement);
  });
}

function spanOf({ statement }: Event): Span {
  return ('condition' in statement && statement.condition?.span) || statement.span;
}

function linesOf(source: string, events: readonly Event[]): number[] {
  const lines = new Set<number>();
  for (const { start, end, line } of new Set(events.map(spanOf))) {
    const last = line + source.slice(start, end).split('\n').length - 1;
    for (let at = line; at <= last; at++) lines.add(at);
  }
  return [...lines].sort((a, b) => a - b);
}

function hintsOf({ groupSize }: Script, events: readonly Event[], effective: ReadonlySet<Event>): Step['hints'] {
  const hints = new Map<number, string>();
  for (const { statement, taken } of events)
    if (statement.kind === 'if' && statement.condition.kind !== 'constant' && statement.inSource)
      hints.set(statement.condition.span.line, `${taken.length} of ${groupSize}`);
  const counters = [...effective].flatMap(({ counter }) => counter ?? []);
  for (const loop of new Set(counters.map((counter) => counter.loop))) {
    const { name, type } = loop.variable;
    const values = counters.flatMap((counter) => (counter.loop === loop ? [counter.low, counter.high] : []));
    values.sort((a, b) => Number(a) - Number(b));
    const ends = [values[0], values[values.length - 1]];
    const text = `${name} = ${[...new Set(ends.map((value) => formatScalar(value, type)))].join('…')}`;
    hints.set(loop.update.span.line, [text, hints.get(loop.update.span.line)].filter(Boolean).join(' · '));
  }
  return [...hints].map(([line, text]) => ({ line, text }));
}

/** A row whose statements are too many keeps its first ones and its last, so that every row is reached. */
export function stepsOfStatements(script: Script, rounds: readonly Round[]): { steps: Step[]; whole: boolean } {
  const runs = rounds.map(({ events }) => sourceStatementsOf(script.kernel, events));
  const whole = runs.flat().length <= MOST_STATEMENT_STEPS;
  const share = Math.floor(MOST_STATEMENT_STEPS / rounds.length);
  const steps = rounds.flatMap(({ effects }, row) => {
    const firstWrite = runs[row].findIndex((run) =>
      run.includes((effects.find(({ written }) => written) ?? effects[0])?.event),
    );
    return runs[row].flatMap((run, index): Step[] => {
      if (!whole && index >= share - 1 && index < runs[row].length - 1) return [];
      const last = run[run.length - 1];
      return [
        {
          label: `line ${spanOf(last).line}`,
          sentence: describeStatement(run, script.source, script.groupSize, script.kernel.terms),
          lines: linesOf(script.source, [last]),
          hints: hintsOf(script, run, new Set(run.slice(0, 1))),
          row,
          written: index >= firstWrite,
          moment: last.moment,
        },
      ];
    });
  });
  return { steps, whole };
}

/** Lowering splits some statements into several, which share a span. */
function sourceStatementsOf(kernel: Kernel, events: readonly Event[]): Event[][] {
  const { positionOf } = outlineOf(kernel);
  const runs: Event[][] = [];
  for (const event of events) {
    const { statement, lanes } = event;
    if (lanes.length === 0 || statement.kind === 'allocate' || (statement.kind === 'loop' && !statement.condition))
      continue;
    const previous = runs.at(-1)?.at(-1)?.statement;
    const continues =
      previous?.span.start === statement.span.start &&
      previous.span.end === statement.span.end &&
      !['if', 'loop', 'barrier'].includes(previous.kind) &&
      statement.kind !== 'barrier' &&
      positionOf(previous) < positionOf(statement);
    if (continues) runs[runs.length - 1].push(event);
    else runs.push([event]);
  }
  return runs;
}
