export type TokenKind = 'comment' | 'string' | 'number' | 'keyword';

export interface Highlight {
  readonly text: string;
  readonly kind?: TokenKind;
}

const C_WORDS =
  'break case const continue default do else enum extern for goto if inline restrict return signed sizeof static struct switch typedef union unsigned void volatile while bool true false size_t ptrdiff_t event_t __attribute__';

/** What is coloured as a keyword in each language. */
export const KEYWORDS = {
  opencl: new RegExp(
    `(?:${C_WORDS.replaceAll(' ', '|')}|(?:__)?(?:kernel|global|local|constant|private)|(?:u?(?:char|short|int|long)|float|double|half)(?:2|3|4|8|16)?)\\b`,
  ),
  wgsl: /(?:alias|array|atomic|bool|break|case|const|continue|continuing|default|else|enable|false|fn|for|if|let|loop|override|return|struct|switch|true|var|while|[iuf]32|vec[234][iuf]?)\b/,
} as const;

export type Language = keyof typeof KEYWORDS;

export const NUMBER = /\.?\d(?:[eEpP][+-]|[\w.])*/;

const KINDS: readonly TokenKind[] = ['comment', 'string', 'number', 'keyword'];

/** Splits text into lines of coloured tokens, for wherever code is shown without Monaco. */
export function highlight(text: string, language: Language): Highlight[][] {
  const pattern = new RegExp(
    String.raw`(\/\/.*|\/\*[^]*?(?:\*\/|$))|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(${NUMBER.source})|([#@]\w+|${KEYWORDS[language].source})|\w+|[^]`,
    'g',
  );
  const lines: Highlight[][] = [[]];
  for (const [whole, ...groups] of text.matchAll(pattern)) {
    const kind = KINDS[groups.findIndex(Boolean)];
    whole.split('\n').forEach((part, index) => {
      if (index > 0) lines.push([]);
      const line = lines[lines.length - 1];
      const last = line.at(-1);
      if (last && last.kind === kind) line[line.length - 1] = { text: last.text + part, kind };
      else if (part) line.push({ text: part, kind });
    });
  }
  return lines;
}
