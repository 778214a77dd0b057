import type { JSX } from 'preact';
import { CHECK_OPERATIONS, type Check, type Host } from '../../launch/host';
import { plainOptions, Select } from '../widgets/select';
import { giveHost } from './give';
import { Origin } from './origin';

export function CheckFields({ host }: { host: Host }): JSX.Element {
  const { check } = host;
  const names = Object.keys(host.buffers);
  const set = (changed: Check | undefined): void => giveHost({ ...host, check: changed });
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
        <Origin of="the check" />
      </div>
    </fieldset>
  );
}
