import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { UserError } from '../../base/diagnostic';
import { parseNumbers } from '../../launch/parse-numbers';
import { adjust, experiment } from '../state/work';
import { Dialog } from '../widgets/dialog';
import { Prose } from '../widgets/prose';

export function NumbersDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const { input } = experiment.value;
  const [problem, setProblem] = useState<string>();
  const submit = (event: Event): void => {
    event.preventDefault();
    const text = String(new FormData(event.currentTarget as HTMLFormElement).get('numbers'));
    try {
      adjust({ input: { kind: 'values', values: parseNumbers(text) }, length: undefined });
      onClose();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      setProblem(error.message);
    }
  };

  return (
    <Dialog title="Your own numbers" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <textarea
          name="numbers"
          rows={7}
          aria-label="Numbers"
          placeholder="3, 1, 4, 1.5f, -inf, NaN"
          spellcheck={false}
          defaultValue={input?.kind === 'values' ? input.values.join(', ') : ''}
        />
        <p class={problem ? 'problem' : 'hint'} role="alert">
          <Prose text={problem ?? 'Paste a list, an array or a column from a spreadsheet. n becomes their count.'} />
        </p>
        <button type="submit" class="button primary">
          Use these numbers
        </button>
      </form>
    </Dialog>
  );
}
