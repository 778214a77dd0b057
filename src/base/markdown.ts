/** A code span, unless a backtick touches it, as Markdown would then pair them otherwise. */
const CODE = /(?<!`)(`[^`]+`)(?!`)/;
/** What starts markup or a bare link anywhere in a line. */
const INLINE = /[\\*_<>[\]`&~|@$]|:(?=\/\/)|(?<=www)\./gi;
/** What starts a heading, a rule or a list. */
const BLOCK = /^[#=+-]|(?<=^\d+)[.)]/;

/** One paragraph. Our texts mark code as Markdown does, and all else in them is literal, whatever names they quote. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .split(CODE)
    .map((part, index) => (index % 2 ? part : part.replace(INLINE, '\\$&')))
    .join('')
    .replace(BLOCK, '\\$&');
}
