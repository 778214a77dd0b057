import { describe, expect, test } from 'vitest';
import { isFloat, NUMBER_TYPES } from '../base/scalar';
import type { BinaryOperator } from '../ir/builtins/builtin';
import { closeTo, Probes } from '../testing/probes';
import { binary, bitcast, call, convert, literal, logical, primary, unary } from './arithmetic';

const [a, b, c] = ['a', 'b', 'c'].map(primary);
const int = (operator: BinaryOperator, left = a, right = b) => binary(operator, 'int', left, right);

test.each([
  [int('+', int('*'), int('/')), 'a * b + a / b'],
  [int('-', int('-'), int('-')), 'a - b - (a - b)'],
  [int('|', int('&'), c), '(a & b) | c'],
  [int('&', int('&'), c), 'a & b & c'],
  [int('<<', a, int('+')), 'a << (a + b)'],
  [int('<', a, int('>>')), 'a < (a >> b)'],
  [logical('||', logical('&&', a, b), int('<')), '(a && b) || a < b'],
  [call('f', int('<'), int('>')), 'f((a < b), a > b)'],
  [unary('-', 'int', unary('-', 'int', a)), '-(-a)'],
  [unary('-', 'uint', a), '0u - a'],
  [int('<<', literal(1, 'int'), literal(31, 'uint')), 'i32(-2147483648)'],
  [int('<<', a, literal(33, 'uint')), 'a << 1u'],
  [binary('/', 'float', a, literal(4, 'float')), 'a / 4.0'],
  [binary('/', 'float', a, literal(3, 'float')), 'a / keep(3.0)'],
  [binary('/', 'float', a, b), 'f32_div(a, b)'],
  [binary('+', 'float', a, literal(Math.fround(0.1), 'float')), 'a + 0.1'],
  [literal(Infinity, 'float'), 'f32_infinity()'],
  [bitcast('int', 'float', literal(-1, 'int')), 'from_bits(0xffffffffu)'],
  [literal(0.5, 'double'), 'vec2u(0x0u, 0x3fe00000u /* 0.5 */)'],
  [convert('uchar', 'int', a), 'i32(a)'],
  [convert('int', 'uchar', a), 'u32(a) & 0xffu'],
])('writes %#: $1', (code, text) => {
  expect(code.text).toBe(text);
});

const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='] as const;
const FLOAT_OPERATORS = ['+', '-', '*', '/', ...COMPARISONS] as const;
const INTEGER_OPERATORS = [...FLOAT_OPERATORS, '%', '&', '|', '^', '<<', '>>'] as const;

describe('on the GPU as in JavaScript', () => {
  test.each(['int', 'uint', 'long', 'ulong', 'float', 'double'] as const)('operators on %s', async (type) => {
    const probes = new Probes();
    const x = probes.input(type, 0);
    probes.expect('negation', [x], probes.unary('-', x));
    if (!isFloat(type)) probes.expect('~', [x], probes.unary('~', x));
    for (const operator of isFloat(type) ? FLOAT_OPERATORS : INTEGER_OPERATORS) {
      const y = probes.input(operator === '<<' || operator === '>>' ? 'uint' : type, 1);
      const agrees = type === 'float' ? closeTo(operator === '/' ? 2.5 : 0) : undefined;
      probes.expect(operator, [x, y], probes.binary(operator, x, y), agrees);
    }
    expect(await probes.mismatches()).toEqual([]);
  });

  test('operands that a shader compiler would reject or fold', async () => {
    const probes = new Probes();
    const traps = {
      int: [0, -1, -(2 ** 31)],
      uint: [0, 2 ** 32 - 1],
      float: [0, -0, 3, Infinity, Number.NaN, 2 ** 128 - 2 ** 104],
    };
    for (const type of ['int', 'uint', 'float'] as const) {
      const x = probes.input(type, 0);
      const agrees = type === 'float' ? closeTo(2.5) : undefined;
      for (const operator of FLOAT_OPERATORS) {
        probes.expect(`${type} x ${operator} x`, [x], probes.binary(operator, x, x), agrees);
        for (const trap of traps[type].map((value) => probes.constant(type, value))) {
          probes.expect(`${type} ${operator}`, [x, trap], probes.binary(operator, x, trap), agrees);
          probes.expect(`${type} ${operator}`, [trap, x], probes.binary(operator, trap, x), agrees);
        }
      }
    }
    expect(await probes.mismatches()).toEqual([]);
  });

  test('a negative `char` or `short` is large as an unsigned dividend', async () => {
    const probes = new Probes();
    const [x, y] = [probes.input('int', 0), probes.input('uint', 1)];
    const small = probes.binary('+', probes.binary('&', y, probes.constant('uint', 7)), probes.constant('uint', 1));
    for (const type of ['char', 'short'] as const) {
      const dividend = probes.convert(probes.convert(x, type), 'uint');
      for (const operator of ['/', '%'] as const)
        probes.expect(`${type} ${operator}`, [x, y], probes.binary(operator, dividend, small));
    }
    expect(await probes.mismatches()).toEqual([]);
  });

  test('casts between all types', async () => {
    const probes = new Probes();
    for (const from of NUMBER_TYPES) {
      const x = probes.input(from, 0);
      for (const to of [...NUMBER_TYPES, 'bool'] as const)
        probes.expect(`${from} to ${to}`, [x], probes.convert(x, to));
      const truth = probes.convert(probes.input('char', 0), 'bool');
      probes.expect(`bool to ${from}`, [truth], probes.convert(truth, from));
    }
    expect(await probes.mismatches()).toEqual([]);
  });
});
