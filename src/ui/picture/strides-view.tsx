import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { type FigureLayout, layOut } from '../../figure/layout';
import type { Place } from '../../findings/finding';
import { cellAt } from '../../picture/cells';
import type { Granularity, Picture } from '../../picture/picture';
import { lazy } from '../widgets/lazy';
import { Prose } from '../widgets/prose';
import { COST_MODEL_SENTENCE, describeCosts } from './cost-model';
import '../../figure/figure.css';
import './picture.css';
import { Stage } from './stage';
import { type Format, type PictureMode, Toolbar, type Zoom } from './toolbar';
import { type PixelSize, useSize } from './use-size';

const TableView = lazy('The table', async () => (await import('./table-view')).TableView);
const TileView = lazy('The tile', async () => (await import('./tile-view')).TileView);
const LaunchesView = lazy('The view of the launches', async () => (await import('./launches-view')).LaunchesView);

export interface StridesViewProps {
  readonly picture: Picture;
  readonly by: Granularity;
  readonly step: number;
  readonly onStep: (step: number) => void;
  /** A finding's cells to mark. */
  readonly place?: Place;
  /** Hides the rows to come, so that a class can predict them, and draws large. */
  readonly reveal?: boolean;
  /** Leaves out the toolbar and the total costs. */
  readonly compact?: boolean;
  /** Shows the costs from the start. */
  readonly costs?: boolean;
  readonly onChoose?: (launch: number, group: number) => void;
  readonly onCompare?: () => void;
}

/** A pane that is hidden, or caught while the window is resized, has no room for labels and cells. */
const NARROWEST = 180;

/** A projector gets the same drawing, laid out for a smaller pane and enlarged. */
function scaleFor({ rows }: Picture, { width, height }: PixelSize): number {
  return Math.max(1, Math.min(2.4, width / 440, height / (70 + rows.length * 52)));
}

export function StridesView(props: StridesViewProps): JSX.Element {
  const { picture, by, onStep, place, reveal = false, compact = false, onChoose } = props;
  const steps = picture.steps[by];
  const step = steps[Math.max(0, Math.min(props.step, steps.length - 1))];
  const [chosenMode, setMode] = useState<PictureMode>('rows');
  const [costs, setCosts] = useState(props.costs ?? false);
  const [chosenView, setView] = useState<Zoom>({ zoom: 1, pan: 0 });
  const [problem, setProblem] = useState('');
  const pane = useRef<HTMLDivElement>(null);
  const svg = useRef<SVGSVGElement>(null);
  const size = useSize(pane);
  const scale = reveal ? scaleFor(picture, size) : 1;
  const mode = chosenMode === 'tile' && !picture.bands.some(({ tileWidth }) => tileWidth) ? 'rows' : chosenMode;

  const { layout, view } = useMemo((): { layout: FigureLayout; view: Zoom } => {
    const frame = { width: size.width / scale, height: size.height / scale, costs };
    const zoomed = layOut(picture, { ...frame, ...chosenView });
    if (chosenView.zoom === 1 || zoomed.fullZoom > 1) return { layout: zoomed, view: chosenView };
    return { layout: layOut(picture, { ...frame, zoom: 1, pan: 0 }), view: { zoom: 1, pan: 0 } };
  }, [picture, size, scale, costs, chosenView]);

  const panTo = (pan: number): void => setView({ ...view, pan: Math.max(0, Math.min(1, pan)) });

  const seek = (cell: number): void => {
    const { column, strip } = cellAt(picture, cell);
    panTo(column / Math.max(1, strip.elements.length - 1));
  };

  const onWheel = (event: WheelEvent): void => {
    const distance = event.shiftKey ? event.deltaY || event.deltaX : event.deltaX;
    if (view.zoom === 1 || (!event.shiftKey && Math.abs(distance) <= Math.abs(event.deltaY))) return;
    event.preventDefault();
    panTo(view.pan + distance / ((view.zoom - 1) * (layout.right - layout.left)));
  };

  const save = async (format: Format): Promise<void> => {
    setMode('rows');
    try {
      const { savePicture } = await import('./export');
      await new Promise(requestAnimationFrame);
      if (svg.current) await savePicture(svg.current, `${picture.kernel}-strides`, format);
      setProblem('');
    } catch {
      setProblem('The picture could not be saved. Check the connection and try again.');
    }
  };

  return (
    <div class="picture-strides">
      {!compact && (
        <Toolbar
          picture={picture}
          mode={mode}
          onMode={setMode}
          costs={costs}
          onCosts={setCosts}
          view={view}
          fullZoom={layout.fullZoom}
          onView={setView}
          onExport={save}
          onCompare={props.onCompare}
        />
      )}
      <div class="picture-frame">
        <div class="picture-pane" ref={pane} onWheel={onWheel}>
          {mode === 'rows' && size.width > NARROWEST && (
            <Stage
              picture={picture}
              layout={layout}
              scale={scale}
              step={step}
              place={place}
              reveal={reveal}
              svg={svg}
              onRow={(row) => onStep(steps.findLastIndex((other) => other.row <= row))}
              onSeek={seek}
            />
          )}
          {mode === 'table' && <TableView picture={picture} row={step.row} reveal={reveal} />}
          {mode === 'tile' && <TileView picture={picture} step={step} size={size} />}
          {mode === 'launches' && (
            <LaunchesView
              picture={picture}
              width={size.width}
              onChoose={(launch, group) => {
                setMode('rows');
                onChoose?.(launch, group);
              }}
            />
          )}
        </div>
      </div>
      {costs && !compact && <CostTotals picture={picture} />}
      {picture.omissions.length > 0 && (
        <p class="picture-note">
          <Prose text={picture.omissions.join(' ')} />
        </p>
      )}
      {problem && (
        <p class="picture-note" role="alert">
          {problem}
        </p>
      )}
    </div>
  );
}

function CostTotals({ picture }: { picture: Picture }): JSX.Element {
  return (
    <p class="picture-note" data-totals>
      <strong>{describeCosts(picture)}</strong> <span class="cost-model">{COST_MODEL_SENTENCE}</span>
    </p>
  );
}
