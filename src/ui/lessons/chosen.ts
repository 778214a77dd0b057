import { computed } from '@preact/signals';
import { courseOf, findLesson, type LessonChoice, nameOf } from '../../lessons/catalogue';
import type { Lesson } from '../../lessons/lesson';
import { navigate, resolve } from '../state/address';
import { lesson, rival } from '../state/work';

/** The lesson that the work came from, edited or not. */
export const chosen = computed(() => lesson.value && findLesson(lesson.value));

/** The user is at an exercise, and not looking at its solution. */
export const isAnswering = computed(
  () => chosen.value?.lesson.exercise !== undefined && chosen.value.variant === chosen.value.lesson.variants[0],
);

export async function choose(choice: LessonChoice): Promise<void> {
  await navigate(await resolve({ lesson: nameOf(choice) }));
}

/** Throws the lesson's switch. A comparison stays open, and its other side follows where it has the same switch. */
export async function switchTo(choice: LessonChoice): Promise<void> {
  const from = chosen.value;
  const other = rival.value;
  const theirs = other?.lesson && !other.experiment ? findLesson(other.lesson) : undefined;
  const following =
    theirs?.lesson === choice.lesson ? from : theirs && findLesson({ ...nameOf(theirs), variant: choice.variant.name });
  const compare = following ? { lesson: nameOf(following) } : other;
  await navigate({ ...(await resolve({ lesson: nameOf(choice) })), compare });
}

/** After the last comes the first again. */
export function nextVariantOf({ lesson, variant }: LessonChoice): LessonChoice {
  const { variants } = lesson;
  return { lesson, variant: variants[(variants.indexOf(variant) + 1) % variants.length] };
}

export function neighbourOf(from: Lesson, distance: 1 | -1): Lesson | undefined {
  const { lessons } = courseOf(from.within);
  return lessons[lessons.indexOf(from) + distance];
}

export function linkTo({ name, within }: Lesson): string {
  return `#${new URLSearchParams({ lesson: name, ...within })}`;
}
