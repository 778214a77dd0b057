import type { JSX } from 'preact';
import { capitalised } from '../../base/capitalised';
import type { Picture } from '../../picture/picture';
import { Popover } from '../widgets/popover';
import { Legend } from './legend';

export type PictureMode = 'rows' | 'tile' | 'launches' | 'table';
export type Format = 'svg' | 'png';

export interface Zoom {
  readonly zoom: number;
  readonly pan: number;
}

interface ToolbarProps {
  readonly picture: Picture;
  readonly mode: PictureMode;
  readonly onMode: (mode: PictureMode) => void;
  readonly costs: boolean;
  readonly onCosts: (costs: boolean) => void;
  readonly view: Zoom;
  readonly fullZoom: number;
  readonly onView: (view: Zoom) => void;
  readonly onExport: (format: Format) => void;
  readonly onCompare?: () => void;
}

export function Toolbar(props: ToolbarProps): JSX.Element {
  const { picture, mode, onMode, costs, onCosts, onExport } = props;
  const modeButton = (own: PictureMode, name: string, hint: string): JSX.Element => (
    <button
      type="button"
      class="picture-tool"
      title={hint}
      aria-pressed={mode === own}
      onClick={() => onMode(mode === own ? 'rows' : own)}
    >
      {name}
    </button>
  );
  const { terms } = picture;
  const isTiled = picture.strips.some(({ band }) => picture.bands[band].tileWidth);
  const hasOthers = picture.launches.length > 1 || picture.launches[0].groupCount > 1;
  return (
    <div class="picture-tools">
      <Legend picture={picture} />
      {mode === 'rows' && props.fullZoom > 1 && <ZoomControls {...props} />}
      {isTiled && modeButton('tile', '2-D', 'Show this step as a two-dimensional tile')}
      {hasOthers &&
        modeButton(
          'launches',
          `${capitalised(terms.group)}s`,
          `Show how the ${terms.group}s’ results feed the next launch`,
        )}
      <button
        type="button"
        class="picture-tool"
        title="Count what each row costs a GPU"
        aria-pressed={costs}
        onClick={() => onCosts(!costs)}
      >
        Costs
      </button>
      <button type="button" class="picture-tool" title="Step beside another kernel" onClick={props.onCompare}>
        Compare
      </button>
      {modeButton('table', 'Table', 'Show the picture as a table')}
      <Popover label="Save" hint="Save the picture for a slide" buttonClass="picture-tool">
        {(close) => (
          <div class="save-choices">
            {(['svg', 'png'] as const).map((format) => (
              <button
                key={format}
                type="button"
                class="button"
                onClick={() => {
                  close();
                  onExport(format);
                }}
              >
                Save as {format.toUpperCase()}
              </button>
            ))}
          </div>
        )}
      </Popover>
    </div>
  );
}

function ZoomControls({ view: { zoom, pan }, fullZoom, onView }: ToolbarProps): JSX.Element {
  const zoomButton = (name: string, sign: string, next: number): JSX.Element => (
    <button
      type="button"
      class="picture-tool sign"
      aria-label={name}
      title={name}
      aria-disabled={next === zoom}
      onClick={() => onView({ zoom: next, pan })}
    >
      {sign}
    </button>
  );
  return (
    <>
      {zoom > 1 && (
        <input
          class="pan"
          type="range"
          aria-label="Pan"
          min={0}
          max={100}
          step={0.5}
          value={pan * 100}
          onKeyDown={(event) => event.stopPropagation()}
          onInput={({ currentTarget }) => onView({ zoom, pan: currentTarget.valueAsNumber / 100 })}
        />
      )}
      {zoomButton('Zoom out', '−', zoom > 3 ? zoom / 2 : 1)}
      {zoomButton('Zoom in', '+', Math.min(fullZoom, zoom * 2))}
    </>
  );
}
