import type { JSX } from 'preact';
import { UserError } from '../../base/diagnostic';
import { GRAMMARS } from '../../languages/tell';
import { Listing } from '../editor/listing';
import { withHost } from '../launch/with-host';
import { currentRun, runner } from '../state/run';
import { adjust, applyFix, experiment, typeReference } from '../state/work';
import { Field } from '../widgets/field';
import { Prose } from '../widgets/prose';
import { skeletonFor } from './skeleton';
import './reference-tab.css';

function setTolerance(text: string): void {
  const tolerance = text.trim() ? Number(text) : undefined;
  if (tolerance !== undefined && !(Number.isFinite(tolerance) && tolerance >= 0))
    throw new UserError('A tolerance is a number from 0 up, such as 1e-4.');
  adjust({ tolerance });
}

/** Until the user types in it, the skeleton is only shown, and is no part of the experiment. */
export function ReferenceTab(): JSX.Element {
  const { reference, tolerance, host } = experiment.value;
  const run = runner.lastGood.value;
  const text = reference ?? (run && skeletonFor(run)) ?? '';
  const errors = runner.latest.value?.report.reference?.errors ?? [];
  const differing = currentRun.value?.report.reference?.differingCell;
  return (
    <div class="reference-tab">
      <p class="hint">
        <Prose text="Write in plain C what the kernel should compute. Parameters match the kernel’s by name." />
      </p>
      <div class="reference-editor">
        <div class="plain-editor scrolls">
          <div class="plain-editor-sheet">
            <div aria-hidden="true">
              <Listing text={text} keyword={GRAMMARS.opencl.keyword} faulty={errors.map(({ span }) => span.line)} />
            </div>
            <textarea
              aria-label="Reference source"
              value={text}
              wrap="off"
              spellcheck={false}
              autocapitalize="off"
              autocomplete="off"
              autocorrect="off"
              onInput={({ currentTarget }) => typeReference(currentTarget.value)}
            />
          </div>
        </div>
      </div>
      <div class="reference-controls">
        <Field
          label="Tolerance"
          placeholder={String(host?.tolerance ?? 'automatic')}
          hint="How far a float may be from the reference’s, as a part of its size"
          value={String(tolerance ?? '')}
          onCommit={setTolerance}
        />
        {differing && !differing.isOwnInput && (
          <button
            type="button"
            class="button"
            onClick={() => applyFix({ experiment: withHost(experiment.value, differing.host) })}
          >
            Run the input that differs
          </button>
        )}
        {reference !== undefined && (
          <button
            type="button"
            class="button quiet"
            onClick={() => applyFix({ experiment: { ...experiment.value, reference: undefined } })}
          >
            Remove the reference
          </button>
        )}
      </div>
    </div>
  );
}
