/** Makes, from a seed, a kernel whose results OpenCL defines to the bit. */
import type { Host } from '../../../src/launch/host';
import { integer } from './expressions';
import { Dice, FEATURES, type Helper, type Named, type Scope, someType } from './scope';
import { block, COUNTER_OPERATIONS, type Statement } from './statements';

export interface RandomProgram {
  readonly seed: number;
  /** What every program in its language begins with. */
  readonly prelude: string;
  /** Helpers and the kernel, with names that no other seed uses. */
  readonly functions: readonly Statement[];
  readonly host: Host;
}

const PRELUDE = `#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define GROUP ((uint)(get_local_size(0) * get_local_size(1)))
typedef struct { char tag; uint count; short2 pair; struct { uchar flag; int total; } inner; } Record;
typedef union { uint word; short halves[2]; uchar bytes[4]; } Word;
__constant short TABLE[2][4] = { { 3, -1, 400 }, { -32768, 5, 9, 2 } };
Record turned(Record r, uint by) { r.pair = r.pair.yx; if (by & 1) return r; r.count += by + r.tag; return r; }
uint bits_of(double x) { uint2 bits = as_uint2(x); return isnan(x) ? 1 : bits.x * 3 + bits.y; }
`;

const GROUP_SHAPES = [[1], [3], [8], [5, 2], [40]];
const GROUPS = 2;
const ROW = 8;

function helperFunction(outer: Scope, helper: Helper): Statement {
  const { name, returns, takes, meets } = helper;
  const features = new Set([...outer.features].filter((feature) => feature !== 'atomics'));
  const names: Named[] = [
    { kind: 'integer', name: 'x', type: takes },
    { kind: 'integer', name: 'lid', type: 'uint', readOnly: true },
    { kind: 'uniform', name: 'u' },
  ];
  const scope = { ...outer, features, names, together: meets, depth: 1 };
  const leave = (): string => `*state = h; return ${integer(scope, 1).text} ^ h;`;
  return {
    open: `${returns} ${name}(${takes} x, uint *state, uint lid, uint u, __local uint *shared) { uint h = *state;`,
    body: block(scope, 2, { jumps: [leave()] }),
    close: `${leave()} }`,
  };
}

function kernelFunction(outer: Scope, name: string): Statement {
  const { dice, features } = outer;
  const inputs = [someType(outer), someType(outer)].map((type, at) => ({
    kind: 'integer' as const,
    name: `in${at}`,
    type,
  }));
  const rows: Named[] = [
    { kind: 'array', name: 'front', space: '__global' },
    { kind: 'array', name: 'back', space: '__global' },
    { kind: 'array', name: 'tile', space: '__local' },
  ];
  const usesRows = features.has('pointers') || features.has('atomics');
  const names: Named[] = [
    { kind: 'integer', name: 'lid', type: 'uint', readOnly: true },
    { kind: 'uniform', name: 'u' },
    ...(usesRows ? rows.slice(0, 2) : []),
  ];
  const leave = 'out[id] = h; return;';
  const meets = features.has('barriers');
  const scope = { ...outer, names, together: meets, jumps: [leave] };
  const parameters =
    '__global uint *out, __global uint *fronts, __global uint *backs, __global uint *counters, __local uint *shared, __local uint *tiles, uint n';
  const setUp = [
    'const uint lid = get_local_id(1) * get_local_size(0) + get_local_id(0), id = get_group_id(0) * GROUP + lid;',
    'const uint u = n + get_group_id(0);',
    `__global uint *front = fronts + id * ${ROW}, *back = backs + id * ${ROW};`,
    `__local uint *tile = tiles + lid * ${ROW};`,
    usesRows ? `for (int i = 0; i < ${ROW}; i++) tile[i] = front[i] ^ back[i];` : '',
    'uint h = front[0];',
    ...inputs.map(
      ({ name, type }, at) =>
        `${type} ${name} = (${type})front[${at + 1}] * (${features.has('long') ? 'ulong' : 'uint'})back[${at}];`,
    ),
  ];
  const body = block(scope, 4 + dice.below(4), {}, usesRows ? [...inputs, rows[2]] : inputs);
  const afterLastBarrier = meets
    ? [
        {
          open: '{',
          body: block(scope, 1, { together: false, depth: 2 }, [{ kind: 'integer', name: 'last', type: 'uint' }]),
          close: '}',
        },
      ]
    : [];
  return {
    open: `__kernel void ${name}(${parameters}) {\n  ${[...setUp, 'uint last = 1;'].filter(Boolean).join('\n  ')}`,
    body: [...body, ...afterLastBarrier],
    close: '  out[id] = h;\n}',
  };
}

function hostFor(dice: Dice, kernel: string): Host {
  const local = dice.pick(GROUP_SHAPES);
  const group = local.reduce((a, b) => a * b);
  const word = (): number => (dice.oneIn(3) ? dice.pick([0, 1, 2, 128, 2 ** 31, 2 ** 32 - 1]) : dice.below(2 ** 32));
  const buffer = (length: number) => ({
    type: 'uint' as const,
    length,
    values: Array.from({ length: Math.min(length, 61) }, word),
  });
  const buffers = {
    out: buffer(group * GROUPS),
    fronts: buffer(group * GROUPS * ROW),
    backs: buffer(group * GROUPS * ROW),
    counters: buffer(COUNTER_OPERATIONS.length),
  };
  const args = [
    ...Object.keys(buffers).map((name) => ({ buffer: name })),
    { localBytes: group * 4 },
    { localBytes: group * ROW * 4 },
    { uint: dice.below(100) },
  ];
  return { buffers, launches: [{ kernel, global: [local[0] * GROUPS, ...local.slice(1)], local, args }] };
}

export function randomProgram(seed: number): RandomProgram {
  const dice = new Dice(seed);
  // Each program leaves some features out, so that the others meet more often.
  const features = new Set(FEATURES.filter((feature) => dice.oneIn(feature === 'double' ? 4 : 2)));
  let count = 0;
  const fresh = (prefix: string): string => `${prefix}${count++}`;
  let scope: Scope = { dice, features, fresh, names: [], helpers: [], together: false, jumps: [], depth: 0 };
  const functions: Statement[] = [];
  for (let left = dice.below(3); left > 0; left--) {
    const meets = features.has('barriers') && dice.oneIn(2);
    const helper = { name: fresh(`helper${seed}_`), returns: someType(scope), takes: someType(scope), meets };
    functions.push(helperFunction(scope, helper));
    scope = { ...scope, helpers: [...scope.helpers, helper] };
  }
  const kernel = `random${seed}`;
  return {
    seed,
    prelude: PRELUDE,
    functions: [...functions, kernelFunction(scope, kernel)],
    host: hostFor(dice, kernel),
  };
}

export function print(statements: readonly Statement[], indent = ''): string {
  const printOne = (statement: Statement): string =>
    typeof statement === 'string'
      ? `${indent}${statement}\n`
      : `${indent}${statement.open}\n${print(statement.body, `${indent}  `)}${indent}${statement.close}\n`;
  return statements.map(printOne).join('');
}
