import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { grammarOf } from '../../languages/tell';
import type { Step } from '../../picture/picture';
import { highlight } from '../editor/highlight';
import { Tokens } from '../editor/listing';
import { ScrollRegion } from '../widgets/scroll-region';

interface RunningLinesProps {
  readonly source: string;
  readonly step?: Step;
  readonly name?: string;
}

const DEEPEST = 5;
const FADE = 12;

/** The kernel for a narrow column of large type: wrapped, barely indented, with the step's lines in the middle. */
export function RunningLines({ source, step, name = 'Kernel' }: RunningLinesProps): JSX.Element {
  const sheet = useRef<HTMLDivElement>(null);
  const lines = useMemo(() => {
    const texts = source.trimEnd().split('\n');
    const indents = texts.map((text) => text.length - text.trimStart().length);
    const levels = [...new Set(indents)].sort((a, b) => a - b);
    return highlight(texts.map((text) => text.trim()).join('\n'), grammarOf({ source }).keyword).map(
      (tokens, index) => ({
        depth: Math.min(DEEPEST, levels.indexOf(indents[index])),
        code: <Tokens tokens={tokens} />,
      }),
    );
  }, [source]);

  useLayoutEffect(() => {
    const scroller = sheet.current?.parentElement;
    const running = [...(sheet.current?.querySelectorAll<HTMLElement>('.running') ?? [])];
    const last = running.at(-1);
    if (!scroller || !last) return;
    // The edges of the column fade out.
    const bottom = last.offsetTop + last.offsetHeight + FADE;
    const centred = (running[0].offsetTop + bottom - scroller.clientHeight) / 2;
    // Of more lines than fit, the last are those that wrote.
    scroller.scrollTop = Math.max(centred, bottom - scroller.clientHeight);
  }, [lines, step]);

  return (
    <ScrollRegion class="running-lines scrolls" aria-label={name}>
      <div ref={sheet}>
        {lines.map(({ depth, code }, index) => {
          const hint = step?.hints.find(({ line }) => line === index + 1);
          return (
            <div
              key={index}
              class={step?.lines.includes(index + 1) ? 'running' : undefined}
              style={{ '--depth': depth }}
            >
              {code} {hint && <span class="step-hint">{hint.text}</span>}
            </div>
          );
        })}
      </div>
    </ScrollRegion>
  );
}
