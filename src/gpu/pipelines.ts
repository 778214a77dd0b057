import type { Binding, Dispatch } from '../wgsl/gpu-plan';
import { GpuRefusal } from '../wgsl/refusal';

const COMPUTE_STAGE = 4;
const MOST_KEPT = 64;
/** What WGSL promises. An adapter does not say how much more it allows, so only a failed build tells. */
const PROMISED_PRIVATE_BYTES = 8192;

/** By code, the most recently used last. */
const caches = new WeakMap<GPUDevice, Map<string, Promise<GPUComputePipeline>>>();

export function pipelineFor(device: GPUDevice, dispatch: Dispatch): Promise<GPUComputePipeline> {
  const cache = caches.get(device) ?? new Map<string, Promise<GPUComputePipeline>>();
  caches.set(device, cache);
  const pipeline = cache.get(dispatch.code) ?? compile(device, dispatch);
  cache.delete(dispatch.code);
  cache.set(dispatch.code, pipeline);
  const [oldest] = cache.keys();
  if (cache.size > MOST_KEPT) cache.delete(oldest);
  return pipeline;
}

async function compile(device: GPUDevice, dispatch: Dispatch): Promise<GPUComputePipeline> {
  const { kernel, terms, code, bindings, privateBytes } = dispatch;
  const module = device.createShaderModule({ code });
  // An automatic layout would leave out a binding that only dead code uses.
  const entries = bindings.map((each, binding) => ({
    binding,
    visibility: COMPUTE_STAGE,
    buffer: { type: typeOf(each) },
  }));
  const layout = device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] });
  try {
    return await device.createComputePipelineAsync({ layout, compute: { module } });
  } catch (error) {
    if (privateBytes > PROMISED_PRIVATE_BYTES) {
      const [needed, promised] = [privateBytes, PROMISED_PRIVATE_BYTES].map((bytes) => bytes.toLocaleString('en'));
      throw new GpuRefusal(
        `\`${kernel}\` needs ${needed} bytes of ${terms.private} memory in each ${terms.workItem}, which passes this GPU's limit. WGSL promises only ${promised}.`,
      );
    }
    const fault = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
    throw new GpuRefusal(
      fault
        ? `The WGSL for \`${kernel}\` does not compile, which is a bug in Stridewise. Line ${fault.lineNum}: ${fault.message}`
        : `The GPU's driver could not build \`${kernel}\`: ${(error as Error).message.split('\n')[0]}`,
    );
  }
}

function typeOf(binding: Binding): GPUBufferBindingType {
  if (binding.kind === 'arguments') return 'uniform';
  return binding.kind === 'log' || (binding.kind === 'buffer' && binding.writable) ? 'storage' : 'read-only-storage';
}
