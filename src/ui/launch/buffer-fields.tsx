import type { JSX } from 'preact';
import { NUMBER_TYPES, SIZE_OF } from '../../base/scalar';
import { parseNumbers } from '../../launch/data/parse';
import { type Host, type HostBuffer, withLength } from '../../launch/host';
import { numbersAsked } from '../state/panes';
import { runOfSource } from '../state/run';
import { adjust, experiment } from '../state/work';
import { Field } from '../widgets/field';
import { plainOptions, Select } from '../widgets/select';
import { forget, giveBufferBytes, giveHost, giveLength, isGuessed } from './give';
import { giveValues } from './give-numbers';
import { Origin, readAt } from './origin';
import { AddButton, RemoveButton } from './row-buttons';
import { formatExtent, parseCount } from './sizes';

export function Buffers({ host }: { host: Host }): JSX.Element {
  const entries = Object.entries(host.buffers);
  const add = (): void => {
    let number = entries.length + 1;
    while (Object.hasOwn(host.buffers, `buffer${number}`)) number++;
    giveHost({ ...host, buffers: { ...host.buffers, [`buffer${number}`]: { type: 'int', length: 16 } } });
  };
  return (
    <fieldset>
      <legend>Buffers</legend>
      <div class="launch-table of-buffers">
        {entries.map(([name, buffer]) => (
          <BufferRow key={name} host={host} name={name} buffer={buffer} />
        ))}
      </div>
      <div class="row">
        <AddButton label="buffer" onClick={add} />
        <AddButton
          label="numbers or expected values"
          onClick={() => {
            numbersAsked.value = {};
          }}
        />
      </div>
    </fieldset>
  );
}

function BufferRow({ host, name, buffer }: { host: Host; name: string; buffer: HostBuffer }): JSX.Element {
  const { given, length, input } = experiment.value;
  const { sizing } = runOfSource.value?.report ?? {};
  const isInput = sizing?.inputs.includes(name) ?? false;
  const isTheLength = sizing?.inputs[0] === name && !sizing.length.fixed && sizing.length.value === buffer.length;
  const isOpen =
    isGuessed() && host.launches[0].args.some((argument) => 'buffer' in argument && argument.buffer === name);
  const set = (changed: HostBuffer): void => giveHost({ ...host, buffers: { ...host.buffers, [name]: changed } });
  const remove = (): void =>
    giveHost({
      ...host,
      buffers: Object.fromEntries(Object.entries(host.buffers).filter(([other]) => other !== name)),
    });
  const setLength = (cells: number): void => {
    if (!isOpen) set(withLength(buffer, cells));
    else if (isTheLength) giveLength(cells);
    else giveBufferBytes(name, cells * SIZE_OF[buffer.type]);
  };
  const forgetInput = isInput && input !== undefined && (() => adjust({ input: undefined }));
  const forgetLength = length === undefined ? input?.kind === 'values' && forgetInput : () => giveLength(undefined);
  const forgetOwn = (kind: 'bytes' | 'contents'): (() => void) | undefined =>
    Object.hasOwn(given?.[kind] ?? {}, name) ? () => forget(kind, name) : undefined;
  return (
    <div>
      <code>{name}</code>
      <Select
        label={`Type of ${name}`}
        value={buffer.type}
        options={plainOptions(NUMBER_TYPES)}
        onChoose={(type) => set({ ...buffer, type })}
      />
      <div class="with-origin">
        <Field
          snug
          label={`Length of ${name}`}
          hideLabel
          hint="Length"
          value={String(buffer.length)}
          onCommit={(text) => setLength(parseCount(text))}
        />
        {buffer.shape && <span class="hint">{formatExtent(buffer.shape)}</span>}
        <Origin
          of={`the length of ${name}`}
          forget={forgetOwn('bytes') ?? (isTheLength && forgetLength)}
          readAt={readAt('bytes', name)}
        />
      </div>
      <RemoveButton label={`buffer ${name}`} onClick={remove} />
      <div class="with-origin values">
        <Field
          label={`Values of ${name}`}
          hideLabel
          hint="These repeat to fill the buffer"
          placeholder="never written"
          value={buffer.values?.join(', ') ?? ''}
          onCommit={(text) =>
            text.trim() ? giveValues(host, name, parseNumbers(text), false) : set({ ...buffer, values: undefined })
          }
        />
        <Origin
          of={`the values of ${name}`}
          forget={forgetOwn('contents') ?? forgetInput}
          readAt={readAt('unfilled', name)}
        />
      </div>
      {buffer.expected && (
        <div class="with-origin values">
          <span class="hint one-line">
            must hold{' '}
            {buffer.expected
              .slice(0, 40)
              .map((value) => value ?? 'any')
              .join(', ')}
          </span>
          <RemoveButton
            label={`the expected values of ${name}`}
            onClick={() => set({ ...buffer, expected: undefined })}
          />
        </div>
      )}
    </div>
  );
}
