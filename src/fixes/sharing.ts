import type { TextEdit } from '../base/diagnostic';
import type { Race, Touch } from '../findings/cause';
import type { Kernel } from '../ir/ir';
import { subexpressionsOf } from '../languages/c/walk';
import type { Host, HostArgument } from '../launch/host';
import { toHostNumber } from '../launch/numbers';
import { volume } from '../launch/workload';
import type { Candidate, Scene } from './candidate';
import { bodyOf, insert, replace } from './code';
import { GROUP_ID, LOCAL_ID, nameFor, usesOf } from './ids';
import { withFilledBuffer } from './neutral';

function touchesOf(races: readonly Race[]): Touch[] {
  return races.flatMap(({ earlier, later }) => [later, earlier]);
}

/** A `__local` scalar that each work-item uses as its own. */
export function* makePrivate({ code, isChecked }: Scene, [{ later }]: readonly Race[]): Generator<Candidate> {
  const { memory } = later.address;
  const { statement } = code.declarationAt(memory.span) ?? {};
  if (!isChecked || memory.shape?.length !== 0 || statement?.declarators.length !== 1) return;
  const text = code.text(statement.specifiers).replace(/(__)?local\s+/, '');
  yield { title: `Make \`${memory.name}\` private`, edits: [replace(statement.specifiers, text)] };
}

/** No barrier can put one group's clearing of a total before the others' adds, but the host can. */
export function* clearInHost({ code, typist, workload }: Scene, races: readonly Race[]): Generator<Candidate> {
  const touches = touchesOf(races);
  const clear = touches.find(({ statement }) => statement.kind === 'store' && statement.value.kind === 'constant');
  if (clear?.statement.kind !== 'store' || clear.statement.value.kind !== 'constant') return;
  const { memory, span } = clear.address;
  const { buffer } = workload.launches[clear.launch].memories[memory.id];
  const guard = code.enclosing(span, 'if');
  if (buffer === undefined || !touches.some(({ kind }) => kind === 'atomic')) return;
  const isAlone = guard && !guard.whenFalse && bodyOf(guard.whenTrue).length === 1;
  const cleared = isAlone ? guard : code.statementAt(span);
  if (!cleared || code.parentOf(cleared)?.kind !== 'block') return;
  yield {
    title: `Set \`${memory.name}\` in the host instead`,
    edits: [typist.remove(cleared.span)],
    host: withFilledBuffer(workload, buffer, toHostNumber(clear.statement.value.value)),
  };
}

/** One result for each group, from one work-item. That was the intent if a check, the index or the output's length says so. */
export function* storeOnce({ code, typist, workload }: Scene, [{ later, gap }]: readonly Race[]): Generator<Candidate> {
  const statement = code.statementAt(later.address.span);
  const index = code.subscriptAt(later.address.span)?.index;
  const { id, space, element } = later.address.memory;
  const { memories, groupCount } = workload.launches[later.launch];
  const isPerGroup =
    (index && usesOf(code, GROUP_ID, index).length > 0) ||
    (groupCount[0] > 1 && memories[id].bytes === groupCount[0] * element.size);
  if (!(workload.host.check || isPerGroup) || !statement || space !== 'global') return;
  if (gap.kind !== 'different-groups') {
    const edit = typist.guard(statement, `${nameFor(code, LOCAL_ID, statement.span)} == 0`);
    yield { title: 'Let one work-item store it', edits: [edit], leaves: ['race'] };
  } else if (index)
    yield {
      title: 'Give each group a cell of its own',
      edits: [replace(index.span, nameFor(code, GROUP_ID, index.span))],
    };
}

export function* ownBuffer(scene: Scene, races: readonly Race[]): Generator<Candidate> {
  const { code, typist, workload } = scene;
  const store = touchesOf(races).find(({ kind }) => kind === 'write');
  const access = store && code.expressionAt(store.address.span);
  const pointer =
    access && subexpressionsOf(access).find(({ kind, type }) => kind === 'variable' && type.kind === 'pointer');
  if (!store || !pointer || store.launch !== workload.launches.length - 1) return;
  const { memory } = store.address;
  const { memories, groupCount } = workload.launches[store.launch];
  const { buffer } = memories[memory.id];
  if (buffer === undefined) return;

  const input = workload.buffers[buffer];
  const name = code.freshName('results', 'group_results');
  const length = volume(groupCount) * memory.element.fields.length;
  const declaration = `${typist.qualifier('global')} ${memory.element.name}${/\w\* /.test(code.source) ? '* ' : ' *'}${name}`;
  const added = withArgument(scene, store.kernel, declaration, { buffer: name });
  if (!added) return;
  const { check } = added.host;
  yield {
    title: 'Write the results to a buffer of their own',
    edits: [added.edit, replace(pointer.span, name)],
    host: {
      ...added.host,
      buffers: { ...added.host.buffers, [name]: { type: input.type, length } },
      check: check?.output === input.name ? { ...check, output: name, outputLength: undefined } : check,
    },
    hostFollows: true,
  };
}

/** Gives a kernel one more parameter, and each of its launches the argument. */
export function withArgument(
  { code, typist, workload: { host } }: Scene,
  kernel: Kernel,
  declaration: string,
  argument: HostArgument,
): { edit: TextEdit; host: Host } | undefined {
  const parameters = code.functionAt(kernel.span)?.parameters ?? [];
  const last = parameters.at(-1)?.extent;
  if (!last) return undefined;
  const onOwnLine = last.line !== parameters[0].extent?.line;
  const text = onOwnLine ? typist.joined([',', declaration], last.start) : `, ${declaration}`;
  const launches = host.launches.map((launch) =>
    launch.kernel === kernel.name ? { ...launch, args: [...launch.args, argument] } : launch,
  );
  return { edit: insert(last.end, text), host: { ...host, launches } };
}
