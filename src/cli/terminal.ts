/** Control characters other than tab and newline, and those that reorder text. */
const HARMFUL = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out what could move the cursor or recolour the screen. In JSON, the spelling means the same. */
export function harmless(text: string): string {
  return text.replace(HARMFUL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** Waits for each piece to be taken, so that a slow reader does not make them pile up. They must be harmless. */
export async function printPieces(pieces: Iterable<string>): Promise<void> {
  for (const piece of pieces) if (await new Promise((taken) => process.stdout.write(piece, taken))) return;
}

const ERASE_LINE = '\r\u001b[K';
const REDRAW_MS = 100;

/** One line on a terminal's standard error. */
export class ProgressLine {
  private due = 0;
  private isShown = false;

  show(text: string): void {
    if (!process.stderr.isTTY || performance.now() < this.due) return;
    this.due = performance.now() + REDRAW_MS;
    this.isShown = true;
    // A line that wraps cannot be erased.
    const line = harmless(text.replace(/\s/g, ' ')).slice(0, (process.stderr.columns || 80) - 1);
    process.stderr.write(ERASE_LINE + line);
  }

  erase(): void {
    if (this.isShown) process.stderr.write(ERASE_LINE);
    this.isShown = false;
  }
}
