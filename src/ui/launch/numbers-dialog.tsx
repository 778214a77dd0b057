import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { UserError } from '../../base/diagnostic';
import { enforceLimit } from '../../base/limits';
import { readNumbersFile } from '../../launch/data/file';
import { parseNumbers } from '../../launch/data/parse';
import type { NumberArray } from '../../launch/inputs';
import { runOfSource } from '../state/run';
import { experiment } from '../state/work';
import { Dialog } from '../widgets/dialog';
import { Prose } from '../widgets/prose';
import { Select } from '../widgets/select';
import { giveExpected, giveInput, giveValues } from './give-numbers';
import { formatExtent } from './sizes';

interface NumbersUse {
  readonly label: string;
  readonly take: (numbers: NumberArray) => void;
}

const HINT =
  'Paste a list, an array or cells from a spreadsheet, or open a `.npy` or CSV file. For the input, n becomes their count.';

function uses(): NumbersUse[] {
  const { host, sizing } = runOfSource.value?.report ?? {};
  const inputs = sizing?.inputs ?? [];
  const all = { label: inputs.length > 1 ? 'every input' : 'the input', take: giveInput };
  if (!host) return [all];
  const valuesOf = (name: string, label: string): NumbersUse => ({
    label,
    take: (numbers) => giveValues(host, name, numbers, true),
  });
  return [
    ...(inputs.length === 1 ? [valuesOf(inputs[0], 'the input')] : inputs.length > 1 ? [all] : []),
    ...(inputs.length > 1 ? inputs.map((name) => valuesOf(name, `the input ${name}`)) : []),
    ...Object.keys(host.buffers).map(
      (name): NumbersUse => ({
        label: `what ${name} must hold in the end`,
        take: (numbers) => giveExpected(host, name, numbers),
      }),
    ),
  ];
}

/** A `file` has been dropped on the page. */
export function NumbersDialog({ file, onClose }: { file?: File; onClose: () => void }): JSX.Element {
  const { input, setAside } = experiment.value;
  const own = setAside ?? (input?.kind === 'values' ? input : undefined);
  const [text, setText] = useState(own?.values.join(', ') ?? '');
  /** Numbers that are not the text's. */
  const [loaded, setLoaded] = useState<{ name: string; numbers: NumberArray }>();
  const [chosen, choose] = useState(0);
  const [problem, setProblem] = useState<string>();
  const picker = useRef<HTMLInputElement>(null);
  const places = uses();

  const telling = async (act: () => unknown, subject = ''): Promise<void> => {
    try {
      setProblem(undefined);
      await act();
    } catch (error) {
      if (!(error instanceof UserError || error instanceof DOMException)) throw error;
      setProblem(subject + error.message);
    }
  };
  const load = (picked: File | undefined): void => {
    if (!picked) return;
    setLoaded(undefined);
    setText('');
    void telling(async () => {
      enforceLimit('bufferBytes', picked.size);
      setLoaded({ name: picked.name, numbers: readNumbersFile(picked.name, await picked.arrayBuffer()) });
    }, `\`${picked.name}\` was not opened. `);
  };
  useEffect(() => load(file), [file]);
  const submit = (event: Event): void => {
    event.preventDefault();
    void telling(() => {
      const isUntouched = own && text === own.values.join(', ');
      places[chosen]?.take(
        loaded?.numbers ?? (isUntouched ? { values: own.values, shape: own.shape } : parseNumbers(text)),
      );
      onClose();
    });
  };

  return (
    <Dialog title="Your own numbers" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <textarea
          rows={7}
          aria-label="Numbers"
          placeholder={loaded ? loaded.numbers.values.slice(0, 60).join(', ') : '3, 1, 4, 1.5f, -inf, NaN'}
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => {
            setText(currentTarget.value);
            setLoaded(undefined);
          }}
        />
        <p class={problem ? 'problem' : 'hint'} role="alert">
          <Prose text={problem ?? (loaded ? `\`${loaded.name}\` holds ${sizeOf(loaded.numbers)}.` : HINT)} />
        </p>
        <button type="button" class="button" onClick={() => picker.current?.click()}>
          Open a .npy or CSV file…
        </button>
        <input type="file" hidden ref={picker} onChange={({ currentTarget }) => load(currentTarget.files?.[0])} />
        <Select
          label="They are"
          showLabel
          value={chosen}
          options={places.map(({ label }, index) => [index, label] as const)}
          onChoose={choose}
        />
        <button type="submit" class="button primary">
          Use these numbers
        </button>
      </form>
    </Dialog>
  );
}

function sizeOf({ values, shape = [values.length] }: NumberArray): string {
  return values.length === 1 ? 'one number' : `${formatExtent(shape)} numbers`;
}
