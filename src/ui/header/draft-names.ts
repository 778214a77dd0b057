import type { Experiment } from '../../experiment/experiment';
import { kernelNamesIn } from '../state/kernel-names';

export interface DraftName {
  readonly name: string;
  /** What tells it from the other drafts of that name. */
  readonly detail?: string;
}

export function namesOf(drafts: readonly Experiment[]): DraftName[] {
  const names = drafts.map(({ title, source }) => title ?? kernelNamesIn(source).at(0) ?? source.trim().slice(0, 40));
  const traits = drafts.map((draft) => new Set(traitsOf(draft)));
  return names.map((name, index) => {
    const namesakes = traits.filter((_, other) => other !== index && names[other] === name);
    if (namesakes.length === 0) return { name };
    const sharers = (trait: string): number => namesakes.filter((other) => other.has(trait)).length;
    const [rarest] = [...traits[index]]
      .map((trait) => ({ trait, sharers: sharers(trait) }))
      .sort((a, b) => a.sharers - b.sharers);
    return { name, detail: rarest?.trait };
  });
}

function traitsOf({ source, length, groupSize, input, host }: Experiment): string[] {
  const lines = source.split('\n').map((line) => line.trim());
  const launch = [length && `n = ${length}`, groupSize?.join('×'), input?.kind, host && 'host file'].filter(Boolean);
  return [launch.join(', '), `${lines.length} lines`, ...lines].filter(Boolean);
}
