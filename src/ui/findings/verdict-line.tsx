import type { JSX } from 'preact';
import type { CheckResult } from '../../meaning/check';
import { describeSmall } from '../../report/report';
import type { KernelVerdict } from '../../verdict/verdict';
import { openReference } from '../reference/open-reference';
import type { Run } from '../run/runner';
import { Prose } from '../widgets/prose';

const HEADINGS = { right: 'Right.', wrong: 'Wrong.', unchecked: 'Unchecked.' } as const;

/** The verdict on the kernels in the picture: on what grounds, what they compute, and this run's answer. */
export function VerdictLine({ run: { simulated, report, gpu } }: { run: Run }): JSX.Element {
  const { check } = simulated;
  const onGpu = gpu?.ran ? gpu : undefined;
  const drawn = (report.kernels ?? []).filter(({ name }) =>
    report.host?.launches.some(({ kernel }) => kernel === name),
  );
  const chief: KernelVerdict | undefined = drawn.find(({ verdict }) => verdict === 'wrong') ?? drawn.at(-1);
  const { length: findings } = report.findings.filter(({ otherKernel }) => !otherKernel);
  return (
    <div class={`verdict ${chief?.verdict ?? 'pending'}`}>
      <p>
        <strong class="verdict-word">{chief ? HEADINGS[chief.verdict] : 'Judging…'}</strong>{' '}
        {chief?.verdict === 'wrong' && findings > 1 && `${findings} findings. `}
        {chief?.reason && <Prose text={`${chief.reason} `} />}
        {chief?.verdict === 'unchecked' && !report.reference && (
          <button type="button" class="line-link" onClick={openReference}>
            Check it against a reference
          </button>
        )}
      </p>
      {chief?.computes && <code class="computes">{chief.computes}</code>}
      {chief && check && (
        <p class="figures">
          <Answer check={check} />
          {onGpu?.check && onGpu.check.got !== check.got && <Figure name="on your GPU" value={onGpu.check.got} />}
          {onGpu?.lucky && <strong class="luck">Your GPU got it right, but that was luck.</strong>}
        </p>
      )}
      {chief && report.small && <p>{describeSmall(report.small)}</p>}
      {onGpu?.caveat && <p class="hint">{onGpu.caveat}</p>}
    </div>
  );
}

function Answer({ check: { operation, got, exact, error, outcome } }: { check: CheckResult }): JSX.Element {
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
