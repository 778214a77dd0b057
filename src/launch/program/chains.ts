/** Turns the launches that a program made into host files: one for each set of launches that feed one another. */
import type { Span } from '../../base/diagnostic';
import { SIZE_OF } from '../../base/scalar';
import type { KnownLaunch } from '../../languages/facts';
import type { DeviceMemory } from '../../languages/host-program';
import type { Host, HostBuffer } from '../host';
import { bufferHolding, cellTypeOf } from '../symbols';
import type { PlayedLaunch, ViewUse } from './player';

export interface ProgramChain {
  readonly host: Host;
  /** For each of the host's launches. */
  readonly facts: readonly KnownLaunch[];
  /** By the buffer's name. */
  readonly sources: ReadonlyMap<string, BufferSource>;
}

export interface BufferSource {
  /** The cells that the host used after the last launch to write them. */
  readonly used: ReadonlyMap<number, Span>;
}

/** A view from the time that it is first seen until something other than its chain changes it. */
interface BufferLife {
  readonly first: ViewUse;
  writer?: ChainLink;
}

interface ChainLink {
  readonly played: PlayedLaunch;
  readonly lives: readonly BufferLife[];
  chain: ChainLink[];
}

export function chainsOf(played: readonly PlayedLaunch[]): ProgramChain[] {
  const alive = new Map<DeviceMemory, BufferLife[]>();
  const links: ChainLink[] = [];
  for (const each of played) {
    const current = each.views.map(({ memory, offset, stores }) =>
      alive.get(memory)?.find(({ first }) => first.offset === offset && first.stores === stores),
    );
    const feeding = new Set(
      current.flatMap((life, index) => (life?.writer && each.views[index].isRead ? [life.writer.chain] : [])),
    );
    const lives = current.map((life, index) =>
      life && (!life.writer || feeding.has(life.writer.chain)) ? life : { first: each.views[index] },
    );
    const link: ChainLink = { played: each, lives, chain: [] };
    links.push(link);
    const chain = links.filter((other) => other === link || feeding.has(other.chain));
    for (const member of chain) member.chain = chain;
    for (const [index, { memory, used }] of each.views.entries()) {
      const others = used
        ? []
        : (alive.get(memory) ?? []).filter(({ first }) => first.offset !== lives[index].first.offset);
      alive.set(memory, [lives[index], ...others]);
      if (used) lives[index].writer = link;
    }
  }
  // Of those that differ only in their data, the first whose result is used stands for all.
  const distinct = new Map<string, ChainLink[]>();
  for (const chain of new Set(links.map((link) => link.chain))) {
    const kept = withoutIdleRepeats(chain);
    const key = JSON.stringify(
      kept.map(({ played: { launch, views } }) => [
        launch,
        views.map(({ memory, before, isRead }) => [memory.size, isRead && before.length]),
      ]),
    );
    if (!distinct.get(key)?.some(isUsed)) distinct.set(key, kept);
  }
  return [...distinct.values()].map(chainFrom);
}

function isUsed({ played }: ChainLink): boolean {
  return played.views.some(({ used }) => used?.size);
}

/** A loop that only times a kernel may leave any result, as nobody looks at it. */
function withoutIdleRepeats(chain: readonly ChainLink[]): ChainLink[] {
  const keys = chain.map(({ played }) => JSON.stringify(played.launch));
  return chain.slice(0, 1 + chain.findLastIndex((link, index) => isUsed(link) || keys.indexOf(keys[index]) === index));
}

function chainFrom(chain: readonly ChainLink[]): ProgramChain {
  const names = new Map<BufferLife, string>();
  const buffers = new Map<string, HostBuffer>();
  const sources = new Map<string, BufferSource>();
  const launches = chain.map(({ played: { launch, views }, lives }) => {
    for (const [index, life] of lives.entries()) {
      const { memory, offset, seenAs } = life.first;
      if (!names.has(life)) {
        const wish = seenAs.symbol ? seenAs.name : memory.name || seenAs.name;
        let name = wish;
        for (let count = 2; buffers.has(name); count++) name = `${wish}_${count}`;
        names.set(life, name);
        // What an earlier chain left in an output is no part of this one.
        const isRead = chain.some((link) => link.played.views[link.lives.indexOf(life)]?.isRead);
        buffers.set(name, bufferFrom(isRead ? life.first : { ...life.first, before: new Uint8Array() }));
        sources.set(name, { used: new Map() });
      }
      const [name, { used }] = [names.get(life) as string, views[index]];
      const cells = [...(used ?? [])].map(
        ([at, span]) => [Math.floor((at - offset) / seenAs.element.size), span] as const,
      );
      if (used) sources.set(name, { used: new Map(cells) });
    }
    const args = launch.args.map((each) =>
      'buffer' in each ? { buffer: names.get(lives[Number(each.buffer)]) as string } : each,
    );
    return { ...launch, args };
  });
  return {
    host: { buffers: Object.fromEntries(buffers), launches },
    facts: chain.map(({ played }) => played.facts),
    sources,
  };
}

function bufferFrom({ memory, offset, seenAs: { element }, before }: ViewUse): HostBuffer {
  const type = cellTypeOf(element);
  const length = Math.floor((memory.size - offset) / SIZE_OF[type]);
  // A struct's padding has no value, so its last element is taken whole.
  const whole = element.fields.length > 1 ? Math.ceil(before.length / element.size) * element.size : before.length;
  const writtenLength = Math.min(length, Math.floor(whole / SIZE_OF[type]));
  if (writtenLength === 0) return { type, length };
  const bytes = new Uint8Array(writtenLength * SIZE_OF[type]);
  bytes.set(before.subarray(0, bytes.length));
  return { ...bufferHolding(bytes, element), length, ...(writtenLength < length && { writtenLength }) };
}
