import { signal } from '@preact/signals';
import { mode, showQrCode } from '../state/mode';
import { cursorLine, revealInKernel } from '../state/panes';
import { startPresenting, stopPresenting } from '../state/presenting';
import { picture, terms } from '../state/run';
import { by, goToStep, moveStep, stepBy, togglePlay } from '../state/stepping';
import { look, undoLatestFix } from '../state/work';

export interface Shortcut {
  /** Values of `KeyboardEvent.key`. */
  readonly keys: readonly string[];
  readonly does: string;
  readonly run: () => void;
}

export const areShortcutsShown = signal(false);

export const SHORTCUTS: readonly Shortcut[] = [
  { keys: ['ArrowRight', 'PageDown'], does: 'Next step', run: () => moveStep(1) },
  { keys: ['ArrowLeft', 'PageUp'], does: 'Previous step', run: () => moveStep(-1) },
  { keys: [' '], does: 'Play or pause', run: togglePlay },
  { keys: ['Home'], does: 'First step', run: () => goToStep(0) },
  { keys: ['End'], does: 'Last step', run: () => goToStep(Infinity) },
  {
    keys: ['b'],
    does: 'Step by barrier or by statement',
    run: () => stepBy(by.value === 'barrier' ? 'statement' : 'barrier'),
  },
  {
    keys: [']'],
    get does() {
      return `Next ${terms.value.group}`;
    },
    run: () => moveGroup(1),
  },
  {
    keys: ['['],
    get does() {
      return `Previous ${terms.value.group}`;
    },
    run: () => moveGroup(-1),
  },
  { keys: ['e'], does: 'Edit the kernel', run: edit },
  { keys: ['p'], does: 'Present, in full screen', run: startPresenting },
  {
    keys: ['q'],
    does: 'QR code of the link',
    run: showQrCode,
  },
  {
    keys: ['?'],
    does: 'This list',
    run: () => {
      areShortcutsShown.value = true;
    },
  },
];

function edit(): void {
  stopPresenting();
  revealInKernel({ line: cursorLine.value ?? 1, column: 1 }, true);
}

function moveGroup(distance: number): void {
  if (!picture.value) return;
  const { group, launch, launches } = picture.value;
  look({ group: Math.max(0, Math.min(group + distance, launches[launch].groupCount - 1)) });
}

const TAKES_KEYS = 'input:not([type=range], [type=radio], [type=checkbox]), textarea, dialog, .monaco-editor';
const TAKES_ARROWS = '[type=radio], select';
const TAKES_SPACE = 'button, a, summary, [type=checkbox], select';

/** Those with a `signal` are for a while, and go before the page's own. */
export function listenForShortcuts(shortcuts: readonly Shortcut[], signal?: AbortSignal): void {
  const onKeyDown = (event: KeyboardEvent): void => {
    const target = event.target as Element;
    if (event.defaultPrevented || target.closest(TAKES_KEYS)) return;
    // Some clickers send arrows.
    if (event.key.startsWith('Arrow') && mode.value !== 'present' && target.closest(TAKES_ARROWS)) return;
    // A list finds its options by their letters, and Escape is for closing whatever is open.
    if (event.key.length === 1 && target.closest('select')) return;
    if (event.key === 'Escape' && document.querySelector('.popover-panel')) return;
    if (event.key === ' ' && target.closest(TAKES_SPACE)) return;
    const isCommand = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
    if (isCommand) {
      if (event.key.toLowerCase() === 'z' && !event.shiftKey) undoLatestFix();
      return;
    }
    const shortcut = shortcuts.find(({ keys }) => keys.includes(event.key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.run();
  };
  (signal ? document.documentElement : document).addEventListener('keydown', onKeyDown as EventListener, { signal });
}
