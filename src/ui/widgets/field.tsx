import type { JSX } from 'preact';
import { useEffect, useId, useState } from 'preact/hooks';
import { UserError } from '../../base/diagnostic';
import { Prose } from './prose';

interface FieldProps {
  readonly label: string;
  readonly value: string;
  /** Called on Enter or on leaving the field. A `UserError` that it throws is shown, and the text stays unless it is `snug`. */
  readonly onCommit: (text: string) => void;
  readonly hideLabel?: boolean;
  readonly placeholder?: string;
  readonly hint?: string;
  readonly suggestions?: readonly string[];
  /** Makes it a text area of this height. */
  readonly rows?: number;
  /** As narrow as its text. */
  readonly snug?: boolean;
}

/** A text field whose value is parsed when the user has finished with it. */
export function Field(props: FieldProps): JSX.Element {
  const { label, value, onCommit, hideLabel, placeholder, hint, suggestions, rows, snug } = props;
  const id = useId();
  // What was typed belongs to the value that it was typed over, and gives way when that changes.
  const [typed, setTyped] = useState<{ over: string; text: string; problem?: string }>();
  const pending = typed?.over === value ? typed : undefined;
  const text = pending?.text ?? value;

  const commit = ({ currentTarget }: Event): void => {
    const entered = (currentTarget as HTMLInputElement).value;
    try {
      onCommit(entered);
      setTyped(undefined);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      setTyped({ over: value, text: snug ? value : entered, problem: error.message });
    }
  };
  // A snug field's message floats over other things, and is old news once the user turns to them.
  const floats = snug && pending?.problem !== undefined;
  useEffect(() => {
    if (!floats) return;
    const listening = new AbortController();
    for (const type of ['pointerdown', 'keydown', 'drop'])
      addEventListener(type, () => setTyped(undefined), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [floats]);
  const shared = {
    id,
    value: text,
    placeholder,
    title: hint,
    spellcheck: false,
    autocomplete: 'off',
    autocapitalize: 'off',
    'aria-invalid': pending?.problem !== undefined,
    'aria-describedby': pending?.problem && `${id}-problem`,
    onInput: ({ currentTarget }: Event) => setTyped({ over: value, text: (currentTarget as HTMLInputElement).value }),
    onChange: commit,
  } as const;

  return (
    <div class={snug ? 'field snug' : 'field'}>
      <label for={id} class={hideLabel ? 'visually-hidden' : undefined}>
        {label}
      </label>
      {rows ? (
        <textarea {...shared} rows={rows} />
      ) : (
        <input
          {...shared}
          type="text"
          list={suggestions && `${id}-list`}
          style={snug ? { width: `calc(${Math.max(2, text.length)}ch + 22px)` } : undefined}
        />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
      {pending?.problem && (
        <p class="problem" id={`${id}-problem`} role="alert">
          <Prose text={pending.problem} />
        </p>
      )}
    </div>
  );
}
