/** The C library. Nothing here reaches a file, a network or a clock. */
import { fromNarrowBits, type NarrowFloat, toNarrowBits } from '../../../../base/narrow-float';
import { isFloat, rangeOf } from '../../../../base/scalar';
import { wrapping } from '../../../../ir/builtins/operators';
import { stringLiteral } from '../run/evaluate';
import { type HostMachine, type Native, ProgramEnd } from '../run/machine';
import { copyBytes, fillBytes, HostBlock, load } from '../run/memory';
import { initialise, textOf } from '../run/objects';
import { binaryValue, truthOf } from '../run/operators';
import { bytesOf, firstUnknown, type HostPointer, number, numberOf, type RunValue, VOID, ZERO } from '../run/values';
import { glibcRandom, mersenneTwister } from './random';
import { suspectCount } from './slips';
import { formatted } from './streams';

type Maths = (x: number, y: number) => number;

const MATHS: Readonly<Record<string, Maths>> = {
  ...Object.fromEntries(
    (
      [
        'sqrt',
        'cbrt',
        'exp',
        'log',
        'log2',
        'log10',
        'sin',
        'cos',
        'tan',
        'tanh',
        'atan',
        'floor',
        'ceil',
        'trunc',
      ] as const
    ).map((name) => [name, (x: number) => Math[name](x)]),
  ),
  pow: Math.pow,
  exp2: (x) => 2 ** x,
  fabs: Math.abs,
  fmin: Math.min,
  fmax: Math.max,
  fmod: (x, y) => x % y,
  round: (x) => Math.sign(x) * Math.round(Math.abs(x)),
};

const FLOAT_LIMITS = {
  float: { max: 3.4028234663852886e38, min: 2 ** -126, epsilon: 2 ** -23 },
  double: { max: Number.MAX_VALUE, min: 2 ** -1022, epsilon: Number.EPSILON },
};

/** A native that needs all its arguments. */
function known(native: Native): Native {
  return (machine, args, call) => firstUnknown(args) ?? native(machine, args, call);
}

function maths(name: string, isSingle: boolean): Native {
  const [compute, rounds] = [MATHS[name], name === 'ceil' || name === 'floor'];
  return known((_, args) => {
    const scalar =
      isSingle || args.slice(0, compute.length).every((each) => each.kind === 'number' && each.scalar === 'float')
        ? 'float'
        : 'double';
    const result = number(scalar, compute(numberOf(args[0]), numberOf(args[1])));
    // Rounding a grid leaves it made of the same numbers.
    return rounds && args[0]?.kind === 'number' ? { ...result, from: args[0].from } : result;
  });
}

function allocate(machine: HostMachine, size: RunValue, name = ''): HostPointer {
  const bytes = numberOf(size);
  return { kind: 'pointer', type: VOID, block: new HostBlock(machine, name, bytes >= 0 ? bytes : Infinity), offset: 0 };
}

/** Crashes unless so many bytes lie at the pointer. */
function hostRange(machine: HostMachine, pointer: RunValue, count: number): pointer is HostPointer {
  if (pointer.kind !== 'pointer') return false;
  const { block, offset } = pointer;
  if (block && (block.side === 'device' || offset + count > block.size))
    machine.crash({
      title: `The host touches ${count} bytes of \`${block.name}\`, which it cannot reach.`,
      explanation: block.side === 'device' ? 'It is device memory.' : `It has ${block.size} bytes.`,
    });
  return true;
}

function copy(machine: HostMachine, [to, from, size]: readonly RunValue[]): RunValue | undefined {
  const count = numberOf(size);
  if (!hostRange(machine, to, count) || !hostRange(machine, from, count)) return undefined;
  if (count !== 0) copyBytes(machine, to, from, count);
  return to;
}

/** Gives each of `count` cells a value, by doubling where the bytes are the whole of it. */
function fill(machine: HostMachine, [first, count, value]: readonly RunValue[]): RunValue | undefined {
  if (first.kind !== 'pointer' || !first.block) return undefined;
  const { block, type, offset } = first;
  const [stride, cells] = [bytesOf(type), numberOf(count)];
  const isPlain = type.kind === 'scalar';
  if (block.unknown || Number.isNaN(cells)) {
    block.forget(firstUnknown([count]) ?? machine.unknown('Its size is not known.'));
    return ZERO;
  }
  hostRange(machine, first, cells * stride);
  for (let done = 0; done < (isPlain ? Math.min(1, cells) : cells); done++)
    initialise(machine, { kind: 'place', type, block, offset: offset + done * stride }, value);
  for (let done = 1; isPlain && done < cells; done *= 2)
    copyBytes(machine, { ...first, offset: offset + done * stride }, first, Math.min(done, cells - done) * stride);
  return ZERO;
}

function print(machine: HostMachine, args: readonly RunValue[]): RunValue {
  machine.print(formatted(machine, args));
  return ZERO;
}

function printInto(machine: HostMachine, to: RunValue, args: readonly RunValue[]): RunValue | undefined {
  const text = stringLiteral(machine, formatted(machine, args)) as HostPointer;
  return to.kind === 'pointer' && to.block && text.block
    ? copy(machine, [to, text, number('int', Math.min(text.block.size, to.block.size - to.offset))])
    : undefined;
}

function end(machine: HostMachine, status: number, reason = `It ends with status ${status}.`): never {
  throw new ProgramEnd(status ? { span: machine.at, reason } : undefined);
}

function parse(scalar: 'int' | 'long' | 'double'): Native {
  return known((_, [text]) => number(scalar, Number.parseFloat(textOf(text) ?? '') || 0));
}

function extreme(comparison: '<' | '>'): Native {
  return known((machine, [a, b]) => (truthOf(binaryValue(machine, comparison, b, a)) ? b : a));
}

export function standardLibrary(): Record<string, Native> {
  let random = glibcRandom(1);
  const twisters: Generator<number, never>[] = [];
  const seed: Native = (_, [value]) => {
    random = glibcRandom(numberOf(value) || 1);
    return ZERO;
  };
  const next: Native = () => number('int', random.next().value);
  return {
    ...Object.fromEntries(
      Object.keys(MATHS).flatMap((name) => [
        [name, maths(name, false)],
        [`${name}f`, maths(name, true)],
      ]),
    ),
    isnan: known((_, [x]) => number('bool', Number(Number.isNaN(numberOf(x))))),
    isfinite: known((_, [x]) => number('bool', Number(Number.isFinite(numberOf(x))))),
    MIN: extreme('<'),
    MAX: extreme('>'),
    rand: next,
    random: next,
    srand: seed,
    srandom: seed,
    drand48: () => number('double', random.next().value / 2 ** 31),
    srand48: seed,
    malloc(machine, [size], { spans }) {
      const pointer = allocate(machine, size);
      (pointer.block as HostBlock).request = { size, span: spans[0] };
      return pointer;
    },
    calloc(machine, [count, each]) {
      const size = binaryValue(machine, '*', count, each);
      const pointer = allocate(machine, size);
      fillBytes(machine, pointer, 0, numberOf(size));
      return pointer;
    },
    free: () => ZERO,
    memcpy: copy,
    memmove: copy,
    memset(machine, [to, byte, size], { spans }) {
      if (!hostRange(machine, to, numberOf(size))) return undefined;
      suspectCount(machine, 'fill', to, size, spans[2]);
      fillBytes(machine, to, numberOf(byte), numberOf(size));
      return to;
    },
    printf: print,
    fprintf: (machine, [file, ...args]) => (file.kind === 'number' ? print(machine, args) : ZERO),
    sprintf: (machine, [to, ...args]) => printInto(machine, to, args),
    snprintf: (machine, [to, , ...args]) => printInto(machine, to, args),
    to_string: known((machine, [x]) => ({
      kind: 'text',
      text: formatted(machine, [{ kind: 'text', text: x.kind === 'number' && isFloat(x.scalar) ? '%f' : '%ld' }, x]),
    })),
    strlen: known((_, [text]) => number('ulong', textOf(text)?.length ?? 0)),
    strcmp: known((_, [a, b]) => number('int', Number(textOf(a) !== textOf(b)))),
    atoi: parse('int'),
    stoi: parse('int'),
    atol: parse('long'),
    atof: parse('double'),
    exit: (machine, [status]) => end(machine, numberOf(status)),
    abort: (machine) => end(machine, 1, 'It aborts.'),
    assert: (machine, [test]) => (truthOf(test) === false ? end(machine, 1, 'Its `assert` fails.') : ZERO),

    // What the prelude is built on.
    __allocate: (machine, [size, owner]) => allocate(machine, size, owner.kind === 'pointer' ? owner.block?.name : ''),
    __fill: fill,
    __copy(machine, [to, from, count]) {
      if (to.kind !== 'pointer' || from.kind !== 'pointer') return undefined;
      if (to.type.kind === 'scalar')
        return copy(machine, [to, from, binaryValue(machine, '*', count, number('int', bytesOf(to.type)))]);
      for (let index = 0; index < numberOf(count) && to.block && from.block; index++) {
        const offset = index * bytesOf(to.type);
        const source = load(machine, { kind: 'place', type: to.type, block: from.block, offset: from.offset + offset });
        initialise(machine, { kind: 'place', type: to.type, block: to.block, offset }, source);
      }
      return ZERO;
    },
    __is_record: (_, [value]) => number('bool', Number(value.kind === 'place')),
    __limit(_, [zero, name]) {
      if (zero.kind !== 'number' || zero.scalar === 'bool') return undefined;
      const { scalar } = zero;
      const which = textOf(name) as 'max' | 'min' | 'lowest' | 'epsilon';
      if (isFloat(scalar))
        return number(scalar, which === 'lowest' ? -FLOAT_LIMITS[scalar].max : FLOAT_LIMITS[scalar][which]);
      return {
        ...zero,
        value: wrapping(scalar)(which === 'epsilon' ? 0n : rangeOf(scalar)[which === 'max' ? 'max' : 'min']),
      };
    },
    __seed_twister(machine, [value]) {
      machine.spend(100);
      return number('uint', twisters.push(mersenneTwister(numberOf(value) || 0)) - 1);
    },
    __twist: known((_, [stream]) => number('uint', twisters[numberOf(stream)]?.next().value)),
    __to_bits: known((_, [narrow, x]) => number('ushort', toNarrowBits(textOf(narrow) as NarrowFloat, numberOf(x)))),
    __from_bits: known((_, [narrow, bits]) =>
      number('float', fromNarrowBits(textOf(narrow) as NarrowFloat, numberOf(bits))),
    ),
  };
}
