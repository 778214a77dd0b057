/** The course that the user is making. It is kept in this browser as they type. */
import { signal } from '@preact/signals';
import { UserError } from '../../../base/diagnostic';
import type { Experiment } from '../../../experiment/experiment';
import type { CourseFile, LessonFile } from '../../../lessons/format';
import { type Exercise, exerciseOf } from '../../../lessons/judge/exercise';
import type { Grade } from '../../../lessons/judge/judge';
import { lessonOf } from '../../../lessons/lesson';
import { checkedCourse } from '../../../lessons/schema';
import { openChannel } from '../../run/channel';
import { readStored, store } from '../../state/storage';
import { EMPTY_FORM, type LessonForm, lessonFrom } from './form';

/** With what it was made from, so that it can be taken up again. */
export interface WorkbookEntry {
  readonly file: LessonFile;
  readonly form: LessonForm;
  readonly experiment: Experiment;
}

interface Workbook {
  readonly title: string;
  readonly entries: readonly WorkbookEntry[];
  readonly form: LessonForm;
}

const KEY = 'stridewise.course';

function stored(): Workbook {
  return { title: 'My course', entries: [], form: EMPTY_FORM, ...JSON.parse(readStored(KEY) ?? '{}') };
}

export const workbook = signal(stored());
addEventListener('storage', () => {
  workbook.value = stored();
});

export function revise(changes: Partial<Workbook>): void {
  workbook.value = { ...workbook.value, ...changes };
  store(KEY, JSON.stringify(workbook.value));
}

export function courseFile(lessons = workbook.value.entries.map(({ file }) => file)): CourseFile {
  const title = workbook.value.title.trim() || 'My course';
  return checkedCourse({ version: 1, title, chapters: [{ title, lessons }] });
}

/** Takes the place of a lesson of the same title. Throws a `UserError` for one that could not be set. */
export async function addLesson(experiment: Experiment): Promise<void> {
  const { form } = workbook.value;
  const whole = lessonFrom(form, experiment);
  courseFile([whole]);
  const entry = { file: form.isExercise ? await proved(whole, form.hidesSolution) : whole, form, experiment };
  const { entries } = workbook.value;
  const at = entries.findIndex(({ file }) => file.name === whole.name);
  revise({ entries: at < 0 ? [...entries, entry] : entries.with(at, entry), form: EMPTY_FORM });
}

/** Without its solution an exercise cannot size its launches, so they are then written out. */
async function proved(file: LessonFile, hidesSolution: boolean): Promise<LessonFile> {
  const exercise = exerciseOf([lessonOf(file, {})]);
  const [hole, solution] = file.variants;
  const { passed, reasons, hosts } = await graded(exercise, file.files[solution.file]);
  if (!passed) throw new UserError(`The open kernel is the solution, and it does not pass. ${reasons[0]}`);
  if ((await graded(exercise, file.files[hole.file])).passed)
    throw new UserError('What the student starts from passes already. Take out what they are to write.');
  if (!hidesSolution) return file;
  const { [solution.file]: _, ...files } = file.files;
  const launches = hosts.slice(1).map((host) => ({ host }));
  return { ...file, exercise: { ...file.exercise, launches }, variants: [hole], files };
}

function graded(exercise: Exercise, source: string): Promise<Grade> {
  return new Promise((resolve, reject) => {
    const channel = openChannel((answer) => {
      channel.close();
      if (answer.kind === 'graded') resolve(answer.grade);
      else if (answer.kind === 'failed') reject(new UserError(answer.message));
    });
    channel.ask(1, { kind: 'grade', exercise, source });
  });
}
