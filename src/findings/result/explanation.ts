import type { Span } from '../../base/diagnostic';
import { formatScalar } from '../../base/scalar';
import { neutralOf, type Operation, operationNamed } from '../../ir/operations';
import type { Initial, Origin, Written } from '../../lineage/origin';
import type { CheckComparison } from '../../meaning/check';
import type { Values } from '../../meaning/exact';
import type { Sighting, WrongResultCause } from '../cause';
import type { MarkedCell } from '../finding';
import { markOf } from '../sighting';
import { cellName, groupName, onLine, type Subject } from '../words';
import type { ResultFlow } from './flow';

/** What each attempt to explain a wrong result is given. */
export interface Evidence extends Subject, Omit<CheckComparison, 'result' | 'allowed'> {
  readonly flow: ResultFlow;
  readonly input: Values;
}

export interface Explanation {
  readonly reason: WrongResultCause['reason'];
  readonly text: string;
  readonly culprit?: Written | Sighting;
  /** Narrower than, or other than, the culprit's statement. */
  readonly span?: Span;
  readonly reached?: number;
  readonly cells?: readonly MarkedCell[];
  readonly lesson?: string;
}

export function checkedOperation({ check }: Pick<Evidence, 'check'>): Operation {
  return operationNamed(check.op) ?? 'sum';
}

export function neutralFor(evidence: Evidence): number {
  return Number(neutralOf(checkedOperation(evidence), evidence.input.type));
}

export function hasValue(origin: Origin): origin is Initial | Written {
  return 'value' in origin;
}

export function shown({ value, type }: Initial | Written): string {
  return formatScalar(value, type);
}

export function targetName({ address, offset, variable, statement }: Written): string {
  if (address) return cellName(address.memory, offset);
  return variable?.role === 'declared' ? `\`${variable.name}\`` : `the result of line ${statement.span.line}`;
}

export function marksOn({ address, offset, lane }: Written, note: string): MarkedCell[] {
  return address ? [markOf({ address, offset, lane }, note)] : [];
}

/** `on line 12 at stride 8`, with the group where it is not the first. */
export function whereWritten(evidence: Evidence, write: Written): string {
  return onLine(evidence.flow.sight(write)) + (write.group > 0 ? ` in ${groupName(evidence, write)}` : '');
}
