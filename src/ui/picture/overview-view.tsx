import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { shortened } from '../../figure/annotations';
import { CODE_CHARACTER } from '../../figure/layout';
import { forEachRun } from '../../figure/shapes';
import { type GroupShare, type Overview, OWN_SHARES, type Picture, type Stretch } from '../../picture/picture';
import { count } from '../../picture/words';
import { gridOf, InputFigure, type InputGrid } from './input-figure';
import './overview.css';
import type { PixelSize } from './use-size';

interface OverviewProps {
  readonly picture: Picture;
  readonly overview: Overview;
  readonly size: PixelSize;
  readonly onChoose: (launch: number, group: number) => void;
}

/** One group, or all those after the first few. */
interface GroupCard {
  readonly launch: number;
  readonly group: number;
  /** How many groups it stands for, and a bit for each of their shares. */
  readonly groups: number;
  readonly bits: number;
  readonly shares: readonly GroupShare[];
  /** Of the middle of its top edge. */
  readonly x: number;
  readonly y: number;
  readonly width: number;
}

const MARGIN = 22;
const CARD = { narrowest: 112, widest: 210, height: 78 };
const ANSWER_HEIGHT = 40;
const MOST = { launches: 12, inputs: 2, answers: 3, wires: 8 };

/** The whole run from top to bottom: the input, each launch's groups with the results that they read, and the answer. */
export function OverviewView({ picture, overview, size, onChoose }: OverviewProps): JSX.Element {
  const [pointed, point] = useState<Pick<GroupCard, 'launch' | 'group'>>();
  const first = Math.max(0, Math.min(picture.launch - 1, picture.launches.length - MOST.launches));
  const launches = [...picture.launches.keys()].slice(first, first + MOST.launches);
  const gutter = size.width < 520 ? MARGIN : 138;
  const room = size.width - gutter - MARGIN;
  let y = 0;
  const grids = overview.inputs
    .slice(0, MOST.inputs)
    .toReversed()
    .map((input) => {
      const grid = gridOf(input, overview.widths.get(input.name), y + 34, [gutter, room]);
      y = grid.y + grid.rows * grid.line;
      return grid;
    });
  const free = size.height - y - launches.length * CARD.height - ANSWER_HEIGHT - 20;
  const gap = Math.max(44, Math.min(130, free / (launches.length + 1)));
  const topOf = (at: number): number => y + gap + at * (gap + CARD.height);
  const cards = launches.flatMap((launch, at) => {
    const { groupCount } = picture.launches[launch];
    const slots = Math.min(groupCount, OWN_SHARES, Math.max(2, Math.floor(room / CARD.narrowest)));
    return Array.from({ length: slots }, (_, group): GroupCard => {
      const isLast = group === slots - 1;
      return {
        launch,
        group,
        groups: isLast ? groupCount - group : 1,
        bits: isLast ? -1 << group : 1 << group,
        shares: overview.shares[launch].slice(group, isLast ? undefined : group + 1),
        x: gutter + ((group + 0.5) * room) / slots,
        y: topOf(at),
        width: Math.min(CARD.widest, room / slots - 8),
      };
    });
  });
  const cardOf = (launch: number, group: number): GroupCard | undefined =>
    cards.findLast((card) => card.launch === launch && card.group <= group);
  const chosen = cardOf((pointed ?? picture).launch, (pointed ?? picture).group);
  const answers = overview.answers.slice(-MOST.answers);
  const answerX = (at: number): number => gutter + ((at + 0.5) * room) / answers.length;
  const answerY = topOf(launches.length);

  const wiresOf = (card: GroupCard): string => {
    const feeders = new Set(
      card.shares.flatMap((own) => own.feeders.map(({ launch, share }) => cardOf(launch, share))),
    );
    const handedOn = [...feeders].map((from) => (from ? wire(from.x, from.y + CARD.height, card.x, card.y) : ''));
    const isAnswer = ({ buffer }: Stretch): boolean =>
      overview.shares.findLastIndex((shares) =>
        shares.some(({ writes }) => writes.some((own) => own.buffer === buffer)),
      ) === card.launch && card.shares.some(({ writes }) => writes.some((own) => own.buffer === buffer));
    const final = answers.map((answer, at) =>
      isAnswer(answer) ? wire(card.x, card.y + CARD.height, answerX(at), answerY) : '',
    );
    return [...grids.slice(-1).map((grid) => wiresFrom(grid, card)), ...handedOn, ...final].join('');
  };

  return (
    // biome-ignore lint/a11y/useSemanticElements: a drawing cannot be a fieldset
    <svg
      class="figure overview"
      role="group"
      aria-label="The whole run"
      width={size.width}
      height={answerY + ANSWER_HEIGHT + 14}
    >
      <path class="arrow" d={cards.map(wiresOf).join('')} />
      <g class="current">{chosen && <path class="arrow" d={wiresOf(chosen)} />}</g>
      {grids.map((grid) => (
        <InputFigure
          key={grid.input.name}
          grid={grid}
          left={MARGIN}
          chosen={chosen?.launch === grid.input.launch ? chosen.bits : 0}
        />
      ))}
      {launches.map((launch, at) => (
        <LaunchLabel key={launch} picture={picture} launch={launch} y={topOf(at)} isNarrow={gutter === MARGIN} />
      ))}
      {cards.map((card) => (
        <Card
          key={`${card.launch} ${card.group}`}
          card={card}
          noun={picture.terms.group}
          isChosen={card === chosen}
          onPoint={point}
          onChoose={onChoose}
        />
      ))}
      {gutter > MARGIN && answers.length > 0 && (
        <text class="name" x={MARGIN} y={answerY + 25}>
          answer
        </text>
      )}
      {answers.map(({ name, values, count: cells }, at) => {
        const text = values ? `${name} = ${values.join(', ')}` : `${name}: ${count(cells, 'value')}`;
        const width = Math.min(room / answers.length - 8, text.length * 9 + 28);
        return (
          <g key={name} class="numbers" font-size={Math.min(15, (width - 12) / (text.length * 0.58))} data-answer>
            <rect
              class="cell chosen"
              x={answerX(at) - width / 2}
              y={answerY}
              width={width}
              height={ANSWER_HEIGHT}
              rx={7}
            />
            <text class="chosen" x={answerX(at)} y={answerY + ANSWER_HEIGHT / 2} dy="0.36em">
              {text}
            </text>
          </g>
        );
      })}
    </svg>
  );
}

function wire(fromX: number, fromY: number, toX: number, toY: number): string {
  const bend = (toY - fromY) * 0.6;
  return `M${fromX} ${fromY}C${fromX} ${fromY + bend} ${toX} ${toY - bend} ${toX} ${toY}`;
}

/** From the middle of each run of columns that the card's groups read, or of some runs if there are many. */
function wiresFrom({ input, x, y, columns, rows, pitch, line }: InputGrid, card: GroupCard): string {
  if (input.launch !== card.launch) return '';
  const isRead = new Uint8Array(columns);
  input.readers.forEach((bits, cell) => {
    if (bits & card.bits) isRead[cell % columns] = 1;
  });
  const middles: number[] = [];
  forEachRun(
    { from: 0, to: columns },
    (column) => (isRead[column] ? 'read' : ''),
    (_, column, length) => middles.push(x + (column + length / 2) * pitch),
  );
  const every = Math.ceil(middles.length / MOST.wires);
  return middles.map((middle, at) => (at % every ? '' : wire(middle, y + rows * line, card.x, card.y))).join('');
}

function LaunchLabel({
  picture,
  launch,
  y,
  isNarrow,
}: {
  picture: Picture;
  launch: number;
  y: number;
  isNarrow: boolean;
}): JSX.Element {
  const { kernel, groupCount, groupSize } = picture.launches[launch];
  const groups = `${count(groupCount, picture.terms.group)} of ${groupSize}`;
  if (isNarrow)
    return (
      <text class="callouts" x={MARGIN} y={y - 7}>
        launch {launch + 1}: {groups}
      </text>
    );
  return (
    <g>
      <text class="name" x={MARGIN} y={y + 24}>
        launch {launch + 1}
      </text>
      <text class="code" x={MARGIN} y={y + 42}>
        {shortened(kernel, 16)}
      </text>
      <text class="detail" x={MARGIN} y={y + 59}>
        {groups}
      </text>
    </g>
  );
}

interface CardProps extends Pick<OverviewProps, 'onChoose'> {
  readonly card: GroupCard;
  readonly noun: string;
  readonly isChosen: boolean;
  readonly onPoint: (card?: GroupCard) => void;
}

function Card({ card, noun, isChosen, onPoint, onChoose }: CardProps): JSX.Element {
  const { launch, group, groups, shares, x, y, width } = card;
  const { reads, writes } = groups === 1 ? shares[0] : { reads: [], writes: [] };
  const most = Math.floor((width - 6) / CODE_CHARACTER);
  const named = (stretches: readonly Stretch[]): string => stretches.map(({ name }) => name).join(', ');
  const counted = (stretches: readonly Stretch[]): string =>
    stretches.map(({ buffer, count: cells }) => `${cells.toLocaleString('en')} of ${buffer}`).join(', ');
  const brief = (stretches: readonly Stretch[], room: number): string =>
    shortened(named(stretches).length <= room ? named(stretches) : counted(stretches), room);
  const values = writes.flatMap((stretch) => stretch.values ?? []).join(', ');
  const title = groups === 1 ? `${noun} ${group}` : `and ${(groups).toLocaleString('en')} more`;
  const label =
    groups === 1
      ? `${title} reads ${named(reads) || 'nothing'} and writes ${named(writes) || 'nothing'}${values && `: ${values}`}`
      : title;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a drawing has no button element
    <g
      class={isChosen ? 'card centred chosen' : 'card centred'}
      role="button"
      tabindex={0}
      aria-label={label}
      onPointerEnter={() => onPoint(card)}
      onPointerLeave={() => onPoint()}
      onClick={() => onChoose(launch, group)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        onChoose(launch, group);
      }}
    >
      <title>{label}</title>
      <rect
        class={groups === 1 ? undefined : 'others'}
        x={x - width / 2}
        y={y}
        width={width}
        height={CARD.height}
        rx={7}
      />
      <text class="detail" x={x} y={y + (groups === 1 ? 17 : 43)}>
        {title}
      </text>
      <text class="code" x={x} y={y + 33}>
        {brief(reads, most)}
      </text>
      <text class="code" x={x} y={y + 48}>
        {writes.length > 0 && `→ ${brief(writes, most - 2)}`}
      </text>
      <text class="name" x={x} y={y + 68}>
        {shortened(values, Math.floor(width / 9))}
      </text>
    </g>
  );
}
