import { describe, expect, test } from 'vitest';
import { INTEGER_TYPES, type NumberType, SIZE_OF } from '../base/scalar';
import { integerOfSize } from '../ir/builtins/compose';
import type { Builtin } from '../languages/c/builtin';
import { COMMON_ROWS } from '../languages/opencl/builtins/common';
import { INTEGER_ROWS } from '../languages/opencl/builtins/integer';
import { MATHS_ROWS } from '../languages/opencl/builtins/maths';
import { RELATIONAL_ROWS } from '../languages/opencl/builtins/relational';
import { findBuiltin } from '../languages/opencl/builtins/table';
import { closeTo, Probes, SimulatorOnly } from '../testing/probes';
import { LIBRARY_NAMES, libraryFor } from './library';

test('a shader carries only what it calls', () => {
  const declared = (code: string) => libraryFor(code).match(/(?<=^fn )\w+/gm);
  expect(declared('sum = a.keep + b; // f64_add(a, b)')).toBeNull();
  expect(declared('c = strict_sub(t, sum);')).toEqual(['strict_sub', 'keep']);
  expect(libraryFor('i64_to_f32(f32_to_i64(f32_sin(x)))')).not.toMatch(/f64/i);
});

test('names that the library calls are reserved, and its own variables are not', () => {
  expect(['keep', 'select', 'sqrt', 'sum'].map((name) => LIBRARY_NAMES.has(name))).toEqual([true, true, true, false]);
});

/** The errors that docs/language.md states, in a float's last place. What is not listed is exact. */
const FLOAT_ERRORS: [RegExp, ReturnType<typeof closeTo>][] = [
  [/^(sqrt|rsqrt|cbrt|hypot|exp\w*|log(2|10|1p)?|a?(sin|cos|tan)\w*|rootn|erf|smoothstep)$/, closeTo(4)],
  [/^(pow\w?|erfc|tgamma)$/, closeTo(16)],
  [/^lgamma/, closeTo(16, 1e-5)],
  [/^(ldexp|degrees|radians)$/, closeTo(0)],
];

/** A GPU may or may not fuse a float's multiply and add, and either is within a rounding of the largest term. */
const FUSED = /^(fma|mad|mix)$/;

function typeOf(letter: string, type: NumberType): NumberType {
  if (letter === 'U' || letter === 'I') return integerOfSize(SIZE_OF[type], letter === 'I');
  return letter === 'N' ? 'int' : type;
}

function addProbe(probes: Probes, { name, signatures, meaning }: Builtin, type: NumberType): void {
  const [result, ...parameters] = signatures[0]?.match(/\b[A-Z](?= \w)|^int/g) ?? ['T', 'T'];
  const args = parameters.map((letter, position) => probes.input(typeOf(letter, type), position));
  const results =
    meaning.kind === 'lanewise'
      ? [probes.apply(meaning.function, type, typeOf(result, type), args)]
      : 'compose' in meaning
        ? meaning.compose(probes, [...args.map((arg) => [arg]), ...(signatures[0]?.includes('*') ? [[]] : [])], type)
        : [];
  let agrees = type === 'float' ? FLOAT_ERRORS.find(([names]) => names.test(name))?.[1] : undefined;
  if (type === 'float' && FUSED.test(name)) {
    agrees = (expected, actual, values) => {
      const [x, y, z] = values.map(Number);
      const product = Math.fround(name === 'mix' ? (y - x) * z : x * y);
      return (
        !Number.isFinite(product) || closeTo(1, Math.abs(product) * 2 ** -23 + 2 ** -126)(expected, actual, values)
      );
    };
  }
  for (const column of [...results, ...probes.stored.splice(0)]) probes.expect(name, args, column, agrees);
}

const PURE = [...COMMON_ROWS, ...INTEGER_ROWS, ...MATHS_ROWS, ...RELATIONAL_ROWS].filter(
  ({ name }) => !/^(native|half)_/.test(name),
);

/** Gives the names of those that only the simulator has. */
async function expectAgreement(builtins: readonly Builtin[], type: NumberType): Promise<string[]> {
  const simulatorOnly: string[] = [];
  const mismatches = [];
  const applicable = builtins.filter(({ types }) => types.includes(type));
  // A software adapter's compile time grows faster than the shader.
  while (applicable.length > 0) {
    const probes = new Probes();
    const batch = applicable.splice(0, SIZE_OF[type] === 8 || type === 'float' ? 8 : 64);
    for (const builtin of batch) {
      try {
        addProbe(probes, builtin, type);
      } catch (error) {
        if (!(error instanceof SimulatorOnly)) throw error;
        simulatorOnly.push(builtin.name);
      }
    }
    if (!batch.every(({ name }) => simulatorOnly.includes(name))) mismatches.push(...(await probes.mismatches()));
  }
  expect(mismatches).toEqual([]);
  return simulatorOnly;
}

describe('built-in functions give the same on the GPU as in the simulator', () => {
  test.each([...INTEGER_TYPES, 'float'] as const)('on %s', async (type) => {
    expect(await expectAgreement(PURE, type)).toEqual([]);
  });

  test('on double, bit for bit, but for the transcendental functions and remainders', async () => {
    const simulatorOnly = await expectAgreement(PURE, 'double');
    const excused = /sin|cos|tan|^exp|log|pow|root|cbrt|hypot|erf|gamma|fmod|^rem/;
    expect(simulatorOnly.filter((name) => !excused.test(name))).toEqual([]);
  });

  test.each(['int', 'ulong', 'float', 'double'] as const)('rounded and saturated conversions from %s', async (type) => {
    const names = ['uchar_sat_rte', 'int_sat_rtp', 'long_sat_rtn', 'float_rtz', 'float_rtp', 'double_rtn'];
    const conversions = names.flatMap((name) => findBuiltin(`convert_${name}`) ?? []);
    expect(conversions).toHaveLength(names.length);
    expect(await expectAgreement(conversions, type)).toEqual([]);
  });
});
