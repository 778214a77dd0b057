import type { JSX } from 'preact';
import type { CheckResult } from '../../meaning/check';
import type { Summary } from '../run/protocol';
import { Prose } from '../widgets/prose';
import './outcome.css';

/** A run in one line: its first error, its first finding, or its answer. */
export function Outcome({ report: { errors, findings, check, verdict } }: { report: Summary }): JSX.Element {
  const fault = errors.at(0)?.message ?? findings.at(0)?.title;
  const others = errors.length + findings.length - 1;
  if (fault) {
    return (
      <p class="outcome faulty">
        <Prose text={fault} /> {others > 0 && `(And ${others} more.)`}
      </p>
    );
  }
  if (!verdict) return <p class="outcome">Judging…</p>;
  return (
    <p class="outcome">
      {' '}
      {check ? describe(check) : verdict === 'right' ? 'Right.' : 'No findings, and the result is unchecked.'}
    </p>
  );
}

function describe({ operation, got, exact, outcome }: CheckResult): string {
  const answer = operation.startsWith('arg') ? `the index points at ${got}` : `the ${operation} is ${got}`;
  return outcome === 'rounding' ? `No fault but rounding: ${answer}, not ${exact}.` : `No findings: ${answer}.`;
}
