import type { Experiment } from '../experiment/experiment';
import type { FindingKind } from '../findings/finding';
import type { Costs } from '../picture/picture';

/** In teaching order, each with its heading. */
export const CHAPTERS = { tree: 'The tree', mistakes: 'Classic mistakes', exercises: 'Exercises' } as const;

type LessonSettings = Omit<Experiment, 'source' | 'title'>;

/** A folder's `lesson.json`. docs/teaching.md specifies it. */
export interface LessonFile {
  readonly title: string;
  readonly summary: string;
  readonly chapter: keyof typeof CHAPTERS;
  readonly order: number;
  readonly experiment?: LessonSettings;
  /** The lesson opens on the first. An exercise has its hole and then its solution. */
  readonly variants: readonly VariantFile[];
}

interface VariantFile {
  readonly name: string;
  readonly label: string;
  readonly file: string;
  /** Laid over the lesson's. */
  readonly experiment?: LessonSettings;
  readonly showsCosts?: boolean;
  readonly expect: Expectation;
}

/** What a run must give, and so what the text may claim. */
export interface Expectation {
  /** None, unless they are listed. */
  readonly findings?: readonly FindingKind[];
  /** The answer that the check sees. */
  readonly result?: string;
  readonly buffers?: Readonly<Record<string, readonly number[]>>;
  /** Of the first group. */
  readonly costs?: Partial<Costs>;
}

export interface Lesson extends Omit<LessonFile, 'experiment' | 'variants'> {
  readonly name: string;
  readonly variants: readonly Variant[];
}

export interface Variant extends Omit<VariantFile, 'file' | 'experiment'> {
  readonly experiment: Experiment;
}
