import { useComputed, useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { grammarOf } from '../../languages/tell';
import { findLesson } from '../../lessons/catalogue';
import { RunningLines } from '../classroom/running-lines';
import { Listing } from '../editor/listing';
import { markedStep } from '../editor/marks';
import { PlainEditor } from '../editor/plain-editor';
import { SizeBar } from '../launch/size-bar';
import { chosen } from '../lessons/chosen';
import { COST_MODEL_SENTENCE } from '../picture/cost-model';
import { Runner } from '../run/runner';
import { mode } from '../state/mode';
import { focus, rivalRunner, runner, terms } from '../state/run';
import { stepOf } from '../state/stepping';
import { experiment, rival } from '../state/work';
import { ScrollRegion } from '../widgets/scroll-region';
import { RivalChooser } from './rival-chooser';
import { experimentOf, labelOf } from './rivals';
import { atLaunchOf, unlikeness } from './shared-launch';
import { Side } from './side';
import '../classroom/slide.css';
import './comparison.css';

/** Two kernels side by side, on one launch and one step. The open one stays editable. */
export function Comparison(): JSX.Element | null {
  const other = useMemo(() => new Runner(), []);
  const area = useRef<HTMLTextAreaElement>(null);
  useEffect(() => () => other.close(), []);
  // As text, so that news of the open kernel's run starts no new run of the other.
  const wanted = useComputed(() => {
    const ours = runner.lastGood.value;
    if (!rival.value || !(ours || runner.latest.value)) return undefined;
    return JSON.stringify(ours ? atLaunchOf(ours, experimentOf(rival.value)) : experimentOf(rival.value));
  });
  useSignalEffect(() => {
    rivalRunner.value = other;
    if (wanted.value) other.start(JSON.parse(wanted.value), focus.value);
    return () => {
      rivalRunner.value = undefined;
    };
  });
  if (!rival.value) return null;

  const { source, title } = experimentOf(rival.value);
  const rivalLesson = rival.value.lesson && findLesson(rival.value.lesson);
  const rivalStep = other.drawn.value?.experiment.source === source ? stepOf(other) : undefined;
  const isWorking = mode.value === 'work';
  const unlike = other.drawn.value && unlikeness(runner.latest.value, other.latest.value);
  return (
    <div class="comparison">
      <Side
        name="This kernel"
        runner={runner}
        against={other}
        title={chosen.value ? labelOf(chosen.value) : (experiment.value.title ?? 'Your kernel')}
      >
        {isWorking ? (
          <PlainEditor area={area} />
        ) : (
          <RunningLines source={experiment.value.source} step={markedStep.value} />
        )}
      </Side>
      <Side
        name="Compared with"
        runner={other}
        against={runner}
        title={rivalLesson ? labelOf(rivalLesson) : `${title ?? 'Your kernel'} · copy`}
        controls={mode.value !== 'embed' && <RivalChooser />}
      >
        {isWorking ? (
          <ScrollRegion class="plain-editor scrolls" aria-label="The other kernel">
            <Listing
              text={source}
              keyword={grammarOf({ source }).keyword}
              marked={rivalStep?.lines}
              hints={rivalStep?.hints}
            />
          </ScrollRegion>
        ) : (
          <RunningLines source={source} step={rivalStep} name="The other kernel" />
        )}
      </Side>
      <div class="comparison-foot">
        {isWorking && <SizeBar />}
        <p class="picture-note">
          {unlike && <strong>Neither is named the better, as {unlike}. </strong>}
          Totals are of the {terms.value.group} in view. {COST_MODEL_SENTENCE}
        </p>
      </div>
    </div>
  );
}
