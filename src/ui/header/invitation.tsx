import { computed } from '@preact/signals';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { mode } from '../state/mode';
import { notify } from '../state/notices';
import { OPENING_EXAMPLE } from '../state/opening';
import { codeTab } from '../state/panes';
import { experiment, lesson, pasteSource, source } from '../state/work';
import { KERNEL_MARK, openFiles } from './files';

/** An edit of the example keeps its title, so the page does not jump at the first key. */
const isExampleOpen = computed(() => experiment.value.title === OPENING_EXAMPLE.title && !lesson.value);

/** Says what the page is for, until the user has a kernel of their own in it. */
export function Invitation(): JSX.Element | null {
  const picker = useRef<HTMLInputElement>(null);
  if (!isExampleOpen.value) return null;
  return (
    <section class="invitation" aria-label="Start">
      <p>
        <strong>Run a GPU reduction, see each stride, and find its bugs.</strong>{' '}
        <span class="for-desk">Paste OpenCL or CUDA anywhere, or drop a file.</span>
      </p>
      <button type="button" class="button" onClick={pasteClipboard}>
        Paste a kernel
      </button>
      <button type="button" class="button for-desk" onClick={() => picker.current?.click()}>
        Open a file…
      </button>
      <input type="file" multiple hidden ref={picker} onChange={() => openFiles([...(picker.current?.files ?? [])])} />
    </section>
  );
}

async function pasteClipboard(): Promise<void> {
  try {
    takeCode(await navigator.clipboard.readText());
  } catch {
    notify({ message: 'The browser denied access to the clipboard. Paste into the editor instead.' });
  }
}

function takeCode(text: string): void {
  if (!text.includes('{')) {
    notify({ message: 'The clipboard holds no code. Copy a kernel first.' });
    return;
  }
  if (codeTab.value !== 'Lesson') codeTab.value = 'Kernel';
  pasteSource(text);
}

/** Code that is pasted outside any field replaces the kernel, as does a whole kernel that is pasted into the example. */
export function acceptPastes(): void {
  const onPaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData('text/plain');
    const target = document.activeElement;
    if (!text || mode.value !== 'work') return;
    const isInField = target?.closest('input[type=text], textarea, dialog, .monaco-editor');
    const replacesExample =
      target?.closest('.kernel-editor') && source.value === OPENING_EXAMPLE.source && KERNEL_MARK.test(text);
    if (isInField && !replacesExample) return;
    event.preventDefault();
    event.stopPropagation();
    takeCode(text);
  };
  addEventListener('paste', onPaste, { capture: true });
}
