import { computed } from '@preact/signals';
import type { Span } from '../../base/diagnostic';
import type { Fix } from '../../experiment/experiment';
import type { Summary } from '../run/protocol';
import { currentRun, runner } from '../state/run';
import { step } from '../state/stepping';
import { source } from '../state/work';

export interface Mark {
  readonly severity: 'error' | 'finding' | 'advice';
  readonly span: Span;
  readonly message: string;
  readonly related: readonly { readonly span: Span; readonly message: string }[];
  readonly fixes: readonly Fix[];
}

const currentReport = computed(() => currentRun.value?.report);

/** What to underline in the text; undefined while the text is newer than the last report. */
export const marks = computed(() => currentReport.value && marksOf(currentReport.value));

/** What is not read as code; undefined while the text is newer than the last report. */
export const leftOut = computed(() => currentReport.value?.leftOut);

/** The step in view, while its line numbers fit the text. */
export const markedStep = computed(() =>
  runner.drawn.value?.experiment.source === source.value ? step.value : undefined,
);

function marksOf({ errors, rescues, findings, advice }: Summary): Mark[] {
  return [
    ...errors.map(
      ({ span, message, notes = [], fix }): Mark => ({
        severity: 'error',
        span,
        message: [message, ...notes.filter((note) => !note.span).map((note) => note.message)].join('\n'),
        related: notes.flatMap((note) => (note.span ? [{ span: note.span, message: note.message }] : [])),
        fixes: fix ? [fix] : rescues,
      }),
    ),
    ...findings.map(
      ({ span, title, explanation, related, fix }): Mark => ({
        severity: 'finding',
        span,
        message: `${title}\n${explanation}`,
        related,
        fixes: fix ? [fix] : [],
      }),
    ),
    ...advice.map(({ span, message }): Mark => ({ severity: 'advice', span, message, related: [], fixes: [] })),
  ];
}
