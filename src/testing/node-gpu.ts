import { create, globals } from 'webgpu';
import { type GpuSession, openGpu } from '../gpu/session';

Object.assign(globalThis, globals);

/** Dawn, held to the WGSL that browsers accept. With no GPU it finds SwiftShader through `VK_ICD_FILENAMES`. */
export const nodeGpu: GPU = create(['disable-dawn-features=allow_unsafe_apis']);

let session: Promise<GpuSession> | undefined;

/** One session for all the tests of a file. */
export function testSession(): Promise<GpuSession> {
  session ??= openGpu(nodeGpu);
  return session;
}
