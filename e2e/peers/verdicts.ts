/** CPU seconds from a paste to its full verdict, fixes included. Usage: verdicts.js FILE... */
import { readFileSync } from 'node:fs';
import { runExperiment } from '../../src/api';
import { sourceOfFile } from '../../src/languages/tell';
import { cpuSeconds, median, printJson } from './statistics';

const SLOWEST_SHOWN = 10;

const runs: { file: string; seconds: number; verdict?: string }[] = [];
for (const file of process.argv.slice(2)) {
  const start = cpuSeconds();
  const { verdict } = await runExperiment(sourceOfFile(file, readFileSync(file, 'utf8')));
  runs.push({ file, seconds: cpuSeconds() - start, verdict });
}
printJson({
  pastes: runs.length,
  median: median(runs.map(({ seconds }) => seconds)),
  slowest: runs.toSorted((a, b) => b.seconds - a.seconds).slice(0, SLOWEST_SHOWN),
});
