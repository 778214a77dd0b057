import type { Experiment } from '../../experiment/experiment';
import { grammarOf } from '../../languages/tell';

/** The text of each kernel up to its body, less comments. It is read without compiling, so it serves a half-typed text. */
export function headingsIn(text: string): string[] {
  const code = text.replace(/\/\/[^\n]*|\/\*.*?(\*\/|$)/gs, ' ');
  return code.match(new RegExp(`${grammarOf({ source: text }).kernelMark.source}[^{]*`, 'g')) ?? [];
}

export function kernelNamesIn(text: string): string[] {
  return headingsIn(text).flatMap((heading) => /(\w+)\s*\([^()]*\)\s*$/.exec(heading)?.[1] ?? []);
}

/** All that the experiment says of the kernel `from`, said of `to`. */
export function renamed(experiment: Experiment, from: string, to: string): Experiment {
  const { host, kernel, parked } = experiment;
  const now = (name: string): string => (name === from ? to : name);
  return {
    ...experiment,
    ...(kernel && { kernel: now(kernel) }),
    ...(host && { host: { ...host, launches: host.launches.map((each) => ({ ...each, kernel: now(each.kernel) })) } }),
    ...(parked && { parked: Object.fromEntries(Object.entries(parked).map(([name, its]) => [now(name), its])) }),
  };
}
