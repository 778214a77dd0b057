import type { Grammar } from '../language';

const WORDS =
  'auto break case class const constexpr continue default do else enum extern for goto if inline namespace operator private public return signed sizeof static struct switch template this typedef typename union unsigned using void volatile while bool true false nullptr size_t dim3';

export const CUDA_GRAMMAR: Grammar = {
  id: 'cuda',
  title: 'CUDA or HIP',
  extensions: ['.cu', '.cuh', '.hip'],
  keyword: new RegExp(
    `(?:${WORDS.replaceAll(' ', '|')}|\\w+_cast|__[a-z_]+__|u?int\\d+_t|(?:u?(?:char|short|int|long)|float|double|(?:__)?half)[1-4]?)\\b`,
  ),
  kernelMark: /\b__global__\s/,
  signs: {
    heading: /\b__global__\s[^;{}.]{0,200}?\w\s*[(<]/g,
    word: /\b(?:__(?:global|device|shared|constant|host)__|__sync\w+|__shfl\w*|(?:thread|block)Idx|(?:hip|cuda|atomic)[A-Z]\w+)\b|<<</g,
  },
};
