/** The keywords that every dialect has: C's, with GNU's spellings of them. */

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

export function withUnderscores(text: string): string[] {
  return words(text).flatMap((word) => [word, `__${word}`]);
}

export const STATEMENT_WORDS = words('if else for while do switch case default break continue return goto');

export const CONST_WORDS: ReadonlySet<string> = new Set(words('const __const __const__'));

/** Qualifiers that change nothing here: every access is performed, and every call is inlined. */
export const C_INERT_WORDS: ReadonlySet<string> = new Set([
  ...withUnderscores('volatile restrict inline'),
  ...words('__volatile__ __restrict__ __inline__ auto register extern'),
]);

export const DECLARATION_WORDS: ReadonlySet<string> = new Set(words('typedef static __attribute__ __attribute'));
export const TAG_WORDS: ReadonlySet<string> = new Set(words('struct union enum typeof __typeof__'));
export const BASIC_TYPE_WORDS: ReadonlySet<string> = new Set(
  words('void bool char short int long float double signed unsigned'),
);
