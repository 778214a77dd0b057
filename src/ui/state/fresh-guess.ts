import { effect } from '@preact/signals';
import type { View } from '../../experiment/experiment';
import type { Link, LinkSubject } from '../../experiment/link';
import type { Picture } from '../../picture/picture';
import { dismiss, type Notice, notify } from './notices';
import { currentRun } from './run';
import { stepCount } from './stepping';
import { experiment, view } from './work';

const AFRESH = 'This link does not say how its kernel was launched, so the launch is guessed afresh.';

/**
 * A link's group and step are places in a launch. Where the link that has just been opened holds no launch, the page
 * says that they may be other places now, until the user moves on.
 */
export function tellOfFreshGuess(link: Link): void {
  const [opened, wanted] = [experiment.peek(), view.peek()];
  const pointsSomewhere = wanted.launch > 0 || wanted.group > 0 || wanted.step !== undefined;
  if (!pointsSomewhere || ![link, link.compare].some(lacksLaunch)) return;
  let notice: Notice | undefined;
  const stop = effect(() => {
    if (experiment.value !== opened || view.value !== wanted) {
      dismiss(notice);
      return stop();
    }
    const picture = currentRun.value?.picture;
    const message = picture && `${AFRESH} ${outcomeOf(wanted, picture, stepCount.value)}`;
    if (!message || message === notice?.message) return;
    dismiss(notice);
    notice = { message, stays: true };
    notify(notice);
  });
}

function lacksLaunch(subject: LinkSubject | undefined): boolean {
  return subject?.experiment !== undefined && !subject.experiment.host && !subject.experiment.guess;
}

function outcomeOf({ launch, group, step = 0 }: View, picture: Picture, steps: number): string {
  if (launch !== picture.launch)
    return `There is no launch ${launch + 1} now, so this is launch ${picture.launch + 1}.`;
  if (group !== picture.group) return `There is no group ${group} now, so this is group ${picture.group}.`;
  if (step >= steps) return `There is no step ${step + 1} now, so this is the last.`;
  return 'The picture may differ from the one that was shared.';
}
