import type { ComponentChildren, JSX } from 'preact';

interface ChapterProps {
  /** Of the chapters that share it, one is open at a time. */
  readonly list: string;
  readonly title: string;
  readonly length: number;
  readonly isOpen: boolean;
  readonly children: ComponentChildren;
}

export function Chapter({ list, title, length, isOpen, children }: ChapterProps): JSX.Element {
  return (
    <details name={list} open={isOpen}>
      <summary>
        {title} <small>{length}</small>
      </summary>
      <ol aria-label={title}>{children}</ol>
    </details>
  );
}
