import { signal } from '@preact/signals';

/** How the page is laid out. All but `work` are named in the address's query, as in `?embed`. */
export type Mode = 'work' | 'present' | 'embed';

const query = new URLSearchParams(location.search);

export const mode = signal<Mode>(query.has('embed') ? 'embed' : query.has('present') ? 'present' : 'work');
export const isQrCodeShown = signal(false);

export const isAuthoring = signal(false);

export function startAuthoring(): void {
  isAuthoring.value = true;
}

export function showQrCode(): void {
  isQrCodeShown.value = true;
}

/** The same address, for the page in another mode. */
export function inMode(address: string, wanted: Mode): string {
  const url = new URL(address);
  url.search = wanted === 'work' ? '' : wanted;
  return url.href;
}
