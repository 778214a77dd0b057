import { computed, effect, signal } from '@preact/signals';
import type { Experiment } from '../../experiment/experiment';
import type { LessonName } from '../../experiment/link';
import { courseOf, findLesson, hasCourse, type LessonChoice, nameOf } from '../../lessons/catalogue';
import type { Lesson, Variant } from '../../lessons/lesson';
import { navigate, resolve } from '../state/address';
import { readDrafts } from '../state/draft-format';
import { draftKeys } from '../state/drafts';
import { notifyRefusal } from '../state/notices';
import { experiment, lesson, rival } from '../state/work';

/** Work that was edited opens at once, and its course follows. */
const lateCourse = signal<string>();
computed(() => lesson.value?.course).subscribe((course) => {
  if (!course || hasCourse(course)) return;
  import('../../lessons/travel')
    .then(({ loadCourse }) => loadCourse(course))
    .then(() => {
      lateCourse.value = course;
    }, notifyRefusal);
});

/** The lesson that the work came from, edited or not. */
export const chosen = computed(() => {
  void lateCourse.value;
  return lesson.value && findLesson(lesson.value);
});

/** The user is at an exercise, and not looking at its solution. */
export const isAnswering = computed(
  () => chosen.value?.lesson.exercise !== undefined && chosen.value.variant === chosen.value.lesson.variants[0],
);

/** What was last typed into each exercise. */
const answers = new Map<Variant, Experiment>();
effect(() => {
  if (chosen.value && isAnswering.value) answers.set(chosen.value.variant, experiment.value);
});

/** After a reload, it is among the drafts. */
function answerTo({ lesson, variant }: LessonChoice): Experiment | undefined {
  if (!lesson.exercise || variant !== lesson.variants[0]) return undefined;
  const isOwn = (name: LessonName | undefined): boolean => name !== undefined && findLesson(name)?.variant === variant;
  return answers.get(variant) ?? readDrafts(draftKeys.value).find((draft) => isOwn(draft.lesson))?.experiment;
}

export async function choose(choice: LessonChoice): Promise<void> {
  await navigate(await resolve({ lesson: nameOf(choice) }));
}

/** Throws the lesson's switch. A comparison stays open, and its other side follows where it has the same switch. */
export async function switchTo(choice: LessonChoice): Promise<void> {
  const from = chosen.value;
  const other = rival.value;
  const theirs = other?.lesson && !other.experiment ? findLesson(other.lesson) : undefined;
  const following =
    theirs?.lesson === choice.lesson
      ? from
      : theirs &&
        findLesson({ ...nameOf(theirs), variant: choice.variant.name, language: choice.lesson.within.language });
  const compare = following ? { lesson: nameOf(following) } : other;
  const opening = await resolve({ lesson: nameOf(choice) });
  await navigate({ ...opening, experiment: answerTo(choice) ?? opening.experiment, compare });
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
