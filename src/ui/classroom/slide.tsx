import type { JSX } from 'preact';
import { markedStep } from '../editor/marks';
import { describeCosts } from '../picture/cost-model';
import { OutputView } from '../picture/output-view';
import { Strides } from '../picture/strides';
import { mode } from '../state/mode';
import { currentRun, isPictureStale, picture, runner } from '../state/run';
import { canMove, isAtLastStep } from '../state/stepping';
import { source } from '../state/work';
import { RunStatus } from '../stepping/run-status';
import { Sentence } from '../stepping/stepper';
import { Outcome } from './outcome';
import { RunningLines } from './running-lines';

/** The running lines beside the picture, for a projector or an embed. */
export function Slide(): JSX.Element {
  const run = currentRun.value;
  // A class is not told the ending beforehand, nor a reader that of a launch still to come.
  const isInLastLaunch = picture.value?.launch === (picture.value?.launches.length ?? 0) - 1;
  const showsOutcome = !run?.picture || (mode.value === 'embed' ? isInLastLaunch : !canMove(1));
  return (
    <div class="slide">
      <RunningLines source={source.value} step={markedStep.value} />
      <div class="slide-outcome">
        {picture.value && mode.value === 'present' && isAtLastStep.value && (
          <p data-totals>{describeCosts(picture.value)}</p>
        )}
        {run && showsOutcome && <Outcome report={run.report} />}
        {run?.simulated.printed && isAtLastStep.value && <OutputView run={run} />}
      </div>
      <div class="run-view">
        <div class="run-view" inert={isPictureStale.value}>
          <Strides />
        </div>
        <RunStatus runner={runner} />
      </div>
      <Sentence />
    </div>
  );
}
