import { Fragment, type JSX } from 'preact';
import type { Span } from '../../base/diagnostic';
import type { Fix } from '../../experiment/experiment';
import { chosen, isAnswering } from '../lessons/chosen';
import { ReferenceErrors } from '../reference/reference-errors';
import type { Summary } from '../run/protocol';
import type { Run } from '../run/runner';
import { currentAddress } from '../state/address';
import { copyText, notifyFailedDownload } from '../state/notices';
import { revealInKernel, revealPicture } from '../state/panes';
import { currentRun, runner, terms } from '../state/run';
import { showPlace } from '../state/stepping';
import { applyFix } from '../state/work';
import { keepFocusNear } from '../widgets/keep-focus';
import { Prose } from '../widgets/prose';
import { ScrollRegion } from '../widgets/scroll-region';
import { Printed } from './printed';
import { Reading } from './reading';
import { StressCard } from './stress-card';
import { VerdictLine } from './verdict-line';
import './results.css';

type MendableFinding = Summary['findings'][number];

const MOST_ERRORS = 8;

/** What the latest run has to say: errors, findings, advice and the answer. */
export function Results(): JSX.Element {
  const run = runner.latest.value;
  return (
    <ScrollRegion class="results" aria-label="Results">
      <StressCard />
      {run && (
        <>
          {run.report.errors.length > 0 && <Errors report={run.report} />}
          <ReferenceErrors report={run.report} />
          {run.report.findings.map((finding, index) => (
            <FindingCard key={index} finding={finding} run={run} />
          ))}
          <Disagreement run={run} />
          <Reading run={run} />
          {run.report.advice.map(({ span, message }, index) => (
            <p key={index} class="advice">
              <strong>Advice.</strong> <Prose text={message} /> {span.end > 0 && <LineLink span={span} />}
            </p>
          ))}
          <Printed run={run} />
          {run.picture && <VerdictLine run={run} />}
        </>
      )}
    </ScrollRegion>
  );
}

function LineLink({ span }: { span: Span }): JSX.Element {
  return (
    <button type="button" class="line-link" onClick={() => revealInKernel(span, true)}>
      line {span.line}
    </button>
  );
}

/** A fix holds the whole text, so one from an older run would undo the typing since. */
function FixButton({ fix, prefix = '' }: { fix: Fix; prefix?: string }): JSX.Element {
  const title = prefix ? prefix + fix.title.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase()) : fix.title;
  const apply = (event: Event): void => {
    keepFocusNear(event);
    applyFix(fix);
  };
  return (
    <button type="button" class="button primary fix" disabled={!currentRun.value} onClick={apply}>
      <Prose text={title} />
    </button>
  );
}

function Errors({ report: { errors, rescues } }: { report: Summary }): JSX.Element {
  const fixes = new Map([...rescues, ...errors.flatMap(({ fix }) => fix ?? [])].map((fix) => [fix.title, fix]));
  return (
    <article class="card errors" aria-label="Errors">
      {fixes.size > 0 && (
        <div class="actions">
          {[...fixes.values()].map((fix) => (
            <FixButton key={fix.title} fix={fix} />
          ))}
        </div>
      )}
      <ul>
        {errors.slice(0, MOST_ERRORS).map(({ span, message, notes = [], subject }, index) => (
          <li key={index}>
            {span.end > 0 && subject?.kind !== 'host' && <LineLink span={span} />} <Prose text={message} />
            {notes.map((note) => (
              <Fragment key={note.message}>
                {' '}
                <span class="hint">
                  <Prose text={note.message} /> {note.span && <LineLink span={note.span} />}
                </span>
              </Fragment>
            ))}
          </li>
        ))}
        {errors.length > MOST_ERRORS && (
          <li class="hint">{errors.length - MOST_ERRORS} more are marked in the kernel.</li>
        )}
      </ul>
    </article>
  );
}

function FindingCard({ finding, run }: { finding: MendableFinding; run: Run }): JSX.Element {
  const { title, explanation, span, place, fix, lesson, kind } = finding;
  const showMe = (): void => {
    if (place) showPlace(place);
    revealInKernel(span, false);
    revealPicture();
  };
  return (
    <article class="card finding" aria-label="Finding" data-kind={kind}>
      <h2>
        <Prose text={title} />
      </h2>
      <p>
        <Prose text={explanation} /> <LineLink span={span} />
      </p>
      <div class="actions">
        {fix && !isAnswering.value && <FixButton fix={fix} prefix="Fix: " />}
        <button type="button" class="button" onClick={showMe}>
          Show me
        </button>
        {lesson && lesson !== chosen.value?.lesson.name && (
          <a class="button quiet" href={`#lesson=${lesson}`} data-lesson={lesson}>
            Lesson
          </a>
        )}
        <button type="button" class="button quiet" onClick={() => copyAsMarkdown(finding, run)}>
          Copy as Markdown
        </button>
      </div>
    </article>
  );
}

function copyAsMarkdown(finding: MendableFinding, { experiment }: Run): void {
  Promise.all([import('./markdown'), currentAddress()]).then(
    ([{ findingAsMarkdown }, address]) => copyText('Finding', findingAsMarkdown(finding, experiment, address)),
    () => notifyFailedDownload('The code that writes Markdown'),
  );
}

/** With no finding to explain it, a difference between the engines is news in itself. */
function Disagreement({ run: { gpu, report, difference } }: { run: Run }): JSX.Element | null {
  if (!gpu?.ran || gpu.agreement !== 'differs' || report.findings.length > 0) return null;
  return (
    <article class="card" aria-label="Difference">
      <h2>The GPU and the simulator differ.</h2>
      <p>
        <Prose text={[difference, gpu.difference].filter(Boolean).join(' ')} />
      </p>
      <p class="hint">
        No fault in the kernel explains it. It may rest on something that {terms.value.language} leaves open, or be a
        bug in the driver or in Stridewise.
      </p>
    </article>
  );
}
