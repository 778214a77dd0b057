/**
 * Pure expressions that OpenCL defines exactly. Signed arithmetic that could overflow is done unsigned, divisors are
 * small and never 0 or -1, and floats are small multiples of a quarter, so that no rounding or fusing can show.
 */
import { type IntegerType, isSigned, SIZE_OF } from '../../../src/base/scalar';
import { type Scope, someType, type Typed, unsigned, withOne } from './scope';

export const EDGES = [
  '0',
  '1',
  '-1',
  '127',
  '128',
  '255',
  '-32768',
  '65535',
  '0x7fffffff',
  '0x80000000',
  '0xffffffffu',
  "'a'",
];
export const LONG_EDGES = [
  '0x100000000L',
  '0x7fffffffffffffffL',
  '0x8000000000000000UL',
  '-4294967297L',
  '9007199254740993L',
];
/** By their bits, since `-cl-single-precision-constant` rounds `DBL_MAX` and its kind to floats. */
const DOUBLE_EDGES = [
  '7fefffffffffffff',
  '0010000000000000',
  '3cb0000000000000',
  '400921fb54442d18',
  '8000000000000003',
];
const DOUBLES = ['0.1f', '-3.5f', '1e30f', 'INFINITY', '0', ...DOUBLE_EDGES.map((bits) => `as_double(0x${bits}UL)`)];
export const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];

export const STRUCT_FIELDS: readonly Typed[] = [
  { text: 'tag', type: 'char' },
  { text: 'count', type: 'uint' },
  { text: 'pair.x', type: 'short' },
  { text: 'pair.y', type: 'short' },
  { text: 'inner.flag', type: 'uchar' },
  { text: 'inner.total', type: 'int' },
];

export function promoted(type: IntegerType): IntegerType {
  return SIZE_OF[type] < 4 ? 'int' : type;
}

export function commonType(a: IntegerType, b: IntegerType): IntegerType {
  const [left, right] = [promoted(a), promoted(b)];
  if (SIZE_OF[left] !== SIZE_OF[right]) return SIZE_OF[left] > SIZE_OF[right] ? left : right;
  return isSigned(left) ? right : left;
}

export function cast({ text, type }: Typed, to: IntegerType): string {
  return type === to ? text : `((${to})${text})`;
}

export function integerOf(scope: Scope, type: IntegerType, depth: number): string {
  return cast(integer(scope, depth), type);
}

export function index(scope: Scope, length: number, depth = 0): string {
  return `${integer(scope, depth).text} & ${length - 1}`;
}

export function lane({ dice }: Scope, width: number): string {
  const at = dice.below(width);
  return width <= 4 ? 'xyzw'[at] : `s${at.toString(16)}`;
}

/** An integer that can be assigned. */
export function cell(scope: Scope, depth: number): Typed {
  const { dice, names } = scope;
  const variables = names.flatMap((each) => (each.kind === 'integer' && !each.readOnly ? [each] : []));
  const variable = (): Typed => {
    const { name, type } = dice.pick(variables);
    return { text: name, type };
  };
  const at = (length: number): string => (depth > 0 ? index(scope, length, depth - 1) : `${dice.below(length)}`);
  return dice.any<Typed>(
    variable,
    variable,
    withOne(scope, ['array', 'pointer'], ({ name, space, kind }) =>
      dice.any<Typed>(
        () => ({ text: `${name}[${at(kind === 'array' ? 8 : 4)}]`, type: 'uint' }),
        () => ({ text: `(*(${name} + (${at(4)})))`, type: 'uint' }),
        () => ({ text: `((${space} uchar *)${name})[${at(16)}]`, type: 'uchar' }),
      ),
    ),
    withOne(scope, 'vector', ({ name, type, width }) => ({ text: `${name}.${lane(scope, width)}`, type })),
    withOne(scope, 'struct', ({ name }) => {
      const { text, type } = dice.pick(STRUCT_FIELDS);
      return { text: `${name}.${text}`, type };
    }),
    withOne(scope, 'union', ({ name }) =>
      dice.pick<Typed>([
        { text: `${name}.word`, type: 'uint' },
        { text: `${name}.halves[${at(2)}]`, type: 'short' },
        { text: `${name}.bytes[${at(4)}]`, type: 'uchar' },
      ]),
    ),
  );
}

function leaf(scope: Scope): Typed {
  const { dice, features } = scope;
  const edge = (): Typed => {
    const type = someType(scope);
    return { text: `((${type})${dice.pick(features.has('long') ? [...EDGES, ...LONG_EDGES] : EDGES)})`, type };
  };
  return dice.any<Typed>(
    edge,
    () => ({ text: `${dice.below(20)}`, type: 'int' }),
    () => cell(scope, 0),
    () => cell(scope, 0),
    () => cell(scope, 0),
    withOne(scope, 'integer', ({ name, type }) => ({ text: name, type })),
    withOne(scope, 'uniform', ({ name }) => ({ text: name, type: 'uint' })),
  );
}

export function divisor(scope: Scope, depth: number): Typed {
  const { text, type } = integer(scope, depth);
  const negative = isSigned(promoted(type)) && scope.dice.oneIn(3);
  const mask = scope.dice.pick([7, 0xffff, 0x3fffffff]);
  return { text: negative ? `(-2 - (${text} & ${mask}))` : `((${text} & ${mask}) + 1)`, type: promoted(type) };
}

function arithmetic(scope: Scope, depth: number): Typed {
  const operator = scope.dice.pick(['+', '+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>']);
  const left = integer(scope, depth);
  const right = '/%'.includes(operator) ? divisor(scope, depth) : integer(scope, depth);
  const exact = operator === '<<' || operator === '>>' ? promoted(left.type) : commonType(left.type, right.type);
  const small = SIZE_OF[left.type] + SIZE_OF[right.type] <= 3 && operator !== '<<';
  const wraps = ['+', '-', '*', '<<'].includes(operator) && isSigned(exact) && !small;
  const type = wraps ? unsigned(exact) : exact;
  return { text: `(${wraps ? cast(left, type) : left.text} ${operator} ${right.text})`, type };
}

function builtIn(scope: Scope, depth: number): Typed {
  const { dice } = scope;
  const type = someType(scope);
  const call =
    (names: string, count: number, result = type) =>
    (): Typed => {
      const args = Array.from({ length: count }, () => integerOf(scope, type, depth));
      return { text: `${dice.pick(names.split(' '))}(${args.join(', ')})`, type: result };
    };
  return dice.any<Typed>(
    call('min max add_sat sub_sat hadd rhadd mul_hi rotate', 2),
    call('clz popcount', 1),
    call('select bitselect', 3),
    call('abs_diff', 2, unsigned(type)),
    () => ({ text: `abs((${type})(${integerOf(scope, type, depth)} | 1))`, type: unsigned(type) }),
    () => ({ text: `clamp(${integerOf(scope, type, depth)}, (${type})3, (${type})100)`, type }),
    () => ({ text: `convert_${type}_sat(${integer(scope, depth).text})`, type }),
  );
}

function fromOtherKinds(scope: Scope, depth: number): Typed {
  const { dice, features } = scope;
  const type = someType(scope);
  const rounding = dice.pick(['', '_rte', '_rtp', '_rtn']);
  return dice.any<Typed>(
    () => ({ text: `TABLE[${index(scope, 2, depth)}][${index(scope, 4)}]`, type: 'short' }),
    features.has('float') && (() => ({ text: `convert_${type}_sat${rounding}(${float(scope, depth)})`, type })),
    features.has('float') && (() => ({ text: `as_uint((float)${integer(scope, depth).text})`, type: 'uint' })),
    features.has('double') && (() => ({ text: `bits_of(${double(scope, depth)})`, type: 'uint' })),
    features.has('double') &&
      (() => ({ text: `((int)fmin(fmax(${double(scope, depth)}, (double)-1e9f), (double)1e9f))`, type: 'int' })),
    withOne(scope, 'vector', (like) => ({
      text: `(${vector(scope, like.type, like.width, depth)}).${lane(scope, like.width)}`,
      type: like.type,
    })),
    features.has('vectors') &&
      (() => ({
        text: `as_int(${dice.oneIn(2) ? vector(scope, 'uchar', 4, depth) : vector(scope, 'short', 2, depth)})`,
        type: 'int',
      })),
    withOne(scope, 'struct', ({ name }) => ({
      text: `turned(${name}, ${integer(scope, depth).text}).count`,
      type: 'uint',
    })),
  );
}

export function integer(scope: Scope, depth: number): Typed {
  if (depth === 0) return leaf(scope);
  const below = depth - 1;
  return scope.dice.any<Typed>(
    () => leaf(scope),
    () => cell(scope, depth),
    () => arithmetic(scope, below),
    () => arithmetic(scope, below),
    () => arithmetic(scope, below),
    () => builtIn(scope, below),
    () => fromOtherKinds(scope, below),
    () => ({ text: `(!!${condition(scope, below)})`, type: 'int' }),
    () => {
      const operand = integer(scope, below);
      const type = promoted(operand.type);
      const negates = scope.dice.oneIn(2) && (SIZE_OF[operand.type] < 4 || !isSigned(type));
      return { text: `(${negates ? '-' : '~'}${operand.text})`, type };
    },
    () => {
      const [a, b] = [integer(scope, below), integer(scope, below)];
      return { text: `(${condition(scope, below)} ? ${a.text} : ${b.text})`, type: commonType(a.type, b.type) };
    },
  );
}

export function condition(scope: Scope, depth: number): string {
  const { dice, features } = scope;
  const compare = (make: () => string) => (): string => `(${make()} ${dice.pick(COMPARISONS)} ${make()})`;
  return dice.any(
    compare(() => integer(scope, depth).text),
    () => `(${integer(scope, depth).text} & ${1 << dice.below(4)})`,
    () => `((h >> ${dice.below(8)}) & 1)`,
    depth > 0 &&
      (() => `(${condition(scope, depth - 1)} ${dice.pick(['&&', '||', '&& !'])} ${condition(scope, depth - 1)})`),
    features.has('float') && depth > 0 && compare(() => float(scope, depth - 1)),
    features.has('double') && depth > 0 && compare(() => double(scope, depth - 1)),
    depth > 0 &&
      withOne(
        scope,
        'vector',
        ({ type, width }) => `(${dice.pick(['any', 'all'])}${compare(() => vector(scope, type, width, 0))()})`,
      ),
  );
}

/** A multiple of a quarter, below 256 in size. */
export function tameFloat(scope: Scope, depth: number): string {
  const { dice } = scope;
  return dice.any(
    () => `(${(dice.below(200) - 100) / 4} + 0.0f)`,
    () => `(${integerOf(scope, 'char', depth)} * 0.25f)`,
    withOne(scope, 'float', ({ name }) => name),
    depth > 0 && (() => `((int)${float(scope, depth - 1)} % 1024 * 0.25f)`),
    depth > 0 && (() => `${dice.pick(['fmin', 'fmax'])}(${tameFloat(scope, depth - 1)}, ${tameFloat(scope, 0)})`),
    depth > 0 &&
      (() =>
        `${dice.pick(['fabs', 'floor', 'ceil', 'trunc', 'round', 'rint', 'sign'])}(${tameFloat(scope, depth - 1)})`),
  );
}

function float(scope: Scope, depth: number): string {
  const [a, b, c] = [tameFloat(scope, depth), tameFloat(scope, 0), tameFloat(scope, 0)];
  return scope.dice.pick([
    a,
    `(${a} * ${b} - ${c})`,
    `(${a} + ${b})`,
    `mad(${a}, ${b}, ${c})`,
    `dot((float2)(${a}, ${b}), (float2)(${c}, 2))`,
  ]);
}

export function double(scope: Scope, depth: number): string {
  const { dice } = scope;
  const inner = (): string => double(scope, depth - 1);
  const arithmetic = depth > 0 && (() => `(${inner()} ${dice.pick([...'+-*/'])} ${inner()})`);
  return dice.any(
    () => `((double)${dice.pick(DOUBLES)})`,
    () => `((double)${integer(scope, depth).text})`,
    withOne(scope, 'double', ({ name }) => name),
    arithmetic,
    arithmetic,
    arithmetic,
    depth > 0 && (() => `(${dice.pick(['sqrt', 'fabs', '-'])}(${inner()}))`),
    // Adding zero hides which zero they chose.
    depth > 0 && (() => `(${dice.pick(['fmin', 'fmax'])}(${inner()}, ${inner()}) + 0)`),
  );
}

export function vector(scope: Scope, type: IntegerType, width: number, depth: number): string {
  const { dice } = scope;
  const name = `${type}${width}`;
  const inner = (as = type): string => vector(scope, as, width, depth - 1);
  const wrapping = `${unsigned(type)}${width}`;
  const lanes = (make: () => string): string[] => Array.from({ length: width }, make);
  const deeper = (make: () => string) => depth > 0 && make;
  return dice.any(
    () => `((${name})(${integerOf(scope, type, 0)}))`,
    width <= 4 && (() => `((${name})(${lanes(() => integerOf(scope, type, 0)).join(', ')}))`),
    withOne(scope, 'vector', (source) => {
      const swizzle = lanes(() => dice.below(source.width).toString(16)).join('');
      return `convert_${name}(${source.name}.s${swizzle})`;
    }),
    type === 'uint' && width <= 4 && withOne(scope, ['array', 'pointer'], (from) => `vload${width}(0, ${from.name})`),
    deeper(() => `as_${name}(as_${wrapping}(${inner()}) ${dice.pick(['+', '-', '*', '<<'])} ${inner(unsigned(type))})`),
    deeper(() => `(${inner()} ${dice.pick(['&', '|', '^', '>>'])} ${inner()})`),
    deeper(() => `(${inner()} ${dice.pick(['/', '%'])} ((${inner()} & (${type})63) | (${type})1))`),
    deeper(() => `as_${name}(${inner()} ${dice.pick([...COMPARISONS, '&&', '||'])} ${inner()})`),
    deeper(() => `((${inner()} < ${inner()}) ? ${inner()} : ~${inner()})`),
    deeper(() => `${dice.pick(['min', 'max', 'add_sat', 'rotate'])}(${inner()}, ${inner()})`),
    deeper(() => `convert_${name}${dice.pick(['', '_sat'])}(${inner(someType(scope))})`),
    width !== 3 && deeper(() => `shuffle(${inner()}, ${inner(unsigned(type))})`),
  );
}
