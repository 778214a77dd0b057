import { expect, test } from 'vitest';
import manual from '../../docs/courses.md?raw';
import { readLink, writeLink } from '../experiment/link';
import { BUILT_IN_COURSE, BUILT_IN_LESSONS } from './built-in';
import { exerciseNamed, findLesson } from './catalogue';
import { gradeAnswer } from './judge/judge';
import { checkedCourse, parseCourse } from './schema';
import { loadCourse, packedCourse } from './travel';

const courseWith = (...lessons) => ({ version: 1, title: 'Mine', chapters: [{ title: 'One', lessons }] });
const TOTAL = BUILT_IN_LESSONS.get('one-total');

test('the built-in course and lessons are course files like any other', () => {
  expect(checkedCourse(BUILT_IN_COURSE)).toEqual(BUILT_IN_COURSE);
  const whole = courseWith(...BUILT_IN_LESSONS.values());
  expect(parseCourse(JSON.stringify(whole))).toEqual(whole);
});

test("the manual's example is an exercise that its solution solves", async () => {
  const exercise = exerciseNamed(await packedCourse(parseCourse(/```json\n([^`]+)/.exec(manual)[1])));
  const [{ hole, solution }] = exercise.kernels;
  expect((await gradeAnswer(exercise, solution.source)).reasons).toEqual([]);
  expect((await gradeAnswer(exercise, hole.source)).passed).toBe(false);
});

test.each([
  [{ title: undefined }, '.title`: it is missing'],
  [{ excercise: {} }, '.excercise`: there is no such field'],
  [{ exercise: { bounds: { depth: 'log(n)' } } }, '.exercise.bounds.depth`: it must be a whole number, or a formula'],
  [{ exercise: { launches: [{ length: [0] }] } }, '.exercise.launches[0].length[0]`: it must be a whole number'],
  [{ exercise: { launches: [{ length: Array(201).fill(1) }] } }, '.exercise.launches`: it makes 201 launches'],
  [{ experiment: { host: { launches: 3 } } }, '.experiment.host.launches`: it must be a list'],
  [{ experiment: { kernel: 3 } }, '.experiment.kernel`: it must be string'],
  [{ reference: 'constructor' }, ".reference`: `constructor` is not among the lesson's `files`"],
  [{ variants: [TOTAL.variants[0], TOTAL.variants[0]] }, '.variants[1].name`: another variant has it too'],
])('a faulty field is named: %j', (changes, message) => {
  const json = JSON.stringify(courseWith({ ...TOTAL, ...changes }));
  expect(() => parseCourse(json)).toThrow(`Course field \`chapters[0].lessons[0]${message}`);
});

test.each([
  ['{', 'not valid JSON'],
  ['3', 'must be a JSON object'],
  [JSON.stringify({ ...courseWith('kahan'), version: 2 }), '`version`: it must be 1'],
  [JSON.stringify(courseWith('kahann')), 'the name of a built-in one'],
  [JSON.stringify(courseWith('kahan', 'kahan')), 'lessons[1]`: another lesson is called `kahan`'],
])('%s is refused', (json, message) => {
  expect(() => parseCourse(json)).toThrow(message);
});

test('a link carries a course, which may mix in built-in lessons', async () => {
  const lesson = await packedCourse(courseWith({ ...TOTAL, name: 'mine' }, 'kahan'));
  expect((await readLink(await writeLink({ lesson }))).lesson).toEqual(lesson);
  expect(findLesson((await readLink(`#course=${lesson.course}`)).lesson).lesson.name).toBe('mine');
  expect(findLesson({ ...lesson, name: 'kahan' }).lesson.within.course).toBe(lesson.course);
  expect(findLesson({ ...lesson, name: 'atomics' }).lesson.within).toEqual({});
  await expect(loadCourse(lesson.course.slice(0, -9))).rejects.toThrow('cut off');
});

test.each(['../up.json', '/top.json', 'data:,x.json', 'page.html'])('%s is not beside the page', async (path) => {
  await expect(loadCourse(path)).rejects.toThrow('beside this page');
});
