import type { Grammar } from '../language';

const WORDS =
  'break case const continue default do else enum extern for goto if inline restrict return signed sizeof static struct switch typedef union unsigned void volatile while bool true false size_t ptrdiff_t event_t __attribute__';

export const OPENCL_GRAMMAR: Grammar = {
  id: 'opencl',
  title: 'OpenCL',
  extensions: ['.cl'],
  keyword: new RegExp(
    `(?:${WORDS.replaceAll(' ', '|')}|(?:__)?(?:kernel|global|local|constant|private)|(?:u?(?:char|short|int|long)|float|double|half)(?:2|3|4|8|16)?)\\b`,
  ),
  kernelMark: /\b(?:__)?kernel\s/,
  signs: {
    heading: /\b(?:__)?kernel\s+(?:void\s+\w+\s*\(|__attribute)/g,
    word: /\b(?:__(?:kernel|global|local)|get_(?:local|global|group)_(?:id|size)|CLK_\w+|cl[A-Z]\w+(?=\())\b/g,
  },
};
