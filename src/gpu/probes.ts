/** Small shaders that ask a device about what WGSL leaves open. */
import FLOATS from '../../shaders/probes/floats.wgsl?raw';
import SUB_GROUPS from '../../shaders/probes/sub-groups.wgsl?raw';
import { Buffers } from './buffers';

/** The floats that WGSL lets an implementation assume away, or flush to zero. */
export const SPECIAL_FLOATS = ['infinity', 'nan', 'subnormal'] as const;
export type SpecialFloat = (typeof SPECIAL_FLOATS)[number];

/** Those that this device was seen to get wrong. */
export async function floatsLostBy(device: GPUDevice): Promise<SpecialFloat[]> {
  const words = await probe(device, FLOATS, [0x7f800000, 0x7fc00000, 0x7f7fffff, 1, 0x3f800000, 0, 0, 0]);
  return SPECIAL_FLOATS.filter((_, index) => words[5 + index] !== 1);
}

/** WGSL ties sub-groups neither to local ids nor to the shape of the control flow, and our shaders need both. */
export async function subGroupsAreRuns(device: GPUDevice, width: number): Promise<boolean> {
  const shapes = [
    [3 * width, 1, 1],
    [width, 2, 2],
    [device.limits.maxComputeWorkgroupSizeX, 1, 1],
  ];
  const answers = shapes.map(async ([x, y, z]) => {
    const [inPlace] = await probe(device, SUB_GROUPS.replace('$shape', `${x}, ${y}, ${z}`), [0, width, 0]);
    return inPlace === x * y * z;
  });
  return (await Promise.all(answers)).every(Boolean);
}

/** Runs one group over one buffer. A probe that cannot run answers with nothing, which is never the safe "yes". */
async function probe(device: GPUDevice, code: string, words: readonly number[]): Promise<Uint32Array> {
  const buffers = new Buffers(device);
  try {
    const compute = { module: device.createShaderModule({ code }) };
    const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
    const buffer = buffers.create(4 * words.length, new Uint8Array(Uint32Array.from(words).buffer));
    const entries = [{ binding: 0, resource: { buffer } }];
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return new Uint32Array((await buffers.read(buffer)).buffer);
  } catch {
    return new Uint32Array();
  } finally {
    buffers.destroy();
  }
}
