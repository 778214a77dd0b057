import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { fileStem } from '../header/files';
import type { ShaderListing } from '../run/protocol';
import { copyText } from '../state/notices';
import { cursorLine, revealInKernel } from '../state/panes';
import { isPictureStale, runner } from '../state/run';
import { download } from '../widgets/download';
import { Prose } from '../widgets/prose';
import { ScrollRegion } from '../widgets/scroll-region';
import { WGSL_KEYWORD } from './highlight';
import { Listing } from './listing';
import './wgsl-tab.css';

/** The plain shader under the kernel. The cursor in either marks its counterpart in the other. */
export function WgslTab(): JSX.Element | null {
  // Each run's shader comes a moment after its picture. The last one stays until then.
  const kept = useRef<ShaderListing | undefined>(undefined);
  kept.current = isPictureStale.value ? undefined : (runner.lastGood.value?.shader ?? kept.current);
  const shader = kept.current;
  if (!shader || 'refusal' in shader) {
    return (
      <p class="empty">
        <span>
          <Prose text={shader?.refusal ?? 'The WGSL appears once the kernel runs.'} />
        </span>
      </p>
    );
  }

  const { code, lines } = shader;
  const choose = (line: number | undefined): void => {
    if (line) revealInKernel({ line, column: 1 }, false);
  };
  const onClick = ({ target }: MouseEvent): void =>
    choose(lines[Number((target as Element).closest<HTMLElement>('.line')?.dataset.line) - 1]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    const linked = lines.filter((line) => line !== undefined).sort((a, b) => a - b);
    const now = cursorLine.value ?? 0;
    const next = event.key === 'ArrowDown' ? linked.find((line) => line > now) : linked.findLast((line) => line < now);
    if (next) event.preventDefault();
    choose(next);
  };

  return (
    <div class="wgsl-tab">
      <div class="panel-bar">
        <span class="hint">Click a line in either to link them. Numbers are the kernel’s lines.</span>
        <button type="button" class="button quiet" onClick={() => copyText('WGSL', code)}>
          Copy
        </button>
        <button type="button" class="button quiet" onClick={() => download(`${fileStem()}.wgsl`, code)}>
          Download
        </button>
      </div>
      <ScrollRegion class="scrolls" aria-label="WGSL source" onClick={onClick} onKeyDown={onKeyDown}>
        <Listing
          text={code.trimEnd()}
          keyword={WGSL_KEYWORD}
          marked={lines.flatMap((line, index) => (line && line === cursorLine.value ? [index + 1] : []))}
          gutter={(line) => lines[line - 1]}
        />
      </ScrollRegion>
    </div>
  );
}
