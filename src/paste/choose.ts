/** Which passages of a paste are the kernels' source. */
import type { PastePassage } from './passages';
import type { CodeSigns, TextRange } from './sheet';

export interface Choice {
  readonly kept: readonly PastePassage[];
  /** Functions that come again with another body, and are left out. */
  readonly repeated: readonly PastePassage[];
}

/** Runs of code with no prose, fence or tag between them. */
function blocksOf(passages: readonly PastePassage[], marks: readonly TextRange[]): PastePassage[][] {
  const blocks: PastePassage[][] = [[]];
  for (const [at, passage] of passages.entries()) {
    const since = passages[at - 1]?.end ?? 0;
    if (passage.kind === 'prose' || marks.some(({ start }) => since <= start && start < passage.start)) blocks.push([]);
    if (passage.kind !== 'prose') blocks[blocks.length - 1].push(passage);
  }
  return blocks.filter((block) => block.length > 0);
}

export function nameOf({ heading = '' }: PastePassage): string {
  return /(?<!\w)(?!__)(\w+)\s*\(/.exec(heading.replace(/\b__\w+\s*\(\(.*?\)\)+/g, ''))?.[1] ?? '';
}

export function isHostCode(passage: PastePassage, { hostCall, kernelHeading }: CodeSigns): boolean {
  if (passage.kind === 'directive' || passage.kind === 'prose' || kernelHeading.test(passage.heading ?? ''))
    return false;
  return hostCall.test(passage.text) || nameOf(passage) === 'main';
}

export function choose(passages: readonly PastePassage[], marks: readonly TextRange[], signs: CodeSigns): Choice {
  const isHost = (passage: PastePassage): boolean =>
    isHostCode(passage, signs) && !(signs.compilesHost && passage.kind === 'function');
  const amongHostCode = new Set<PastePassage>();
  const blocks = blocksOf(passages, marks).map((block) => {
    const hasHost = block.some(isHost);
    const hasFunction = block.some((passage) => passage.kind === 'function' && !isHost(passage));
    const isLoose = hasHost || block.some(({ kind }) => kind === 'statement');
    if (hasHost) for (const passage of block) amongHostCode.add(passage);
    return block.filter((passage) => {
      const { kind, text } = passage;
      if (kind === 'statement' || isHost(passage)) return false;
      if (kind === 'variable') return signs.programData.test(text.split('=')[0]) || (hasFunction && !isLoose);
      if (kind === 'directive' && hasHost) return (hasFunction || signs.compilesHost) && !/include\s*</.test(text);
      return true;
    });
  });

  const firsts = new Map<string, { passage: PastePassage; block: number }>();
  const repeated: PastePassage[] = [];
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  const whole = new Set(
    blocks
      .flat()
      .filter((passage) => !isAbridged(passage))
      .map(nameOf),
  );
  const once = blocks.flatMap((block, at) =>
    block.filter((passage) => {
      const { kind, text, heading = '' } = passage;
      if (kind === 'directive') return true;
      if (isAbridged(passage) && whole.has(nameOf(passage))) return false;
      const key =
        kind !== 'function' ? squeezed(text) : signs.kernelHeading.test(heading) ? nameOf(passage) : squeezed(heading);
      const first = firsts.get(key) ?? { passage, block: at };
      firsts.set(key, first);
      if (first.block !== at && squeezed(first.passage.text) !== squeezed(text)) repeated.push(passage);
      return first.block === at;
    }),
  );
  return { kept: neededAmong(once, signs.compilesHost ? new Set() : amongHostCode, signs), repeated };
}

function isAbridged({ kind, text }: PastePassage): boolean {
  return kind === 'function' && /[{;]\s*(?:\.\.\.|…)/.test(text);
}

/** The host has helpers and types of its own, so those beside it are taken only if a kernel names them. */
function neededAmong(
  passages: readonly PastePassage[],
  doubtful: ReadonlySet<PastePassage>,
  signs: CodeSigns,
): PastePassage[] {
  const isSure = (passage: PastePassage): boolean =>
    !doubtful.has(passage) || passage.kind === 'directive' || signs.kernelHeading.test(passage.text);
  const namesOf = (passage: PastePassage): string[] =>
    passage.kind === 'function' ? [nameOf(passage)] : (passage.text.match(/\w+(?=\s*(?:[{;=[(]|,|\}))/g) ?? []);
  const needed = new Set(passages.filter(isSure));
  const pending = passages
    .filter((passage) => !needed.has(passage))
    .map((passage) => ({ passage, names: namesOf(passage) }));
  for (const { text } of needed) {
    const words = new Set(text.match(/\w+/g));
    for (const { passage, names } of pending) if (names.some((name) => words.has(name))) needed.add(passage);
  }
  return passages.filter((passage) => needed.has(passage));
}
