import { expect, test } from 'vitest';
import { courseOf, findLesson } from '../../lessons/catalogue';
import { stopBeside, stopsOf } from './running-order';

const stops = stopsOf(courseOf());
const nameOf = ({ lesson, variant, against, isBenchmark }) =>
  isBenchmark ? 'benchmark' : `${lesson.name}/${variant.name}${against ? ` beside ${against.lesson.name}` : ''}`;

test('a talk takes in every lesson, their comparisons and the benchmark, and no solution', () => {
  const names = stops.map(nameOf);
  expect(names.slice(0, 4)).toEqual([
    'interleaved/small',
    'interleaved/large',
    'strided-index/small',
    'strided-index/large beside interleaved',
  ]);
  expect(names[names.indexOf('benchmark') - 1]).toBe('loads-in-flight/large beside vector-loads');
  expect(new Set(stops.map(({ lesson }) => lesson))).toEqual(new Set(courseOf().lessons));
  expect(names.filter((name) => name.endsWith('/solution'))).toEqual([]);
});

test('each stop leads to the next and back, and one off the order rejoins it', () => {
  stops.forEach((stop, at) => {
    expect(stopBeside(stops, stop, 1)).toBe(stops[at + 1]);
    expect(stopBeside(stops, stop, -1)).toBe(stops[at - 1]);
  });
  const solution = findLesson({ name: 'write-the-tree', variant: 'solution' });
  expect([-1, 1].map((distance) => nameOf(stopBeside(stops, solution, distance)))).toEqual([
    'write-the-tree/hole',
    'pad-the-maximum/hole',
  ]);
});
