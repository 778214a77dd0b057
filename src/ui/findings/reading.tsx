import type { JSX } from 'preact';
import type { Assumption } from '../../languages/assume';
import { codeLinesOf } from '../../paste/code-lines';
import { giveDefines } from '../launch/give';
import type { Run } from '../run/runner';
import { Field } from '../widgets/field';

/** What was done to the paste before it could run: which part is code, and what is assumed. */
export function Reading({ run }: { run: Run }): JSX.Element {
  const { leftOut = [], assumed = [] } = run.report;
  return (
    <>
      {leftOut.length > 0 && (
        <p class="reading">The code is taken from {codeLinesOf(run.experiment.source, leftOut)}. The rest is dimmed.</p>
      )}
      {assumed.length > 0 && (
        <fieldset class="reading assumed">
          <legend>Assumed, as the paste does not say:</legend>
          {assumed.map((assumption) => (
            <AssumedValue key={assumption.name} {...assumption} />
          ))}
        </fieldset>
      )}
    </>
  );
}

function AssumedValue({ name, written, value, meaning, others }: Assumption): JSX.Element {
  return (
    <Field
      label={meaning ? `${written}, ${meaning}` : written}
      value={value}
      snug
      suggestions={others}
      onCommit={(text) => giveDefines({ [name]: text.trim() })}
    />
  );
}
