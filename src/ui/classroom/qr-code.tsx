import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { renderSVG } from 'uqr';
import { isQrCodeShown } from '../state/mode';
import { useAddress } from '../state/use-address';
import { Dialog } from '../widgets/dialog';
import './qr-code.css';

/** Characters that the largest QR code holds. */
const CAPACITY = 2953;
/** A longer link makes squares too small for a phone at the back of a hall. */
const SHORT = 150;
const CLOSING_KEYS = ['q', 'PageUp', 'PageDown', 'ArrowLeft', 'ArrowRight'];

function close(): void {
  isQrCodeShown.value = false;
}

/** The current link, for a class to scan. */
export function QrCode(): JSX.Element {
  const { address, problem } = useAddress();

  useLayoutEffect(() => {
    // A clicker has no other keys to close it with.
    const onKey = (event: KeyboardEvent): void => {
      if (!CLOSING_KEYS.includes(event.key)) return;
      event.preventDefault();
      close();
    };
    document.addEventListener('keydown', onKey, true);
    return () => document.removeEventListener('keydown', onKey, true);
  }, []);

  return (
    <Dialog title="Scan to open this" onClose={close}>
      <div class="qr-code">
        {address && address.length <= CAPACITY && (
          <img
            src={`data:image/svg+xml,${encodeURIComponent(renderSVG(address, { border: 4 }))}`}
            alt="QR code of the link"
          />
        )}
        <p class={address && address.length <= SHORT ? 'short-link' : 'hint'}>
          {address ? captionOf(address) : problem}
        </p>
        {/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname) && (
          <p class="hint">This address works only on this computer. For a class, use a hosted copy.</p>
        )}
      </div>
    </Dialog>
  );
}

function captionOf(address: string): string {
  if (address.length <= SHORT) return address;
  return address.length <= CAPACITY
    ? 'This link holds a whole kernel, so it scans only from nearby. An unedited lesson has a short one.'
    : `This link has ${address.length} characters, and a QR code holds ${CAPACITY}. Use Share instead.`;
}
