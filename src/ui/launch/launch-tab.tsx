import type { JSX } from 'preact';
import { GRAMMARS, grammarOf } from '../../languages/tell';
import { formatDefines, parseDefines } from '../../launch/build-options';
import { formatHost, parseHost } from '../../launch/schema';
import { notifyWarning } from '../state/notices';
import { currentRun, runOfSource } from '../state/run';
import { adjust, experiment } from '../state/work';
import { Field } from '../widgets/field';
import { Select } from '../widgets/select';
import { Buffers } from './buffer-fields';
import { CheckFields } from './check-fields';
import { giveDefines, giveHost, guessAgain, isGuessed } from './give';
import { Launches } from './launch-fields';
import { Origin } from './origin';
import './launch-tab.css';

export function LaunchTab(): JSX.Element {
  const { host: given, title, source, language } = experiment.value;
  // As it was last played or, if it cannot be played, as it was given.
  const host = currentRun.value?.report.host ?? given ?? runOfSource.value?.report.host;

  return (
    <div class="launch-tab scrolls">
      <div class="launch-origin">
        <p class="hint">
          {given
            ? 'This launch is set by hand or by a host file.'
            : host
              ? isGuessed()
                ? 'This launch is guessed around what you give and what the source says.'
                : 'This launch is the one that the pasted program makes.'
              : 'The launch appears once the kernel runs.'}
        </p>
        {given && (
          <button type="button" class="button" onClick={guessAgain}>
            Back to guessed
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
      <DefinesField />
      {host && (
        <>
          <Launches host={host} />
          <Buffers host={host} />
          <CheckFields host={host} />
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
          onCommit={(text) => giveHost(parseHost(text, notifyWarning))}
        />
      </details>
    </div>
  );
}

function DefinesField(): JSX.Element {
  const { host, defines } = experiment.value;
  const own = { ...host?.defines, ...defines };
  const report = currentRun.value?.report;
  const shown = report?.host?.defines ?? own;
  const commit = (text: string): void => {
    const typed = parseDefines(text);
    const changed = Object.keys({ ...shown, ...typed }).filter((name) => typed[name] !== shown[name]);
    giveDefines(Object.fromEntries(changed.map((name) => [name, typed[name]])));
  };
  return (
    <>
      <Field label="Defines" placeholder="-DT=float -D N=64" value={formatDefines(shown)} onCommit={commit} />
      <div class="row of-defines">
        {Object.keys(shown).map((name) => (
          <div key={name} class="with-origin">
            <code>{name}</code>
            <Origin
              of={name}
              forget={Object.hasOwn(own, name) && (() => giveDefines({ [name]: undefined }))}
              readAt={!report?.assumed?.some((each) => each.name === name)}
            />
          </div>
        ))}
      </div>
    </>
  );
}
