import type { Terms } from '../../base/terms';
import type { Run } from '../run/runner';

export interface RunDescription {
  readonly tone: 'good' | 'fault' | 'plain';
  readonly label: string;
  /** Sentences, with code in `backticks`. */
  readonly details: readonly string[];
}

const HOW_TO_GET_WEBGPU =
  'WebGPU is on by default in current Chrome, Edge and Safari, and in Firefox on Windows and Apple silicon. Elsewhere, turn on `chrome://flags/#enable-unsafe-webgpu`, or `dom.webgpu.enabled` in Firefox’s `about:config`, and check that hardware acceleration is on.';

const allowedDifferences = (terms: Terms) => ({
  same: undefined,
  rounding: `Some floats differ in their last digits, as ${terms.language} allows.`,
  order: `The atomics came in another order, as ${terms.language} allows.`,
});

/** What ran the kernel, and whether the engines agree. */
export function describeRun({ gpu, lacksGpu, report, picture, difference, experiment }: Run): RunDescription {
  if (!picture) return { tone: 'plain', label: 'Not run', details: ['Nothing runs until the errors are mended.'] };
  if (!gpu)
    return { tone: 'plain', label: 'Simulated · trying the GPU…', details: ['The simulator always goes first.'] };
  if (!gpu.ran) {
    const advice = lacksGpu ? [HOW_TO_GET_WEBGPU, 'Everything but GPU timing works without it.'] : [];
    return {
      tone: 'plain',
      label: lacksGpu ? 'Simulated · no WebGPU' : 'Simulated only',
      details: [gpu.reason, ...advice],
    };
  }

  const adapter = [`Adapter: ${gpu.adapter}.`, gpu.caveat].filter(Boolean).join(' ');
  const shown =
    picture.valuesFrom === 'gpu'
      ? 'The values in the picture were read back from the GPU. Arrows and findings come from the simulator.'
      : `The picture shows the simulator’s run${experiment.lockstep ? ', in the lockstep that you chose' : ''}.`;
  const sentences = (...all: (string | undefined)[]): string[] => all.filter((sentence) => sentence !== undefined);
  if (gpu.lucky) {
    const luck =
      'The GPU’s answer is right, but that was luck: the kernel races, and may fail on another device or day.';
    return {
      tone: 'fault',
      label: 'Ran on your GPU · right by luck',
      details: sentences(adapter, luck, difference, shown),
    };
  }
  if (gpu.agreement === 'differs') {
    const cause =
      report.findings.length > 0 ? 'The findings allow that: a faulty kernel has no one result.' : undefined;
    const details = sentences(adapter, difference, gpu.difference, cause, shown);
    return { tone: 'fault', label: 'Ran on your GPU · simulator differs', details };
  }
  const details = sentences(adapter, allowedDifferences(picture.terms)[gpu.agreement], difference, shown);
  return { tone: 'good', label: 'Ran on your GPU · simulator agrees', details };
}
