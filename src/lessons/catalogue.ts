import { UserError } from '../base/diagnostic';
import type { Experiment } from '../experiment/experiment';
import type { LessonName } from '../experiment/link';
import { CHAPTERS, type Lesson, type LessonFile, type Variant } from './lesson';

const FILES = import.meta.glob<LessonFile>('./*/lesson.json', { eager: true, import: 'default' });
const SOURCES = import.meta.glob<string>('./*/*.cl', { eager: true, query: '?raw', import: 'default' });

/** In teaching order. */
export const LESSONS: readonly Lesson[] = Object.keys(CHAPTERS).flatMap((chapter) =>
  Object.entries(FILES)
    .filter(([, file]) => file.chapter === chapter)
    .map(([path, file]) => lessonOf(path.split('/')[1], file))
    .sort((a, b) => a.order - b.order),
);

function lessonOf(name: string, { experiment: shared, variants, ...about }: LessonFile): Lesson {
  return {
    ...about,
    name,
    variants: variants.map(({ file, experiment, ...variant }) => ({
      ...variant,
      experiment: { source: SOURCES[`./${name}/${file}`], title: about.title, ...shared, ...experiment },
    })),
  };
}

export interface LessonChoice {
  readonly lesson: Lesson;
  readonly variant: Variant;
}

export function findLesson(wanted: LessonName): LessonChoice | undefined {
  const lesson = LESSONS.find(({ name }) => name === wanted.name);
  const variant = lesson?.variants.find(({ name }) => name === (wanted.variant ?? name));
  return lesson && variant && { lesson, variant };
}

/** Throws a `UserError` if there is no such lesson. */
export function variantOf(wanted: LessonName): Variant {
  const found = findLesson(wanted);
  if (found) return found.variant;
  const { name, variant } = wanted;
  throw new UserError(
    findLesson({ name })
      ? `The lesson \`${name}\` has no variant called \`${variant}\`.`
      : `There is no lesson called \`${name}\`. The Lessons menu lists them all.`,
  );
}

/** The shortest name that a link can give it. */
export function nameOf({ lesson, variant }: LessonChoice): LessonName {
  return variant === lesson.variants[0] ? { name: lesson.name } : { name: lesson.name, variant: variant.name };
}

/** An answer to an exercise must take every launch that this takes. Undefined for any other lesson. */
export function solutionOf({ name }: LessonName): Experiment | undefined {
  const lesson = findLesson({ name })?.lesson;
  return lesson?.chapter === 'exercises' ? lesson.variants[1].experiment : undefined;
}
