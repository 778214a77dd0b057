import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import type { TextRange } from '../../paste/sheet';
import type { Step } from '../../picture/picture';
import { type Highlight, highlight } from './highlight';

interface ListingProps {
  readonly text: string;
  /** Matches what is coloured as a keyword. */
  readonly keyword: RegExp;
  /** Lines to mark and keep in view, from 1. */
  readonly marked?: readonly number[];
  readonly hints?: Step['hints'];
  /** Lines with an error or a finding. */
  readonly faulty?: readonly number[];
  /** A line that lies wholly in one of these is dimmed. */
  readonly dimmed?: readonly TextRange[];
  /** What stands beside a line, if not its number. */
  readonly gutter?: (line: number) => ComponentChildren;
}

/** Coloured, numbered code. It does not scroll: put it in something that does. */
export function Listing({
  text,
  keyword,
  marked = [],
  hints = [],
  faulty = [],
  dimmed = [],
  gutter,
}: ListingProps): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const lines = useMemo(() => highlight(text, keyword).map((tokens) => <Tokens tokens={tokens} />), [text, keyword]);
  useEffect(() => {
    const scroller = root.current?.closest('.scrolls');
    const first = root.current?.querySelector('.marked');
    if (scroller && first && !scroller.querySelector('textarea:focus')) bringIntoView(first, scroller);
  }, [marked.join()]);

  let offset = 0;
  const isDimmed = text.split('\n').map((line) => {
    const [first, last] = [offset + line.search(/\S/), offset + line.trimEnd().length];
    offset += line.length + 1;
    return dimmed.some(({ start, end }) => start <= first && last <= end);
  });

  return (
    <div class="listing" ref={root}>
      {lines.map((code, index) => {
        const line = index + 1;
        const hint = hints.find((candidate) => candidate.line === line);
        return (
          <div
            key={line}
            data-line={line}
            class={`line${marked.includes(line) ? ' marked' : ''}${faulty.includes(line) ? ' faulty' : ''}${isDimmed[index] ? ' left-out' : ''}`}
          >
            <span class="gutter">{gutter ? gutter(line) : line}</span>
            {code}
            {hint && <span class="step-hint">{hint.text}</span>}
          </div>
        );
      })}
    </div>
  );
}

export function Tokens({ tokens }: { tokens: readonly Highlight[] }): JSX.Element {
  return (
    <code>{tokens.map(({ text, kind }) => (kind ? <span class={`code-${kind}`}>{text}</span> : unbroken(text)))}</code>
  );
}

/** Where lines wrap, a minus stays with what it negates. */
function unbroken(text: string): ComponentChildren {
  return text.split(/(-\w+)/).map((part, index) => (index % 2 ? <span class="unbroken">{part}</span> : part));
}

/** Unlike `scrollIntoView`, this leaves the page itself where it is. */
function bringIntoView(line: Element, scroller: Element): void {
  const [inner, outer] = [line.getBoundingClientRect(), scroller.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    scroller.scrollTop += inner.top - outer.top - outer.height / 4;
}
