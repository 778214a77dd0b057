import type { ComponentChildren, JSX } from 'preact';
import type { Costs } from '../../picture/picture';
import { Outcome } from '../classroom/outcome';
import { formatExtent } from '../launch/sizes';
import { StridesView } from '../picture/strides-view';
import type { Runner } from '../run/runner';
import { mode } from '../state/mode';
import { by, goToStep, isAtLastStep, stepIndex, stepOf } from '../state/stepping';
import { RunStatus } from '../stepping/run-status';
import { StepSentence } from '../stepping/stepper';
import { unlikeness } from './shared-launch';

interface SideProps {
  readonly name: string;
  readonly runner: Runner;
  readonly against: Runner;
  readonly title: string;
  readonly controls?: ComponentChildren;
  /** The kernel's text. */
  readonly children: ComponentChildren;
}

const TOTALS: readonly (readonly [keyof Costs, string])[] = [
  ['additions', 'additions'],
  ['depth', 'depth'],
  ['active', 'active turns'],
  ['divergentWarps', 'divergent warps'],
  ['bankConflicts', 'bank conflicts'],
  ['transactions', 'global transactions'],
  ['globalQueue', 'global queue'],
];

/** One kernel of a comparison. */
export function Side({ name, runner, against, title, controls, children }: SideProps): JSX.Element {
  const picture = runner.drawn.value?.picture;
  const report = runner.latest.value?.report;
  const theirs = unlikeness(runner.latest.value, against.latest.value) ? undefined : against.drawn.value?.picture.costs;
  const hasAtomics = [runner, against].some(({ drawn }) => drawn.value?.picture.costs.globalQueue);
  const totals = TOTALS.filter(([key]) => key !== 'globalQueue' || hasAtomics);
  const isStale = runner.hasErrors.value;
  const isPresenting = mode.value === 'present';
  const isTold = !isPresenting || isAtLastStep.value;
  return (
    <section class="side" aria-label={name}>
      <div class="side-heading">
        <h2>{title}</h2>
        {report?.sizing && (
          <span class="hint">
            n {report.sizing.length.value} · {report.terms?.group} {formatExtent(report.sizing.groupSize.value)}
          </span>
        )}
        {controls}
      </div>
      <div class="side-code">{children}</div>
      <div class="run-view">
        <div class="run-view" inert={isStale}>
          {picture && (
            <StridesView
              picture={picture}
              by={by.value}
              step={stepIndex.value}
              onStep={goToStep}
              reveal={isPresenting}
              compact
              costs
            />
          )}
        </div>
        <RunStatus runner={runner} />
      </div>
      <StepSentence step={stepOf(runner)} isStale={isStale} />
      <div class="side-totals" data-told={isTold}>
        <dl inert={isStale}>
          {picture &&
            totals.map(([key, words]) => (
              <div key={key} data-total={key}>
                <dt>{words}</dt>
                <dd>
                  {picture.costs[key]}
                  {key !== 'active' && theirs && picture.costs[key] < theirs[key] && (
                    <small> {theirs[key] - picture.costs[key]} fewer</small>
                  )}
                </dd>
              </div>
            ))}
        </dl>
        {report && <Outcome report={report} />}
      </div>
    </section>
  );
}
