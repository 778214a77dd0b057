import type { JSX } from 'preact';
import { changed } from '../../experiment/experiment';
import type { LinkSubject } from '../../experiment/link';
import { nameOf } from '../../lessons/catalogue';
import type { Runner } from '../run/runner';
import { currentRun } from '../state/run';
import { experiment, rival } from '../state/work';
import { Popover } from '../widgets/popover';
import { labelOf, RIVALS } from './rivals';

/** Changes, resizes or closes the kernel that the open one is compared with. */
export function RivalChooser({ other }: { other: Runner }): JSX.Element {
  const ours = currentRun.value?.report.sizing;
  const theirs = other.latest.value;
  const sizes = ours && { length: ours.length.value, groupSize: ours.groupSize.value };
  const theirSizing = theirs?.report.sizing;
  const differs =
    theirSizing &&
    (theirSizing.length.value !== sizes?.length || String(theirSizing.groupSize.value) !== String(sizes.groupSize));

  return (
    <div class="rival-chooser">
      <Popover label="Change">
        {(close) => {
          const choice = (label: string, subject: LinkSubject): JSX.Element => (
            <button
              key={label}
              type="button"
              onClick={() => {
                rival.value = subject;
                close();
              }}
            >
              <span>{label}</span>
            </button>
          );
          return (
            <div class="menu">
              {theirs &&
                sizes &&
                differs &&
                choice('The same kernel, at the left one’s sizes', {
                  lesson: rival.value?.lesson,
                  experiment: changed(theirs.experiment, sizes),
                })}
              {choice('A copy of the left one, as it is now', { experiment: experiment.value })}
              <h2>Lessons</h2>
              {RIVALS.map((each) => choice(labelOf(each), { lesson: nameOf(each) }))}
            </div>
          );
        }}
      </Popover>
      <button
        type="button"
        class="button"
        onClick={() => {
          rival.value = undefined;
        }}
      >
        Stop comparing
      </button>
    </div>
  );
}
