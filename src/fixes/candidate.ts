import type { TextEdit } from '../base/diagnostic';
import type { FindingKind } from '../findings/finding';
import type { Host } from '../launch/host';
import type { Workload } from '../launch/workload';
import type { SourceCode } from './code';
import type { Typist } from './typist';

/** What a maker of candidates has to go on. */
export interface Scene {
  readonly code: SourceCode;
  readonly typist: Typist;
  readonly workload: Workload;
  /** No other finding clouds the result, so a run shows whether an edit keeps it. */
  readonly isSole: boolean;
  /** A run also shows whether the result is right. */
  readonly isChecked: boolean;
}

/** A guess at a fix. None is offered until a simulation has borne it out. */
export interface Candidate {
  readonly title: string;
  readonly edits?: readonly TextEdit[];
  readonly host?: Host;
  /** The host only keeps up with the edits, so an inferred one can be inferred again. */
  readonly hostFollows?: true;
  /** It is a first step, and may leave findings of these kinds for further candidates to mend. */
  readonly leaves?: readonly FindingKind[];
  /** It is one step of mending a race or a barrier, which the first step's title already covers. */
  readonly routine?: true;
  /** The buffers must stay as they were with the whole group in lockstep, which is what the author had in mind. */
  readonly keepsResult?: true;
}
