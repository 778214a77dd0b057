import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { UserError } from '../../../base/diagnostic';
import { writeLink } from '../../../experiment/link';
import { textOf } from '../../../launch/request';
import { packedCourse } from '../../../lessons/travel';
import { navigate, resolve } from '../../state/address';
import { inMode, isAuthoring } from '../../state/mode';
import { currentRun } from '../../state/run';
import { experiment } from '../../state/work';
import { Dialog } from '../../widgets/dialog';
import { download } from '../../widgets/download';
import { Field } from '../../widgets/field';
import { Prose } from '../../widgets/prose';
import { LessonFields } from './lesson-fields';
import { addLesson, courseFile, revise, type WorkbookEntry, workbook } from './workbook';
import './author.css';

function close(): void {
  isAuthoring.value = false;
}

/** Turns what is open into a lesson, and the lessons into a course. */
export function AuthorDialog(): JSX.Element {
  const [status, setStatus] = useState<{ text: string; isProblem?: boolean; isBusy?: boolean }>();
  const { title, entries } = workbook.value;
  const telling = (act: () => Promise<string>) => async (): Promise<void> => {
    if (status?.isBusy) return;
    setStatus({ text: 'Working…', isBusy: true });
    try {
      setStatus({ text: await act() });
    } catch (error) {
      setStatus({ text: (error as Error).message, isProblem: true });
    }
  };

  return (
    <Dialog title="Make a lesson or an exercise" onClose={close}>
      <div class="stack">
        <LessonFields />
        <button type="button" class="button primary" onClick={telling(addOpenWork)}>
          Add to the course
        </button>
        <p class={status?.isProblem ? 'problem' : 'hint'} role="status">
          <Prose text={status?.text ?? 'It takes the kernel and the launch that are open.'} />
        </p>
        {entries.length > 0 && (
          <section class="stack author-course" aria-label="Your course">
            <Field label="Name of the course" value={title} onCommit={(text) => revise({ title: text })} />
            <ol>
              {entries.map((entry, at) => (
                <Entry key={entry.file.name} entry={entry} at={at} />
              ))}
            </ol>
            <div class="author-actions">
              <button type="button" class="button" onClick={telling(openCourse)}>
                Open the course
              </button>
              <button type="button" class="button" onClick={telling(copyLink)}>
                Copy its link
              </button>
              <button type="button" class="button" onClick={telling(downloadCourse)}>
                Download it
              </button>
            </div>
          </section>
        )}
      </div>
    </Dialog>
  );
}

function Entry({ entry, at }: { entry: WorkbookEntry; at: number }): JSX.Element {
  const { entries } = workbook.value;
  const { title } = entry.file;
  const others = entries.toSpliced(at, 1);
  const actions = {
    Edit: (): void => {
      revise({ form: entry.form });
      void navigate({ experiment: entry.experiment });
    },
    ...(at > 0 && { Up: (): void => revise({ entries: others.toSpliced(at - 1, 0, entry) }) }),
    Remove: (): void => {
      if (confirm(`Remove “${title}” from the course?`)) revise({ entries: others });
    },
  };
  return (
    <li>
      <div class="author-actions">
        <span>{title}</span>
        {Object.entries(actions).map(([label, act]) => (
          <button key={label} type="button" class="button quiet" aria-label={`${label}: ${title}`} onClick={act}>
            {label}
          </button>
        ))}
      </div>
    </li>
  );
}

/** The launch is stored as it was played, so that no later guess changes the lesson. */
async function addOpenWork(): Promise<string> {
  const host = currentRun.value?.report.host;
  if (!host) throw new UserError('The open kernel must run first.');
  const { lockstep, reference, tolerance } = experiment.value;
  await addLesson({ ...textOf(experiment.value), lockstep, reference, tolerance, host });
  return 'Added.';
}

async function openCourse(): Promise<string> {
  await navigate(await resolve({ lesson: await packedCourse(courseFile()) }));
  close();
  return '';
}

async function copyLink(): Promise<string> {
  const fragment = await writeLink({ lesson: await packedCourse(courseFile()) });
  await navigator.clipboard.writeText(inMode(new URL(fragment, location.href).href, 'work'));
  return 'The link is copied. It holds the whole course.';
}

async function downloadCourse(): Promise<string> {
  const file = courseFile();
  const name = `${(file.title.toLowerCase().match(/[a-z\d]+/g) ?? ['my']).join('-')}.course.json`;
  download(name, `${JSON.stringify(file, undefined, 2)}\n`);
  return `Drop \`${name}\` on the page to open it, or give it to \`stridewise grade\`.`;
}
