import { UserError } from '../../base/diagnostic';
import { refuseMisfit } from '../../launch/data/parse';
import type { Host, HostBuffer } from '../../launch/host';
import type { NumberArray } from '../../launch/inputs';
import { runOfSource } from '../state/run';
import { adjust } from '../state/work';
import { giveContents, giveHost, isGuessed, isOnlyInput } from './give';

function withBuffer(host: Host, name: string, part: Partial<HostBuffer>): Host {
  return { ...host, buffers: { ...host.buffers, [name]: { ...host.buffers[name], ...part } } };
}

/** Fills every input, and sets the length. */
export function giveInput(numbers: NumberArray): void {
  adjust({ input: { kind: 'values', ...numbers }, length: undefined });
}

/** With `setsLength`, the numbers are all of the buffer. Otherwise they repeat to fill it. */
export function giveValues(host: Host, name: string, numbers: NumberArray, setsLength: boolean): void {
  const { type, length } = host.buffers[name];
  const { values, shape } = numbers;
  const { sizing } = runOfSource.value?.report ?? {};
  // A 16-bit float is kept as a `ushort`, and is given as the number that it stands for.
  if (type !== 'ushort') refuseMisfit(values, type);
  if (isGuessed()) giveContents(name, numbers, setsLength);
  else if (setsLength && isOnlyInput(name) && !sizing?.length.fixed) giveInput(numbers);
  else if (values.length > length) throw new UserError(tooMany(name, numbers, length));
  else giveHost(withBuffer(host, name, { values, ...(values.length === length && shape && { shape }) }));
}

/** They hold for the launch on the screen alone, so that becomes the user's own. */
export function giveExpected(host: Host, name: string, numbers: NumberArray): void {
  const { type, length } = host.buffers[name];
  const { values, shape } = numbers;
  refuseMisfit(values, type);
  if (values.length > length) throw new UserError(tooMany(name, numbers, length));
  giveHost(withBuffer(host, name, { expected: values, ...(values.length === length && shape && { shape }) }));
}

function tooMany(name: string, { values }: NumberArray, length: number): string {
  return `These are ${values.length} numbers, and \`${name}\` holds ${length} at this launch.`;
}
