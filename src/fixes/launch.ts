/** Fixes in the host alone, for a launch that does not fit its buffers. */
import { SIZE_OF } from '../base/scalar';
import { overstatedLength } from '../findings/bounds/tell';
import type { Overrun, WrongResultCause } from '../findings/cause';
import { argumentOf, counted, indexOf, listed } from '../findings/words';
import type { Kernel } from '../ir/ir';
import type { Host, HostArgument } from '../launch/host';
import { volume, type Workload } from '../launch/workload';
import type { Candidate, Scene } from './candidate';

export function withLaunch(host: Host, index: number, change: Partial<Host['launches'][number]>): Host {
  return { ...host, launches: host.launches.with(index, { ...host.launches[index], ...change }) };
}

/** For a kernel that has gained a parameter. */
export function withArgument(host: Host, kernel: Kernel, argument: HostArgument): Host {
  const launches = host.launches.map((launch) =>
    launch.kernel === kernel.name ? { ...launch, args: [...launch.args, argument] } : launch,
  );
  return { ...host, launches };
}

function passing({ host, launches }: Workload, launch: number, name: string, value: number): Candidate[] {
  const { args } = host.launches[launch];
  const position = launches[launch].kernel.parameters.findIndex((parameter) => parameter.name === name);
  // A field of a struct is no argument of its own.
  if (position < 0) return [];
  const argument = { [Object.keys(args[position])[0]]: value } as HostArgument;
  return [
    { title: `Pass ${value} as \`${name}\``, host: withLaunch(host, launch, { args: args.with(position, argument) }) },
  ];
}

/** The length that the kernel is told, or its number of groups, stops before the input does. */
export function* reachTheEnd({ workload, terms }: Scene, { reached, culprit }: WrongResultCause): Generator<Candidate> {
  const { host } = workload;
  if (!reached || !culprit || !host.check) return;
  const { length } = host.buffers[host.check.input];
  const launch = workload.launches[culprit.launch];
  const name = argumentOf(launch, reached);
  if (name) yield* passing(workload, culprit.launch, name, length);
  if (launch.dimensions > 1) return;
  const groups = Math.ceil((launch.groupCount[0] * length) / reached);
  yield {
    title: `Launch ${counted(groups, terms.group)}`,
    host: withLaunch(host, culprit.launch, { global: [groups * launch.localSize[0]] }),
    leaves: ['out-of-bounds'],
  };
}

export function* passTrueLength({ workload }: Scene, [first]: readonly Overrun[]): Generator<Candidate> {
  const { address, kind, launch, size } = first;
  const length = kind === 'read' && address.memory.space === 'global' && overstatedLength(workload, first);
  if (length) yield* passing(workload, launch, length.name, indexOf(address.memory, size));
}

/** A guard on a result would drop it, unless the kernel is told that the output ends there. */
export function* enlargeOutputs({ workload, terms }: Scene, overruns: readonly Overrun[]): Generator<Candidate> {
  const [first] = overruns;
  const { host, launches } = workload;
  const { memory } = first.address;
  const cells = indexOf(memory, first.size);
  const isPerGroup = indexOf(memory, first.offset) === first.group;
  // Stores that skip cells have the wrong index, however long the buffer.
  const stores = overruns.reduce((sum, { count }) => sum + count, 0);
  const isDense = stores * memory.element.size >= first.highest - first.lowest;
  if (first.kind === 'read' || !(isPerGroup || (isDense && !argumentOf(launches[first.launch], cells)))) return;
  const lengths = new Map<string, number>();
  for (const { address, launch, highest } of overruns) {
    const buffer = workload.buffers[launches[launch].memories[address.memory.id].buffer ?? -1];
    // More cells of an input would be made-up data.
    if (!buffer || (host.buffers[buffer.name].values?.length ?? 0) > 1) return;
    const { size } = address.memory.element;
    const length = Math.ceil((Math.ceil(highest / size) * size) / SIZE_OF[buffer.type]);
    lengths.set(buffer.name, Math.max(length, lengths.get(buffer.name) ?? 0));
  }
  const needed = indexOf(memory, first.highest - 1) + 1;
  const room =
    needed === volume(launches[first.launch].groupCount) ? `a cell for each ${terms.group}` : counted(needed, 'cell');
  const enlarged = [...lengths].map(([name, length]) => [name, { ...host.buffers[name], length }]);
  yield {
    title: `Give ${listed([...lengths.keys()].map((name) => `\`${name}\``))} ${room}`,
    host: { ...host, buffers: { ...host.buffers, ...Object.fromEntries(enlarged) } },
  };
}
