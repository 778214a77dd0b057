import { effect, signal } from '@preact/signals';
import { readLink } from '../../experiment/link';
import { findLesson } from '../../lessons/catalogue';
import { STEP_LABEL } from '../../lessons/text';
import { notify } from '../state/notices';
import { outputTab, revealPicture } from '../state/panes';
import { runner } from '../state/run';
import { goToStep } from '../state/stepping';
import { experiment, look } from '../state/work';
import { chosen, switchTo } from './chosen';

const awaited = signal<{ readonly label: string; readonly launch: number; readonly group: number }>();

/** Handles a press on a link to a step. The browser follows all other links itself. */
export function followReference(event: MouseEvent): void {
  const fragment = (event.target as Element).closest('a')?.hash;
  const label = new URLSearchParams(fragment).get(STEP_LABEL);
  if (!fragment || !label || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  void showStep(fragment, label);
}

/** Within the variant that is open, the user's edits stay. */
async function showStep(fragment: string, label: string): Promise<void> {
  const link = await readLink(fragment);
  const wanted = link?.lesson && findLesson(link.lesson);
  if (wanted && wanted.variant !== chosen.value?.variant) await switchTo(wanted);
  const { launch = 0, group = 0 } = link?.view ?? {};
  outputTab.value = 'Strides';
  look({ launch, group, by: 'barrier' });
  awaited.value = { label, launch, group };
  revealPicture();
}

// A label can be looked up only once its group is drawn.
effect(() => {
  const wanted = awaited.value;
  const drawn = runner.drawn.value;
  if (!wanted || drawn?.experiment !== experiment.value) return;
  const { launch, group, steps } = drawn.picture;
  if (launch !== wanted.launch || group !== wanted.group) return;
  awaited.value = undefined;
  const index = steps.barrier.findIndex(({ label }) => label === wanted.label);
  if (index >= 0) goToStep(index);
  else notify({ message: `As it is now, this kernel has no step called “${wanted.label}”.` });
});

experiment.subscribe(() => {
  awaited.value = undefined;
});
