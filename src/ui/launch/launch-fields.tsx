import type { JSX } from 'preact';
import { UserError } from '../../base/diagnostic';
import { NUMBER_TYPES } from '../../base/scalar';
import { parseNumbers, refuseMisfit } from '../../launch/data/parse';
import type { Host, HostArgument, HostLaunch } from '../../launch/host';
import { draw } from '../findings/drawn-kernel';
import { runOfSource, terms } from '../state/run';
import { adjust, experiment, grammar } from '../state/work';
import { Field } from '../widgets/field';
import { plainOptions, Select } from '../widgets/select';
import {
  forget,
  giveGroups,
  giveHost,
  giveLength,
  giveLocalBytes,
  giveScalar,
  isGuessed,
  isLengthArgument,
  isRangeTheLength,
} from './give';
import { Origin, readAt } from './origin';
import { AddButton, RemoveButton } from './row-buttons';
import { formatExtent, parseCount, parseExtent } from './sizes';

const argumentKinds = (local: string) =>
  [
    ['buffer', 'buffer'],
    ['localBytes', `${local} bytes`],
    ...plainOptions(NUMBER_TYPES),
    ['fields', 'fields'],
  ] as const;

type ArgumentKind = ReturnType<typeof argumentKinds>[number][0];

interface LaunchProps {
  readonly host: Host;
  readonly launch: HostLaunch;
  /** Its values can be set one by one, and the rest guessed around them. */
  readonly isOpen: boolean;
  readonly change: (part: Partial<HostLaunch>) => void;
}

export function Launches({ host }: { host: Host }): JSX.Element {
  const { launches } = host;
  const set = (changed: readonly HostLaunch[]): void => giveHost({ ...host, launches: changed });
  return (
    <>
      {launches.map((launch, index) => {
        const change = (part: Partial<HostLaunch>): void => set(launches.with(index, { ...launch, ...part }));
        const props = { host, launch, change, isOpen: index === 0 && isGuessed() };
        return (
          <fieldset key={index}>
            <legend>Launch {index + 1}</legend>
            <div class="row">
              <LaunchSizes {...props} />
              {launches.length > 1 && (
                <RemoveButton label={`launch ${index + 1}`} onClick={() => set(launches.toSpliced(index, 1))} />
              )}
            </div>
            <Arguments {...props} />
          </fieldset>
        );
      })}
      <AddButton label="launch" onClick={() => set([...launches, launches[launches.length - 1]])} />
    </>
  );
}

function LaunchSizes({ launch, isOpen, change }: LaunchProps): JSX.Element {
  const { kernel, global, local, sharedBytes } = launch;
  const { length, groupSize, given } = experiment.value;
  const run = runOfSource.value;
  const sizing = run?.report.sizing;
  const shared = run?.parameters.get(kernel)?.[launch.args.length];
  const setRange = (range: number[]): void => {
    if (range.length !== local.length) change({ global: range });
    else if (range.some((size, d) => size % local[d] !== 0))
      throw new UserError(`The range must be a multiple of the ${terms.value.group} size, ${formatExtent(local)}.`);
    else if (isOpen) giveGroups(range.map((size, d) => size / local[d]));
    else change({ global: range });
  };
  const setGroup = (sizes: number[]): void => {
    if (!isOpen || sizes.length !== local.length) change({ local: sizes });
    else if (sizing?.groupSize.fixed) throw new UserError(sizing.groupSize.fixed);
    else adjust({ groupSize: sizes });
  };
  const setShared = (bytes: number): void =>
    isOpen && shared ? giveLocalBytes(shared, bytes) : change({ sharedBytes: bytes || undefined });
  const forgetRange = given?.groups
    ? () => giveGroups(undefined)
    : length !== undefined && isRangeTheLength() && (() => giveLength(undefined));
  return (
    <>
      <Select
        label="kernel"
        showLabel
        value={kernel}
        options={plainOptions([...new Set([...(sizing?.kernels ?? []), kernel])])}
        onChoose={(name) => (isOpen && run ? draw(run, name) : change({ kernel: name }))}
      />
      <div class="with-origin">
        <Field snug label="global" value={formatExtent(global)} onCommit={(text) => setRange(parseExtent(text))} />
        <Origin of="the range" forget={isOpen && forgetRange} readAt={isOpen && readAt('range')} />
      </div>
      <div class="with-origin">
        <Field snug label="local" value={formatExtent(local)} onCommit={(text) => setGroup(parseExtent(text))} />
        <Origin
          of={`the ${terms.value.group} size`}
          forget={isOpen && groupSize && (() => adjust({ groupSize: undefined }))}
          readAt={isOpen && (readAt('groupSize') ?? Boolean(sizing?.groupSize.fixed))}
        />
      </div>
      {(sharedBytes !== undefined || grammar.value.id === 'cuda') && (
        <div class="with-origin">
          <Field
            snug
            label="shared bytes"
            value={String(sharedBytes ?? 0)}
            onCommit={(text) => setShared(text.trim() === '0' ? 0 : parseCount(text))}
          />
          <ArgumentOrigin name={shared ?? ''} kind="localBytes" isOpen={isOpen} />
        </div>
      )}
    </>
  );
}

function Arguments({ host, launch: { kernel, args }, isOpen, change }: LaunchProps): JSX.Element {
  const names = runOfSource.value?.parameters.get(kernel) ?? [];
  const buffers = Object.keys(host.buffers);
  return (
    <div class="launch-table of-arguments">
      {args.map((argument, index) => {
        const [[kind, value]] = Object.entries(argument) as [ArgumentKind, unknown][];
        const name = names[index] ?? `argument ${index + 1}`;
        const set = (changed: HostArgument): void => change({ args: args.with(index, changed) });
        const setValue = (text: string): void => {
          const changed = argumentOf(kind, text);
          const [number] = Object.values(changed);
          if (!isOpen || typeof number !== 'number') set(changed);
          else if (kind === 'localBytes') giveLocalBytes(name, number);
          else giveScalar(name, number, Number(value));
        };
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
              <Field label={`Value of ${name}`} hideLabel value={[value].flat().join(', ')} onCommit={setValue} />
            )}
            <ArgumentOrigin name={name} kind={kind} isOpen={isOpen} />
            <RemoveButton label={name} onClick={() => change({ args: args.toSpliced(index, 1) })} />
          </div>
        );
      })}
      <AddButton label="argument" onClick={() => change({ args: [...args, { int: 0 }] })} />
    </div>
  );
}

function ArgumentOrigin({ name, kind, isOpen }: { name: string; kind: ArgumentKind; isOpen: boolean }): JSX.Element {
  const { given, length, input } = experiment.value;
  if (!isOpen || kind === 'buffer') return <Origin of={name} />;
  const field = kind === 'localBytes' ? 'bytes' : 'scalars';
  if (Object.hasOwn(given?.[field] ?? {}, name)) return <Origin of={name} forget={() => forget(field, name)} />;
  if (isLengthArgument(name) && length !== undefined) return <Origin of={name} forget={() => giveLength(undefined)} />;
  if ((isLengthArgument(name) && input?.kind === 'values') || name === runOfSource.value?.report.sizing?.rowWidth)
    return <Origin of={name} forget={() => adjust({ input: undefined })} />;
  return <Origin of={name} readAt={readAt(kind === 'localBytes' ? 'bytes' : 'scalar', name)} />;
}

function argumentOf(kind: ArgumentKind, text: string): HostArgument {
  if (kind === 'buffer') return { buffer: text };
  if (kind === 'localBytes') return { localBytes: parseCount(text) };
  const { values } = parseNumbers(text);
  if (kind === 'fields') return { fields: values };
  if (values.length !== 1) throw new UserError('Enter one number.');
  refuseMisfit(values, kind);
  return { [kind]: values[0] } as HostArgument;
}
