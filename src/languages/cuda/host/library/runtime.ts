/** CUDA's runtime. Streams and events do their work at once and in order, so all that is left of them is the waiting. */
import { words } from '../../../c/keywords';
import { stringLiteral } from '../run/evaluate';
import type { HostMachine, Native, NativeCall } from '../run/machine';
import { copyBytes, fillBytes, HostBlock, type HostSide, store } from '../run/memory';
import { bytesOf, firstUnknown, type HostPointer, number, numberOf, type RunValue, VOID, ZERO } from '../run/values';
import { lacksSizeof, noteSize, suspectCount } from './slips';

export const INVALID_VALUE = 1;
export const INVALID_CONFIGURATION = 9;
const ERROR_TEXTS: Readonly<Record<number, string>> = {
  0: 'no error',
  [INVALID_VALUE]: 'invalid argument',
  [INVALID_CONFIGURATION]: 'invalid configuration argument',
};

const WAITS = words(
  'DeviceSynchronize ThreadSynchronize StreamSynchronize EventSynchronize StreamQuery EventQuery DeviceReset ThreadExit FreeHost HostFree',
);
const IDLE =
  words(`SetDevice SetDeviceFlags EventCreate EventCreateWithFlags EventRecord EventDestroy StreamCreate StreamCreateWithFlags
  StreamDestroy StreamWaitEvent MemPrefetchAsync MemAdvise ProfilerStart ProfilerStop FuncSetCacheConfig DeviceSetCacheConfig
  DeviceSetSharedMemConfig DeviceSetLimit HostUnregister`);
/** By the value of a `cudaMemcpyKind`: its name, and the sides that it copies from and to. */
const DIRECTIONS = [
  ['HostToHost', 'host', 'host'],
  ['HostToDevice', 'host', 'device'],
  ['DeviceToHost', 'device', 'host'],
  ['DeviceToDevice', 'device', 'device'],
] as const;

function refuse(machine: HostMachine, title: string, explanation: string): RunValue {
  machine.fault({ kind: 'out-of-bounds', title, explanation: `${explanation} The call fails, and does nothing.` });
  machine.lastError = INVALID_VALUE;
  return number('int', INVALID_VALUE);
}

function allocation(side: HostSide): Native {
  return (machine, [to, size], { spans }) => {
    if (to?.kind !== 'pointer' || !to.block || !size) return undefined;
    const bytes = numberOf(size);
    const name = /(\w+)[^\w]*(?:\[.*)?$/.exec(machine.text.of(spans[0]))?.[1] ?? '';
    const block = new HostBlock(machine, name || to.block.name, bytes >= 0 ? bytes : Infinity, side);
    if (size.kind === 'unknown') block.unknown = size;
    block.request = { size, span: spans[1] };
    noteSize(machine, size);
    store(
      machine,
      { kind: 'place', type: { kind: 'pointer', to: VOID }, block: to.block, offset: to.offset },
      { kind: 'pointer', type: VOID, block, offset: 0 },
    );
    return ZERO;
  };
}

/** Why so many bytes cannot be reached at a pointer. */
function misfit({ block, offset }: HostPointer, count: number): string | undefined {
  if (!block) return 'One of its pointers is null.';
  if (block.isFreed) return `\`${block.name}\` has been freed.`;
  return offset + count > block.size
    ? `\`${block.name}\` has ${block.size - offset}, from line ${block.span.line}.`
    : undefined;
}

function copy(
  machine: HostMachine,
  [to, from, size, kind]: readonly RunValue[],
  { spans }: NativeCall,
  waits: boolean,
): RunValue | undefined {
  if (waits) machine.synchronise();
  if (to?.kind !== 'pointer' || !size) return undefined;
  if (from.kind !== 'pointer') {
    to.block?.forget(firstUnknown([from]) ?? machine.unknown('What is copied is not known.'));
    return ZERO;
  }
  const count = numberOf(size);
  if (count === 0) return ZERO;
  suspectCount(machine, 'copy', to.block?.side === 'device' ? to : from, size, spans[2]);
  for (const each of [to, from])
    suspectCount(machine, 'allocation', each, each.block?.request?.size, each.block?.request?.span);
  const problem = misfit(to, count) ?? misfit(from, count);
  if (problem) return refuse(machine, `This copy of ${count} bytes does not fit.`, problem);
  const sides = [from.block?.side, to.block?.side];
  const said = DIRECTIONS[numberOf(kind)];
  if (said && sides.some((side, index) => side !== 'mapped' && side !== said[index + 1]))
    return misdirected(machine, sides, said[0], spans);
  copyBytes(machine, to, from, count);
  if (sides[0] === 'device' && sides[1] !== 'device') checkCopyBack(machine, from, size);
  if (to.block?.side === 'mapped' && from.block?.side === 'device' && !waits) machine.begin(to.block);
  else if (to.block?.side === 'host') machine.synchronise();
  return ZERO;
}

function misdirected(
  machine: HostMachine,
  [from, to]: readonly (HostSide | undefined)[],
  said: string,
  spans: NativeCall['spans'],
): RunValue {
  const { text, prefix } = machine;
  const title = `This copy is called \`${prefix}Memcpy${said}\`, and goes from the ${from} to the ${to}.`;
  const right = `${prefix}Memcpy${DIRECTIONS.find(([, source, target]) => source === from && target === to)?.[0] ?? 'Default'}`;
  machine.suspect(machine.at, title, 'Swap its pointers', [
    ...text.replace(spans[0], text.of(spans[1])),
    ...text.replace(spans[1], text.of(spans[0])),
  ]);
  machine.suspect(machine.at, title, `Say \`${right}\``, text.replace(spans[3], right));
  return refuse(machine, title, 'The destination comes first, and then the source.');
}

/** A copy back that ends inside a number, or is counted in cells, is wrong whatever the host goes on to read. */
function checkCopyBack(machine: HostMachine, { block, type }: HostPointer, size: RunValue): void {
  const [count, each] = [numberOf(size), type.kind === 'scalar' ? bytesOf(type) : 1];
  const isInCells = each > 1 && count > each && count * each === block?.size && lacksSizeof(size);
  if (!block || !(isInCells || count % each > 0)) return;
  machine.fault({
    kind: 'wrong-result',
    title: `This copies back ${count} of the ${block.size} bytes of \`${block.name}\`.`,
    explanation: `A copy is counted in bytes, and each cell has ${each}.`,
  });
}

function fill(
  machine: HostMachine,
  [to, byte, size]: readonly RunValue[],
  { spans }: NativeCall,
): RunValue | undefined {
  if (to?.kind !== 'pointer' || !size) return undefined;
  suspectCount(machine, 'fill', to, size, spans[2]);
  suspectCount(machine, 'allocation', to, to.block?.request?.size, to.block?.request?.span);
  const problem =
    misfit(to, numberOf(size)) ??
    (to.block?.side === 'host' ? `\`${to.block.name}\` is the host's memory.` : undefined);
  if (problem) return refuse(machine, `This fill of ${numberOf(size)} bytes does not fit.`, problem);
  fillBytes(machine, to, numberOf(byte), numberOf(size));
  return ZERO;
}

function wait(machine: HostMachine): RunValue {
  machine.synchronise();
  return ZERO;
}

function free(machine: HostMachine, [pointer]: readonly RunValue[]): RunValue {
  if (pointer?.kind === 'pointer' && pointer.block && !machine.doubt) pointer.block.isFreed = true;
  return wait(machine);
}

const errorText: Native = (machine, [code]) => stringLiteral(machine, ERROR_TEXTS[numberOf(code)] ?? 'unknown error');

const CALLS: Readonly<Record<string, Native>> = {
  ...Object.fromEntries(WAITS.map((name) => [name, wait])),
  ...Object.fromEntries(IDLE.map((name) => [name, () => ZERO])),
  Malloc: allocation('device'),
  MallocAsync: allocation('device'),
  ...Object.fromEntries(
    words('MallocManaged MallocHost HostAlloc HostMalloc').map((name) => [name, allocation('mapped')]),
  ),
  Free: free,
  FreeAsync: free,
  Memcpy: (machine, args, call) => copy(machine, args, call, true),
  MemcpyAsync: (machine, args, call) => copy(machine, args, call, false),
  Memset: fill,
  MemsetAsync: fill,
  FuncSetAttribute(machine, [, , bytes]) {
    machine.mostSharedBytes = Math.max(machine.mostSharedBytes, numberOf(bytes) || Infinity);
    return ZERO;
  },
  PeekAtLastError: (machine) => number('int', machine.lastError),
  GetLastError(machine) {
    const { lastError } = machine;
    machine.lastError = 0;
    return number('int', lastError);
  },
  GetErrorString: errorText,
  GetErrorName: errorText,
};

export const RUNTIME_CALLS = Object.entries(CALLS).map(([name, native]) => [`cuda${name}`, native] as const);
