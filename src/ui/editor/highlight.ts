export type TokenKind = 'comment' | 'string' | 'number' | 'keyword';

export interface Highlight {
  readonly text: string;
  readonly kind?: TokenKind;
}

export const WGSL_KEYWORD =
  /(?:alias|array|atomic|bool|break|case|const|continue|continuing|default|else|enable|false|fn|for|if|let|loop|override|return|struct|switch|true|var|while|[iuf]32|vec[234][iuf]?)\b/;

export const NUMBER = /\.?\d(?:[eEpP][+-]|[\w.])*/;

const KINDS: readonly TokenKind[] = ['comment', 'string', 'number', 'keyword'];

/** Splits text into lines of coloured tokens, for wherever code is shown without Monaco. */
export function highlight(text: string, keyword: RegExp): Highlight[][] {
  const pattern = new RegExp(
    String.raw`(\/\/.*|\/\*[^]*?(?:\*\/|$))|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(${NUMBER.source})|([#@]\w+|${keyword.source})|\w+|[^]`,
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
