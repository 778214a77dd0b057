import { effect, untracked } from '@preact/signals';
import type { Summary } from '../run/protocol';
import type { Run } from '../run/runner';
import { revealInKernel, revealPicture } from '../state/panes';
import { currentRun } from '../state/run';
import { showPlace } from '../state/stepping';
import { experiment, look, turnTo } from '../state/work';

export type MendableFinding = Summary['findings'][number];

/** The kernels of the drawn launch, in order. */
export function drawnKernels({ report }: Run): string[] {
  return report.host?.launches.map(({ kernel }) => kernel) ?? [];
}

/** A later stage of a chain is drawn in that chain. */
export function draw(run: Run, kernel: string): void {
  const drawn = drawnKernels(run);
  if (drawn.includes(kernel)) look({ launch: drawn.indexOf(kernel), group: 0, step: undefined });
  else {
    const first = run.report.kernels?.find(({ name }) => name === kernel)?.follows;
    turnTo(drawn[0], first ?? kernel);
    if (first) look({ launch: 1 });
  }
}

/** Another kernel's finding has a place only once that kernel has been drawn and judged. */
export function showFinding(run: Run, { place, span, kind, otherKernel }: MendableFinding): void {
  if (place) showPlace(place);
  revealInKernel(span, false);
  revealPicture();
  if (!otherKernel) return;
  draw(run, otherKernel);
  const turned = experiment.value;
  const stop = effect(() => {
    const report = currentRun.value?.report;
    if (experiment.value === turned && !report?.kernels) return;
    stop();
    const same = report?.findings.find((other) => other.kind === kind && other.span.start === span.start)?.place;
    if (same && experiment.value === turned) untracked(() => showPlace(same));
  });
}
