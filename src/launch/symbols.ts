/** A variable that outlives a launch is a buffer of its name, or `::name` where an argument has that name. */
import { type NumberType, READ, SIZE_OF, viewOf } from '../base/scalar';
import type { Memory, Program } from '../ir/ir';
import type { Host, HostBuffer } from './host';
import { toHostNumber } from './numbers';
import type { BoundBuffer } from './workload';

/** Adds the buffers of the symbols that the host leaves out, and lengthens those that it makes too short. */
export function withSymbols({ kernels }: Program, host: Host): Host {
  const launched = kernels.filter(({ name }) => host.launches.some(({ kernel }) => kernel === name));
  const isPassed = (name: string): boolean =>
    host.launches.some(({ args }) => args.some((argument) => 'buffer' in argument && argument.buffer === name));
  const added = launched
    .flatMap(({ memories }) => memories)
    .flatMap(({ name, element, symbol }): [string, HostBuffer][] => {
      if (!symbol) return [];
      const key = isPassed(name) || Object.hasOwn(host.buffers, `::${name}`) ? `::${name}` : name;
      if (!Object.hasOwn(host.buffers, key)) return [[key, bufferHolding(symbol.initial, element)]];
      const given = host.buffers[key];
      return [
        [key, { ...given, length: Math.max(given.length, Math.ceil(symbol.initial.length / SIZE_OF[given.type])) }],
      ];
    });
  return added.length > 0 ? { ...host, buffers: { ...host.buffers, ...Object.fromEntries(added) } } : host;
}

export function bufferOfSymbol({ name }: Memory, buffers: readonly BoundBuffer[]): number {
  const indexOf = (key: string): number => buffers.findIndex((buffer) => buffer.name === key);
  return indexOf(`::${name}`) < 0 ? indexOf(name) : indexOf(`::${name}`);
}

/** One that keeps every bit of such elements. */
export function cellTypeOf({ fields, size }: Memory['element']): NumberType {
  const [only, other] = new Set(fields.map(({ type }) => type));
  return only && !other && only !== 'bool' ? only : size % 4 === 0 ? 'uint' : 'uchar';
}

export function bufferHolding(bytes: Uint8Array, element: Memory['element']): HostBuffer {
  const type = cellTypeOf(element);
  const length = bytes.length / SIZE_OF[type];
  if (bytes.every((byte) => byte === 0)) return { type, length, values: [0] };
  const view = viewOf(bytes);
  return {
    type,
    length,
    values: Array.from({ length }, (_, at) => toHostNumber(READ[type](view, at * SIZE_OF[type]))),
  };
}
