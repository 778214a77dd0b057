import type { JSX } from 'preact';
import { copyAddress } from '../state/address';
import { startPresenting } from '../state/presenting';
import { hasFirstResult } from '../state/run';
import { experiment } from '../state/work';
import { areShortcutsShown } from '../stepping/shortcuts';
import { lazy } from '../widgets/lazy';
import { Popover } from '../widgets/popover';

const Lessons = lazy('The list of lessons', async () => (await import('../lessons/contents')).Contents);
const Badge = lazy('The badge', async () => (await import('./badge')).Badge);
const FileMenu = lazy('The File menu', async () => (await import('./file-menu')).FileMenu);

export function Header(): JSX.Element {
  return (
    <header class="header">
      <h1>Stridewise</h1>
      <Popover label="Lessons" opens="below-left">
        {(close) => <Lessons onChoose={close} />}
      </Popover>
      <Popover label="File" opens="below-left">
        {(close) => <FileMenu close={close} />}
      </Popover>
      <Title />
      {hasFirstResult.value && <Badge />}
      <button
        type="button"
        class="button quiet help"
        aria-label="Shortcuts and theme"
        title="Shortcuts and theme"
        onClick={() => {
          areShortcutsShown.value = true;
        }}
      >
        ?
      </button>
      <button type="button" class="button present" onClick={startPresenting}>
        Present
      </button>
      <button type="button" class="button primary" onClick={share}>
        Share
      </button>
    </header>
  );
}

function Title(): JSX.Element {
  return <p class="title">{experiment.value.title}</p>;
}

function share(): void {
  copyAddress('Link');
}
