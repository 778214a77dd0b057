import type { JSX } from 'preact';
import { GRAMMARS, grammarOf } from '../../languages/tell';
import { formatDefines, parseDefines } from '../../launch/build-options';
import type { Host } from '../../launch/host';
import { formatHost, parseHost } from '../../launch/schema';
import { notifyWarning } from '../state/notices';
import { currentRun, runner } from '../state/run';
import { adjust, applyFix, experiment } from '../state/work';
import { Field } from '../widgets/field';
import { plainOptions, Select } from '../widgets/select';
import { Buffers, CheckFields, Launches } from './host-fields';
import { withHost } from './with-host';
import './launch-tab.css';

/** The host as it was last played or, if it cannot be played, as it was given. */
function hostInUse(): Host | undefined {
  return currentRun.value?.report.host ?? experiment.value.host ?? runner.lastGood.value?.report.host;
}

function setHost(host: Host): void {
  const overrides = {
    kernel: undefined,
    defines: undefined,
    length: undefined,
    groupSize: undefined,
    input: undefined,
  };
  adjust({ ...overrides, host });
}

function setDefines(text: string): void {
  const defines = parseDefines(text);
  const { host } = experiment.value;
  adjust(host ? { host: { ...host, defines }, defines: undefined } : { defines });
}

export function LaunchTab(): JSX.Element {
  const { host: given, defines, kernel, title, source, language } = experiment.value;
  const host = hostInUse();
  const kernels = runner.lastGood.value?.report.sizing?.kernels ?? [];
  const infer = (): void => {
    const inferred = { ...withHost(experiment.value, undefined), defines: host?.defines };
    applyFix({ experiment: inferred });
  };

  return (
    <div class="launch-tab scrolls">
      <div class="launch-origin">
        <p class="hint">
          {given
            ? 'This launch is set by hand or by a host file.'
            : 'This launch is inferred from the kernel. Change anything to make it your own.'}
        </p>
        {given && (
          <button type="button" class="button" onClick={infer}>
            Back to inferred
          </button>
        )}
      </div>
      <Select
        label="Language"
        showLabel
        value={language ?? 'told'}
        options={[
          ['told', `${grammarOf({ source }).title}, by the text`],
          ...Object.values(GRAMMARS).map(({ id, title }) => [id, title] as const),
        ]}
        onChoose={(id) => adjust({ language: id === 'told' ? undefined : id })}
      />
      <Field
        label="Defines"
        placeholder="-DT=float -D N=64"
        value={formatDefines(currentRun.value?.report.host?.defines ?? { ...given?.defines, ...defines })}
        onCommit={setDefines}
      />
      {!given && kernels.length > 1 && (
        <Select
          label="Kernel to run"
          showLabel
          value={kernel ?? host?.launches[0].kernel ?? ''}
          options={plainOptions(kernels)}
          onChoose={(name) => adjust({ kernel: name })}
        />
      )}
      {host && (
        <>
          <Launches host={host} onChange={setHost} kernels={kernels} />
          <Buffers host={host} onChange={setHost} />
          <CheckFields host={host} onChange={setHost} />
        </>
      )}
      <Field
        label="Title"
        value={title ?? ''}
        placeholder="For the link"
        onCommit={(text) => adjust({ title: text.trim() || undefined })}
      />
      <details open={!host}>
        <summary>As a host file</summary>
        <Field
          label="Host file"
          hideLabel
          rows={14}
          value={host ? formatHost(host) : ''}
          onCommit={(text) => setHost(parseHost(text, notifyWarning))}
        />
      </details>
    </div>
  );
}
