import type { JSX } from 'preact';
import './other-views.css';

interface PagerProps {
  /** What is paged, for the buttons' names. */
  readonly of: string;
  readonly start: number;
  readonly size: number;
  readonly length: number;
  readonly onStart: (start: number) => void;
}

/** Moves a window through something too long to show at once. Absent if it all fits. */
export function Pager({ of, start, size, length, onStart }: PagerProps): JSX.Element | null {
  if (length <= size) return null;
  const moveTo = (index: number): void => onStart(Math.floor(Math.max(0, Math.min(length - 1, index)) / size) * size);
  return (
    <span class="picture-pager">
      <button
        type="button"
        class="picture-tool sign"
        aria-label={`Earlier ${of}`}
        aria-disabled={start === 0}
        onClick={() => moveTo(start - size)}
      >
        ‹
      </button>
      {start}–{Math.min(length, start + size) - 1} of {length.toLocaleString('en')}
      <button
        type="button"
        class="picture-tool sign"
        aria-label={`Later ${of}`}
        aria-disabled={start + size >= length}
        onClick={() => moveTo(start + size)}
      >
        ›
      </button>
      {length > 4 * size && (
        <input
          type="number"
          aria-label={`Go to an index in the ${of}`}
          placeholder="go to"
          min={0}
          max={length - 1}
          onInput={({ currentTarget }) => moveTo(currentTarget.valueAsNumber || 0)}
        />
      )}
    </span>
  );
}
