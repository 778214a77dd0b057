/** Spells a repair in an experiment's text, and runs what comes of it. */
import { applyEdits } from '../base/diagnostic';
import type { Experiment } from '../experiment/experiment';
import { languageOf } from '../languages/language-of';
import { compileFor } from '../launch/compile-for';
import { textOf } from '../launch/request';
import { inPaste } from '../paste/edits';
import type { Examined } from '../verdict/family/play';
import type { Candidate, Scene } from './candidate';

export function sceneOf({ experiment, prepared: { workload } }: Examined, isSole: boolean): Scene {
  const { defines = {}, check } = workload.host;
  const { tree, code } = compileFor(experiment, defines);
  const language = languageOf(experiment);
  return {
    spell: (repair) => language.spell(repair, { source: code.source, defines, tree }),
    terms: language.terms,
    workload,
    isSole,
    isChecked: isSole && check !== undefined,
  };
}

export function withCandidate(before: Experiment, { edits = [], isInHost, host, hostFollows }: Candidate): Experiment {
  const source = applyEdits(before.source, isInHost ? edits : inPaste(compileFor(before).paste, edits));
  const { title, lockstep, reference, tolerance } = before;
  return host && (before.host || !hostFollows)
    ? { ...textOf(before), source, title, lockstep, reference, tolerance, host }
    : { ...before, source };
}
