import type { LanguageId } from '../languages/language';

/** A language's own program can be made only from a source in that language. A page can be made from any. */
export type ExportTarget = LanguageId | 'webgpu';

export const EXPORT_TARGETS: Readonly<Record<ExportTarget, { readonly noun: string; readonly extension: string }>> = {
  opencl: { noun: 'an OpenCL host in C', extension: '.c' },
  cuda: { noun: 'a CUDA program', extension: '.cu' },
  webgpu: { noun: 'a WebGPU page', extension: '.html' },
};
