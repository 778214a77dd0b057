import type { JSX } from 'preact';

export function AddButton({ label, onClick }: { label: string; onClick: () => void }): JSX.Element {
  return (
    <button type="button" class="button quiet add" onClick={onClick}>
      + {label}
    </button>
  );
}

export function RemoveButton({ label, onClick }: { label: string; onClick: () => void }): JSX.Element {
  return (
    <button
      type="button"
      class="button quiet"
      aria-label={`Remove ${label}`}
      title={`Remove ${label}`}
      onClick={onClick}
    >
      ×
    </button>
  );
}
