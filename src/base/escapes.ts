const ESCAPES: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  v: '\v',
};

/** The text between a string's or a character's quotes, with its escapes resolved. */
export function unquote(literal: string): string {
  return literal.slice(1, -1).replace(/\\(x[\da-fA-F]+|[0-7]{1,3}|u[\da-fA-F]{4}|[\s\S])/g, (_, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCharCode(Number.parseInt(code, 8) & 0xff);
    if (code.length === 1) return ESCAPES[code] ?? code;
    return String.fromCharCode(Number.parseInt(code.slice(1).slice(code[0] === 'x' ? -2 : -4), 16));
  });
}

/** Ends a line of code without ending a line of the text, as `\n` does in the middle of a host program's string. */
export const SOFT_BREAK = '\u001e';
