/** Both sides of a comparison get the open kernel's length, group size and input. */
import { changed, type Experiment } from '../../experiment/experiment';
import type { Input } from '../../launch/inputs';
import type { Run } from '../run/runner';

/** `rival`, at the launch of `ours`. */
export function atLaunchOf(ours: Run, rival: Experiment): Experiment {
  const { sizing } = ours.report;
  if (!sizing || JSON.stringify(ours.experiment) === JSON.stringify(rival)) return rival;
  return changed(rival, { length: sizing.length.value, groupSize: sizing.groupSize.value, input: inputOf(ours) });
}

/** Where the user chose none, the numbers that the kernel was given. */
function inputOf({ experiment, report: { sizing, host } }: Run): Input | undefined {
  const values = sizing?.inputs.length === 1 ? host?.buffers[sizing.inputs[0]]?.values : undefined;
  return experiment.input ?? (values && { kind: 'values', values });
}

/** Why the costs of one group of each cannot be set against each other, if they cannot. */
export function unlikeness(ours?: Run, theirs?: Run): string | undefined {
  const [a, b] = [ours?.picture, theirs?.picture];
  if (!a || !b) return 'one of them has not run';
  const { group } = a.terms;
  if (a.groupSize !== b.groupSize) return `their ${group}s differ in size`;
  if (ours?.report.sizing?.length.value !== theirs?.report.sizing?.length.value) return 'their inputs differ in length';
  const isEven = a.launch === b.launch && a.launches[a.launch].groupCount === b.launches[b.launch].groupCount;
  return isEven ? undefined : `their ${group}s take different shares of the input`;
}
