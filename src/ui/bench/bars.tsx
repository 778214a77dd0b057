import type { JSX } from 'preact';
import { type Point, pointAt, type Series, speedOf } from '../../bench/results';
import { describeVerdict, formatFigure, formatRange, formatTime } from '../../bench/table';
import { type Emphasis, marksOf } from './emphasis';
import { topSpeed } from './scale';

interface BarsProps {
  readonly series: readonly Series[];
  readonly size: number;
  readonly emphasis: Emphasis;
}

/** The speeds at one size, as a table with a bar in each row. */
export function Bars({ series, size, emphasis }: BarsProps): JSX.Element {
  const top = topSpeed(series, ({ points }) => points.filter((point) => point.size === size));
  const share = (speed: number): string => `${Math.min(100, (100 * speed) / top)}%`;
  const reading = series.find(({ role }) => role === 'ceiling')?.points.find((point) => point.size === size);
  const ceiling = reading && speedOf(reading).median;
  return (
    <table
      class="bench-bars"
      aria-label="Speeds"
      style={{ '--ceiling': ceiling && ceiling <= top ? share(ceiling) : undefined }}
    >
      <thead>
        <tr>
          <th scope="col">Kernel</th>
          <td />
          <th scope="col">GB/s</th>
          <th scope="col" class="detail">
            Spread
          </th>
          <th scope="col" class="detail">
            Time
          </th>
          <th scope="col">Result</th>
        </tr>
      </thead>
      <tbody>
        {series.map((each, place) => {
          const point = pointAt(each, size);
          return (
            <tr
              key={each.name}
              {...marksOf(each, place, emphasis)}
              data-verdict={point && each.fault ? 'wrong' : point?.verdict.kind}
            >
              <th scope="row">
                <button type="button" aria-pressed={emphasis.pinned.value === each.name}>
                  {each.label}
                </button>
              </th>
              {point ? (
                <Figures series={each} point={point} top={top} share={share} />
              ) : (
                <td class="hint" colSpan={5}>
                  {each.stopped && 'Not timed at this size: see the notes.'}
                </td>
              )}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

interface FiguresProps {
  readonly series: Series;
  readonly point: Point;
  readonly top: number;
  readonly share: (speed: number) => string;
}

function Figures({ series, point, top, share }: FiguresProps): JSX.Element {
  const speed = speedOf(point);
  return (
    <>
      <td class="track">
        <div>
          <span class="reach" style={{ width: share(speed.median) }} />
          {speed.median > top ? (
            <span class="beyond">off the scale</span>
          ) : (
            <span class="whisker" style={{ left: share(speed.least), right: `calc(100% - ${share(speed.most)})` }} />
          )}
        </div>
      </td>
      <td class="speed">{formatFigure(speed.median)}</td>
      <td class="detail">{formatRange(speed)}</td>
      <td class="detail">{formatTime(point.seconds.median)}</td>
      <td class="outcome">{describeVerdict(series, point)}</td>
    </>
  );
}
