import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { BenchTab } from '../bench/bench-tab';
import { Comparison } from '../compare/comparison';
import { chosen } from '../lessons/chosen';
import { Contents } from '../lessons/contents';
import { VariantSwitch } from '../lessons/variant-switch';
import { showQrCode } from '../state/mode';
import { startPresenting, stopPresenting } from '../state/presenting';
import { picture } from '../state/run';
import { experiment, rival } from '../state/work';
import { GroupChooser } from '../stepping/group-chooser';
import { LockstepChooser } from '../stepping/lockstep-chooser';
import { listenForShortcuts } from '../stepping/shortcuts';
import { Stepper } from '../stepping/stepper';
import { Popover } from '../widgets/popover';
import { isAtBenchmark } from './clicker';
import { PRESENTING_SHORTCUTS } from './shortcuts';
import { Slide } from './slide';
import { whereabouts } from './whereabouts';
import './slide.css';
import './presentation.css';

const POINTER_REST_MS = 2500;
const CLICKER_KEY = /^(Page|ArrowLeft|ArrowRight)/;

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
    // A control that was last clicked would keep the focus, and with it the controls in view.
    const rest = ({ key, target }: KeyboardEvent): void => {
      if (!CLICKER_KEY.test(key) || document.querySelector('.popover-panel')) return;
      setPointing(false);
      if (target instanceof HTMLElement && target.closest('.controls, .picture-tools')) target.blur();
    };
    addEventListener('keydown', rest, { signal });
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
      {isAtBenchmark.value ? <BenchTab /> : rival.value ? <Comparison /> : <Slide />}
      {!isAtBenchmark.value && <Stepper />}
    </div>
  );
}

function Title(): JSX.Element {
  if (isAtBenchmark.value) return <h1>Benchmark</h1>;
  const { lesson, variant } = chosen.value ?? {};
  const where = [lesson && lesson.variants.length > 1 && variant?.label, ...whereabouts()];
  return (
    <h1 class={rival.value && 'visually-hidden'}>
      {experiment.value.title ?? picture.value?.kernel} <small>{where.filter(Boolean).join(' · ')}</small>
    </h1>
  );
}
