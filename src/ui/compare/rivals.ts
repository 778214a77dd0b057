/** The kernels that the open one can be compared with. */
import type { Experiment } from '../../experiment/experiment';
import type { LinkSubject } from '../../experiment/link';
import { LESSONS, type LessonChoice, nameOf, variantOf } from '../../lessons/catalogue';
import { chosen, neighbourOf, nextVariantOf } from '../lessons/chosen';
import { startHistoryEntry } from '../state/address';
import { experiment, rival } from '../state/work';

export function experimentOf(subject: LinkSubject): Experiment {
  return subject.experiment ?? variantOf(subject.lesson).experiment;
}

/** The variants with the same kernel. They differ in their launch, which a comparison sets for itself. */
function twinsOf({ lesson, variant }: LessonChoice): LessonChoice['variant'][] {
  const kernelOf = ({ experiment: { source, defines, lockstep } }: LessonChoice['variant']): string =>
    JSON.stringify([source, defines, lockstep]);
  return lesson.variants.filter((other) => kernelOf(other) === kernelOf(variant));
}

export function labelOf({ lesson, variant }: LessonChoice): string {
  const isNamed = lesson.variants.length > 1 && twinsOf({ lesson, variant }).length === 1;
  return isNamed ? `${lesson.title} · ${variant.label}` : lesson.title;
}

/** Exercises are left out, as their solutions would be among them. */
export const RIVALS: readonly LessonChoice[] = LESSONS.filter(({ exercise }) => !exercise)
  .flatMap((lesson) => lesson.variants.map((variant) => ({ lesson, variant })))
  .filter((choice) => twinsOf(choice)[0] === choice.variant);

/** A rung meets the one below it, a mistake its mending, and any other kernel a copy of itself to edit away from. */
export async function compareWithNearest(): Promise<void> {
  await startHistoryEntry();
  const nearest = chosen.value && nearestTo(chosen.value);
  rival.value = nearest ? { lesson: nameOf(nearest) } : { experiment: experiment.value };
}

function nearestTo({ lesson, variant }: LessonChoice): LessonChoice | undefined {
  if (lesson.exercise) return undefined;
  if (lesson.variants.some(({ name }) => name === 'broken')) return nextVariantOf({ lesson, variant });
  const rung = neighbourOf(lesson, -1) ?? neighbourOf(lesson, 1);
  return rung && { lesson: rung, variant: rung.variants.find(({ name }) => name === variant.name) ?? rung.variants[0] };
}
