import type { JSX } from 'preact';
import type { Span } from '../../base/diagnostic';
import type { Fix } from '../../experiment/experiment';
import { revealInKernel } from '../state/panes';
import { currentRun } from '../state/run';
import { applyFix } from '../state/work';
import { Prose } from '../widgets/prose';

export function LineLink({ span }: { span: Span }): JSX.Element {
  return (
    <button type="button" class="line-link" onClick={() => revealInKernel(span, true)}>
      line {span.line}
    </button>
  );
}

interface FixProps {
  readonly fix: Fix;
  readonly prefix?: string;
  /** It mends no fault, and so does not call for a press. */
  readonly isOptional?: boolean;
}

/** A fix holds the whole text, so one from an older run would undo the typing since. */
export function FixButton({ fix, prefix = '', isOptional }: FixProps): JSX.Element {
  const title = prefix ? prefix + fix.title.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase()) : fix.title;
  return (
    <button
      type="button"
      class={isOptional ? 'button fix' : 'button primary fix'}
      disabled={!currentRun.value}
      onClick={() => applyFix(fix)}
    >
      <Prose text={title} />
    </button>
  );
}
