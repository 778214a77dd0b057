import type { JSX } from 'preact';
import { EXPORT_TARGETS, type ExportTarget } from '../../export/targets';
import { openChannel } from '../run/channel';
import { notifyWarning } from '../state/notices';
import { currentRun } from '../state/run';
import { experiment, grammar } from '../state/work';
import { download } from '../widgets/download';
import { fileStem } from './files';

export function ExportButtons({ close }: { close: () => void }): JSX.Element {
  const targets: ExportTarget[] = [grammar.value.id, 'webgpu'];
  return (
    <>
      {targets.map((target) => {
        const { noun, extension } = EXPORT_TARGETS[target];
        const name = `${fileStem()}-program${extension}`;
        const onClick = (): void => {
          save(target, name);
          close();
        };
        return (
          <button key={target} type="button" disabled={!currentRun.value?.picture} onClick={onClick}>
            Export as {noun} <small>{name}</small>
          </button>
        );
      })}
    </>
  );
}

/** A worker of its own leaves the page's run alone. */
function save(target: ExportTarget, name: string): void {
  const channel = openChannel((answer) => {
    if (answer.kind === 'exported') download(name, answer.text);
    else if (answer.kind === 'failed') notifyWarning(`It was not exported. ${answer.message}`);
    channel.close();
  });
  channel.ask(1, { kind: 'export', experiment: currentRun.value?.experiment ?? experiment.value, target });
}
