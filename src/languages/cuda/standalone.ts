import type { Defines } from '../../base/defines';
import { UserError } from '../../base/diagnostic';
import { defineLines, neededCode } from '../c/standalone';
import type { SourceText } from '../language';
import { deviceOf } from './device';
import { dialectOf } from './dialect';

/** What we know without an `#include`, and nvcc does not. */
const HEADERS: readonly (readonly [RegExp, string])[] = [
  [/\b_*half2?\b|2half/, 'cuda_fp16.h'],
  [/bfloat16/, 'cuda_bf16.h'],
  [/\bCUDART_/, 'math_constants.h'],
  [/\bcooperative_groups\b/, 'cooperative_groups.h'],
  [/\bcg::reduce\b|\bcooperative_groups::reduce\b/, 'cooperative_groups/reduce.h'],
];
const WITHOUT_MASK = /\b__(?:shfl(?:_up|_down|_xor)?|any|all|ballot)(?=\s*\()/g;

export function standaloneCuda(text: SourceText, defines: Defines, kernels: readonly string[]): string {
  if (deviceOf(text.source, defines).isHip)
    throw new UserError('This is HIP, which nvcc does not build. It can be exported as a WebGPU page.');
  const ifThere = (path: string): string => `#if __has_include(${path})\n#include ${path}\n#endif`;
  const code = neededCode(dialectOf(text.source, defines), text, defines, kernels, ifThere);
  const mentioned = [code, ...Object.values(defines), ...kernels].join('\n');
  return [
    ...HEADERS.filter(([sign]) => sign.test(mentioned)).map(([, header]) => `#include <${header}>\n`),
    ...[...new Set(mentioned.match(WITHOUT_MASK))].map(
      (name) => `#define ${name}(...) ${name}_sync(__activemask(), __VA_ARGS__) // nvcc has dropped the old form\n`,
    ),
    defineLines(defines),
    code,
  ].join('');
}
