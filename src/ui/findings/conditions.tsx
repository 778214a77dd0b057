import type { JSX } from 'preact';
import { withKernel } from '../../experiment/experiment';
import type { Condition } from '../../verdict/condition';
import { withHost } from '../launch/with-host';
import { isAnswering } from '../lessons/chosen';
import type { Run } from '../run/runner';
import { revealPicture } from '../state/panes';
import { currentRun } from '../state/run';
import { applyFix } from '../state/work';
import { Prose } from '../widgets/prose';
import { FixButton, LineLink } from './actions';
import { drawnKernels } from './drawn-kernel';

/** What the kernels need of a launch. None of it is a fault. */
export function Conditions({ run, ofDrawn }: { run: Run; ofDrawn: boolean }): JSX.Element {
  const drawn = drawnKernels(run);
  const conditions = (run.report.conditions ?? []).filter(({ kernel }) => drawn.includes(kernel) === ofDrawn);
  return (
    <>
      {conditions.map((condition) => (
        <article key={condition.kernel + condition.message} class="condition" aria-label="Condition">
          <p>
            {!ofDrawn && <Prose text={`In \`${condition.kernel}\`: `} />}
            <Prose text={condition.message} /> <LineLink span={condition.span} />
          </p>

          <button type="button" class="button" disabled={!currentRun.value} onClick={() => watchItFail(run, condition)}>
            Watch it fail
          </button>
          {condition.fix && !isAnswering.value && <FixButton fix={condition.fix} prefix="Lift it: " isOptional />}
        </article>
      ))}
    </>
  );
}

function watchItFail(run: Run, { kernel, breach }: Condition): void {
  const drawn = drawnKernels(run);
  const own = drawn.includes(kernel) ? run.experiment : withKernel(run.experiment, drawn[0], kernel);
  applyFix({ experiment: withHost(own, breach.host) }, 'This launch breaks the condition.');
  revealPicture();
}
