import type { JSX } from 'preact';
import type { Summary } from '../run/protocol';
import { Prose } from '../widgets/prose';
import { openReference } from './open-reference';

/** They are at the reference's lines, so they lead to its tab and mark nothing in the kernel. */
export function ReferenceErrors({ report }: { report: Summary }): JSX.Element | null {
  const errors = report.reference?.errors ?? [];
  if (errors.length === 0) return null;
  return (
    <article class="card errors" aria-label="Errors in the reference">
      <ul>
        {errors.map(({ span, message }, index) => (
          <li key={index}>
            <button type="button" class="line-link" onClick={openReference}>
              reference, line {span.line}
            </button>{' '}
            <Prose text={message} />
          </li>
        ))}
      </ul>
    </article>
  );
}
