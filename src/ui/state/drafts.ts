import { signal } from '@preact/signals';
import { formatVersionOf } from '../../experiment/experiment';
import type { Draft } from './draft-format';
import { notify } from './notices';
import { readStored, removeStored, store, storedKeys } from './storage';
import { isSameExperiment, type Work, work } from './work';

const KEY_PREFIX = 'stridewise.draft.';
const MOST_DRAFTS = 100;
const SAVE_PAUSE_MS = 400;

/** Changes whenever the stored drafts may have. */
export const draftKeys = signal(storedKeys(KEY_PREFIX));

/** The state that the next save carries on from, and may therefore overwrite. */
let ancestor: Work | undefined;
let unsaved: Work | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let hasWarned = false;

/**
 * Keeps each line of edits as a draft under a key of its own. A save overwrites only the very state that it grew
 * from, so two tabs that edit one draft part ways instead of losing each other's work.
 */
export function keepDrafts(): void {
  work.subscribe((now) => {
    if (now.change === 'opened' || now.change === 'replaced') {
      saveDraft();
      ancestor = now.change === 'opened' ? now : undefined;
    }
    if (now.change === 'opened') return;
    unsaved = now;
    clearTimeout(timer);
    timer = setTimeout(saveDraft, SAVE_PAUSE_MS);
  });
  addEventListener('pagehide', saveDraft);
  addEventListener('blur', saveDraft);
  addEventListener('storage', refresh);
}

export function saveDraft(): void {
  const saving = unsaved;
  unsaved = undefined;
  if (!saving?.experiment.source.trim() || isSameExperiment(saving.experiment, saving.original)) return;
  const { experiment, lesson } = saving;
  const draft: Draft = { version: formatVersionOf(experiment), savedAt: new Date().toISOString(), lesson, experiment };
  const outgrown = storedKeys(KEY_PREFIX).filter((key) => holds(key, ancestor) || holds(key, saving));
  // Keys sort by age.
  const isLasting = store(
    `${KEY_PREFIX}${draft.savedAt}.${Math.random().toString(36).slice(2, 8)}`,
    JSON.stringify(draft),
  );
  ancestor = saving;
  for (const key of outgrown) removeStored(key);
  for (const key of storedKeys(KEY_PREFIX).sort().slice(0, -MOST_DRAFTS)) removeStored(key);
  refresh();
  if (isLasting || hasWarned) return;
  hasWarned = true;
  notify({
    message:
      'This browser will not store drafts, so they last only until the tab closes. The address still holds your work.',
    isProblem: true,
  });
}

function holds(key: string, state: Work | undefined): boolean {
  return (
    state !== undefined && (readStored(key)?.endsWith(`"experiment":${JSON.stringify(state.experiment)}}`) ?? false)
  );
}

export function discardDraft(key: string): void {
  const text = readStored(key);
  removeStored(key);
  refresh();
  const undo = (): void => {
    if (text) store(key, text);
    refresh();
  };
  notify({ message: 'Draft discarded.', action: { label: 'Undo', run: undo } });
}

function refresh(): void {
  draftKeys.value = storedKeys(KEY_PREFIX);
}
