import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { KernelVerdict } from '../../verdict/verdict';
import type { Run } from '../run/runner';
import { currentRun, picture } from '../state/run';
import { Prose } from '../widgets/prose';
import { LineLink } from './actions';
import { draw, drawnKernels } from './drawn-kernel';

/** Every kernel in the source with its verdict. A press draws one. */
export function KernelList({ run }: { run: Run }): JSX.Element | null {
  const { report, experiment } = run;
  // The list stays while another of its kernels is being drawn, and so does the focus in it.
  const kept = useRef<{ source: string; kernels?: readonly KernelVerdict[] } | undefined>(undefined);
  if (report.verdict || kept.current?.source !== experiment.source)
    kept.current = { source: experiment.source, kernels: report.verdict && report.kernels };
  const verdicts = new Map(
    [...(kept.current?.kernels ?? []), ...(report.kernels ?? [])].map((each) => [each.name, each]),
  );
  const refused = report.refused ?? [];
  const names = report.sizing?.kernels ?? [];
  if (names.length + refused.length < 2) return null;
  const shown = drawnKernels(run)[picture.value?.launch ?? 0];
  return (
    <section class="kernel-list" aria-label="Kernels">
      <ul>
        {names.map((name) => {
          const { verdict, computes, reason } = verdicts.get(name) ?? {};
          const told = verdict ?? (report.verdict ? 'not launched' : 'judging…');
          return (
            <li key={name}>
              <button
                type="button"
                class={name === shown ? 'button chosen' : 'button'}
                aria-pressed={name === shown}
                title={[computes, reason].filter(Boolean).join('\n').replaceAll('`', '')}
                onClick={() => currentRun.value && draw(run, name)}
              >
                <code>{name}</code> <span class={`mark ${verdict}`}>{told}</span>
              </button>
            </li>
          );
        })}
      </ul>
      {refused.map(({ name, errors: [{ message, span }] }) => (
        <p key={name} class="advice">
          <Prose text={`\`${name}\` is unchecked, as it could not be run. ${message}`} /> <LineLink span={span} />
        </p>
      ))}
    </section>
  );
}
