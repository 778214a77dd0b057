import { batch, computed, effect, signal } from '@preact/signals';
import { changed, type Experiment, type Fix, type View, withoutGuess } from '../../experiment/experiment';
import type { LessonName, LinkSubject } from '../../experiment/link';
import { grammarOf } from '../../languages/tell';
import { dismiss, type Notice, notify } from './notices';
import { OPENING_EXAMPLE } from './opening';

/** What is open in the page. */
export interface Work {
  readonly experiment: Experiment;
  readonly lesson?: LessonName;
  /** How it came to be as it is. Whatever is not just `opened` is the user's own, and is kept as a draft. */
  readonly change: 'opened' | 'typed' | 'set' | 'replaced';
  /** The lesson's own experiment: while that is the one in use, the link can be the lesson's name. */
  readonly original?: Experiment;
  /** The lesson is about the picture's cost counts. */
  readonly showsCosts?: boolean;
}

export type Opening = Omit<Work, 'change'> & { readonly view?: Partial<View>; readonly compare?: LinkSubject };

const FIRST_VIEW: View = { launch: 0, group: 0, by: 'barrier' };

export const work = signal<Work>({ experiment: OPENING_EXAMPLE, change: 'opened' });
export const view = signal<View>(FIRST_VIEW);
/** The kernel that is shown beside the open one. */
export const rival = signal<LinkSubject>();
export const experiment = computed(() => work.value.experiment);
export const source = computed(() => experiment.value.source);
export const grammar = computed(() => grammarOf(experiment.value));
export const lesson = computed(() => work.value.lesson);
export const showsCosts = computed(() => work.value.showsCosts ?? false);

/** What a link has to say to bring the work back. */
export const subject = computed((): LinkSubject => {
  const { experiment, lesson, original } = work.value;
  return lesson && isSameExperiment(experiment, original) ? { lesson } : { experiment, lesson };
});

/** Compares by value: one that has been through a link has its fields in another order, and a guess. */
export function isSameExperiment(a: Experiment, b: Experiment | undefined): boolean {
  const sorted = (_key: string, value: unknown): unknown =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([x], [y]) => (x < y ? -1 : 1)))
      : value;
  const textOf = (each: Experiment): string => JSON.stringify(withoutGuess(each), sorted);
  return a.source === b?.source && textOf(a) === textOf(b);
}

/** Changes that reach beyond the text, which the editor's own undo knows nothing of. */
const leaps: { readonly before: Work; readonly after: Work }[] = [];
let offerOfOldLaunch: Notice | undefined;

/** Replaces the work. To leave the old work behind the Back button, call `navigate` instead. */
export function open({ view: wanted, compare, ...opening }: Opening): void {
  const text = opening.experiment.source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const experiment = text === opening.experiment.source ? opening.experiment : { ...opening.experiment, source: text };
  leaps.length = 0;
  dismiss(offerOfOldLaunch);
  batch(() => {
    work.value = { ...opening, experiment, change: 'opened' };
    rival.value = compare;
    view.value = { launch: 0, group: 0, ...wanted, by: wanted?.by ?? 'barrier' };
  });
}

export function adjust(settings: Partial<Experiment>): void {
  work.value = { ...work.value, experiment: changed(experiment.value, settings), change: 'set' };
}

export function typeReference(reference: string): void {
  work.value = { ...work.value, experiment: changed(experiment.value, { reference }), change: 'typed' };
}

export function look(where: Partial<View>): void {
  view.value = { ...view.value, ...where };
}

/** Takes the editor's text. `removed` is the stretch of the old text that the edit took away. */
export function typeSource(text: string, removed: { readonly start: number; readonly end: number }): void {
  const before = work.value;
  const old = before.experiment.source;
  if (text === old) return;
  // A paste into an emptied editor replaces what was there before it was emptied.
  const emptying = leaps.findLast(({ after }) => after.experiment === before.experiment);
  if (!old.trim() && headingsOf(text)) replace(emptying?.before ?? before, text);
  else if (replacesKernel(old, removed)) replace(before, text);
  else work.value = { ...withSource(before, text), change: 'typed' };
}

function withSource(earlier: Work, text: string): Work {
  return { ...earlier, experiment: changed(earlier.experiment, { source: text }) };
}

/** The name and parameters of each kernel, however they are spaced. */
function headingsOf(text: string): string | undefined {
  const code = text.replace(/\/\/[^\n]*|\/\*.*?(\*\/|$)/gs, ' ');
  return code
    .match(new RegExp(`${grammarOf({ source: text }).kernelMark.source}[^{]*`, 'g'))
    ?.join()
    .replace(/\s/g, '');
}

function replacesKernel(old: string, { start, end }: { readonly start: number; readonly end: number }): boolean {
  const left = old.slice(0, start) + old.slice(end);
  return end - start > left.trim().length && !grammarOf({ source: old }).kernelMark.test(left);
}

/** Another version of a kernel keeps its launch and lesson. A new kernel must not inherit them. */
function replace(former: Work, text: string): void {
  dismiss(offerOfOldLaunch);
  const headings = headingsOf(text);
  const isSameKernel = headings !== undefined && headings === headingsOf(former.experiment.source);
  const kept = isSameKernel ? withSource(former, text) : { experiment: { source: text } };
  leap({ ...kept, change: 'replaced' }, FIRST_VIEW);
  const { host, defines, input, reference } = former.experiment;
  if (isSameKernel || (!former.lesson && !host && !defines && !reference && input?.kind !== 'values')) return;
  offerOfOldLaunch = {
    message: 'This looks like a new kernel, so its launch is inferred afresh.',
    action: {
      label: former.lesson ? 'Stay in the lesson' : `Keep the old launch${reference ? ' and reference' : ''}`,
      run: () => restore(withSource(former, source.value)),
    },
  };
  notify(offerOfOldLaunch);
}

/** Makes a change that the user did not type, and offers to undo it. */
export function applyFix(fix: Pick<Fix, 'experiment'>, message = 'Change applied.'): void {
  leap({ ...work.value, experiment: fix.experiment, change: 'set' }, { ...view.value, step: undefined });
  const notice = { message, action: { label: 'Undo', run: undoLatestFix } };
  notify(notice);
  const stop = effect(() => {
    if (experiment.value === fix.experiment) return;
    dismiss(notice);
    stop();
  });
}

function leap(after: Work, where: View): void {
  leaps.push({ before: work.value, after });
  batch(() => {
    work.value = after;
    view.value = where;
  });
}

function restore(earlier: Work): void {
  dismiss(offerOfOldLaunch);
  work.value = { ...earlier, change: 'set' };
}

/** Takes the text after an undo or redo. If that crosses a fix or a paste, the launch goes with it. */
export function retraceSource(text: string): void {
  const crossings = leaps.flatMap(({ before, after }) => [
    { from: before, to: after },
    { from: after, to: before },
  ]);
  const crossed = crossings.findLast(
    ({ from, to }) => from.experiment.source === source.value && to.experiment.source === text,
  );
  if (crossed) restore(crossed.to);
  else typeSource(text, { start: 0, end: 0 });
}

/** Undoes a fix if nothing has changed since, and says whether it did. */
export function undoLatestFix(): boolean {
  const before = beforeLatestFix();
  if (before) restore(before);
  return before !== undefined;
}

/** The same, for a fix that changed only the launch and so left the editor nothing to undo. */
export function undoLaunchFix(): boolean {
  return beforeLatestFix()?.experiment.source === source.value && undoLatestFix();
}

function beforeLatestFix(): Work | undefined {
  return leaps.findLast(({ after }) => after.experiment === experiment.value)?.before;
}
