/** What following a run's meaning costs beside simulating it with every check on, in CPU seconds, on the sequential rung. */
import { prepare } from '../../src/experiment/prepare';
import { examine } from '../../src/findings/examine';
import source from '../../src/lessons/sequential/kernel.cl?raw';
import { meaningOf } from '../../src/meaning/meaning';
import { cpuSeconds, median, printJson } from './statistics';

const GROUP = 256;
const GROUPS = 256;
const TURNS = 5;

function secondsFor(groups: number): { checks: number; meaning: number } {
  const turns = Array.from({ length: TURNS }, (_, turn) => {
    // A length of its own, as the meaning of a launch that was just followed is remembered.
    const workload = prepare({ source, groupSize: [GROUP], length: groups * GROUP - turn }).prepared?.workload;
    if (!workload) throw new Error('The kernel does not run');
    const start = cpuSeconds();
    examine(workload, source, { explain: false });
    const checked = cpuSeconds();
    if (meaningOf(workload).grounds?.kind !== 'proved') throw new Error('The sum is not proved');
    return { checks: checked - start, meaning: cpuSeconds() - checked };
  });
  return { checks: median(turns.map(({ checks }) => checks)), meaning: median(turns.map(({ meaning }) => meaning)) };
}

const large = secondsFor(GROUPS);
const small = secondsFor(Math.round(GROUPS / 10));
printJson({
  seconds: large,
  withMeaningTakes: (large.checks + large.meaning) / large.checks,
  tenfoldSizeTakes: (large.checks + large.meaning) / (small.checks + small.meaning),
});
