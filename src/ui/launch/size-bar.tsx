import type { JSX } from 'preact';
import { capitalised } from '../../base/capitalised';
import { UserError } from '../../base/diagnostic';
import type { Input } from '../../launch/inputs';
import type { Dial, Sizing } from '../../launch/sizing';
import { notify } from '../state/notices';
import { numbersAsked } from '../state/panes';
import { currentRun, runner, runOfSource, terms } from '../state/run';
import { attempt, tryToBreakIt } from '../state/stress';
import { adjust, experiment } from '../state/work';
import { Field } from '../widgets/field';
import { lazy } from '../widgets/lazy';
import { Select } from '../widgets/select';
import { giveLength } from './give';
import { formatExtent, parseCount, parseExtent } from './sizes';

const NumbersDialog = lazy('The number reader', async () => (await import('./numbers-dialog')).NumbersDialog);

type InputChoice = Input['kind'] | 'default' | 'reseed' | 'setAside' | 'paste';

export function SizeBar(): JSX.Element {
  const sizing = currentRun.value?.report.sizing;
  const lastSizing = sizing ?? (runner.hasErrors.value ? runOfSource : runner.lastGood).value?.report.sizing;
  const { length: wantedLength, groupSize: wantedGroup } = experiment.value;
  // A size that does not run is shown as it was typed, so that it can be corrected.
  const length = sizing?.length.value ?? wantedLength ?? lastSizing?.length.value;
  const groupSize = sizing?.groupSize.value ?? wantedGroup ?? lastSizing?.groupSize.value;
  // The button is never `disabled`, which would drop the focus when a failing case is loaded.
  const canTry = currentRun.value?.picture !== undefined && attempt.value?.kind !== 'stressing';

  return (
    <div class="bar size-bar">
      <Field
        snug
        label="n"
        value={String(length ?? '')}
        hint={describe('The length of the input', lastSizing?.length)}
        onCommit={(text) => setLength(text, lastSizing)}
      />
      <Field
        snug
        label={`${terms.value.group} size`}
        value={formatExtent(groupSize ?? [])}
        hint={describe(`${capitalised(terms.value.workItem)}s in each ${terms.value.group}`, lastSizing?.groupSize)}
        suggestions={lastSizing?.groupSize.choices.map(formatExtent)}
        onCommit={(text) => {
          refuseIfFixed(lastSizing?.groupSize);
          adjust({ groupSize: text.trim() ? parseExtent(text) : undefined });
        }}
      />
      <InputChooser sizing={lastSizing} />
      <button type="button" class="button" aria-disabled={!canTry} onClick={() => canTry && tryToBreakIt()}>
        Try to break it
      </button>
    </div>
  );
}

function describe(meaning: string, dial: Dial<unknown> | undefined): string {
  const followers = dial?.carriers.length ? `, which sets ${dial.carriers.join(' and ')}` : '';
  return dial?.fixed?.replaceAll('`', '') ?? meaning + followers;
}

function refuseIfFixed(dial: Dial<unknown> | undefined): void {
  if (dial?.fixed) throw new UserError(dial.fixed);
}

function setLength(text: string, sizing: Sizing | undefined): void {
  refuseIfFixed(sizing?.length);
  const length = text.trim() ? parseCount(text) : undefined;
  giveLength(length);
  const multiple = sizing?.length.multipleOf ?? 1;
  if (length && length % multiple !== 0) {
    notify({
      message: `This kernel is told no length, so n is rounded up to whole ${terms.value.group}s: a multiple of ${multiple}.`,
    });
  }
}

function InputChooser({ sizing }: { sizing?: Sizing }): JSX.Element {
  const asked = numbersAsked.value;
  const { input, host, setAside } = experiment.value;
  const seed = input?.kind === 'random' ? input.seed : undefined;
  const hasNone = sizing?.inputs.length === 0;
  const choices: (readonly [InputChoice, string] | false)[] = [
    ['default', hasNone ? 'none' : host ? 'host’s' : 'auto'],
    ['digits', 'digits'],
    ['ones', 'ones'],
    ['ramp', '1..n'],
    ['random', seed === undefined ? 'random' : `random #${seed}`],
    seed !== undefined && ['reseed', 'next seed'],
    input?.kind === 'values' && ['values', input.isFound ? 'failing' : 'pasted'],
    setAside !== undefined && ['setAside', 'pasted'],
    ['paste', 'paste…'],
  ];
  const choose = (kind: InputChoice): void => {
    if (kind === 'paste') numbersAsked.value = {};
    else if (kind === 'setAside') adjust({ input: setAside && { kind: 'values', ...setAside }, length: undefined });
    else if (kind === 'random' || kind === 'reseed') adjust({ input: { kind: 'random', seed: (seed ?? 0) + 1 } });
    else if (kind !== 'values') adjust({ input: kind === 'default' ? undefined : { kind } });
  };

  return (
    <>
      <Select
        label="input"
        showLabel
        value={asked ? 'paste' : (input?.kind ?? 'default')}
        options={choices.filter((choice) => choice !== false)}
        disabled={hasNone}
        onChoose={choose}
      />
      {asked && (
        <NumbersDialog
          file={asked.file}
          onClose={() => {
            numbersAsked.value = undefined;
          }}
        />
      )}
    </>
  );
}
