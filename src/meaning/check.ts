import { formatScalar, isFloat, type NumberType, READ, type Scalar, SIZE_OF, viewOf } from '../base/scalar';
import type { Check } from '../launch/host';
import type { Workload } from '../launch/workload';
import type { BufferContents } from '../simulator/simulate';

import { exactProduct, exactSum, extreme, type Values } from './exact';

const TOLERANCE = 1e-4;
export const NO_RESULT = 'nothing';

/** The kernel's answer beside the exact one, when the host has a check. */
export interface CheckResult {
  readonly operation: string;
  readonly got: string;
  readonly exact: string;
  /** Undefined where there is none, or it has no size, as with NaN. */
  readonly error?: string;
  readonly outcome: 'exact' | 'rounding' | 'wrong';
}

/** The check's two sides, as numbers. `got` is undefined if the output holds no answer. */
export interface CheckComparison {
  readonly check: Check;
  readonly got?: Scalar;
  readonly exact: Scalar;
  /** How far from `exact` a result may be. */
  allowed(): number;
  readonly result: CheckResult;
}

export function judge(workload: Workload, buffers: readonly BufferContents[]): CheckResult | undefined {
  return compare(workload, buffers)?.result;
}

/** Undefined without a check, and where any result would pass. */
export function compare(workload: Workload, buffers: readonly BufferContents[]): CheckComparison | undefined {
  const { check } = workload.host;
  const output = buffers.find(({ name }) => name === check?.output);
  const input = check && initialValues(workload, check.input);
  if (!check || !output || !input) return undefined;
  const other = check.op === 'dot' && check.other !== undefined ? initialValues(workload, check.other) : undefined;
  const floats = isFloat(input.type) || (other !== undefined && isFloat(other.type));
  const terms = other ? products(input, other, floats) : input;
  const cells = writtenValues(output, check.outputLength);
  const byIndex = check.op === 'argmin' || check.op === 'argmax';
  const results = byIndex ? pointedAt(cells, input) : cells;
  const inexact = floats || (!byIndex && isFloat(output.type));

  const exact = fold(check, terms, floats);
  if (exact === undefined) return undefined;
  const got = fold(check, results, isFloat(results.type)) ?? (Number.isNaN(results.at(0)) ? Number.NaN : undefined);
  const error = got === undefined ? Number.NaN : difference(got, exact);
  const outcome =
    error === 0 ? 'exact' : inexact && Math.abs(Number(error)) <= allowance(check, terms, exact) ? 'rounding' : 'wrong';
  const result: CheckResult = {
    operation: check.op,
    got: got === undefined ? NO_RESULT : formatResult(got, results.type),
    exact: formatResult(exact, input.type),
    error: Number.isFinite(Number(error)) ? formatError(error) : undefined,
    outcome,
  };
  return { check, got, exact, result, allowed: () => (inexact ? allowance(check, terms, exact) : 0) };
}

export function initialValues(workload: Workload, name: string): Values | undefined {
  const buffer = workload.buffers.find((candidate) => candidate.name === name);
  if (!buffer?.initial) return undefined;
  const { type, length } = buffer;
  const [view, read, size] = [viewOf(buffer.initial), READ[type], SIZE_OF[type]];
  return { type, length, at: (index) => read(view, index * size) };
}

function writtenValues({ type, length, bytes, written }: BufferContents, most = length): Values {
  const [view, read, size] = [viewOf(bytes), READ[type], SIZE_OF[type]];
  return {
    type,
    length: Math.min(length, most),
    at: (index) => (written[index * size] ? read(view, index * size) : undefined),
  };
}

function products(left: Values, right: Values, floats: boolean): Values {
  const at = (index: number): Scalar => {
    const [a = 0, b = 0] = [left.at(index), right.at(index)];
    return floats ? Number(a) * Number(b) : BigInt(a) * BigInt(b);
  };
  return { type: floats ? 'double' : 'long', length: Math.min(left.length, right.length), at };
}

/** An index outside the input is a group's way to say that it had nothing. */
function pointedAt(indices: Values, input: Values): Values {
  const at = (cell: number): Scalar | undefined => {
    const index = Number(indices.at(cell));
    return Number.isInteger(index) && index >= 0 && index < input.length ? input.at(index) : undefined;
  };
  return { type: input.type, length: indices.length, at };
}

function fold({ op }: Check, values: Values, floats: boolean): Scalar | undefined {
  if (op === 'sum' || op === 'dot') return exactSum(values, floats);
  return op === 'product' ? exactProduct(values, floats) : extreme(values, op.endsWith('max') ? 'max' : 'min');
}

/** 0 for the same infinity and for two NaNs. */
function difference(got: Scalar, exact: Scalar): Scalar {
  const whole = [got, exact].every((value) => typeof value === 'bigint' || Number.isInteger(value));
  if (whole) return BigInt(got) - BigInt(exact) || 0;
  return Object.is(got, exact) ? 0 : Number(got) - Number(exact);
}

function allowance({ op }: Check, terms: Values, exact: Scalar): number {
  if (!Number.isFinite(Number(exact))) return 0;
  if (op === 'product') return TOLERANCE * Math.abs(Number(exact));
  if (op !== 'sum' && op !== 'dot') return 0;
  let allowed = 0;
  for (let index = 0; index < terms.length; index++) allowed += TOLERANCE * Math.abs(Number(terms.at(index)));
  return allowed;
}

/** A fold of floats gets a few more digits than a float has, so that an error in the last of those shows. */
function formatResult(value: Scalar, type: NumberType): string {
  if (typeof value === 'bigint')
    return String(value).length > 24 ? formatScalar(Number(Number(value).toPrecision(6)), 'double') : String(value);
  if (type === 'float' && Math.fround(value) === value) return formatScalar(value, 'float');
  return formatScalar(
    type === 'float' && !Number.isSafeInteger(value) ? Number(value.toPrecision(11)) : value,
    'double',
  );
}

function formatError(error: Scalar): string {
  const size = Number(error);
  return String(Number.isSafeInteger(size) ? size : Number(size.toPrecision(3)));
}
