import { UserError } from '../base/diagnostic';
import type { Experiment } from '../experiment/experiment';
import type { CourseName, LessonName } from '../experiment/link';
import { BUILT_IN_COURSE, BUILT_IN_LESSONS } from './built-in';
import type { CourseFile, LessonFile } from './format';
import { type Exercise, exerciseOf } from './judge/exercise';
import { type Course, type Lesson, lessonOf, type Variant } from './lesson';

const courses = new Map<string, Course>();

export function courseOf({ language }: CourseName = {}): Course {
  const key = language ?? '';
  const course = courses.get(key) ?? read(BUILT_IN_COURSE, language ? { language } : {});
  courses.set(key, course);
  return course;
}

function read(file: CourseFile, within: CourseName): Course {
  const chapters = file.chapters.map(({ title, lessons }) => ({
    title,
    lessons: lessons.map((each) =>
      lessonOf(typeof each === 'string' ? (BUILT_IN_LESSONS.get(each) as LessonFile) : each, within),
    ),
  }));
  return { title: file.title, chapters, lessons: chapters.flatMap(({ lessons }) => lessons) };
}

/** The built-in ones, in teaching order. */
export const LESSONS: readonly Lesson[] = courseOf().lessons;

export interface LessonChoice {
  readonly lesson: Lesson;
  readonly variant: Variant;
}

export function findLesson(wanted: LessonName): LessonChoice | undefined {
  const lesson = courseOf(wanted).lessons.find(({ name }) => name === wanted.name);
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
  return { name: lesson.name, ...(variant !== lesson.variants[0] && { variant: variant.name }), ...lesson.within };
}

/** An answer to an exercise must take every launch that this takes. Undefined for any other lesson. */
export function solutionOf(wanted: LessonName): Experiment | undefined {
  const lesson = findLesson(wanted)?.lesson;
  return lesson?.exercise ? lesson.variants[1].experiment : undefined;
}

/** Undefined for any other lesson. */
export function exerciseNamed(wanted: LessonName): Exercise | undefined {
  const lesson = findLesson(wanted)?.lesson;
  if (!lesson?.exercise) return undefined;
  const translations = lesson.languages.flatMap((language) => findLesson({ ...wanted, language })?.lesson ?? []);
  return exerciseOf(translations);
}
