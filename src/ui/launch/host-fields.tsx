import type { JSX } from 'preact';
import { UserError } from '../../base/diagnostic';
import { NUMBER_TYPES } from '../../base/scalar';
import {
  CHECK_OPERATIONS,
  type Check,
  type Host,
  type HostArgument,
  type HostBuffer,
  type HostLaunch,
} from '../../launch/host';

import { parseNumbers } from '../../launch/parse-numbers';
import { runner, terms } from '../state/run';
import { grammar } from '../state/work';

import { Field } from '../widgets/field';
import { plainOptions, Select } from '../widgets/select';
import { formatExtent, parseCount, parseExtent } from './sizes';

interface HostProps {
  readonly host: Host;
  readonly onChange: (host: Host) => void;
}

const argumentKinds = (local: string) =>
  [
    ['buffer', 'buffer'],
    ['localBytes', `${local} bytes`],
    ...plainOptions(NUMBER_TYPES),
    ['fields', 'fields'],
  ] as const;

type ArgumentKind = ReturnType<typeof argumentKinds>[number][0];

function AddButton({ label, onClick }: { label: string; onClick: () => void }): JSX.Element {
  return (
    <button type="button" class="button quiet add" onClick={onClick}>
      + {label}
    </button>
  );
}

function RemoveButton({ label, onClick }: { label: string; onClick: () => void }): JSX.Element {
  return (
    <button
      type="button"
      class="button quiet"
      aria-label={`Remove ${label}`}
      title={`Remove ${label}`}
      onClick={onClick}
    >
      ×
    </button>
  );
}

export function Launches({ host, onChange, kernels }: HostProps & { kernels: readonly string[] }): JSX.Element {
  const { launches } = host;
  const set = (changed: readonly HostLaunch[]): void => onChange({ ...host, launches: changed });
  return (
    <>
      {launches.map((launch, index) => {
        const change = (part: Partial<HostLaunch>): void => set(launches.with(index, { ...launch, ...part }));
        return (
          <fieldset key={index}>
            <legend>Launch {index + 1}</legend>
            <div class="row">
              <Select
                label="kernel"
                showLabel
                value={launch.kernel}
                options={plainOptions([...new Set([...kernels, launch.kernel])])}
                onChoose={(kernel) => change({ kernel })}
              />
              <Field
                snug
                label="global"
                value={formatExtent(launch.global)}
                onCommit={(text) => change({ global: parseExtent(text) })}
              />
              <Field
                snug
                label="local"
                value={formatExtent(launch.local)}
                onCommit={(text) => change({ local: parseExtent(text) })}
              />
              {(launch.sharedBytes !== undefined || grammar.value.id === 'cuda') && (
                <Field
                  snug
                  label="shared bytes"
                  value={String(launch.sharedBytes ?? 0)}
                  onCommit={(text) => change({ sharedBytes: text.trim() === '0' ? undefined : parseCount(text) })}
                />
              )}
              {launches.length > 1 && (
                <RemoveButton label={`launch ${index + 1}`} onClick={() => set(launches.toSpliced(index, 1))} />
              )}
            </div>
            <Arguments launch={launch} buffers={Object.keys(host.buffers)} onChange={(args) => change({ args })} />
          </fieldset>
        );
      })}
      <AddButton label="launch" onClick={() => set([...launches, launches[launches.length - 1]])} />
    </>
  );
}

interface ArgumentsProps {
  readonly launch: HostLaunch;
  readonly buffers: readonly string[];
  readonly onChange: (args: readonly HostArgument[]) => void;
}

function Arguments({ launch: { kernel, args }, buffers, onChange }: ArgumentsProps): JSX.Element {
  const names = runner.lastGood.value?.parameters.get(kernel) ?? [];
  return (
    <div class="launch-table of-arguments">
      {args.map((argument, index) => {
        const [[kind, value]] = Object.entries(argument) as [ArgumentKind, unknown][];
        const name = names[index] ?? `argument ${index + 1}`;
        const set = (changed: HostArgument): void => onChange(args.with(index, changed));
        return (
          <div key={index}>
            <code>{name}</code>
            <Select
              label={`Kind of ${name}`}
              value={kind}
              options={argumentKinds(terms.value.local)}
              onChoose={(chosen) => set(argumentOf(chosen, chosen === 'buffer' ? (buffers[0] ?? '') : '4'))}
            />
            {kind === 'buffer' ? (
              <Select
                label={`Value of ${name}`}
                value={String(value)}
                options={plainOptions(buffers)}
                onChoose={(buffer) => set({ buffer })}
              />
            ) : (
              <Field
                label={`Value of ${name}`}
                hideLabel
                value={[value].flat().join(', ')}
                onCommit={(text) => set(argumentOf(kind, text))}
              />
            )}
            <RemoveButton label={name} onClick={() => onChange(args.toSpliced(index, 1))} />
          </div>
        );
      })}
      <AddButton label="argument" onClick={() => onChange([...args, { int: 0 }])} />
    </div>
  );
}

function argumentOf(kind: ArgumentKind, text: string): HostArgument {
  if (kind === 'buffer') return { buffer: text };
  if (kind === 'localBytes') return { localBytes: parseCount(text) };
  const numbers = parseNumbers(text);
  if (kind === 'fields') return { fields: numbers };
  if (numbers.length !== 1) throw new UserError('Enter one number.');
  return { [kind]: numbers[0] } as HostArgument;
}

export function Buffers({ host, onChange }: HostProps): JSX.Element {
  const entries = Object.entries(host.buffers);
  const set = (changed: readonly [string, HostBuffer][]): void =>
    onChange({ ...host, buffers: Object.fromEntries(changed) });
  const add = (): void => {
    let number = entries.length + 1;
    while (Object.hasOwn(host.buffers, `buffer${number}`)) number++;
    set([...entries, [`buffer${number}`, { type: 'int', length: 16 }]]);
  };
  return (
    <fieldset>
      <legend>Buffers</legend>
      <div class="launch-table of-buffers">
        {entries.map(([name, buffer], index) => {
          const change = (part: Partial<HostBuffer>): void => set(entries.with(index, [name, { ...buffer, ...part }]));
          return (
            <div key={name}>
              <code>{name}</code>
              <Select
                label={`Type of ${name}`}
                value={buffer.type}
                options={plainOptions(NUMBER_TYPES)}
                onChoose={(type) => change({ type })}
              />
              <Field
                snug
                label={`Length of ${name}`}
                hideLabel
                hint="Length"
                value={String(buffer.length)}
                onCommit={(text) => change({ length: parseCount(text) })}
              />
              <Field
                label={`Values of ${name}`}
                hideLabel
                hint="These repeat to fill the buffer"
                placeholder="never written"
                value={buffer.values?.join(', ') ?? ''}
                onCommit={(text) => change({ values: text.trim() ? parseNumbers(text) : undefined })}
              />
              <RemoveButton label={`buffer ${name}`} onClick={() => set(entries.toSpliced(index, 1))} />
            </div>
          );
        })}
        <AddButton label="buffer" onClick={add} />
      </div>
    </fieldset>
  );
}

export function CheckFields({ host, onChange }: HostProps): JSX.Element {
  const { check } = host;
  const names = Object.keys(host.buffers);
  const set = (changed: Check | undefined): void => onChange({ ...host, check: changed });
  const chooseOperation = (op: Check['op'] | 'none'): void => {
    const { input = names[0], output = names[names.length - 1], other = names[1] ?? input } = check ?? {};
    set(op === 'none' ? undefined : { ...check, op, input, output, other: op === 'dot' ? other : undefined });
  };
  const bufferField = (label: string, field: 'input' | 'other' | 'output'): JSX.Element | undefined =>
    check?.[field] === undefined ? undefined : (
      <Select
        label={label}
        showLabel
        value={check[field]}
        options={plainOptions(names)}
        onChoose={(name) => set({ ...check, [field]: name })}
      />
    );
  return (
    <fieldset>
      <legend>Check</legend>
      <div class="row">
        <Select
          label="Operation"
          value={check?.op ?? 'none'}
          options={plainOptions(['none', ...CHECK_OPERATIONS] as const)}
          disabled={names.length === 0}
          onChoose={chooseOperation}
        />
        {bufferField('of', 'input')}
        {bufferField('and', 'other')}
        {bufferField('ends up in', 'output')}
      </div>
    </fieldset>
  );
}
