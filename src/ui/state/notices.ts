import { signal } from '@preact/signals';

export interface Notice {
  /** Plain text, with code in `backticks`. */
  readonly message: string;
  /** A problem stays until it is dismissed. */
  readonly isProblem?: boolean;
  /** It is no problem, but stays until it is dismissed or gives way. */
  readonly stays?: boolean;
  /** It says why a link or file was not opened, which is old news once something else has been. */
  readonly isRefusal?: boolean;
  readonly action?: { readonly label: string; readonly run: () => void };
  /** Shown selected, for the user to copy by hand. */
  readonly textToCopy?: string;
}

const BRIEF_MS = 3000;
const WITH_ACTION_MS = 20_000;

export const notices = signal<readonly Notice[]>([]);

/** Only problems pile up. An offer gives way to the next offer, and any other notice to the next notice. */
export function notify(notice: Notice): void {
  const outlasts = ({ isProblem, action }: Notice): boolean => Boolean(isProblem || (action && !notice.action));
  const kept = notices.peek().filter((other) => outlasts(other) && other.message !== notice.message);
  notices.value = [...kept, notice];
  if (!notice.isProblem && !notice.stays) setTimeout(() => dismiss(notice), notice.action ? WITH_ACTION_MS : BRIEF_MS);
}

export function dismiss(notice: Notice | undefined): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

export function notifyWarning(message: string): void {
  notify({ message, isProblem: true });
}

export function notifyRefusal({ message }: Error): void {
  notify({ message, isProblem: true, isRefusal: true });
}

export function dismissRefusals(): void {
  notices.value = notices.peek().filter(({ isRefusal }) => !isRefusal);
}

export function notifyFailedDownload(part: string): void {
  notify({
    message: `${part} could not be downloaded. Your kernel is safe: check the connection and reload.`,
    isProblem: true,
    action: { label: 'Reload', run: () => location.reload() },
  });
}

/**
 * `what` starts a sentence, such as "Link". WebKit allows a copy only during the press, so a text that takes time must
 * be promised at once. It rejects as that promise does.
 */
export async function copyText(what: string, text: string | Promise<string>): Promise<void> {
  // In WebKit, Monaco starts a copy of its own at each press that reaches the body, which would cancel this one.
  window.event?.stopPropagation();
  try {
    await navigator.clipboard.write([new ClipboardItem({ 'text/plain': text })]);
    notify({ message: `${what} copied.` });
  } catch {
    notify({
      message: 'The browser denied access to the clipboard. Copy this by hand:',
      isProblem: true,
      textToCopy: await text,
    });
  }
}
