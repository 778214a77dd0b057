/** Computes scalar expressions in JavaScript and on the GPU, over edge values and seeded random ones. */
import { isFloat, type NumberType, READ, type Scalar, type ScalarType, SIZE_OF, viewOf, WRITE } from '../base/scalar';
import type { Composer } from '../ir/builtins/builtin';
import {
  binaryOperation,
  conversion,
  isComparison,
  reinterpretation,
  unaryOperation,
  wrapping,
} from '../ir/builtins/operators';
import * as wgsl from '../wgsl/arithmetic';
import { libraryFor } from '../wgsl/library';
import { testSession } from './node-gpu';

const CASES = 4096;

/** One scalar in every case: its WGSL, and what JavaScript gives. */
export interface Column {
  readonly type: ScalarType;
  readonly code: wgsl.WgslCode;
  readonly values: readonly Scalar[];
}

interface Mismatch {
  readonly probe: string;
  readonly args: Scalar[];
  readonly expected: Scalar;
  readonly actual: Scalar;
}

export class SimulatorOnly extends Error {}

const INTEGER_EDGES = [0, 1, 2, 3, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64].flatMap((bit) => [
  1n << BigInt(bit),
  (1n << BigInt(bit)) - 1n,
  -(1n << BigInt(bit)),
]);
const HALFWAY_INTEGERS = [2n ** 24n + 1n, 2n ** 31n + 129n, 2n ** 53n + 1n, 2n ** 60n + 2n ** 36n + 1n];
const FLOAT_EDGES = [
  0,
  0.1,
  0.5 - 2 ** -25,
  0.5,
  1,
  1.5,
  2,
  2.5,
  3,
  10,
  27,
  300,
  2 ** 23 + 1,
  2 ** 31,
  2 ** 63,
  Infinity,
];
const DOUBLE_EDGES = [5e-324, 2 ** -1022, 2 ** -150, 2 ** -53, 1 + 2 ** -52, 2 ** 52 + 1, 2 ** 64, Number.MAX_VALUE];

function edgesOf(type: NumberType): Scalar[] {
  if (!isFloat(type)) return [...INTEGER_EDGES, ...HALFWAY_INTEGERS].map(wrapping(type));
  const sizes =
    type === 'float' ? [...FLOAT_EDGES, 2 ** 128 - 2 ** 104].map(Math.fround) : [...FLOAT_EDGES, ...DOUBLE_EDGES];
  return [Number.NaN, ...sizes.flatMap((size) => [size, -size])];
}

function generator(seed: number): () => number {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 32n) / 2 ** 32;
  };
}

function randomOf(type: NumberType, random: () => number): Scalar {
  const word = () => BigInt(random() * 2 ** 32);
  const bits = BigInt.asIntN(64, (word() << 32n) | word());
  const shift = BigInt(Math.floor(random() * 64));
  if (!isFloat(type)) return wrapping(type)(random() < 0.5 ? bits : bits >> shift);
  // Short significands make ties, and close exponents make carries and cancellation.
  const significand = Number(random() < 0.3 ? (bits >> shift) << shift : bits) / 2 ** 63;
  const spread = [2, 8, 64, type === 'float' ? 90 : 1080][Math.floor(random() * 4)];
  return conversion('double', type)(significand * 2 ** Math.round((random() * 2 - 1) * spread));
}

/** Every pair of edge values, then random ones. */
function inputOf(type: NumberType, position: number): Scalar[] {
  const edges = edgesOf(type);
  const random = generator(position + 1);
  return Array.from({ length: CASES }, (_, i) => {
    if (i >= edges.length ** 2) return randomOf(type, random);
    return edges[
      position < 2 ? Math.floor(i / edges.length ** position) % edges.length : Math.floor(random() * edges.length)
    ];
  });
}

function unsupported(): never {
  throw new Error('A probe has no work-group');
}

interface Probe {
  readonly name: string;
  readonly args: readonly Column[];
  readonly result: Column;
  readonly agrees: (expected: Scalar, actual: Scalar, args: Scalar[]) => boolean;
}

/** Gathers expressions into one shader. */
export class Probes implements Composer<Column> {
  readonly stored: Column[] = [];
  readonly workItem = unsupported;
  readonly collective = unsupported;
  private readonly inputs = new Map<string, Column>();
  private readonly lines: string[] = [];
  private readonly probes: Probe[] = [];

  input(type: NumberType, position: number): Column {
    const words = `inputs[${this.inputs.size * CASES}u + id.x]`;
    const text = SIZE_OF[type] === 8 ? words : `bitcast<${wgsl.wgslType(type)}>(${words}.x)`;
    const column = this.inputs.get(type + position) ?? this.named(type, wgsl.primary(text), inputOf(type, position));
    this.inputs.set(type + position, column);
    return column;
  }

  constant(type: ScalarType, value: Scalar): Column {
    return { type, code: wgsl.literal(value, type), values: Array(CASES).fill(value) };
  }

  unary(operator: '-' | '~', x: Column): Column {
    return this.derived(x.type, wgsl.unary(operator, x.type, x.code), unaryOperation(operator, x.type), [x]);
  }

  binary: Composer<Column>['binary'] = (operator, left, right) => {
    const code = wgsl.binary(operator, left.type, left.code, right.code);
    const type = isComparison(operator) ? 'bool' : left.type;
    return this.derived(type, code, binaryOperation(operator, left.type), [left, right]);
  };

  convert(x: Column, to: ScalarType): Column {
    return this.derived(to, wgsl.convert(x.type, to, x.code), conversion(x.type, to), [x]);
  }

  bitcast(x: Column, to: ScalarType): Column {
    return this.derived(to, wgsl.bitcast(x.type, to, x.code), reinterpretation(x.type, to), [x]);
  }

  choose(condition: Column, whenTrue: Column, whenFalse: Column): Column {
    const code = wgsl.call('select', whenFalse.code, whenTrue.code, condition.code);
    return this.derived(whenTrue.type, code, (holds, yes, no) => (holds ? yes : no), [condition, whenTrue, whenFalse]);
  }

  apply: Composer<Column>['apply'] = (laneFunction, type, result, args) => {
    const code = wgsl.applied(
      laneFunction,
      type,
      result,
      args.map((arg) => arg.code),
    );
    if (!code) throw new SimulatorOnly();
    return this.derived(result, code, laneFunction.evaluate(type), args);
  };

  storeThrough(_: number, lanes: readonly Column[]): void {
    this.stored.push(...lanes);
  }

  /** By default the two must have the same bits, or both be NaN. */
  expect(name: string, args: readonly Column[], result: Column, agrees: Probe['agrees'] = Object.is): void {
    this.probes.push({ name, args, result: result.type === 'bool' ? this.convert(result, 'uint') : result, agrees });
  }

  /** The first case in which each probe disagrees. */
  async mismatches(): Promise<Mismatch[]> {
    const results = await this.run();
    return this.probes.flatMap(({ name, args, result, agrees }, index) => {
      const read = READ[heldAs(result.type)];
      for (const [i, expected] of result.values.entries()) {
        const actual = read(results, (index * CASES + i) * 8);
        const values = args.map((arg) => arg.values[i]);
        if (!agrees(expected, actual, values)) return [{ probe: name, args: values, expected, actual }];
      }
      return [];
    });
  }

  private derived(
    type: ScalarType,
    code: wgsl.WgslCode,
    compute: (...args: Scalar[]) => Scalar,
    args: readonly Column[],
  ): Column {
    const [a, b, c] = args.map((arg) => arg.values);
    return this.named(
      type,
      code,
      a.map((x, i) => compute(x, b?.[i], c?.[i])),
    );
  }

  private named(type: ScalarType, code: wgsl.WgslCode, values: Scalar[]): Column {
    if (code.constant !== undefined) return { type, code, values };
    const name = `v${this.lines.length}`;
    this.lines.push(`let ${name}: ${wgsl.wgslType(type)} = ${code.text};`);
    return { type, code: wgsl.primary(name), values };
  }

  private shader(): string {
    const stores = this.probes.map(({ result: { type, code } }, index) => {
      const words = SIZE_OF[type] === 8 ? code.text : `vec2u(${wgsl.bitcast(heldAs(type), 'uint', code).text}, 0u)`;
      return `results[${index * CASES}u + id.x] = ${words};`;
    });
    const code = `
      @group(0) @binding(0) var<storage> inputs: array<vec2u>;
      @group(0) @binding(1) var<storage, read_write> results: array<vec2u>;
      fn opaque_zero() -> u32 { return inputs[${this.inputs.size * CASES}u].x; }
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        ${[...this.lines, ...stores].join('\n')}
      }`;
    return `${code}\n${libraryFor(code)}`;
  }

  private inputBytes(): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array((this.inputs.size * CASES + 1) * 8);
    const view = viewOf(bytes);
    for (const [index, { type, values }] of [...this.inputs.values()].entries()) {
      for (const [i, value] of values.entries()) WRITE[heldAs(type)](view, (index * CASES + i) * 8, value);
    }
    return bytes;
  }

  private async run(): Promise<DataView> {
    const device = await (await testSession()).device();
    const module = device.createShaderModule({ code: this.shader() });
    const [problem] = (await module.getCompilationInfo()).messages;
    if (problem) throw new Error(`${problem.message}\n${this.shader().split('\n')[problem.lineNum - 1]}`);
    const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const bytes = this.inputBytes();
    const size = this.probes.length * CASES * 8;
    const inputs = device.createBuffer({ size: bytes.length, usage: STORAGE | COPY_DST });
    const results = device.createBuffer({ size, usage: STORAGE | COPY_SRC });
    const readable = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
    device.queue.writeBuffer(inputs, 0, bytes);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    const entries = [inputs, results].map((buffer, binding) => ({ binding, resource: { buffer } }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(CASES / 64);
    pass.end();
    encoder.copyBufferToBuffer(results, 0, readable, 0, size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);
    return new DataView(readable.getMappedRange().slice(0));
  }
}

/** A narrow integer fills a word, so a stray upper bit shows. */
function heldAs(type: ScalarType): ScalarType {
  return SIZE_OF[type] >= 4 ? type : wgsl.wgslType(type) === 'i32' ? 'int' : 'uint';
}

/** Within `ulps` of a float's last place. A GPU may flush a subnormal float to zero. */
export function closeTo(ulps: number, absolute = 2 ** -125): Probe['agrees'] {
  return (expected, actual) => {
    const error = Math.abs(Number(expected) - Number(actual));
    return (
      Object.is(expected, actual) ||
      (error < Infinity && error <= Math.abs(Number(expected)) * ulps * 2 ** -23 + absolute)
    );
  };
}
