/** The package's entry. The work is done in a thread, as only that can be stopped in the middle of a simulation. */
import type { LibraryCall } from './answer';
import type * as Promised from './stridewise';
import { inThread } from './thread';

async function ask<Result>(
  name: LibraryCall['name'],
  source: string,
  given: Promised.KernelOptions = {},
): Promise<Result> {
  const { signal, ...options } = given;
  const { json, error } = await inThread({ name, source, options }, signal);
  if (json === undefined) throw new Error(error);
  return JSON.parse(json);
}

export const check: typeof Promised.check = (source, options) => ask('check', source, options);
export const toWgsl: typeof Promised.toWgsl = (source, options) => ask('toWgsl', source, options);
export const toSvg: typeof Promised.toSvg = (source, options) => ask('toSvg', source, options);
export const toLink: typeof Promised.toLink = (source, options) => ask('toLink', source, options);
