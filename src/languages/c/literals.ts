import { unquote } from '../../base/escapes';
import { fromNarrowBits, type NarrowFloat, toNarrowBits } from '../../base/narrow-float';
import { quote } from '../../base/quote';
import {
  type FloatType,
  type IntegerType,
  isBigInt,
  isSigned,
  rangeOf,
  type Scalar,
  type ScalarType,
} from '../../base/scalar';
import type { Token } from './lexer';
import { CompileError, replacement } from './log';

export interface TypedScalar {
  readonly scalar: ScalarType;
  readonly value: Scalar;
  readonly narrow?: NarrowFloat;
}

const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/;
const DECIMAL_FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)([flh]?)$/;
const HEX_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)([flh]?)$/;

/** `bare` is the type of a floating literal with no suffix. */
export function numberValue(token: Token, bare: FloatType): TypedScalar {
  const text = token.text.toLowerCase();
  const integer = INTEGER.exec(text);
  if (integer) return integerValue(integer[1], integer[2], token);
  const decimal = DECIMAL_FLOAT.exec(text);
  if (decimal) return floatValue(Number(decimal[1]), decimal[2], bare);
  const hex = HEX_FLOAT.exec(text);
  if (hex) {
    const [, whole, fraction = '', exponent, suffix] = hex;
    const power = Number(exponent) - 4 * fraction.length;
    // Two factors, since one power of two can underflow where the product does not.
    const half = Math.trunc(power / 2);
    return floatValue(Number(`0x${whole}${fraction}`) * 2 ** half * 2 ** (power - half) || 0, suffix, bare);
  }
  if (/^\d+f$/.test(text)) {
    const meant = `${text.slice(0, -1)}.0f`;
    const message = `${quote(token.text)} is not a number: a float needs a point, as in ${quote(meant)}.`;
    throw new CompileError(message, token.span, replacement(token.span, meant));
  }
  throw new CompileError(`${quote(token.text)} is not a number.`, token.span);
}

function integerValue(digits: string, suffix: string, token: Token): TypedScalar {
  const value = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const decimal = !digits.startsWith('0');
  const candidates: IntegerType[] = ['int', 'uint', 'long', 'ulong'];
  const scalar = candidates.find((type) => {
    if (suffix.includes('l') && !isBigInt(type)) return false;
    if (suffix.includes('u') ? isSigned(type) : decimal && type === 'uint') return false;
    return value <= rangeOf(type).max;
  });
  if (!scalar) throw new CompileError(`${quote(token.text)} is too large for any integer type.`, token.span);
  return { scalar, value: isBigInt(scalar) ? value : Number(value) };
}

function floatValue(value: number, suffix: string, bare: FloatType): TypedScalar {
  if (suffix === 'h')
    return { scalar: 'float', narrow: 'half', value: fromNarrowBits('half', toNarrowBits('half', value)) };
  const scalar = suffix === 'f' ? 'float' : bare;
  return { scalar, value: scalar === 'float' ? Math.fround(value) : value };
}

export function characterValue(token: Token): number {
  const text = unquote(token.text);
  if (text.length === 1 && text.charCodeAt(0) < 256) return (text.charCodeAt(0) << 24) >> 24;
  throw new CompileError(`${quote(token.text)} is not one character. A string needs double quotes.`, token.span);
}
