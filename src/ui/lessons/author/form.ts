/** A lesson as its author types it, and as it is stored. */
import { UserError } from '../../../base/diagnostic';
import type { Experiment } from '../../../experiment/experiment';
import { grammarOf } from '../../../languages/tell';
import type { LessonFile } from '../../../lessons/format';

export const EMPTY_FORM = {
  title: '',
  text: '',
  isExercise: false,
  hole: '',
  reference: '',
  lengths: '',
  groupSizes: '',
  groups: '',
  depth: '',
  barriers: '',
  atomics: '',
  forbidden: '',
  hidesSolution: false,
};

export type LessonForm = typeof EMPTY_FORM;

/** The open kernel is the lesson's, or the exercise's solution. */
export function lessonFrom(form: LessonForm, open: Experiment): LessonFile {
  const { source, title: _, guess: __, reference, ...experiment } = open;
  const title = form.title.trim();
  if (!title) throw new UserError('Give it a title.');
  const [ending] = grammarOf(open).extensions;
  const truth = form.isExercise ? form.reference : reference;
  const sides = form.isExercise
    ? [
        { name: 'hole', label: 'Exercise', text: form.hole },
        { name: 'solution', label: 'Solution', text: source },
      ]
    : [{ name: 'kernel', label: 'Kernel', text: source }];
  const { lengths, groupSizes, groups, depth, barriers, atomics, forbidden } = form;
  return {
    name: (title.toLowerCase().match(/[\p{L}\d]+/gu) ?? ['lesson']).join('-'),
    title,
    experiment,
    ...(truth?.trim() && { reference: 'reference.c' }),
    ...(form.isExercise && {
      exercise: {
        launches: [{ length: sizesIn(lengths), groupSize: sizesIn(groupSizes), groups: sizesIn(groups) }],
        bounds: {
          depth: given(depth),
          barriers: given(barriers),
          atomics: given(atomics),
          forbidden: wordsIn(forbidden),
        },
      },
    }),
    variants: sides.map(({ name, label }) => ({ name, label, file: name + ending })),
    files: {
      'lesson.md': form.text,
      ...(truth?.trim() && { 'reference.c': truth }),
      ...Object.fromEntries(sides.map(({ name, text }) => [name + ending, text])),
    },
  };
}

function given(text: string): string | undefined {
  return text.trim() || undefined;
}

function wordsIn(text: string): string[] | undefined {
  return text.match(/[^\s,]+/g) ?? undefined;
}

function sizesIn(text: string): number[] | undefined {
  return wordsIn(text)?.map((word) => {
    if (/^[1-9]\d*$/.test(word)) return Number(word);
    throw new UserError(`\`${word}\` is no size. List whole numbers, such as 1, 31, 100.`);
  });
}
