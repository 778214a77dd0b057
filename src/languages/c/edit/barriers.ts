import { spellingOf, type TextEdit } from '../../../base/diagnostic';
import { outlineOf } from '../../../ir/analysis/outline';
import type { Address } from '../../../ir/ir';
import type { KernelAccess, RepairOf, SharedSpace, Spelling } from '../../repair';
import type { CStatement } from '../tree';
import { scalarType } from '../types';
import { bare, bodyOf, isBuiltinCall, replace, type SourceCode } from './code';
import type { Workbench } from './typist';

export function barrierFor({ phrases }: SourceCode, spaces: readonly SharedSpace[]): string {
  return `${phrases.barrier(spaces)};`;
}

/** The source statements around an access, from the kernel's body inward and through every call. */
export function pathOf(code: SourceCode, { kernel, statement, address }: KernelAccess): CStatement[] {
  const calls = outlineOf(kernel)
    .around(statement)
    .filter((outer) => outer.kind === 'block' && outer.callee !== undefined);
  return [...calls, address].flatMap(({ span }) => code.pathTo(span));
}

export function* widenBarriers({ code }: Workbench, { barriers }: RepairOf<'widen-barriers'>): Generator<Spelling> {
  const { fences } = code.phrases;
  if (!fences || barriers.length === 0) return;
  const edits = new Map<number, TextEdit>();
  for (const { span, space } of barriers) {
    const written = spellingOf(span);
    edits.set(written.start, replace(written, fences.widen(code.text(written), space)));
  }
  yield { edits: [...edits.values()], words: [fences.flags([...new Set(barriers.map(({ space }) => space))])] };
}

export function* fencesToBarriers(
  { code }: Workbench,
  { spaces }: RepairOf<'fences-to-barriers'>,
): Generator<Spelling> {
  const barrier = barrierFor(code, spaces);
  const fences = code.allStatements().filter((statement) => isBuiltinCall(statement, 'fence'));
  const written = new Map(fences.map(({ span }) => [spellingOf(span).start, spellingOf(span)]));
  const edits = [...written.values()].map((span) =>
    replace(span, code.text(span).endsWith(';') ? barrier : barrier.slice(0, -1)),
  );
  if (edits.length > 0) yield { edits };
}

export function* unguardBarrier({ code }: Workbench): Generator<Spelling> {
  for (const statement of code.allStatements()) {
    if (statement.kind !== 'if' || statement.whenFalse) continue;
    const [only, ...others] = bodyOf(statement.whenTrue);
    if (only && others.length === 0 && isBuiltinCall(only, 'barrier'))
      yield { edits: [replace(statement.span, code.text(only.span))] };
  }
}

export function* barrierBetween(bench: Workbench, repair: RepairOf<'barrier-between'>): Generator<Spelling> {
  for (const edit of placements(bench, repair)) yield { edits: [edit] };
}

/** Places between the two accesses: where their paths through the code part, then deeper, then further out. */
function* placements(
  { code, typist }: Workbench,
  { accesses, spaces, acrossPasses }: RepairOf<'barrier-between'>,
): Generator<TextEdit> {
  const barrier = barrierFor(code, spaces);
  const [first, second] = accesses.map((access) => pathOf(code, access));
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
  for (let depth = shared; depth < Math.max(first.length, second.length); depth++) {
    const [after, next] = [first[depth], second[depth]];
    const edits = [listed(next) ? before(next) : [], listed(after) ? typist.after(after, [barrier]) : []].flat();
    yield* acrossPasses ? edits.reverse() : edits;
  }
  for (const statement of first.slice(0, shared).reverse())
    if (listed(statement)) yield typist.after(statement, [barrier]);
  // A `continue` or `break` may leave only the top of the loop for all to pass.
  const loop = code.enclosing(accesses[1].address.span, 'for', 'while', 'do');
  if (loop) yield before(bodyOf(loop.body)[0] ?? loop.body);
}

export function* readBeforeBarrier(
  { code, typist }: Workbench,
  { loads: addresses, spaces, isOneStep }: RepairOf<'read-before-barrier'>,
): Generator<Spelling> {
  const reads = new Map<CStatement, Map<number, Address>>();
  for (const address of addresses) {
    const statement = code.statementAt(address.span);
    if (statement) reads.set(statement, (reads.get(statement) ?? new Map()).set(address.span.start, address));
  }
  const barrier = barrierFor(code, spaces);
  const name = code.freshName('other', 'partner');
  let count = 0;
  const hoisted = [...reads].map(([statement, read]) => {
    let lines = typist.linesOf(statement.span);
    const loads = [...read.values()].map((address) => {
      const [variable, load] = [count++ === 0 ? name : name + count, code.text(address.span)];
      const type = code.expressionAt(address.span)?.type;
      lines = lines.map((line) => line.replaceAll(load, variable));
      return `${code.phrases.typeName(type ?? scalarType(address.type))} ${variable} = ${load};`;
    });
    return { statement, loads, lines };
  });
  hoisted.sort((a, b) => a.statement.span.start - b.statement.span.start);

  // The fields of a struct, or a value and its index, are one step and share one barrier.
  const parents = new Set(hoisted.map(({ statement }) => code.parentOf(statement)));
  if (hoisted.length > 1 && parents.size === 1 && isOneStep) {
    const before = [...hoisted.flatMap(({ loads }) => loads), barrier];
    const edits = hoisted.map(({ statement, lines }, at) =>
      typist.rewrite(statement, at === 0 ? [...before, ...lines] : lines),
    );
    yield { edits };
  }
  const edits = hoisted.map(({ statement, loads, lines }) =>
    statement.kind === 'declaration'
      ? typist.after(statement, [barrier])
      : typist.rewrite(statement, [...loads, barrier, ...lines, ...(reads.size > 1 ? [barrier] : [])]),
  );
  if (edits.length > 0) yield { edits };
}

export function* awaitCopy({ code, typist }: Workbench, { copy }: RepairOf<'await-copy'>): Generator<Spelling> {
  const statement = code.statementAt(copy.span);
  const { copies } = code.phrases;
  if (!statement || !copies) return;
  const call = statement.kind === 'expression' ? bare(statement.expression) : undefined;
  const own =
    statement.kind === 'declaration'
      ? statement.declarators[0].variable.name
      : call?.kind === 'assign' && code.text(call.target.span);
  const event = own || code.freshName('copied');
  const [first, ...rest] = typist.linesOf(statement.span);
  const lines = [own ? first : `${copies.eventType} ${event} = ${first}`, ...rest, copies.wait(event)];
  // An event is waited for once, so a wait that came too late moves up. One for several events is left to the user.
  const next = nextToName(code, statement, event);
  const late = next && isBuiltinCall(next, 'waitForCopies') ? next : undefined;
  if (late && code.text(late.span).replace(/\s/g, '') !== copies.wait(event).replace(/\s/g, '')) return;
  yield { edits: [typist.rewrite(statement, lines), ...(late ? [typist.remove(late.span)] : [])] };
}

/** The next plain statement of the same function that names the event's variable. */
function nextToName(code: SourceCode, { span }: CStatement, event: string): CStatement | undefined {
  const [name] = event.split(/\W/);
  return code
    .allStatements()
    .find(
      (other) =>
        other.kind === 'expression' &&
        other.span.start >= span.end &&
        code.functionAt(other.span) === code.functionAt(span) &&
        code.text(other.span).split(/\W+/).includes(name),
    );
}
