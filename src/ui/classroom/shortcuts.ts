import { choose, chosen, neighbourOf, nextVariantOf, switchTo } from '../lessons/chosen';
import { stopPresenting } from '../state/presenting';
import type { Shortcut } from '../stepping/shortcuts';
import { click } from './clicker';

export const PRESENTING_SHORTCUTS: readonly Shortcut[] = [
  { keys: ['ArrowRight', 'PageDown'], does: 'On through the lecture', run: () => click(1) },
  { keys: ['ArrowLeft', 'PageUp'], does: 'Back through the lecture', run: () => click(-1) },
  { keys: ['v'], does: 'Next variant, such as the fixed one', run: nextVariant },
  { keys: ['n'], does: 'Next lesson', run: () => turnLesson(1) },
  { keys: ['N'], does: 'Previous lesson', run: () => turnLesson(-1) },
  { keys: ['Escape'], does: 'Stop presenting', run: stopPresenting },
];

function nextVariant(): void {
  if (chosen.value) void switchTo(nextVariantOf(chosen.value));
}

function turnLesson(distance: 1 | -1): void {
  const lesson = chosen.value && neighbourOf(chosen.value.lesson, distance);
  if (lesson) void choose({ lesson, variant: lesson.variants[0] });
}
