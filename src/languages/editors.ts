/** This stands apart so that the editor can have hovers and completions without a compiler. */
import type { EditorSupport, LanguageId } from './language';
import { OPENCL_EDITOR } from './opencl/editor';

export async function editorOf(id: LanguageId): Promise<EditorSupport> {
  return id === 'opencl' ? OPENCL_EDITOR : (await import('./cuda/editor')).CUDA_EDITOR;
}
