/** Every object of the host's is bytes in a block, so that a copy with a wrong size does what it would. */
import type { Span } from '../../../../base/diagnostic';
import { READ, viewOf, WRITE } from '../../../../base/scalar';
import type { DeviceMemory } from '../../../host-program';
import { suspectCount } from '../library/slips';
import { type HostMachine, ProgramEnd } from './machine';
import {
  addressOf,
  bytesOf,
  type HostPlace,
  type HostPointer,
  type HostType,
  type HostUnknown,
  NULL_POINTER,
  type RunValue,
} from './values';

/** `mapped` memory is in reach of both sides. */
export type HostSide = 'host' | 'device' | 'mapped';

/** Up to this size a block knows which of its values are unknown, and how its integers were made. */
const SMALL = 1024;

export class HostBlock implements DeviceMemory {
  stores = 0;

  /** The one value of a plain variable, until something needs its bytes. */
  whole?: RunValue;
  /** By offset, the values that bytes cannot hold. */
  held?: Map<number, RunValue>;
  /** Set once nothing is known of its contents. */
  unknown?: HostUnknown;
  /** A launch or copy that changes it, and that nothing has waited for. */
  pending?: Span;
  /** The stretches that hold a kernel's results, newest first. `shift` leads from here to the kernel's offset. */
  results?: { readonly from: number; readonly to: number; readonly shift: number; readonly used: Map<number, Span> }[];
  /** The size that was asked for. */
  request?: { readonly size: RunValue; readonly span: Span };
  isFreed = false;
  private storage?: { readonly bytes: Uint8Array; readonly view: DataView; readonly written: Uint8Array };
  readonly age: number;

  constructor(
    private readonly machine: HostMachine,
    public name: string,
    /** Infinity if it is not known. */
    readonly size: number,
    readonly side: HostSide = 'host',
    readonly span: Span = machine.at,
  ) {
    this.age = ++machine.blocks;
    if (size > SMALL && !machine.canHold(size)) this.unknown = machine.unknown('Its memory is too large to follow.');
  }

  private get stored(): NonNullable<HostBlock['storage']> {
    if (this.storage) return this.storage;
    const size = this.unknown && this.size > SMALL ? 0 : this.size;
    const bytes = new Uint8Array(size);
    this.storage = { bytes, view: viewOf(bytes), written: new Uint8Array(size) };
    const { whole } = this;
    this.whole = undefined;
    if (whole) this.put(0, size, whole);
    return this.storage;
  }

  get bytes(): Uint8Array {
    return this.stored.bytes;
  }

  get written(): Uint8Array {
    return this.stored.written;
  }

  get isBlank(): boolean {
    return !this.whole && !this.storage && !this.unknown;
  }

  /** Undefined if nothing has been stored there. */
  get(offset: number, type: HostType): RunValue | undefined {
    const { whole } = this;
    if (whole && offset === 0 && (whole.kind !== 'number' || type.kind !== 'scalar' || whole.scalar === type.scalar))
      return whole;
    if (this.unknown || this.isBlank) return this.unknown;
    const { view, written } = this.stored;
    const held = this.held?.get(offset);
    if (!written[offset]) return undefined;
    if (type.kind !== 'scalar') return held ?? NULL_POINTER;
    if (held && held.kind !== 'number') return held;
    const value = READ[type.scalar](view, offset);
    return held?.value === value && held.scalar === type.scalar ? held : { kind: 'number', scalar: type.scalar, value };
  }

  put(offset: number, size: number, value: RunValue): void {
    if (size === this.size && !this.storage) {
      [this.whole, this.unknown] = [value, undefined];
      return;
    }
    if (this.size > SMALL && value.kind === 'unknown') this.unknown = value;
    if (this.unknown) return;
    const { view, written } = this.stored;
    for (let at = offset; at < offset + size; at++) written[at] = 1;
    if (value.kind === 'number' && size <= 8) WRITE[value.scalar](view, offset, value.value);
    if (value.kind !== 'number' || (value.from && this.size <= SMALL)) {
      this.held ??= new Map();
      this.held.set(offset, value);
    } else this.held?.delete(offset);
  }

  /** Before a stretch is overwritten. Tells whether its bytes are still followed. */
  clear(offset: number, count: number): boolean {
    if (this.unknown && count === this.size && this.machine.canHold(count, 0))
      [this.unknown, this.storage] = [undefined, undefined];
    if (this.unknown) return false;
    this.machine.spend(count / 256 + this.written.length / 2 ** 20);
    for (const at of this.held?.keys() ?? []) if (at >= offset && at < offset + count) this.held?.delete(at);
    return true;
  }

  forget(reason: HostUnknown): void {
    [this.unknown, this.whole] = [this.unknown ?? reason, undefined];
    this.stores++;
  }
}

export function newObject(machine: HostMachine, type: HostType, name = '', side?: HostSide): HostPlace {
  const size = bytesOf(type);
  return { kind: 'place', type, block: new HostBlock(machine, name, size >= 0 ? size : Infinity, side), offset: 0 };
}

/** What an expression gives where a value is needed. A struct stays where it is, and an array becomes a pointer. */
export function load(machine: HostMachine, value: RunValue): RunValue {
  if (value.kind !== 'place' || value.type.kind === 'record') return value;
  const { block, offset, type } = value;
  if (type.kind === 'array') return addressOf({ ...value, type: type.of });
  if (Number.isNaN(offset)) return block.unknown ?? machine.unknown('An index is not known.');
  reach(machine, value, 'reads');
  const found = block.get(offset, type);
  if (block.results) useResult(machine, value, found);
  if (found?.kind === 'pointer' && type.kind === 'pointer' && found.type !== type.to)
    return { ...found, type: type.to };
  return found ?? machine.unknown(`\`${block.name}\` is read before it has a value.`);
}

function useResult(machine: HostMachine, { block, offset, type }: HostPlace, found: RunValue | undefined): void {
  const stretch = block.results?.find(({ from, to }) => offset >= from && offset < to);
  stretch?.used.set(offset + stretch.shift, machine.at);
  if (found) return;
  machine.fault({
    kind: 'uninitialized',
    title: `The host reads cell ${Math.floor(offset / bytesOf(type))} of \`${block.name}\`, which has no value.`,
    explanation: 'Either no kernel wrote it, or it was not copied back.',
  });
}

/** `value` must already have the place's type. */
export function store(machine: HostMachine, place: HostPlace, value: RunValue): void {
  const { block, offset, type } = place;
  block.stores++;

  if (value.kind === 'pointer' && value.block?.name === '') value.block.name = block.name;
  if (Number.isNaN(offset)) return void block.forget(machine.unknown('An index is not known.'));
  reach(machine, place, 'writes');
  block.put(offset, bytesOf(type), machine.doubtAbout(block) ?? value);
}

function reach(machine: HostMachine, { block, offset, type }: HostPlace, verb: 'reads' | 'writes'): void {
  const { name, size, side, pending } = block;
  if (side === 'device')
    machine.crash({
      title: `The host ${verb} \`${name}\`, which is on the device.`,
      explanation: 'Host code reaches device memory only through a copy, and would crash here.',
    });
  if (offset < 0 || offset + bytesOf(type) > size) {
    suspectCount(
      machine,
      'allocation',
      { kind: 'pointer', type, block, offset },
      block.request?.size,
      block.request?.span,
    );
    machine.crash({
      title: `The host ${verb} cell ${Math.floor(offset / bytesOf(type))} of \`${name}\`, which has ${Math.floor(size / bytesOf(type))}.`,
      explanation: `\`${name}\` has ${size} bytes, from line ${block.span.line}.`,
    });
  }
  if (!pending || machine.doubt) return;
  machine.fault({
    kind: 'race',
    title: `The host ${verb} \`${name}\` without waiting for the device.`,
    explanation: `The call on line ${pending.line} returns at once, and may still be writing \`${name}\`.`,
    related: [{ span: pending, message: 'This may not have finished.' }],
  });
  const wait = `${machine.prefix}DeviceSynchronize`;
  machine.suspect(
    pending,
    'Nothing waits for this.',
    `Wait with \`${wait}\``,
    machine.text.after(pending, `${wait}();`),
  );
}

/** As `memmove`, on either side. Both stretches are known to fit. */
export function copyBytes(machine: HostMachine, to: HostPointer, from: HostPointer, count: number): void {
  const [target, source] = [to.block, from.block];
  if (!target || !source) throw new ProgramEnd({ span: machine.at, reason: 'It copies through a null pointer.' });
  target.stores++;
  const isPlaced = !Number.isNaN(to.offset + from.offset + count);
  const unknown =
    machine.doubtAbout(target) ??
    source.unknown ??
    (isPlaced ? undefined : machine.unknown('The size of a copy is not known.'));
  if (unknown) return void target.forget(unknown);
  const [end, shift] = [from.offset + count, to.offset - from.offset];
  const [bytes, written] = [source.bytes.subarray(from.offset, end), source.written.subarray(from.offset, end)];
  const held = [...(source.held ?? [])].filter(([at]) => at >= from.offset && at < end);
  if (!target.clear(to.offset, count)) return;
  target.bytes.set(bytes, to.offset);
  target.written.set(written, to.offset);
  for (const [at, value] of held) target.held = (target.held ?? new Map()).set(at + shift, value);
  const [newest] = source.results ?? [];
  if (!newest) return;
  const stretch = { from: to.offset, to: to.offset + count, shift: newest.shift - shift, used: newest.used };
  target.results = [stretch, ...(target.results ?? []).slice(0, 63)];
}

export function fillBytes(machine: HostMachine, { block, offset }: HostPointer, byte: number, count: number): void {
  if (!block) return;
  block.stores++;
  const unknown = Number.isNaN(offset + byte + count)
    ? machine.unknown('The size of a fill is not known.')
    : machine.doubtAbout(block);
  if (unknown) block.forget(unknown);
  else if (block.clear(offset, count)) {
    block.bytes.fill(byte, offset, offset + count);
    block.written.fill(1, offset, offset + count);
  }
}
