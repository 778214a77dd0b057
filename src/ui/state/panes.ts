import { computed, signal } from '@preact/signals';
import { lesson } from './work';

export const CODE_TABS = ['Kernel', 'WGSL', 'Launch', 'Reference', 'Lesson'] as const;
export const OUTPUT_TABS = ['Strides', 'Buffers', 'Output', 'Benchmark'] as const;

export type CodeTab = (typeof CODE_TABS)[number];
export type OutputTab = (typeof OUTPUT_TABS)[number];

export const codeTab = signal<CodeTab>('Kernel');
export const outputTab = signal<OutputTab>('Strides');

// A lesson opens on its text and its picture, and gives the room back when it is left.
computed(() => lesson.value?.name).subscribe((name) => {
  if (name) [codeTab.value, outputTab.value] = ['Lesson', 'Strides'];
  else if (codeTab.value === 'Lesson') codeTab.value = 'Kernel';
});

/** Opens the dialog for the user's own numbers, with a file if one was dropped. */
export const numbersAsked = signal<{ readonly file?: File }>();

/** The kernel line that the editor's cursor is on. */
export const cursorLine = signal<number>();

/** Asks the editor to show a place. Each request is a new object, so that the same place can be asked for twice. */
export const revealed = signal<{ readonly line: number; readonly column: number; readonly focus: boolean }>();

export function revealInKernel({ line, column }: { line: number; column: number }, focus: boolean): void {
  if (codeTab.value === 'Launch' || codeTab.value === 'Reference') codeTab.value = 'Kernel';
  cursorLine.value = line;
  revealed.value = { line, column, focus };
}

/** On a phone the picture may be far above whatever points into it. */
export function revealPicture(): void {
  document.querySelector('.output-pane')?.scrollIntoView({ block: 'nearest' });
}
