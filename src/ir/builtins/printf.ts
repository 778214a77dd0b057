/** OpenCL's `printf`: C's conversions, and `%v4hlf` for the lanes of a vector. */
import { isFloat, type Scalar, type ScalarType, SIZE_OF } from '../../base/scalar';
import { decompose, roundedQuotient } from './exact';
import { conversion } from './operators';

export interface Conversion {
  readonly kind: 'conversion';
  /** As written, such as `%-8.3f`. */
  readonly text: string;
  readonly flags: string;
  readonly width: number;
  readonly precision?: number;
  /** How many arguments it takes: 1, or a vector's width. */
  readonly lanes: number;
  readonly length: '' | 'hh' | 'h' | 'hl' | 'l' | 'll' | 'z';
  /** One of `diouxXfFeEgGaAcsp`. */
  readonly specifier: string;
}

/** `text` is to be printed as it is; `invalid` is a `%` that begins no conversion. */
export type FormatPiece = Conversion | { readonly kind: 'text' | 'invalid'; readonly text: string };

interface PrintfArgument {
  readonly type: ScalarType;
  readonly value: Scalar;
}

/** Caps widths and precisions. Every digit of every double still fits. */
const WIDEST = 1100;

const PIECE =
  /[^%]+|%%|%([-+ #0]*)([1-9]\d*)?(?:\.(\d*))?(?:v(2|3|4|8|16))?(hh|hl|h|ll|l|z)?([diouxXfFeEgGaAcsp])|%[-+ #.*\d]*\w?/g;

export function parseFormat(format: string): FormatPiece[] {
  return Array.from(format.matchAll(PIECE), ([text, flags, width, precision, lanes, length, specifier]) => {
    if (text === '%%') return { kind: 'text', text: '%' };
    if (!specifier) return { kind: text.startsWith('%') ? 'invalid' : 'text', text };
    return {
      kind: 'conversion',
      text,
      flags,
      width: Math.min(Number(width ?? 0), WIDEST),
      precision: precision === undefined ? undefined : Math.min(Number(precision), WIDEST),
      lanes: Number(lanes ?? 1),
      length: (length ?? '') as Conversion['length'],
      specifier,
    };
  });
}

/** A conversion that lacks its argument is printed as written. */
export function formatPrintf(pieces: readonly FormatPiece[], args: readonly PrintfArgument[]): string {
  let used = 0;
  const print = (piece: FormatPiece): string => {
    if (piece.kind !== 'conversion') return piece.text;
    const lanes = args.slice(used, used + piece.lanes);
    used += piece.lanes;
    return lanes.length < piece.lanes ? piece.text : lanes.map((lane) => formatArgument(piece, lane)).join(',');
  };
  return pieces.map(print).join('');
}

/** What `%s` prints. */
export function formatString({ flags, width, precision }: Conversion, text: string): string {
  const shown = text.slice(0, precision);
  return flags.includes('-') ? shown.padEnd(width) : shown.padStart(width);
}

function formatArgument(piece: Conversion, { type, value }: PrintfArgument): string {
  if (/[fega]/i.test(piece.specifier)) return formatFloat(piece, Number(value));
  const integer = BigInt(isFloat(type) ? conversion(type, 'long')(value) : value);
  if (piece.specifier === 'c') return padText(piece, String.fromCharCode(Number(integer & 0xffn)));
  const bits = piece.length === 'hh' ? 8 : piece.length === 'h' ? 16 : /^l/.test(piece.length) ? 64 : 32;
  // A kernel written for a 64-bit `size_t` prints it with `%lu`, and an `int` with `%lx` keeps its own width.
  return formatInteger(
    piece,
    integer,
    /[di]/.test(piece.specifier) ? bits : Math.min(bits, Math.max(32, SIZE_OF[type] * 8)),
  );
}

function padText(piece: Conversion, text: string): string {
  return formatString({ ...piece, precision: undefined }, text);
}

function padNumber(piece: Conversion, prefix: string, digits: string, zerosAllowed: boolean): string {
  const zeros = zerosAllowed && piece.flags.includes('0') && !piece.flags.includes('-');
  const text = padText(piece, prefix + (zeros ? digits.padStart(piece.width - prefix.length, '0') : digits));
  return /[A-Z]/.test(piece.specifier) ? text.toUpperCase() : text;
}

function signOf({ flags }: Conversion, negative: boolean): string {
  return negative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
}

function formatInteger(piece: Conversion, argument: bigint, bits: number): string {
  const { specifier, precision, flags } = piece;
  const signed = /[di]/.test(specifier);
  const value = signed ? BigInt.asIntN(bits, argument) : BigInt.asUintN(bits, argument);
  const radix = specifier === 'o' ? 8 : /[xXp]/.test(specifier) ? 16 : 10;
  let digits = (value === 0n ? '' : (value < 0n ? -value : value).toString(radix)).padStart(precision ?? 1, '0');
  if (radix === 8 && flags.includes('#') && !digits.startsWith('0')) digits = `0${digits}`;
  const marked = specifier === 'p' || (radix === 16 && flags.includes('#') && value !== 0n);
  return padNumber(piece, signed ? signOf(piece, value < 0n) : marked ? '0x' : '', digits, precision === undefined);
}

function formatFloat(piece: Conversion, value: number): string {
  const sign = signOf(piece, value < 0 || Object.is(value, -0));
  if (!Number.isFinite(value)) return padNumber(piece, sign, Number.isNaN(value) ? 'nan' : 'inf', false);
  const style = piece.specifier.toLowerCase();
  const [digits, exponent] = NOTATIONS[style](Math.abs(value), piece.precision, piece.flags.includes('#'));
  const point = piece.flags.includes('#') && !digits.includes('.') ? '.' : '';
  return padNumber(piece, style === 'a' ? `${sign}0x` : sign, digits + point + exponent, true);
}

type Notation = (value: number, precision: number | undefined, keepZeros: boolean) => [string, string];

const NOTATIONS: Record<string, Notation> = {
  f: (value, precision = 6) => [fixed(value, precision), ''],
  e: (value, precision = 6) => {
    const exponent = decimalExponent(value, precision);
    return [withPoint(scaled(value, precision - exponent), precision), exponentText('e', exponent, 2)];
  },
  g: (value, precision = 6, keepZeros) => {
    const places = Math.max(precision - 1, 0);
    const exponent = decimalExponent(value, places);
    const [digits, suffix] =
      exponent < -4 || exponent > places ? NOTATIONS.e(value, places, true) : [fixed(value, places - exponent), ''];
    return [keepZeros ? digits : withoutTrailingZeros(digits), suffix];
  },
  a: (value, precision) => {
    const { significand, exponent } = decompose(value);
    const places = precision ?? 13;
    const digits = withPoint(roundedQuotient(significand << BigInt(4 * places), 1n << 52n).toString(16), places);
    return [
      precision === undefined ? withoutTrailingZeros(digits) : digits,
      exponentText('p', value === 0 ? 0 : exponent + 52, 1),
    ];
  },
};

/** The digits of `value` × 10^`power`, rounded half to even. `toFixed` would round halves up. */
function scaled(value: number, power: number): string {
  const { significand, exponent } = decompose(value);
  const factor = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  return roundedQuotient(significand * factor(exponent, power), factor(-exponent, -power)).toString();
}

/** The power of ten of the first digit, once the value is rounded to `places` more. */
function decimalExponent(value: number, places: number): number {
  if (value === 0) return 0;
  let exponent = Math.floor(Math.log10(value)) - 1;
  while (scaled(value, places - exponent).length > places + 1) exponent++;
  return exponent;
}

function fixed(value: number, places: number): string {
  const isHalfway = (value * 2 ** (places + 1)) % 2 === 1;
  if (!isHalfway && places <= 100 && value < 1e21) return value.toFixed(places);
  return withPoint(scaled(value, places), places);
}

function withPoint(digits: string, places: number): string {
  const padded = digits.padStart(places + 1, '0');
  return places === 0 ? padded : `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

function withoutTrailingZeros(digits: string): string {
  return digits.includes('.') ? digits.replace(/\.?0*$/, '') : digits;
}

function exponentText(letter: string, exponent: number, leastDigits: number): string {
  return letter + (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(leastDigits, '0');
}
