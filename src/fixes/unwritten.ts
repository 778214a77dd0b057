import type { Span, TextEdit } from '../base/diagnostic';
import type { Setter, UnwrittenCell, UnwrittenUse } from '../findings/cause';
import { listed } from '../findings/words';
import { isArithmetic } from '../languages/c/types';
import type { Candidate, Scene } from './candidate';
import { bare, bodyOf, insert } from './code';
import { LOCAL_ID, nameFor } from './ids';
import { neutralText, operationOn, spoken, withFilledBuffer } from './neutral';

export function* unwrittenFixes(scene: Scene, uses: readonly UnwrittenUse[]): Generator<Candidate> {
  const [{ source, launch, kernel }] = uses;
  const names = uses.map((use) => (use.source.kind === 'variable' ? use.source.variable : use.source.memory).span);
  if (source.kind === 'variable') {
    if (source.setter?.guard?.kind === 'if') yield* makeLocal(scene, names);
    yield* initialise(scene, uses[0]);
    return;
  }
  const { memory, setter, writtenBy } = source;
  const { buffer } = scene.workload.launches[launch].memories[memory.id];
  if (buffer !== undefined) {
    yield {
      title: `Initialise \`${scene.workload.buffers[buffer].name}\` in the host`,
      host: withFilledBuffer(scene.workload, buffer),
    };
  } else if (memory.space === 'private') {
    yield* writtenBy === undefined ? initialise(scene, uses[0]) : makeLocal(scene, names);
  } else {
    if (setter) yield* fillInTurns(scene, setter);
    if (setter) yield* padOtherwise(scene, setter);
    yield* fillFirst(scene, source, kernel.span, scene.workload.launches[launch].dimensions);
  }
}

/** An array loses its initialiser, which local memory may not have. */
export function* makeLocal({ code, typist }: Scene, names: readonly Span[]): Generator<Candidate> {
  const declared = names.flatMap((name) => code.declarationAt(name) ?? []);
  const shared = new Set(declared.map(({ declarator }) => declarator));
  if (shared.size === 0) return;
  const qualifier = typist.qualifier('local');
  const edits = [...new Set(declared.map(({ statement }) => statement))].map((statement) => {
    const type = code.text(statement.specifiers);
    const textsOf = (isShared: boolean): string[] =>
      statement.declarators.filter((one) => shared.has(one) === isShared).map(({ span }) => code.text(span));
    const local = textsOf(true).map((text) => text.replace(/\]\s*=.*/s, ']'));
    const lines = [`${qualifier} ${type.replace(/(__)?private\s+/, '')} ${local.join(', ')};`];
    const others = textsOf(false);
    return typist.rewrite(statement, others.length > 0 ? [...lines, `${type} ${others.join(', ')};`] : lines);
  });
  const title = `Make ${listed([...shared].map(({ variable }) => `\`${variable.name}\``))} \`${qualifier}\``;
  yield { title, edits, leaves: ['race', 'uninitialized'] };
}

function* initialise({ code, typist, workload }: Scene, { source, kernel }: UnwrittenUse): Generator<Candidate> {
  const holder = source.kind === 'variable' ? source.variable : { ...source.memory, type: source.read.address.type };
  const { statement, declarator } = code.declarationAt(holder.span) ?? {};
  if (!statement || !declarator || declarator.initializer) return;
  const { variable, span } = declarator;
  const own = source.kind === 'variable' ? operationOn(kernel, source.variable) : undefined;
  const neutral = neutralText(workload, holder.type, own);
  const start = (name: string, value: string, edit: TextEdit): Candidate => ({
    title: `Start \`${name}\` at ${spoken(value)}`,
    edits: [edit],
    leaves: ['uninitialized'],
  });
  if (isArithmetic(variable.type)) yield start(variable.name, neutral, insert(span.end, ` = ${neutral}`));
  else if (source.kind === 'variable')
    yield start(holder.name, neutral, typist.after(statement, [`${holder.name} = ${neutral};`]));
  else yield start(variable.name, '0', insert(span.end, ' = {0}'));
}

/** `if (at < n) tile[me] = …;` gains `else tile[me] = 0;`, and so does every other local store under that `if`. */
function* padOtherwise({ code, typist, workload }: Scene, { guard }: Setter): Generator<Candidate> {
  const branch = guard?.kind === 'if' ? code.enclosing(guard.span, 'if') : undefined;
  if (guard?.kind !== 'if' || !branch || branch.whenFalse) return;
  const stores = guard.whenTrue
    .filter((inner) => inner.kind === 'store')
    .filter(({ address }) => address.memory.space === 'local' && address.terms.length > 0);
  const pads = [
    ...new Set(stores.map(({ address }) => `${code.text(address.span)} = ${neutralText(workload, address.type)};`)),
  ];
  if (pads.length === 0) return;
  const { whenTrue, span } = branch;
  const braced = whenTrue.kind === 'block';
  const cuddled =
    braced && /\S[ \t]*$/.test(code.text({ start: span.start, end: whenTrue.span.start }).split('\n').at(-1) ?? '');
  const plain = whenTrue.span.line === span.line ? [`else ${pads[0]}`] : ['else', ...typist.indent(pads)];
  const lines = braced ? typist.braced('else', pads) : plain;
  const edit = cuddled
    ? insert(span.end, ` ${typist.joined(lines, span.start)}`)
    : insert(typist.endWithComment(span), typist.joined(['', ...lines], span.start));
  yield {
    title: `Pad the rest with ${spoken(neutralText(workload, stores[0].address.type))}`,
    edits: [edit],
  };
}

/** `if (me < BINS) bins[me] = 0;` misses cells when the group is smaller, with or without its `if`; a loop does not. */
function* fillInTurns({ code, typist }: Scene, { statement, guard }: Setter): Generator<Candidate> {
  if (statement.kind !== 'store' || statement.value.kind !== 'constant') return;
  const { memory, span } = statement.address;
  const [store, index] = [code.statementAt(span), code.subscriptAt(span)?.index];
  const branch = guard && code.enclosing(guard.span, 'if');
  const test = branch && bare(branch.condition);
  if (!store || !index || (guard && (!branch || branch.whenFalse || bodyOf(branch.whenTrue).length > 1))) return;
  const own = code.text(index.span);
  const isBelow = test?.kind === 'binary' && test.operator === '<' && code.text(test.left.span) === own;
  const end = isBelow ? test.right.span : !test && code.dimensionOf(memory.span);
  if (!end) return;
  const name = code.freshName('i', 'j', 'cell');
  const head = typist.head('for', `uint ${name} = ${own}; ${name} < ${code.text(end)}; ${name} += get_local_size(0)`);
  const body =
    code.text({ start: store.span.start, end: index.span.start }) +
    name +
    code.text({ start: index.span.end, end: store.span.end });
  yield {
    title: `Initialise all of \`${memory.name}\``,
    edits: [typist.rewrite(branch ?? store, [head, ...typist.indent([body])], 'one')],
  };
}

/** The group writes the neutral element to the whole of a `__local` variable before anything else uses it. */
function* fillFirst(
  { code, typist, workload }: Scene,
  { memory, read }: UnwrittenCell,
  kernel: Span,
  dimensions: number,
): Generator<Candidate> {
  const declaration = code.declarationAt(memory.span)?.statement;
  // Past the opening declarations, which name the ids.
  const first = code
    .functionAt(kernel)
    ?.body.body.find(({ kind, span }) => kind !== 'declaration' || span.end > read.address.span.start);
  if (!first || dimensions > 1 || (memory.shape?.length ?? 0) > 1) return;
  const [value, name] = [neutralText(workload, read.address.type), code.freshName('i', 'j', 'cell')];
  const dimension = code.dimensionOf(memory.span);
  const isInPlace = declaration !== undefined && declaration.span.start > first.span.start;
  const me = nameFor(code, LOCAL_ID, (isInPlace ? declaration : first).span);
  const loop = typist.head(
    'for',
    `uint ${name} = ${me}; ${name} < ${dimension && code.text(dimension)}; ${name} += get_local_size(0)`,
  );
  const fill =
    memory.shape?.length === 0
      ? typist.guarded(`${me} == 0`, [`${memory.name} = ${value};`])
      : memory.shape
        ? [loop, ...typist.indent([`${memory.name}[${name}] = ${value};`])]
        : [`${memory.name}[${me}] = ${value};`];
  const lines = [...fill, 'barrier(CLK_LOCAL_MEM_FENCE);'];
  const edit = isInPlace ? typist.after(declaration, lines) : typist.before(first, lines);
  yield { title: `Start \`${memory.name}\` at ${spoken(value)}`, edits: [edit], leaves: ['uninitialized'] };
}
