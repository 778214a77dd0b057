import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Run } from '../run/runner';
import { Pager } from './pager';
import { foldLines, printedBy, timesText } from './printed-lines';
import './other-views.css';

const PAGE = 500;
const LONGEST_LINE = 4000;

export function OutputView({ run }: { run: Run }): JSX.Element {
  const printed = printedBy(run);
  const lines = useMemo(() => foldLines(printed), [printed]);
  const [chosenStart, setStart] = useState(0);
  const start = chosenStart < lines.length ? chosenStart : 0;
  if (printed === '')
    return (
      <p class="picture-empty">
        Nothing was printed. What the kernel passes to <code>printf</code> appears here.
      </p>
    );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="picture-printed" aria-label="Printed lines" tabIndex={0}>
      <Pager of="lines" start={start} size={PAGE} length={lines.length} onStart={setStart} />
      <ul>
        {lines.slice(start, start + PAGE).map(([line, times]) => (
          <li key={line}>
            <samp>{line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line}</samp>
            {times > 1 && <span class="times">{timesText(times)}</span>}
          </li>
        ))}
      </ul>
    </section>
  );
}
