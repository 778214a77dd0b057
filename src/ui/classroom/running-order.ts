/** What a clicker goes through. It follows from the course, so a lecturer's own needs nothing more. */
import { LADDER } from '../../bench/ladder';
import { findLesson, type LessonChoice } from '../../lessons/catalogue';
import type { Course, Lesson } from '../../lessons/lesson';

/** A variant alone, a comparison, or the benchmark with that variant open. */
export interface Stop extends LessonChoice {
  readonly against?: LessonChoice;
  readonly isBenchmark?: true;
}

/** The benchmark follows the last rung of its ladder. */
export function stopsOf({ lessons }: Course): Stop[] {
  const lastRung = lessons.findLast((lesson) => LADDER.some(({ name }) => name === lesson.name));
  return lessons.flatMap((lesson) => [
    ...stopsIn(lesson),
    ...(lesson === lastRung ? [{ lesson, variant: lesson.variants[0], isBenchmark: true as const }] : []),
  ]);
}

/** A later variant that is compared is not also shown alone. An exercise keeps its solution to itself. */
function stopsIn(lesson: Lesson): Stop[] {
  const comparisons = comparisonsIn(lesson);
  const compared = comparisons.flatMap(({ variant, against }) => [variant, against?.variant]);
  const alone = lesson.variants.filter((variant, at) => at === 0 || !(lesson.exercise || compared.includes(variant)));
  return [...alone.map((variant) => ({ lesson, variant })), ...comparisons];
}

/** Those that its text links to. */
function comparisonsIn(lesson: Lesson): Stop[] {
  return [...lesson.text.matchAll(/\]\(#([^)\s]*)\)/g)].flatMap(([, fragment]) => {
    const link: Partial<Record<string, string>> = Object.fromEntries(new URLSearchParams(fragment));
    if (!link.compare || (link.lesson ?? lesson.name) !== lesson.name) return [];
    const own = findLesson({ ...lesson.within, name: lesson.name, variant: link.variant });
    const against = findLesson({ ...lesson.within, name: link.compare, variant: link['compare-variant'] });
    return own && against ? [{ ...own, against }] : [];
  });
}

/** From somewhere off the running order, the talk goes on with the next lesson, or back to the start of this one. */
export function stopBeside(stops: readonly Stop[], now: Stop, distance: 1 | -1): Stop | undefined {
  const at = stops.findIndex(
    ({ variant, against, isBenchmark }) =>
      isBenchmark === now.isBenchmark &&
      (isBenchmark || (variant === now.variant && against?.variant === now.against?.variant)),
  );
  if (at >= 0) return stops[at + distance];
  const own = stops.filter(({ lesson, isBenchmark }) => lesson === now.lesson && !isBenchmark);
  return distance < 0 ? own[0] : stops[stops.indexOf(own[own.length - 1]) + 1];
}
