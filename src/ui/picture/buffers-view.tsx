import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatCell } from '../../base/narrow-float';
import { READ, SIZE_OF, viewOf } from '../../base/scalar';
import type { Overview } from '../../picture/picture';
import type { BufferContents } from '../../simulator/simulate';
import { Pager } from './pager';
import './other-views.css';

const PAGE = 128;
const MOST_COLUMNS = 256;
const FEWEST_ROWS = 8;

interface BuffersProps {
  readonly buffers: readonly BufferContents[];
  /** The same buffers as the GPU left them. */
  readonly gpu?: readonly Uint8Array[];
  readonly widths?: Overview['widths'];
}

export function BuffersView({ buffers, gpu, widths }: BuffersProps): JSX.Element {
  if (buffers.length === 0) return <p class="picture-empty">This kernel has no global buffers.</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="picture-buffers" aria-label="Global buffers" tabIndex={0}>
      {buffers.map((buffer, index) => (
        <BufferCells key={buffer.name} buffer={buffer} gpu={gpu?.[index]} width={widths?.get(buffer.name)} />
      ))}
      <p class="picture-note">
        As the last launch left them, {gpu ? 'read back from the GPU' : 'in the simulator'}. A dashed cell was never
        written.
      </p>
    </section>
  );
}

function BufferCells({
  buffer,
  gpu,
  width,
}: {
  buffer: BufferContents;
  gpu?: Uint8Array;
  width?: number;
}): JSX.Element {
  const { name, type, length, bytes, written } = buffer;
  // A matrix is paged by whole rows.
  const columns = width && width <= MOST_COLUMNS ? width : undefined;
  const page = columns ? columns * Math.max(FEWEST_ROWS, Math.floor(PAGE / columns)) : PAGE;
  const placeOf = (index: number): string => (width ? `${Math.floor(index / width)},${index % width}` : `${index}`);
  const [chosenStart, setStart] = useState(0);
  const start = chosenStart < length ? chosenStart : 0;
  const textAt = (source: Uint8Array, index: number): string =>
    formatCell(READ[type](viewOf(source), index * SIZE_OF[type]), buffer);
  const cells = Array.from({ length: Math.min(page, length - start) }, (_, i) => {
    const index = start + i;
    const isWritten = written.subarray(index * SIZE_OF[type], (index + 1) * SIZE_OF[type]).includes(1);
    return {
      index,
      isWritten,
      text: isWritten ? textAt(gpu ?? bytes, index) : '',
      simulated: isWritten ? textAt(bytes, index) : '',
    };
  });
  const characters = Math.max(3, ...cells.map(({ text, index }) => Math.max(text.length, placeOf(index).length)));
  return (
    <div class="picture-buffer" data-buffer={name}>
      <div class="buffer-heading">
        <code>
          {type} <b>{name}</b>
          {width ? `[${length / width}][${width}]` : `[${length}]`}
        </code>
        <Pager of={`cells of ${name}`} start={start} size={page} length={length} onStart={setStart} />
      </div>
      <ol aria-label={name} style={{ '--characters': characters, '--columns': columns }}>
        {cells.map(({ index, isWritten, text, simulated }) => (
          <li key={index} class={isWritten ? undefined : 'unwritten'}>
            <small>{placeOf(index)}</small>
            <span data-index={index}>{isWritten ? text : <span class="visually-hidden">never written</span>}</span>
            {text !== simulated && <small class="differs">simulator: {simulated}</small>}
          </li>
        ))}
      </ol>
    </div>
  );
}
