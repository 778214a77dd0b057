import type { JSX } from 'preact';
import type { CheckResult } from '../../meaning/check';
import type { Run } from '../run/runner';

/** The kernel's answer beside the exact one. */
export function VerdictLine({ run: { simulated, report, gpu } }: { run: Run }): JSX.Element | null {
  const [{ verdict }, { findings, reference }] = [simulated, report];
  const onGpu = gpu?.ran ? gpu : undefined;
  const isClean = findings.length === 0 && !reference?.errors.length;
  if (!verdict && findings.length === 1) return null;
  return (
    <p class={isClean ? 'verdict clean' : 'verdict'}>
      {isClean && <strong>No findings in this run.</strong>}
      {findings.length > 1 && <strong>{findings.length} findings.</strong>}
      {verdict && <Answer verdict={verdict} />}
      {onGpu?.verdict && onGpu.verdict.got !== verdict?.got && <Figure name="on your GPU" value={onGpu.verdict.got} />}
      {onGpu?.lucky && <strong class="luck">Your GPU got it right, but that was luck.</strong>}
      {onGpu?.caveat && <span class="hint">{onGpu.caveat}</span>}
    </p>
  );
}

function Answer({ verdict: { operation, got, exact, error, outcome } }: { verdict: CheckResult }): JSX.Element {
  return (
    <>
      <Figure name={operation.startsWith('arg') ? 'the index points at' : operation} value={got} />
      <Figure name="exact" value={exact} />
      {error && outcome !== 'exact' && (
        <Figure name={outcome === 'rounding' ? 'rounding error' : 'error'} value={error} />
      )}
    </>
  );
}

function Figure({ name, value }: { name: string; value: string }): JSX.Element {
  return (
    <span>
      {name} <b>{value}</b>{' '}
    </span>
  );
}
