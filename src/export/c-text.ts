/** Values as C and C++ write them, and the tables that `templates/results.h` reads. */
import { UserError } from '../base/diagnostic';
import { formatScalar, isFloat, type Scalar, type ScalarType, viewOf, WRITE } from '../base/scalar';
import type { Parameter } from '../ir/ir';
import type { Launch } from '../launch/workload';
import { type ExportSubject, patternOf } from './subject';
import { filled } from './template';
import RESULTS from './templates/results.h?raw';

export const C_TYPES: Readonly<Record<ScalarType, string>> = {
  bool: 'uint8_t',
  char: 'int8_t',
  uchar: 'uint8_t',
  short: 'int16_t',
  ushort: 'uint16_t',
  int: 'int32_t',
  uint: 'uint32_t',
  long: 'int64_t',
  ulong: 'uint64_t',
  float: 'float',
  double: 'double',
};

const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\t': '\\t', '"': '\\"', '\\': '\\\\', '?': '\\?' };
const NUMBERS_IN_A_LINE = 16;

/** Only a second question mark is escaped, as two begin a trigraph. */
export function cString(text: string): string {
  const octal = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  return `"${text.replace(/[^ -~]|["\\]|(?<=\?)\?/gu, (character) => ESCAPES[character] ?? octal(character))}"`;
}

/** One line each. A backslash, or the trigraph for one, would draw the next line into the comment. */
export function cComments(lines: readonly string[]): string {
  const plain = (line: string): string => line.replace(/[\s\p{C}]+/gu, ' ').trim();
  return lines.map((line) => `// ${plain(line).replace(/(?:\\|\?\?\/)$/, '$&.')}\n`).join('');
}

export function cNumber(value: Scalar, type: ScalarType): string {
  if (value === -(2n ** 63n)) return 'INT64_MIN';
  if (typeof value === 'bigint') return `${value}${type === 'ulong' ? 'ull' : 'll'}`;
  if (!isFloat(type)) return `${value}${type === 'uint' ? 'u' : ''}`;
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NAN' : `${value < 0 ? '-' : ''}INFINITY`;
  const digits = Object.is(value, -0) ? '-0' : formatScalar(value, type);
  return `${digits}${/[.e]/.test(digits) ? '' : '.0'}${type === 'float' ? 'f' : ''}`;
}

function longDouble(value: Scalar): string {
  return typeof value === 'bigint' ? `${value}.0L` : cNumber(value, 'double');
}

function list(items: readonly string[]): string {
  if (items.length <= NUMBERS_IN_A_LINE) return `{${items.join(', ')}}`;
  return `{${items.map((item, index) => (index % NUMBERS_IN_A_LINE ? ` ${item}` : `\n    ${item}`)).join(',')}\n}`;
}

/** The bytes of a vector or struct that is passed by value, as an initializer. */
export function cBytes({ name, variables, layout }: Parameter & { kind: 'value' }, { values }: Launch): string {
  if (!layout || layout.fields.some(({ narrow }) => narrow))
    throw new UserError(`The argument \`${name}\` holds 16-bit floats, which cannot be exported by value.`);
  const bytes = new Uint8Array(layout.size);
  for (const [index, variable] of variables.entries())
    WRITE[variable.type](viewOf(bytes), layout.fields[index].offset, values.get(variable) as Scalar);
  return list(Array.from(bytes, String));
}

/** Such as `range.low = 0, range.high = 9`. */
export function fieldsInWords({ variables }: Parameter & { kind: 'value' }, { values }: Launch): string {
  return variables.map((each) => `${each.name} = ${formatScalar(values.get(each) as Scalar, each.type)}`).join(', ');
}

export function isPlainScalar({ variables, layout }: Parameter & { kind: 'value' }): boolean {
  return variables.length === 1 && !layout?.fields[0].path;
}

/** The buffers and checks, with the code that fills, prints and judges them. */
export function cResults({ workload, outputs, folds, cells }: ExportSubject): string {
  const tag = (type: ScalarType): string => `AS_${(type === 'bool' ? 'uchar' : type).toUpperCase()}`;
  const rows = (lines: readonly (readonly unknown[])[]): string =>
    lines.map((row) => `  {${row.join(', ')}},\n`).join('');
  const patterns = workload.buffers.map((_, index) => patternOf(workload, index));
  const arrays = [
    ...workload.buffers.flatMap(({ type }, index) => {
      const values = patterns[index].map((value) => cNumber(value, type));
      return values.length > 0 ? [`static const ${C_TYPES[type]} values_${index}[] = ${list(values)};\n`] : [];
    }),
    ...folds.map(({ stretches }, index) => {
      return `static const size_t stretches_${index}[] = ${list([...stretches.flat(), 0, 0].map(String))};\n`;
    }),
  ];
  return filled(RESULTS, {
    arrays: arrays.join(''),
    buffers: rows(
      workload.buffers.map(({ name, type, length }, index) => {
        const { length: count } = patterns[index];
        const [values, isPrinted] = [count > 0 ? `values_${index}` : 'NULL', Number(outputs.includes(index))];
        return [cString(name), tag(type), length, values, count, isPrinted, 'NULL'];
      }),
    ),
    folds: rows(
      folds.map(({ operation, buffer, type, through = -1, value, allowed }, index) => [
        cString(operation),
        buffer,
        tag(type),
        `stretches_${index}`,
        through,
        longDouble(value),
        longDouble(allowed),
      ]),
    ),
    cells: rows(
      cells.map(({ buffer, type, offset, value, allowed }) => [
        buffer,
        tag(type),
        offset,
        longDouble(value),
        longDouble(allowed),
      ]),
    ),
  });
}
