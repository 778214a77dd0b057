import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { type Series, speedOf } from '../../bench/results';
import { formatFigure, formatSize } from '../../bench/table';
import { useSize } from '../picture/use-size';
import { type Emphasis, emphasised, marksOf, type SeriesMarks } from './emphasis';
import { spreadOut, ticksTo, topSpeed } from './scale';

interface CurvesProps {
  readonly series: readonly Series[];
  readonly sizes: readonly number[];
  readonly emphasis: Emphasis;
}

interface Axes {
  x(size: number): number;
  y(speed: number): number;
}

const HEIGHT = 360;
const MARGIN = { top: 10, bottom: 24, left: 54, right: 144 };
const LABEL = { gap: 15, indent: 20 };

/** Speed against size. Each curve is named at its end, and has a tick for the spread at each size. */
export function Curves({ series, sizes, emphasis }: CurvesProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const ticks = ticksTo(topSpeed(series, ({ points }) => points));
  const highest = ticks[ticks.length - 1];
  const axes: Axes = {
    x: (size) => MARGIN.left + ((right - MARGIN.left) * sizes.indexOf(size)) / (sizes.length - 1),
    y: (speed) => bottom - (bottom - MARGIN.top) * Math.min(1, speed / highest),
  };
  const isOnScale = ({ points }: Series): boolean => points.every((point) => speedOf(point).median <= highest);
  const ends = series
    .filter(isOnScale)
    .flatMap((each) => each.points.slice(-1).map((point) => ({ each, y: axes.y(speedOf(point).median) })))
    .sort((a, b) => a.y - b.y);
  const labelYs = spreadOut(
    ends.map(({ y }) => y),
    LABEL.gap,
    bottom,
  );
  // The user's curve goes last, to lie on top.
  const drawn = ends
    .map(({ each }, index) => ({ each, labelY: labelYs[index] }))
    .sort((a, b) => Number(a.each.role === 'own') - Number(b.each.role === 'own'));
  const labelEvery = right - MARGIN.left < 36 * sizes.length ? 3 : 1;
  return (
    <div ref={frame}>
      <svg
        class="bench-curves"
        data-dimmed={emphasised(emphasis) !== undefined}
        height={HEIGHT}
        role="img"
        aria-label="GB/s against size. The table gives the figures for each size."
      >
        {ticks.map((tick) => (
          <g key={tick} class="rule">
            <path d={`M${MARGIN.left} ${axes.y(tick)}H${right}`} />
            <text x={MARGIN.left - 8} y={axes.y(tick)}>
              {formatFigure(tick)}
            </text>
          </g>
        ))}
        {sizes
          .filter((_, index) => index % labelEvery === 0)
          .map((size) => (
            <text key={size} class="size" x={axes.x(size)} y={HEIGHT - 9}>
              {formatSize(size)}
            </text>
          ))}
        {drawn.map(({ each, labelY }) => (
          <Curve
            key={each.name}
            series={each}
            axes={axes}
            label={[right + LABEL.indent, labelY]}
            marks={marksOf(each, series.indexOf(each), emphasis)}
          />
        ))}
      </svg>
      {series
        .filter((each) => !isOnScale(each))
        .map(({ name, label }) => (
          <p key={name} class="hint">
            {label} lies far above this scale.
          </p>
        ))}
    </div>
  );
}

interface CurveProps {
  readonly marks: SeriesMarks;
  readonly series: Series;
  readonly axes: Axes;
  readonly label: readonly [number, number];
}

function Curve({ series, axes: { x, y }, label: [labelX, labelY], marks }: CurveProps): JSX.Element {
  const { label, points } = series;
  const corners = points.map((point) => `${x(point.size)} ${y(speedOf(point).median)}`);
  const spreads = points.map((point) => `M${x(point.size)} ${y(speedOf(point).least)}V${y(speedOf(point).most)}`);
  return (
    <g
      class="curve"
      {...marks}
      data-verdict={points.some(({ verdict }) => verdict.kind === 'wrong') ? 'wrong' : undefined}
    >
      <path class="leader" d={`M${corners.at(-1)}H${labelX - LABEL.indent + 3}L${labelX - 4} ${labelY}`} />
      <path class="line" d={`M${corners.join('L')}`} />
      <path class="grip" d={`M${corners.join('L')}`} />
      <path class="spreads" d={spreads.join('')} />
      <text x={labelX} y={labelY}>
        {label}
      </text>
    </g>
  );
}
