import type { JSX } from 'preact';
import type { LaunchSummary, Picture, Stretch } from '../../picture/picture';
import { count } from '../../picture/words';

interface LaunchesProps {
  readonly picture: Picture;
  readonly width: number;
  readonly onChoose: (launch: number, group: number) => void;
}

const MARGIN = 22;
const NARROWEST = 116;
const WIDEST = 190;
const WIRE_HEIGHT = 64;
const MOST_LAUNCHES = 12;

/** How a launch's groups share a line: the first few have a slot each, and any others share the last. */
interface LaunchLine {
  readonly shown: number;
  readonly slots: number;
}

function lineOf({ groupCount, groups }: LaunchSummary, room: number): LaunchLine {
  const fitting = Math.max(2, Math.floor(room / NARROWEST));
  const shown = Math.max(1, Math.min(groups.length, groupCount <= fitting ? groupCount : fitting - 1));
  return { shown, slots: shown < groupCount ? shown + 1 : shown };
}

/** Every launch as a line of groups, each wired to the groups whose results it reads. */
export function LaunchesView({ picture, width, onChoose }: LaunchesProps): JSX.Element {
  const first = Math.max(0, Math.min(picture.launch - 1, picture.launches.length - MOST_LAUNCHES));
  const launches = picture.launches.slice(first, first + MOST_LAUNCHES);
  const room = width - 2 * MARGIN;
  return (
    <div class="picture-launches">
      {launches.map((launch, at) => {
        const index = first + at;
        const previous = launches[at - 1];
        const { shown, slots } = lineOf(launch, room);
        const style = { width: `${Math.min(WIDEST, room / slots) - 8}px` };
        return (
          <section key={index} aria-label={`Launch ${index + 1}`}>
            {previous && <Wires earlier={previous} later={launch} room={room} />}
            <p class={previous && 'over-wires'}>
              <strong>Launch {index + 1}</strong> <code>{launch.kernel}</code>, {count(launch.groupCount, 'group')} of{' '}
              {launch.groupSize}
            </p>
            <div class="groups">
              {[...Array(shown).keys()].map((group) => (
                <button
                  key={group}
                  type="button"
                  style={style}
                  aria-current={index === picture.launch && group === picture.group}
                  onClick={() => onChoose(index, group)}
                >
                  <span>
                    {picture.terms.group} {group}
                  </span>
                  <Stretches {...launch.groups[group]} />
                </button>
              ))}
              {slots > shown && (
                <button type="button" class="others" style={style} onClick={() => onChoose(index, shown)}>
                  and {(launch.groupCount - shown).toLocaleString('en')} more
                </button>
              )}
            </div>
          </section>
        );
      })}
      <p class="picture-note">
        {picture.launches.length === 1 &&
          `No launch follows, so what the ${picture.terms.group}s write goes back to the host. `}
        Choose a {picture.terms.group} to see its strides.
      </p>
    </div>
  );
}

function Stretches({ reads = [], writes = [] }: Partial<LaunchSummary['groups'][number]>): JSX.Element {
  return (
    <>
      {reads.map((stretch) => (
        <code key={stretch.buffer}>{nameOf(stretch)}</code>
      ))}
      {writes.map((stretch) => (
        <span key={stretch.buffer}>
          <code>→ {nameOf(stretch)}</code> <b>{stretch.values?.join(', ')}</b>
        </span>
      ))}
    </>
  );
}

function nameOf({ buffer, first, last }: Stretch): string {
  return `${buffer}[${first}${last > first ? `…${last}` : ''}]`;
}

function Wires({ earlier, later, room }: { earlier: LaunchSummary; later: LaunchSummary; room: number }): JSX.Element {
  const [above, below] = [lineOf(earlier, room), lineOf(later, room)];
  const centreOf = ({ shown, slots }: LaunchLine, group: number): number =>
    ((Math.min(group, shown) + 0.5) * room) / slots;
  const overlaps = (a: Stretch, b: Stretch): boolean => a.buffer === b.buffer && a.first <= b.last && b.first <= a.last;
  const wires = new Set<string>();
  later.groups.forEach(({ reads }, reader) => {
    const writers = [...earlier.groups.keys()].filter((writer) =>
      earlier.groups[writer]?.writes.some((written) => reads.some((read) => overlaps(written, read))),
    );
    // Only the first groups are summarised. What lies past their results in the same buffer is the others' work.
    const lastWrites = earlier.groups.length < earlier.groupCount ? (earlier.groups.at(-1)?.writes ?? []) : [];
    if (lastWrites.some(({ buffer, last }) => reads.some((read) => read.buffer === buffer && read.last > last)))
      writers.push(earlier.groups.length);
    for (const writer of writers) {
      const [from, to] = [centreOf(above, writer), centreOf(below, reader)];
      wires.add(`M${from} 0C${from} ${WIRE_HEIGHT * 0.6} ${to} ${WIRE_HEIGHT * 0.4} ${to} ${WIRE_HEIGHT}`);
    }
  });
  return (
    <svg class="figure" width={room} height={WIRE_HEIGHT} aria-hidden="true">
      <path class="arrow" d={[...wires].join('')} />
    </svg>
  );
}
