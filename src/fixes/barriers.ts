import type { TextEdit } from '../base/diagnostic';
import type { Race, Touch } from '../findings/cause';
import { spellingOf } from '../findings/words';
import { outlineOf } from '../ir/analysis/outline';
import type { CStatement } from '../languages/c/tree';
import { typeName } from '../languages/c/types';
import { OPENCL_C } from '../languages/opencl/dialect';
import { compareMoments } from '../simulator/observer';
import type { Candidate, Scene } from './candidate';
import { bare, bodyOf, isBuiltinCall, replace, type SourceCode } from './code';

const FLAGS = { local: 'CLK_LOCAL_MEM_FENCE', global: 'CLK_GLOBAL_MEM_FENCE' } as const;

function flagsFor(races: readonly Race[]): string[] {
  return [...new Set(races.map(({ later }) => FLAGS[later.address.memory.space === 'local' ? 'local' : 'global']))];
}

export function barrierFor(races: readonly Race[]): string {
  return `barrier(${flagsFor(races).join(' | ')});`;
}

/** The source statements around an access, from the kernel's body inward and through every call. */
export function pathOf(code: SourceCode, { kernel, statement, address }: Touch): CStatement[] {
  const calls = outlineOf(kernel)
    .around(statement)
    .filter((outer) => outer.kind === 'block' && outer.callee !== undefined);
  return [...calls, address].flatMap(({ span }) => code.pathTo(span));
}

export function* widenFences({ code }: Scene, races: readonly Race[]): Generator<Candidate> {
  const edits = new Map<number, TextEdit>();
  for (const race of races) {
    if (race.gap.kind !== 'wrong-fence') continue;
    const { span } = race.gap.passed;
    const written = spellingOf(span);
    const [flag] = flagsFor([race]);
    const text = code
      .text(written)
      .replace(/\(\s*([^,)]*?)\s*(?=[,)])/, (_, old) => (old === '0' ? `(${flag}` : `(${old} | ${flag}`));
    edits.set(written.start, replace(written, text));
  }
  const title = `Add \`${flagsFor(races).join(' | ')}\` to the barrier`;
  if (edits.size > 0) yield { title, edits: [...edits.values()], leaves: ['race'], routine: true };
}

/** What the author meant for a barrier: a `mem_fence`, or a barrier that an `if` skips. */
export function* restoreBarrier({ code }: Scene, races: readonly Race[]): Generator<Candidate> {
  const step = { leaves: ['race'], routine: true } as const;
  const barrier = barrierFor(races);
  const statements = code.allStatements();

  const fences = statements.filter((statement) => isBuiltinCall(statement, 'fence'));
  const written = new Map(fences.map(({ span }) => [spellingOf(span).start, spellingOf(span)]));
  const edits = [...written.values()].map((span) =>
    replace(span, code.text(span).endsWith(';') ? barrier : barrier.slice(0, -1)),
  );
  if (edits.length > 0) yield { ...step, title: 'Make the fence a barrier', edits };

  for (const statement of statements) {
    if (statement.kind !== 'if' || statement.whenFalse) continue;
    const [only, ...others] = bodyOf(statement.whenTrue);
    if (only && others.length === 0 && isBuiltinCall(only, 'barrier'))
      yield { ...step, title: 'Always take the barrier', edits: [replace(statement.span, code.text(only.span))] };
  }
}

export function* addBarrier(scene: Scene, races: readonly Race[]): Generator<Candidate> {
  for (const edit of placements(scene, races[0], barrierFor(races)))
    yield { title: 'Add a barrier', edits: [edit], leaves: ['race'], routine: true };
}

/** Places between the two accesses: where their paths through the code part, then deeper, then further out. */
function* placements({ code, typist }: Scene, { earlier, later }: Race, barrier: string): Generator<TextEdit> {
  const inOrder = compareMoments(earlier.moment, later.moment) <= 0 ? [earlier, later] : [later, earlier];
  const [first, second] = inOrder.map((touch) => pathOf(code, touch));
  let shared = 0;
  while (shared < first.length && first[shared] === second[shared]) shared++;

  const listed = (statement?: CStatement): statement is CStatement =>
    statement !== undefined && statement.kind !== 'block' && code.parentOf(statement)?.kind !== 'if';
  const before = (statement: CStatement): TextEdit => {
    // After the statement above, so that a comment stays with the statement that it describes.
    const siblings = bodyOf(code.parentOf(statement) ?? statement);
    const above = siblings[siblings.indexOf(statement) - 1];
    return above ? typist.after(above, [barrier]) : typist.before(statement, [barrier]);
  };
  const { positionOf } = outlineOf(later.kernel);
  const acrossPasses = positionOf(inOrder[0].statement) >= positionOf(inOrder[1].statement);
  for (let depth = shared; depth < Math.max(first.length, second.length); depth++) {
    const [after, next] = [first[depth], second[depth]];
    const edits = [listed(next) ? before(next) : [], listed(after) ? typist.after(after, [barrier]) : []].flat();
    yield* acrossPasses ? edits.reverse() : edits;
  }
  for (const statement of first.slice(0, shared).reverse())
    if (listed(statement)) yield typist.after(statement, [barrier]);
  // A `continue` or `break` may leave only the top of the loop for all to pass.
  const loop = code.enclosing(inOrder[1].address.span, 'for', 'while', 'do');
  if (loop) yield before(bodyOf(loop.body)[0] ?? loop.body);
}

/** Each racing statement first reads into a private variable, and writes only after a barrier. */
export function* partReadsFromWrites({ code, typist }: Scene, races: readonly Race[]): Generator<Candidate> {
  const reads = new Map<CStatement, Map<number, Touch>>();
  for (const touch of races.flatMap(({ earlier, later }) => [earlier, later])) {
    const statement = code.statementAt(touch.address.span);
    if (touch.kind !== 'read' || !statement) continue;
    reads.set(statement, (reads.get(statement) ?? new Map()).set(touch.address.span.start, touch));
  }
  const barrier = barrierFor(races);
  const name = code.freshName('other', 'partner');
  let count = 0;
  const hoisted = [...reads].map(([statement, touches]) => {
    let lines = typist.linesOf(statement.span);
    const loads = [...touches.values()].map(({ address }) => {
      const [variable, load] = [count++ === 0 ? name : name + count, code.text(address.span)];
      const type = code.expressionAt(address.span)?.type;
      lines = lines.map((line) => line.replaceAll(load, variable));
      return `${type ? typeName(OPENCL_C, type) : address.type} ${variable} = ${load};`;
    });
    return { statement, loads, lines };
  });
  hoisted.sort((a, b) => a.statement.span.start - b.statement.span.start);
  const step = {
    title: 'Read first, and write after a barrier',
    leaves: ['divergent-barrier', 'race'],
    keepsResult: true,
  } as const;

  // The fields of a struct, or a value and its index, are one step and share one barrier.
  const parents = new Set(hoisted.map(({ statement }) => code.parentOf(statement)));
  const isOneStep = races.every(({ earlier, later }) => earlier.stride?.value === later.stride?.value);
  if (hoisted.length > 1 && parents.size === 1 && isOneStep) {
    const before = [...hoisted.flatMap(({ loads }) => loads), barrier];
    const edits = hoisted.map(({ statement, lines }, at) =>
      typist.rewrite(statement, at === 0 ? [...before, ...lines] : lines),
    );
    yield { ...step, edits };
  }
  const edits = hoisted.map(({ statement, loads, lines }) =>
    statement.kind === 'declaration'
      ? typist.after(statement, [barrier])
      : typist.rewrite(statement, [...loads, barrier, ...lines, ...(reads.size > 1 ? [barrier] : [])]),
  );
  if (edits.length > 0) yield { ...step, edits };
}

export function* awaitCopy({ code, typist }: Scene, [{ earlier }]: readonly Race[]): Generator<Candidate> {
  const statement = code.statementAt(earlier.address.span);
  if (!statement) return;
  const call = statement.kind === 'expression' ? bare(statement.expression) : undefined;
  const own =
    statement.kind === 'declaration'
      ? statement.declarators[0].variable.name
      : call?.kind === 'assign' && code.text(call.target.span);
  const event = own || code.freshName('copied');
  const [first, ...rest] = typist.linesOf(statement.span);
  const lines = [own ? first : `event_t ${event} = ${first}`, ...rest, `wait_group_events(1, &${event});`];
  yield { title: 'Wait for the copy', edits: [typist.rewrite(statement, lines)], leaves: ['race'] };
}
