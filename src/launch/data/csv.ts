import Papa from 'papaparse';
import { UserError } from '../../base/diagnostic';
import type { HostNumber } from '../host';
import type { NumberArray } from '../inputs';
import { isHeading, normalised, numberOf, parseNumbers, refuse, withShape } from './parse';

interface CsvRow {
  readonly cells: readonly string[];
  readonly line: number;
}

/** Reads a table of numbers. Headings above it, and the row numbers that pandas and R write beside it, are left out. */
export function parseCsv(file: string): NumberArray {
  const text = normalised(file);
  const ofNumbers = text.split('\n').filter((line) => !isHeading(line));
  // A comma may be part of a number, so the other delimiters come first.
  const delimiter = [...'\t;|,'].find((each) => ofNumbers.some((line) => line.includes(each)));
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: delimiter ?? ',' });
  if (errors.length > 0) throw new UserError(`Line ${(errors[0].row ?? 0) + 1}: ${errors[0].message}.`);
  const all = data.map((cells, at) => ({ cells: cells.map((cell) => cell.trim()), line: at + 1 }));
  const rows = all.filter(({ cells }) => cells.some(Boolean) && !/^#(?:\s|$)/.test(cells[0]));
  const first = rows.findIndex(({ cells }, at) => !isHeading(cells.join(' ')) && !(at === 0 && isColumnNumbers(cells)));
  if (first < 0) throw new UserError('It holds no row of numbers.');
  const header = first > 0 ? rows[first - 1].cells : undefined;
  const body = rows.slice(first);
  // One column with decimal commas looks like two of whole numbers.
  if (delimiter === ',' && header?.length === 1 && body.every(({ cells }) => cells.length <= 2))
    return parseNumbers(text);
  const table = withoutMargins(
    delimiter ? body : body.map((row) => ({ ...row, cells: row.cells[0].split(/ +/) })),
    header,
  );
  const { length: width } = table[0].cells;
  const uneven = table.find(({ cells }) => cells.length !== width);
  if (uneven)
    throw new UserError(
      `Line ${uneven.line} has ${uneven.cells.length} cells, and line ${table[0].line} has ${width}.`,
    );
  const values = table.flatMap(({ cells, line }) => cells.map((cell) => numberIn(cell, line)));
  return withShape(values, [table.length, width]);
}

/** What pandas writes above columns that have no names. */
function isColumnNumbers([corner, ...cells]: readonly string[]): boolean {
  return corner === '' && cells.every((cell, at) => cell === String(at));
}

function withoutMargins(rows: readonly CsvRow[], header: readonly string[] | undefined): CsvRow[] {
  const start = Number(rows[0].cells[0]);
  const isCounted = header?.[0] === '' && rows.every(({ cells }, at) => cells[0] === String(start + at));
  const widest = rows.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(Boolean) + 1), 0);
  const margin = rows.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), widest);
  return rows.map(({ cells, line }) => ({ line, cells: cells.slice(isCounted ? 1 : margin, widest) }));
}

function numberIn(cell: string, line: number): HostNumber {
  if (!cell) throw new UserError(`Line ${line} has an empty cell. Fill it, with \`nan\` if it has no value.`);
  // Three digits after a comma may be thousands.
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(cell))
    throw new UserError(
      `Line ${line}: \`${cell}\` is ambiguous. Write decimals with a point, and do not group thousands.`,
    );
  return numberOf(cell.replace(/^([-+]?\d+),(?=\d+(?:e[-+]?\d+)?$)/i, '$1.')) ?? refuse(cell, line);
}
