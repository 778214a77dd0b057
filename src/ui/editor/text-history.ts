import { retraceSource, source, work } from '../state/work';

export interface TextHistory {
  move(way: 'undo' | 'redo'): void;
  stop(): void;
}

/** Undo and redo for the plain editor. A text area's own history knows nothing of a fix, and garbles the text after one. */
export function followText(): TextHistory {
  const texts = { undo: [] as string[], redo: [] as string[] };
  let known = source.peek();
  let isInWord = false;
  const stop = source.subscribe((text) => {
    if (text === known) return;
    const { change } = work.peek();
    const isLetter = change === 'typed' && text.length === known.length + 1 && wordsIn(text) === wordsIn(known);
    if (change === 'opened') texts.undo = [];
    // The page's own Undo has taken a fix back.
    else if (change === 'set' && text === texts.undo.at(-1)) texts.undo.pop();
    else if (!isLetter || !isInWord) texts.undo.push(known);
    texts.redo = [];
    [known, isInWord] = [text, change === 'typed'];
  });
  const move = (way: 'undo' | 'redo'): void => {
    const text = texts[way].pop();
    if (text === undefined) return;
    texts[way === 'undo' ? 'redo' : 'undo'].push(known);
    [known, isInWord] = [text, false];
    retraceSource(text);
  };
  return { move, stop };
}

function wordsIn(text: string): number {
  return text.split(/\s/).length;
}
