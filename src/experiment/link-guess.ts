/** How a link holds the launch that was guessed for its experiment, without growing much. */
import { enforceLimit } from '../base/limits';
import { SIZE_OF } from '../base/scalar';
import type { Host, HostBuffer, HostNumber } from '../launch/host';
import { type Input, inputValues } from '../launch/inputs';
import type { Experiment } from './experiment';

export interface LinkedExperiment extends Experiment {
  /** The buffers of `guess` that `input` fills, in order. Their values are left out. */
  readonly filled?: readonly string[];
}

/** In characters of JSON. A longer guess is left out, and the page that opens the link says that it guessed afresh. */
const LONGEST_GUESS = 32_768;

export function shortened(experiment: Experiment): LinkedExperiment {
  const { guess: whole, ...unguessed } = experiment;
  if (!whole || experiment.host) return unguessed;
  const { input } = experiment;
  const filled = input ? filledBy(input, whole) : [];
  const guess = refilled(whole, filled, () => undefined);
  if (JSON.stringify(guess).length > LONGEST_GUESS) return unguessed;
  return { ...unguessed, guess, ...(filled.length > 0 && { filled }) };
}

export function restored({ filled = [], ...experiment }: LinkedExperiment): Experiment {
  const { guess, input } = experiment;
  if (!guess || !input) return experiment;
  const buffers = Object.values(guess.buffers);
  enforceLimit(
    'bufferBytes',
    buffers.reduce((bytes, { type, length }) => bytes + length * SIZE_OF[type], 0),
  );
  const valuesFor = (name: string, buffer: HostBuffer): HostNumber[] =>
    valuesOf(input, name, buffer, filled.indexOf(name));
  return { ...experiment, guess: refilled(guess, filled, valuesFor) };
}

function filledBy(input: Input, { buffers }: Host): string[] {
  const filled: string[] = [];
  const isNext = ([name, buffer]: [string, HostBuffer]): boolean =>
    !filled.includes(name) && buffer.values !== undefined && holds(buffer, input, name, filled.length);
  for (let next = Object.entries(buffers).find(isNext); next; next = Object.entries(buffers).find(isNext))
    filled.push(next[0]);
  return filled;
}

function holds(buffer: HostBuffer, input: Input, name: string, position: number): boolean {
  // Pasted numbers that are not this buffer's may not even fit its type.
  if (input.kind === 'values') return String(buffer.values) === String(input.values.slice(0, buffer.length));
  return String(buffer.values) === String(valuesOf(input, name, buffer, position));
}

function valuesOf(input: Input, name: string, buffer: HostBuffer, position: number): HostNumber[] {
  return inputValues(input, name, buffer, position).slice(0, buffer.length);
}

function refilled(
  host: Host,
  names: readonly string[],
  valuesFor: (name: string, buffer: HostBuffer) => HostNumber[] | undefined,
): Host {
  const buffers = Object.entries(host.buffers).map(([name, buffer]) => [
    name,
    names.includes(name) ? { ...buffer, values: valuesFor(name, buffer) } : buffer,
  ]);
  return { ...host, buffers: Object.fromEntries(buffers) };
}
