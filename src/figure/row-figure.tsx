import type { JSX } from 'preact';
import { stretchName } from '../picture/cells';
import type { Costs, Phase, Picture } from '../picture/picture';
import { contentionOf, drawnInputs, mainBandOf, shortened } from './annotations';
import { CODE_CHARACTER, type FigureLayout } from './layout';
import { StripFigure } from './strip-figure';

interface RowFigureProps {
  readonly picture: Picture;
  readonly layout: FigureLayout;
}

interface RowProps extends RowFigureProps {
  readonly row: number;
}

const COST_COLUMNS = [
  { key: 'divergentWarps', heading: ['divergent', 'warps'], short: 'div.' },
  { key: 'bankConflicts', heading: ['bank', 'conflicts'], short: 'bank' },
  { key: 'transactions', heading: ['global', 'transact.'], short: 'glob.' },
] as const;

function marginOf({ isNarrow }: FigureLayout): number {
  return isNarrow ? 10 : 22;
}

/** The declaration of the array in view, and what it was loaded from where that has no strip. */
export function Heading({ picture, layout }: RowFigureProps): JSX.Element {
  const main = picture.bands[mainBandOf(picture) ?? -1];
  const declarations = picture.bands
    .filter((band) => band === main || band.space === 'local')
    .map((band) => band.declaration);
  const [first] = picture.rows;
  const loaded = (first.plainCopy ? first.inputs : []).map((at) => picture.strips[at]);
  const from = loaded.map(({ band, elements }) => stretchName(picture.bands[band], elements, 1)).join(', ');
  const text = [...new Set(declarations)].join(', ') + (from && `  ←  ${from}`);
  const room = layout.width - 3 * layout.costWidth - 2 * marginOf(layout);
  return (
    <>
      <text class="code" x={marginOf(layout)} y={17}>
        {shortened(text, Math.floor(room / CODE_CHARACTER))}
      </text>
      {layout.costWidth > 0 &&
        COST_COLUMNS.map(({ key, heading, short }, column) =>
          (layout.isNarrow ? ['', short] : heading).map((word, line) => (
            <text key={key + word} class="cost-heading" x={costX(layout, column)} y={22 + 13 * line}>
              {word}
            </text>
          )),
        )}
    </>
  );
}

const DETAIL_CHARACTER = 6.2;

/** Where a phase's detail stands, flush right, and as much of it as fits. */
export function detailOf({ detail }: Phase, layout: FigureLayout): { text: string; left: number; right: number } {
  const right = layout.width - marginOf(layout) - 3 * layout.costWidth;
  const text = shortened(detail, Math.floor((right - layout.left) / DETAIL_CHARACTER));
  return { text, left: right - text.length * DETAIL_CHARACTER, right };
}

export function PhaseHeadings({ picture, layout }: RowFigureProps): JSX.Element {
  return (
    <>
      {picture.phases.map((phase) => {
        const { heading = 0 } = layout.rows[phase.firstRow];
        const { text, right } = detailOf(phase, layout);
        return (
          <g key={phase.firstRow} class="phase" data-phase={phase.title}>
            <path d={`M${marginOf(layout)} ${heading}H${right}`} />
            <text class="title" x={marginOf(layout)} y={heading + 14}>
              {phase.title}
            </text>
            <text class="detail flipped" x={right} y={heading + 14}>
              {text}
            </text>
          </g>
        );
      })}
    </>
  );
}

function costX({ width, costWidth }: FigureLayout, column: number): number {
  return width - 8 - (2.5 - column) * costWidth;
}

export function RowInputs({ picture, layout, row, hatch }: RowProps & { hatch: string }): JSX.Element {
  const room = Math.floor((layout.left - marginOf(layout)) / CODE_CHARACTER);
  return (
    <g class="inputs">
      {drawnInputs(picture.rows[row]).map((at) => {
        const box = layout.boxes[at];
        if (!box) return null;
        const band = picture.bands[box.strip.band];
        const full = band.space === 'global' ? stretchName(band, box.strip.elements, 1) : '';
        return (
          <g key={at}>
            {!box.caption && (
              <text class="code" x={marginOf(layout)} y={box.y + box.height / 2} dy="0.35em">
                {full && full.length <= room ? full : shortened(band.name + band.field, room)}
              </text>
            )}
            <StripFigure picture={picture} layout={layout} box={box} hatch={hatch} />
          </g>
        );
      })}
    </g>
  );
}

export function RowOutputs({ picture, layout, row, hatch }: RowProps & { hatch: string }): JSX.Element {
  const { outputs, costs } = picture.rows[row];
  return (
    <g class="outputs">
      <RowLabel picture={picture} layout={layout} row={row} />
      {outputs.map((at) => {
        const box = layout.boxes[at];
        return box && <StripFigure key={at} picture={picture} layout={layout} box={box} hatch={hatch} />;
      })}
      {layout.costWidth > 0 && <RowCosts layout={layout} row={row} costs={costs} />}
    </g>
  );
}

function RowLabel({ picture, layout, row }: RowProps): JSX.Element {
  const { label, active, unordered, isShuffle } = picture.rows[row];
  const { top, bottom } = layout.rows[row];
  const room = bottom - top + layout.gap;
  const { isNarrow, left } = layout;
  const share = `${active} of ${picture.groupSize}${isNarrow ? '' : ' active'}`;
  const warning = isNarrow ? 'no barrier' : 'no barrier, simulated';
  const queue = contentionOf(picture, row);
  const remark = unordered
    ? warning
    : isShuffle
      ? 'by shuffle'
      : queue > 1 && `${isNarrow ? '' : 'up to '}${queue} on a cell`;
  const details = (remark ? (room < 52 ? [remark] : [share, remark]) : [share]).slice(
    0,
    room < 32 && !unordered ? 0 : 2,
  );
  const leading = room < 46 ? 13 : 17;
  const x = marginOf(layout);
  const y = (top + bottom - details.length * leading) / 2 + 5;
  return (
    <g class="label">
      <text class={room < 46 || isNarrow ? 'name small' : 'name'} x={x} y={y}>
        {shortened(label, Math.floor((left - x) / (isNarrow ? 5.6 : 7)))}
      </text>
      {details.map((detail, line) => (
        <text
          key={detail}
          class={detail === warning ? 'detail warning' : 'detail'}
          x={x}
          y={y + (line + 1) * leading - line * 3}
        >
          {detail}
        </text>
      ))}
    </g>
  );
}

function RowCosts({ layout, row, costs }: { layout: FigureLayout; row: number; costs: Costs }): JSX.Element {
  const { top, bottom } = layout.rows[row];
  return (
    <g>
      {COST_COLUMNS.map(({ key }, column) => (
        <text
          key={key}
          class={costs[key] > 0 ? 'cost' : 'cost none'}
          data-cost={key}
          x={costX(layout, column)}
          y={(top + bottom) / 2}
          dy="0.36em"
        >
          {costs[key]}
        </text>
      ))}
    </g>
  );
}
