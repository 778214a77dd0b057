import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import { STEP_LABEL } from '../../../lessons/text';
import { picture } from '../../state/run';
import { experiment } from '../../state/work';
import type { LessonForm } from './form';
import { revise, workbook } from './workbook';

function change(changes: Partial<LessonForm>): void {
  revise({ form: { ...workbook.value.form, ...changes } });
}

export function LessonFields(): JSX.Element {
  const { isExercise, hidesSolution, hole, reference } = workbook.value.form;
  const { source, reference: open = '' } = experiment.value;
  return (
    <>
      <Typed name="title" label="Title" />
      <Typed name="text" label="Text, in Markdown" rows={5} />
      <Steps />
      <label>
        <input
          type="checkbox"
          checked={isExercise}
          onChange={() => change({ isExercise: !isExercise, hole: hole || source, reference: reference || open })}
        />{' '}
        Make it an exercise, with the open kernel as its solution
      </label>
      {isExercise && (
        <>
          <Typed name="hole" label="What the student starts from" rows={10} />
          <Typed
            name="reference"
            label="Reference, in plain C"
            rows={3}
            example="Without one, the launch’s check judges."
          />
          <div class="author-row">
            <Typed name="lengths" label="Lengths" example="1, 31, 100" />
            <Typed name="groupSizes" label="Group sizes" example="2, 8, 64" />
            <Typed name="groups" label="Numbers of groups" example="as the length needs" />
            <Typed name="depth" label="Most depth" example="2 * log2(groupSize)" />
            <Typed name="barriers" label="Most barriers" example="log2(groupSize) + 1" />
            <Typed name="atomics" label="Most atomics" example="groups" />
          </div>
          <Typed name="forbidden" label="Forbidden functions" example="work_group_reduce*" />
          <label>
            <input type="checkbox" checked={hidesSolution} onChange={() => change({ hidesSolution: !hidesSolution })} />{' '}
            Leave the solution out, for homework
          </label>
        </>
      )}
    </>
  );
}

interface TypedProps {
  readonly name: Exclude<keyof LessonForm, 'isExercise' | 'hidesSolution'>;
  readonly label: string;
  readonly rows?: number;
  readonly example?: string;
}

function Typed({ name, label, rows, example }: TypedProps): JSX.Element {
  const id = useId();
  const shared = {
    id,
    value: workbook.value.form[name],
    placeholder: example,
    spellcheck: name === 'text',
    onInput: ({ currentTarget }: Event) => change({ [name]: (currentTarget as HTMLInputElement).value }),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? <textarea {...shared} rows={rows} /> : <input {...shared} type="text" autocomplete="off" />}
    </div>
  );
}

/** Each adds to the text a link that jumps to a step of the picture. */
function Steps(): JSX.Element | null {
  if (!picture.value) return null;
  const { steps, launch, group } = picture.value;
  const point = (label: string): void => {
    const where = { ...(launch && { launch: `${launch}` }), ...(group && { group: `${group}` }), [STEP_LABEL]: label };
    change({ text: `${workbook.value.form.text}[${label}](#${new URLSearchParams(where)})` });
  };
  return (
    <div class="author-actions">
      <span class="hint">Point at a step:</span>
      {[...new Set(steps.barrier.map(({ label }) => label))].map((label) => (
        <button key={label} type="button" class="button quiet" onClick={() => point(label)}>
          {label}
        </button>
      ))}
    </div>
  );
}
