import type { TextEdit } from '../base/diagnostic';
import type { Terms } from '../base/terms';
import type { FindingKind } from '../findings/finding';
import type { Operation } from '../ir/operations';
import type { Repair, Spelling } from '../languages/repair';
import type { Host } from '../launch/host';
import type { Workload } from '../launch/workload';

/** What a maker of candidates has to go on. */
export interface Scene {
  spell(repair: Repair): readonly Spelling[];
  readonly terms: Terms;
  readonly workload: Workload;
  /** Padding is to be neutral for this operation, in place of the one that the kernel reduces with. */
  readonly padAs?: Operation;
  /** No other finding clouds the result, so a run shows whether an edit keeps it. */
  readonly isSole: boolean;
  /** A run also shows whether the result is right. */
  readonly isChecked: boolean;
}

/** A guess at a fix. None is offered until a simulation has borne it out. */
export interface Candidate {
  readonly title: string;
  readonly edits?: readonly TextEdit[];
  /** The edits are in the paste's host code, and not in what is compiled. */
  readonly isInHost?: true;
  readonly host?: Host;
  /** The host only keeps up with the edits, so an inferred one can be inferred again. */
  readonly hostFollows?: true;
  /** It is a first step, and may leave findings of these kinds for further candidates to mend. */
  readonly leaves?: readonly FindingKind[];
  /** It is one step of mending a race or a barrier, which the first step's title already covers. */
  readonly routine?: true;
  /** It writes a value that must leave the result as it is. */
  readonly pads?: boolean;
  /** That value is not the operation's own neutral one, so the result must be shown right for all inputs. */
  readonly needsGrounds?: true;
  /** The buffers must stay as they were with the whole group in lockstep, which is what the author had in mind. */
  readonly keepsResult?: true;
}

/** A candidate for each way in which the language spells the repair. A title may take the spelling's words. */
export function propose(
  { spell, workload: { host } }: Scene,
  repair: Repair,
  title: string | ((...words: string[]) => string),
  step: Omit<Candidate, 'title' | 'edits'> = {},
): Candidate[] {
  return spell(repair).map(({ edits, words = [], defines }) => ({
    title: typeof title === 'string' ? title : title(...words),
    edits,
    host: defines && { ...host, defines: { ...host.defines, ...defines } },
    pads: 'operation' in repair,
    ...step,
  }));
}
