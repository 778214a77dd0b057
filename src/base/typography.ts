/** What word processors and slides make of C's characters, and the characters themselves. */
export const TYPOGRAPHY: readonly (readonly [RegExp, string])[] = [
  [/[“”„‟″]/g, '"'],
  [/[‘’‚‛′]/g, "'"],
  [/[\u2010-\u2015\u2212]/g, '-'],
  [/[\u00A0\u1680\u2000-\u200A\u202F\u205F\u3000]/g, ' '],
  [/[\u00AD\u200B\u200C\u200E\u200F\u2060]|\u200D/g, ''],
  [/[\u0085\u2028\u2029]/g, '\n'],
  [/[×∗]/g, '*'],
  [/≤/g, '<='],
  [/≥/g, '>='],
  [/≠/g, '!='],
  [/…/g, '...'],
];
