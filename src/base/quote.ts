export const LONGEST_QUOTE = 40;

export function quote(code: string): string {
  const flat = code.replace(/\s+/g, ' ');
  return `\`${flat.length > LONGEST_QUOTE ? `${flat.slice(0, LONGEST_QUOTE)}…` : flat}\``;
}
