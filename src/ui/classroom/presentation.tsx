import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Comparison } from '../compare/comparison';
import { chosen } from '../lessons/chosen';
import { Contents } from '../lessons/contents';
import { VariantSwitch } from '../lessons/variant-switch';
import { showQrCode } from '../state/mode';
import { startPresenting, stopPresenting } from '../state/presenting';
import { picture, terms } from '../state/run';
import { experiment, rival } from '../state/work';
import { GroupChooser } from '../stepping/group-chooser';
import { LockstepChooser } from '../stepping/lockstep-chooser';
import { listenForShortcuts } from '../stepping/shortcuts';
import { Stepper } from '../stepping/stepper';
import { Popover } from '../widgets/popover';
import { PRESENTING_SHORTCUTS } from './shortcuts';
import { Slide } from './slide';
import './slide.css';
import './presentation.css';

const POINTER_REST_MS = 2500;

/** The page for a projector. Its controls show only while the pointer moves or the keyboard is in them. */
export function Presentation(): JSX.Element {
  const [isPointing, setPointing] = useState(true);
  const [isFullScreen, setFullScreen] = useState(true);

  useEffect(() => {
    const mounted = new AbortController();
    const { signal } = mounted;
    let resting: ReturnType<typeof setTimeout> | undefined;
    const wake = (): void => {
      setPointing(true);
      clearTimeout(resting);
      resting = setTimeout(() => setPointing(false), POINTER_REST_MS);
    };
    wake();
    setFullScreen(document.fullscreenElement !== null);
    addEventListener('pointermove', wake, { signal });
    addEventListener('pointerdown', wake, { signal });
    // The browser takes Escape for itself in full screen, even when that was meant to close a dialog or a menu.
    const onFullScreen = (): void => {
      setFullScreen(document.fullscreenElement !== null);
      if (document.fullscreenElement) return;
      if (document.querySelector('dialog, .popover-panel')) document.querySelector('dialog')?.close();
      else stopPresenting();
    };
    document.addEventListener('fullscreenchange', onFullScreen, { signal });
    listenForShortcuts(PRESENTING_SHORTCUTS, signal);
    return () => {
      mounted.abort();
      clearTimeout(resting);
    };
  }, []);

  return (
    <div class="presentation" data-pointing={isPointing}>
      <Title />
      <div class="controls">
        <Popover label="Lessons" opens="below-left">
          {(close) => <Contents onChoose={close} />}
        </Popover>
        <VariantSwitch />
        <LockstepChooser />
        <GroupChooser />
        <button type="button" class="button" onClick={showQrCode}>
          QR code
        </button>
        {!isFullScreen && document.fullscreenEnabled && (
          <button type="button" class="button" onClick={startPresenting}>
            Full screen
          </button>
        )}
        <button type="button" class="button" onClick={stopPresenting}>
          Stop presenting
        </button>
      </div>
      {rival.value ? <Comparison /> : <Slide />}
      <Stepper />
    </div>
  );
}

function Title(): JSX.Element {
  const { lesson, variant } = chosen.value ?? {};
  const { launches = [], launch = 0, group = 0 } = picture.value ?? {};
  const where = [
    lesson && lesson.variants.length > 1 && variant?.label,
    launches.length > 1 && `launch ${launch + 1} of ${launches.length}`,
    launches[launch]?.groupCount > 1 && `${terms.value.group} ${group} of ${launches[launch].groupCount}`,
  ];
  return (
    <h1 class={rival.value && 'visually-hidden'}>
      {experiment.value.title ?? picture.value?.kernel} <small>{where.filter(Boolean).join(' · ')}</small>
    </h1>
  );
}
