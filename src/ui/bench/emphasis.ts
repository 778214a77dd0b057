import { type Signal, useSignal } from '@preact/signals';
import type { Series } from '../../bench/results';

/** Which series stands out in both charts, by name. */
export interface Emphasis {
  readonly pointed: Signal<string | undefined>;
  /** Chosen by a press, so that it stays when the pointer leaves. */
  readonly pinned: Signal<string | undefined>;
}

export interface SeriesMarks {
  readonly 'data-role': Series['role'];
  readonly 'data-pointed': boolean;
  readonly style: Record<string, string>;
  onPointerEnter(): void;
  onPointerLeave(): void;
  onClick(): void;
}

/** Neighbours get hues far apart, and no two of the ladder the same. */
const GOLDEN_ANGLE = 137.5;
/** For those who cannot tell the hues apart. */
const DASHES = ['none', '7 3', '2 3'];

export function useEmphasis(): Emphasis {
  return { pointed: useSignal<string>(), pinned: useSignal<string>() };
}

export function emphasised({ pointed, pinned }: Emphasis): string | undefined {
  return pointed.value ?? pinned.value;
}

/** What a series' row and its curve share. `place` is its index among all the series. */
export function marksOf({ name, role }: Series, place: number, emphasis: Emphasis): SeriesMarks {
  const { pointed, pinned } = emphasis;
  return {
    'data-role': role,
    'data-pointed': emphasised(emphasis) === name,
    style: { '--hue': String(place * GOLDEN_ANGLE), '--dashes': DASHES[place % DASHES.length] },
    onPointerEnter: () => (pointed.value = name),
    onPointerLeave: () => (pointed.value = undefined),
    onClick: () => (pinned.value = pinned.value === name ? undefined : name),
  };
}
