import { UserError } from '../base/diagnostic';
import { type CourseName, FIRST_LESSON, type LessonName } from '../experiment/link';
import { BUILT_IN_COURSE, BUILT_IN_LESSONS } from './built-in';
import type { CourseFile, LessonFile } from './format';
import { type Exercise, exerciseOf } from './judge/exercise';
import { type Course, type Lesson, lessonOf, type Variant } from './lesson';

const files = new Map<string | undefined, CourseFile>([[undefined, BUILT_IN_COURSE]]);
const courses = new Map<string, Course>();

export function addCourse(course: string, file: CourseFile): void {
  files.set(course, file);
}

export function hasCourse(course: string | undefined): boolean {
  return files.has(course);
}

/** One that is yet to be added has no lessons. */
export function courseOf({ language, course }: CourseName = {}): Course {
  const file = files.get(course);
  if (!file) return { title: '', chapters: [], lessons: [] };
  const within = { ...(language && { language }), ...(course && { course }) };
  const key = JSON.stringify(within);
  const known = courses.get(key) ?? read(file, within);
  courses.set(key, known);
  return known;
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

/** A course's text may link to any built-in lesson. */
export function findLesson(wanted: LessonName): LessonChoice | undefined {
  const { lessons } = courseOf(wanted);
  const reachable = lessons.length > 0 ? [...lessons, ...courseOf({ language: wanted.language }).lessons] : [];
  const lesson = reachable.find(({ name }) => name === wanted.name || wanted.name === FIRST_LESSON);
  const variant = lesson?.variants.find(({ name }) => name === (wanted.variant ?? name));
  return lesson && variant && { lesson, variant };
}

/** Throws a `UserError` if there is no such lesson. */
export function variantOf(wanted: LessonName): Variant {
  const found = findLesson(wanted);
  if (found) return found.variant;
  const { name, variant } = wanted;
  throw new UserError(
    findLesson({ ...wanted, variant: undefined })
      ? `The lesson \`${name}\` has no variant called \`${variant}\`.`
      : `There is no lesson called \`${name}\`. The Lessons menu lists them all.`,
  );
}

/** The shortest name that a link can give it. */
export function nameOf({ lesson, variant }: LessonChoice): LessonName {
  return { name: lesson.name, ...(variant !== lesson.variants[0] && { variant: variant.name }), ...lesson.within };
}

/** Undefined for any other lesson. */
export function exerciseNamed(wanted: LessonName): Exercise | undefined {
  const lesson = findLesson(wanted)?.lesson;
  if (!lesson?.exercise) return undefined;
  const translations = lesson.languages.flatMap((language) => findLesson({ ...wanted, language })?.lesson ?? []);
  return exerciseOf(translations);
}
