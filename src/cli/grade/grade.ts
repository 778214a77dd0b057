import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { UserError } from '../../base/diagnostic';
import type { LessonName } from '../../experiment/link';
import { listed } from '../../findings/words';
import type { Exercise } from '../../lessons/judge/exercise';
import { DEFAULT_ADDRESS } from '../../library/operations';
import { type Command, EXIT } from '../command';
import { readText } from '../files';
import { isFolder, sourcesBelow } from '../folders';
import { writeWhole } from '../output';
import { ProgressLine, print } from '../terminal';
import { gradeAll } from './pool';

const OPTIONS = {
  lesson: { type: 'string' },
  json: { type: 'boolean' },
  csv: { type: 'boolean' },
  base: { type: 'string', default: DEFAULT_ADDRESS },
  gradescope: { type: 'string' },
  points: { type: 'string', default: '1' },
  timeout: { type: 'string', default: '60' },
} as const;

export const gradeCommand: Command = {
  usage: `stridewise grade EXERCISE FILE... [--json|--csv] [--gradescope FILE]
  Grades files or folders of answers. EXERCISE is a built-in one's name, or a course file.
  --lesson NAME      Take this exercise of the course.
  --json             Print one line of JSON for each answer.
  --csv              Print a gradebook, with a link that opens each failure in the page at --base URL.
  --gradescope FILE  Also write Gradescope's results, worth --points N.
  --timeout SECONDS  Fail an answer that takes longer to judge. The default is 60.`,

  async run(args) {
    const { values, positionals } = parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true });
    const [wanted, ...paths] = positionals;
    if (paths.length === 0) throw new UserError('`grade` needs an exercise and answers. See `stridewise --help`.');
    if (values.json && values.csv) throw new UserError('Choose one of `--json` and `--csv`.');
    if (!/^https?:/.test(values.base) || !URL.canParse(values.base))
      throw new UserError(`\`--base\` takes a whole address, such as ${DEFAULT_ADDRESS}, not \`${values.base}\`.`);
    const [points, seconds] = [amountOf('points', values.points), amountOf('timeout', values.timeout)];
    const { exercise, name } = await exerciseFor(wanted, values.lesson);
    const files = paths.flatMap((path) => {
      const found = isFolder(path) ? sourcesBelow(path) : [];
      return found.length > 0 ? found : [path];
    });

    const progress = new ProgressLine();
    const grades = await gradeAll(exercise, files, seconds, (done) =>
      progress.show(`Graded ${done} of ${files.length}`),
    );
    progress.erase();
    const { gradebookOf, gradescopeOf, jsonLinesOf, tableOf } = await import('./sheets');
    if (values.csv) print(await gradebookOf(grades, values.base, name.course ? undefined : name));
    else print(values.json ? jsonLinesOf(grades) : tableOf(grades));
    if (values.gradescope !== undefined) writeWhole(values.gradescope, gradescopeOf(grades, points));
    return grades.every(({ passed }) => passed) ? EXIT.clean : EXIT.findings;
  },
};

function amountOf(option: string, text: string): number {
  if (/^\d{1,6}(?:\.\d+)?$/.test(text) && Number(text) > 0) return Number(text);
  throw new UserError(`\`--${option}\` takes a number above 0, not \`${text}\`.`);
}

/** A built-in name comes first, so that no file among the submissions can stand in for it. */
async function exerciseFor(wanted: string, lesson?: string): Promise<{ exercise: Exercise; name: LessonName }> {
  const [{ addCourse, courseOf, exerciseNamed }, { parseCourse }, { objectionTo }] = await Promise.all([
    import('../../lessons/catalogue'),
    import('../../lessons/schema'),
    import('../../lessons/judge/judge'),
  ]);
  const course = !exerciseNamed({ name: wanted }) && existsSync(wanted) ? wanted : undefined;
  if (course) addCourse(course, parseCourse(readText(course)));
  const names = courseOf({ course }).lessons.flatMap(({ name, exercise }) => (exercise ? [name] : []));
  const name = course ? (lesson ?? (names.length === 1 ? names[0] : '')) : wanted;
  const exercise = names.includes(name) && exerciseNamed({ name, course });
  if (!exercise) {
    const choices = listed(names.map((each) => `\`${each}\``));
    if (!course) throw new UserError(`\`${wanted}\` is no file and no built-in exercise. Those are ${choices}.`);
    throw new UserError(
      choices
        ? `Choose an exercise of \`${course}\` with \`--lesson\`. It has ${choices}.`
        : `\`${course}\` has no exercise.`,
    );
  }
  const objection = await objectionTo(exercise);
  if (objection) throw new UserError(objection);
  return { exercise, name: { name, course } };
}
