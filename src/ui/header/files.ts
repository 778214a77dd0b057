import { GRAMMARS } from '../../languages/tell';
import { notifyFailedDownload } from '../state/notices';
import { picture } from '../state/run';

export const KERNEL_MARK = new RegExp(
  Object.values(GRAMMARS)
    .map(({ kernelMark }) => kernelMark.source)
    .join('|'),
);

/** A name for downloads, without its extension. The command line pairs `NAME.cl` with `NAME.host.json`. */
export function fileStem(): string {
  return picture.value?.launches[0].kernel.replace(/^[\w:]*::|<.*/g, '') ?? 'kernel';
}

export async function openFiles(files: readonly File[]): Promise<void> {
  const reader = await import('./read-files').catch(() => notifyFailedDownload('The code that reads files'));
  await reader?.readFiles(files);
}

export function acceptDroppedFiles(): void {
  const onFiles = (type: 'dragover' | 'drop', handle: (files: FileList) => void): void => {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      handle(event.dataTransfer.files);
    };
    addEventListener(type, listener, { capture: true });
  };
  const invite = (isInviting: boolean): boolean => document.body.classList.toggle('awaits-drop', isInviting);
  onFiles('dragover', () => invite(true));
  onFiles('drop', (files) => {
    invite(false);
    void openFiles([...files]);
  });
  addEventListener('dragleave', () => invite(false));
}
