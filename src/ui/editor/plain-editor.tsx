import { useSignalEffect } from '@preact/signals';
import type { JSX, RefObject } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { cursorLine, revealed } from '../state/panes';
import { grammar, source, typeSource, undoLaunchFix } from '../state/work';
import { Listing } from './listing';
import { leftOut, markedStep, marks } from './marks';
import { followText } from './text-history';

/** A text area laid over a coloured listing: the editor until Monaco arrives, and on a phone. */
export function PlainEditor({ area }: { area: RefObject<HTMLTextAreaElement | null> }): JSX.Element {
  const removed = useRef({ start: 0, end: 0 });
  const history = useMemo(followText, []);
  useEffect(() => history.stop, [history]);
  const retrace = (event: Event, isRedo: boolean): void => {
    event.preventDefault();
    const { selectionStart = 0 } = area.current ?? {};
    if (isRedo || !undoLaunchFix()) history.move(isRedo ? 'redo' : 'undo');
    // A new value sends the cursor to the end.
    if (area.current) area.current.value = source.value;
    area.current?.setSelectionRange(selectionStart, selectionStart);
  };
  const trackCursor = (): void => {
    cursorLine.value = source.value.slice(0, area.current?.selectionStart).split('\n').length;
  };

  useSignalEffect(() => {
    const place = revealed.value;
    if (!place?.focus) return;
    const before = source.peek().split('\n', place.line - 1);
    const offset = before.reduce((sum, line) => sum + line.length + 1, place.column - 1);
    area.current?.setSelectionRange(offset, offset);
    area.current?.focus();
    // Once met, the request must not pull the focus into the next editor that appears.
    if (document.activeElement === area.current) revealed.value = undefined;
  });

  return (
    <div class="plain-editor scrolls">
      <div class="plain-editor-sheet">
        <div aria-hidden="true">
          <Listing
            text={source.value}
            keyword={grammar.value.keyword}
            dimmed={leftOut.value}
            marked={markedStep.value?.lines}
            hints={markedStep.value?.hints}
            faulty={marks.value?.filter(({ severity }) => severity !== 'advice').map(({ span }) => span.line)}
          />
        </div>
        <textarea
          ref={area}
          aria-label="Kernel source"
          value={source.value}
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          autocomplete="off"
          autocorrect="off"
          onBeforeInput={(event) => {
            removed.current = { start: event.currentTarget.selectionStart, end: event.currentTarget.selectionEnd };
            if (event.inputType.startsWith('history')) retrace(event, event.inputType === 'historyRedo');
          }}
          onKeyDown={(event) => {
            const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
            if (key === 'z' || key === 'y') retrace(event, key === 'y' || event.shiftKey);
          }}
          onInput={({ currentTarget }) => typeSource(currentTarget.value, removed.current)}
          onKeyUp={trackCursor}
          onClick={trackCursor}
        />
      </div>
    </div>
  );
}
