import type { TextEdit } from '../base/diagnostic';
import type { ScalarType } from '../base/scalar';
import type { Overrun } from '../findings/cause';
import { spanInKernel } from '../findings/sighting';
import { argumentOf } from '../findings/words';
import type { CExpression, CStatement } from '../languages/c/tree';
import { expressionsIn, expressionsOf } from '../languages/c/walk';
import type { Host } from '../launch/host';
import type { Candidate, Scene } from './candidate';
import { bare, contains, replace } from './code';
import { changeConstant } from './constants';
import { GLOBAL_ID, nameFor, usesOf } from './ids';
import { enlargeOutputs, passTrueLength, withLaunch } from './launch';
import { neutralText, spoken } from './neutral';
import { withArgument } from './sharing';

/** How the source can say where a memory ends. */
interface Bound {
  readonly text: string;
  /** Set when the kernel has to be told. */
  readonly added?: { readonly edit: TextEdit; readonly host: Host };
}

export function* boundsFixes(scene: Scene, overruns: readonly Overrun[]): Generator<Candidate> {
  const [first] = overruns;
  const spill = overruns.find(({ kind, address }) => kind !== 'read' && address.memory.space !== 'global');
  const furthest = overruns
    .filter(({ address }) => address.memory === spill?.address.memory)
    .map(({ highest }) => highest);
  // An array that holds the first group's cells is large enough: the index is at fault.
  if (spill?.group === 0) yield* enlarge(scene, { ...spill, highest: Math.max(...furthest) });
  // Guarding a store to scratch memory drops the value, which only a check would show.
  if (spill && !scene.isChecked) return;
  yield* passTrueLength(scene, overruns);
  yield* enlargeOutputs(scene, overruns);
  const remedies = [guard(scene, overruns), guardByIds(scene, first)];
  for (const remedy of scene.workload.launches[first.launch].dimensions > 1 ? remedies.reverse() : remedies)
    yield* remedy;
}

function* enlarge(scene: Scene, { address: { memory }, kernel, launch, highest }: Overrun): Generator<Candidate> {
  const leaves = ['out-of-bounds', 'uninitialized'] as const;
  const cells = Math.ceil(highest / memory.element.size);
  const dimension = scene.code.dimensionOf(memory.span);
  const rows = Math.ceil(cells / (memory.shape ?? []).slice(1).reduce((area, side) => area * side, 1));
  if (memory.shape && dimension)
    yield {
      title: `Give \`${memory.name}\` ${rows} ${memory.shape.length > 1 ? 'rows' : 'cells'}`,
      ...changeConstant(scene, dimension, String(rows)),
      leaves,
    };
  const position = kernel.parameters.findIndex(
    (parameter) => parameter.kind === 'memory' && parameter.memory === memory,
  );
  if (position < 0 || memory.space !== 'local') return;
  const { host } = scene.workload;
  const localBytes = cells * memory.element.size;
  yield {
    title: `Give \`${memory.name}\` ${localBytes} bytes`,
    host: withLaunch(host, launch, { args: host.launches[launch].args.with(position, { localBytes }) }),
    leaves,
  };
}

function boundOf(scene: Scene, { address: { memory, span }, kernel, launch, size }: Overrun): Bound | undefined {
  const { code, workload } = scene;
  const cells = Math.floor(size / memory.element.size);
  const dimension = scene.code.dimensionOf(memory.span);
  if (memory.shape) return dimension && { text: code.text(dimension) };
  if (memory.space === 'local') return { text: 'get_local_size(0)' };

  const argument = argumentOf(workload.launches[launch], cells);
  const defines = [...code.source.matchAll(/#\s*define\s+(\w+)\s+(\d+)/g)].map(([, name, value]) => [name, value]);
  const define = [...Object.entries(workload.host.defines ?? {}), ...defines].find(
    ([, value]) => Number(value) === cells,
  )?.[0];
  const known = argument ?? define;
  if (known) return { text: known };
  const name = code.freshName('n', 'count', 'length');
  const added = code.functionAt(span)?.isKernel && withArgument(scene, kernel, `const uint ${name}`, { uint: cells });
  return added ? { text: name, added } : undefined;
}

/** A statement that stores or accumulates goes under an `if`; any other load gives the neutral element instead. */
function* guard(scene: Scene, overruns: readonly Overrun[]): Generator<Candidate> {
  const { code, typist } = scene;
  const statement = code.statementAt(overruns[0].address.span);
  const tests = overruns.flatMap((overrun) => {
    const [access, bound] = [code.subscriptAt(overrun.address.span), boundOf(scene, overrun)];
    // A guard on the global id would only shut the later groups out of their own local memory.
    if (access && overrun.address.memory.space === 'local' && usesOf(code, GLOBAL_ID, access.index).length > 0)
      return [];
    if (!access || !bound || code.statementAt(access.span) !== statement) return [];
    const text =
      overrun.lowest < 0
        ? `(int)(${code.text(access.index.span)}) >= 0`
        : `${code.operand(access.index)} < ${bound.text}`;
    return [{ overrun, access, text, added: bound.added }];
  });
  if (!statement || tests.length === 0) return;

  const added = tests.find((test) => test.added)?.added;
  const candidate = (title: string, edits: TextEdit[]): Candidate => ({
    title,
    edits: added ? [added.edit, ...edits] : edits,
    host: added?.host,
    hostFollows: true,
    leaves: ['out-of-bounds'],
  });
  if (tests.some(({ overrun }) => overrun.kind !== 'read') || accumulates(statement)) {
    // The test of the furthest access usually covers the others.
    const conditions = [...new Set(tests.map(({ text }) => text))].sort((a, b) => b.length - a.length);
    for (const condition of new Set([conditions[0], conditions.join(' && ')]))
      yield candidate(`Guard it with \`${condition}\``, [typist.guard(statement, condition)]);
  }
  const loads = new Map(tests.map((test) => [test.access.span.start, test]));
  const { title, edits } = padded(scene, statement, [...loads.values()], tests[0].overrun.address.type);
  yield candidate(title, edits);
}

/**
 * Tests the work-item's own ids against the kernel's arguments, in the kernel itself. That serves where the index is
 * hidden in a pointer or a helper, and where a row can end early.
 */
function* guardByIds(scene: Scene, overrun: Overrun): Generator<Candidate> {
  const { address, statement, launch, size, kind, stride } = overrun;
  const { code, typist, workload } = scene;
  const { values, dimensions } = workload.launches[launch];
  const span = spanInKernel(overrun);
  const written = code.statementAt(span);
  const access = contains(span, address.span)
    ? code.expressionAt(address.span)
    : written && expressionsIn(written).find((part) => part.kind === 'call');
  if (!written || !access || address.memory.space !== 'global') return;
  const cells = size / address.memory.element.size;
  const sides = [...values].map(([{ name }, value]) => ({ name, value: Number(value) }));
  const shapes = dimensions === 1 ? sides.map((side) => [side]) : sides.flatMap((x) => sides.map((y) => [x, y]));
  for (const shape of shapes.filter((some) => some.reduce((area, { value }) => area * value, 1) === cells)) {
    const condition = shape
      .map(({ name }, axis) => `${nameFor(code, `get_global_id(${axis})`, span)} < ${name}`)
      .join(' && ');
    const leaves = ['out-of-bounds'] as const;
    if (stride?.kind === 'stride' && stride.variable && dimensions === 1) {
      const partner = condition.replace(' <', ` + ${stride.variable.name} <`);
      yield { title: `Guard it with \`${partner}\``, edits: [typist.guard(written, partner)] };
    }
    if (kind !== 'read' || access.type.kind === 'void' || storesToBuffer(statement))
      yield { title: `Guard it with \`${condition}\``, edits: [typist.guard(written, condition)], leaves };
    else yield { ...padded(scene, written, [{ access, text: condition }], address.type), leaves };
  }
}

function storesToBuffer(statement: Overrun['statement']): boolean {
  return statement.kind === 'store' && statement.address.memory.space === 'global';
}

function padded(
  { code, workload }: Scene,
  statement: CStatement,
  loads: readonly { access: CExpression; text: string }[],
  type: ScalarType,
): { title: string; edits: TextEdit[] } {
  const neutral = neutralText(workload, type);
  const edits = loads.map(({ access, text }) => {
    const choice = `${text} ? ${code.text(access.span)} : ${neutral}`;
    return replace(access.span, isWholeValue(statement, access) ? choice : `(${choice})`);
  });
  return { title: `Pad the load with ${spoken(neutral)}`, edits };
}

function accumulates(statement: CStatement): boolean {
  const update = statement.kind === 'expression' ? bare(statement.expression) : undefined;
  return update?.kind === 'update' && bare(update.value).kind === 'index';
}

function isWholeValue(statement: CStatement, load: CExpression): boolean {
  const assigned = expressionsIn(statement).flatMap((part) =>
    part.kind === 'assign' ? [part.value] : 'args' in part ? part.args : [],
  );
  return [...(statement.kind === 'declaration' ? expressionsOf(statement) : []), ...assigned].some(
    (value) => bare(value) === load,
  );
}
