/** Pure expressions that CUDA defines exactly. Unlike OpenCL, it leaves a shift past the width undefined. */
import { INTEGER_TYPES, type IntegerType, isSigned, SIZE_OF } from '../../../../src/base/scalar';
import { COMPARISONS, cast, commonType, EDGES, LONG_EDGES, promoted } from '../expressions';
import { type Dice, type Typed, unsigned } from '../scope';

/** Who is sure to get here together. */
export type Company = 'block' | 'warp' | 'thread';

export interface CudaScope {
  readonly dice: Dice;
  readonly fresh: (prefix: string) => string;
  /** Integers that can be assigned. */
  readonly cells: Typed[];
  /** Function templates that take a type and a number, and whom each needs. */
  readonly helpers: readonly { readonly name: string; readonly company: Company }[];
  readonly company: Company;
  readonly depth: number;
  readonly inKernel: boolean;
}

export const WORD_TYPES = ['int', 'uint', 'long', 'ulong'] as const;
const ROUNDINGS = ['rn', 'rz', 'ru', 'rd'];
/** A name, the types of its arguments, and that of its result. */
const INTRINSICS: readonly (readonly [string, readonly IntegerType[], IntegerType])[] = [
  ['__popc', ['uint'], 'int'],
  ['__popcll', ['ulong'], 'int'],
  ['__clz', ['int'], 'int'],
  ['__clzll', ['long'], 'int'],
  ['__ffs', ['int'], 'int'],
  ['__ffsll', ['long'], 'int'],
  ['__brev', ['uint'], 'uint'],
  ['__brevll', ['ulong'], 'ulong'],
  ['__mulhi', ['int', 'int'], 'int'],
  ['__umulhi', ['uint', 'uint'], 'uint'],
  ['__mul64hi', ['long', 'long'], 'long'],
  ['__umul64hi', ['ulong', 'ulong'], 'ulong'],
  ['__mul24', ['int', 'int'], 'int'],
  ['__umul24', ['uint', 'uint'], 'uint'],
  ['__sad', ['int', 'int', 'uint'], 'uint'],
  ['__usad', ['uint', 'uint', 'uint'], 'uint'],
  ['min', ['int', 'uint'], 'uint'],
  ...WORD_TYPES.flatMap((type) => ['min', 'max'].map((name) => [name, [type, type], type] as const)),
];

/** Always with a cast, since overloads tell `long` from `long long`. */
export function integerOf(scope: CudaScope, type: IntegerType, depth: number): string {
  return `((${type})${integer(scope, depth).text})`;
}

function leaf({ dice, cells }: CudaScope): Typed {
  const type = dice.pick(INTEGER_TYPES);
  return dice.any<Typed>(
    () => ({ text: `static_cast<${type}>(${dice.pick([...EDGES, ...LONG_EDGES])})`, type }),
    () => ({ text: dice.pick(['tid', 'h', 'u', 'threadIdx.x', `(+Power<${dice.below(9)}>::value)`]), type: 'uint' }),
    () => dice.pick(cells),
    () => dice.pick(cells),
    () => dice.pick(cells),
  );
}

function arithmetic(scope: CudaScope, depth: number): Typed {
  const operator = scope.dice.pick(['+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>']);
  const [left, right] = [integer(scope, depth), integer(scope, depth)];
  const shifts = operator.length === 2;
  const exact = shifts ? promoted(left.type) : commonType(left.type, right.type);
  const wraps = ['+', '-', '*', '<<'].includes(operator) && isSigned(exact);
  const type = wraps ? unsigned(exact) : exact;
  const divisor = '/%'.includes(operator) ? `((${right.text} & 0xffff) + 1)` : right.text;
  const operand = shifts ? `(${right.text} & ${8 * SIZE_OF[type] - 1})` : divisor;
  return { text: `(${wraps ? cast(left, type) : left.text} ${operator} ${operand})`, type };
}

/** A multiple of a quarter, of at most 32 in size. */
export function tameFloat(scope: CudaScope, depth: number): string {
  return `(${integerOf(scope, 'char', depth)} * 0.25f)`;
}

function throughFloats(scope: CudaScope, depth: number): Typed {
  const { dice } = scope;
  const [word, type] = dice.pick(Object.entries({ int: 'int', uint: 'uint', ll: 'long', ull: 'ulong' } as const));
  // A `double` holds any 32 bits exactly, so CUDA has only one such cast.
  const roundings = (to: string): string[] => (to === 'double' && SIZE_OF[type] === 4 ? ['rn'] : ROUNDINGS);
  const rounded = (to: string): string =>
    `__${word}2${to}_${dice.pick(roundings(to))}(${integerOf(scope, type, depth)})`;
  const narrow = dice.pick(['half', 'bfloat16']);
  const short = (): string => `__float2${narrow}(${integerOf(scope, 'short', depth)} * 0.00390625f)`;
  return dice.any<Typed>(
    () => ({ text: `__float_as_uint(${rounded('float')})`, type: 'uint' }),
    () => ({ text: `__float2int_${dice.pick(ROUNDINGS)}(${tameFloat(scope, depth)} * 1.5f)`, type: 'int' }),
    () => ({
      text: `__double_as_longlong(__d${dice.pick(['add', 'mul', 'div'])}_rn(${rounded('double')}, 0.3))`,
      type: 'long',
    }),
    () => ({
      text: `((int)(__${narrow}2float(__h${dice.pick(['add', 'sub', 'mul', 'max'])}(${short()}, ${short()})) * 1024))`,
      type: 'int',
    }),
  );
}

export function integer(scope: CudaScope, depth: number): Typed {
  if (depth === 0) return leaf(scope);
  const { dice } = scope;
  const below = depth - 1;
  const type = dice.pick(INTEGER_TYPES);
  return dice.any<Typed>(
    () => leaf(scope),
    () => arithmetic(scope, below),
    () => arithmetic(scope, below),
    () => throughFloats(scope, below),
    () => {
      const [name, takes, gives] = dice.pick(INTRINSICS);
      return {
        text: `${name}(${takes.map((each) => integerOf(scope, each, below)).join(', ')})`,
        type: gives,
      };
    },
    () => ({
      text: `${dice.pick(['Larger', 'Differing'])}<${type}>()(${integer(scope, below).text}, ${leaf(scope).text})`,
      type,
    }),
    () => {
      const [a, b] = [integer(scope, below), integer(scope, below)];
      return { text: `(+(${condition(scope, below)} ? ${a.text} : ${b.text}))`, type: commonType(a.type, b.type) };
    },
  );
}

export function condition(scope: CudaScope, depth: number): string {
  const { dice } = scope;
  return dice.any(
    () => `(${integer(scope, depth).text} ${dice.pick(COMPARISONS)} ${integer(scope, depth).text})`,
    () => `((h >> ${dice.below(8)}) & 1)`,
    () => `(tid % 32 < ${1 + dice.below(31)})`,
    depth > 0 && (() => `(${condition(scope, depth - 1)} ${dice.pick(['&&', '||'])} ${condition(scope, depth - 1)})`),
  );
}
